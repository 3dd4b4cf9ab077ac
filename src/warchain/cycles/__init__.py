"""Deals that never end, and the cycles that they fall into.

Under fixed rules a state decides the next, so a game that repeats a state loops. Its *entry* is the
number of rounds before the cycle, and its *period* is the cycle's length. A *pattern* is a shorter
run of rounds whose results repeat for ever (see `game.pattern`).

- Listing: `loops` reads the request and makes a `search`. The deals come from a census or a sample
  (`listing`), or are built from patterns (`construction`). `loop` is a row; `loop_rows` prints it.
- Explaining: `explain_deal` finds a deal's pattern, and `deal_explanation` puts it into words.
- Proving: `certificate` writes a pattern down and reads it back. `checker` tests it, sharing no
  code with what found it, and `check_result` is the verdict.
"""

"""Deals that never end, and the cycles that they fall into.

Under fixed rules a state decides the next, so a game that repeats a state loops. Its *entry* is the
number of rounds before the cycle, and its *period* is the cycle's length. A *pattern* is a shorter
run of rounds whose results repeat for ever (see `game.pattern`).

- Listing: `loops` reads the request and makes a `search`, whose rows `loop_rows` prints. The deals
  come from a census or a sample (`listing`), or are built from patterns (`construction`).
  `mirrors` finds each cycle's mirror image.
- Explaining: `explanations` says why a deal loops, and why a rule set ties as often as it does.
- Proving: `certificate` writes a pattern down, reads it back and gives the verdict. `checker` tests
  it, sharing no code with what found it.
"""

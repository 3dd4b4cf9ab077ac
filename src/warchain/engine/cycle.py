"""Facts about the cycle that a game has been found on.

Its *least state* is the one with the least key, and names the cycle. A game's *entry* is the number
of rounds before it reaches the cycle: states A B C D E C D E ... have entry 2 and period 3. Carry
the cycle back to the deal, as D E C D E C D E ..., and the two first agree at the entry.
"""

from warchain.engine.endings import ENTRIES, LEAST
from warchain.engine.states import copy_game, load_key, precedes, same_state, store_key
from warchain.engine.whole_game import advance
from warchain.jobs.arrays import Array, Record
from warchain.jobs.compiling.jit import helper, kernel

_STRIDES = 8  # at most, from the earliest to the latest round that the entry can be


@kernel
def trace_cycles(
    rule_records: Array,
    games: Array,
    rows: Array,
    starts: Array,
    approaches: Array,
    seeds: Array,
    max_rounds: int,
    detail: int,
    endings: Array,
    cycles: Array,
    halt: Array,
) -> None:
    """Fill in the details of these loops of `play_games`, and the entry of any that is late."""
    rules, dealt, cycling = rule_records[0], games[0], games[1]
    for i in rows:
        ending = endings[i]
        if detail & ENTRIES or ending.rounds > max_rounds:
            load_key(dealt, approaches[i] if ending.entry else starts[i], seeds[i])
            dealt.rounds = ending.entry
            load_key(cycling, cycles[i], seeds[i])
            cycling.rounds = dealt.rounds + (ending.rounds - dealt.rounds) % -ending.period
            latest = ending.rounds - ending.period
            ending.entry = find_entry(
                dealt, cycling, games[2], games[3], rules, ending.period, latest, halt
            )
        if detail & LEAST:
            load_key(cycling, cycles[i], seeds[i])
            while cycling.rounds < ending.period - 1 and not halt[0]:
                advance(cycling, rules, cycling.rounds + 1, halt)
                if precedes(cycling, cycles[i]):
                    store_key(cycling, cycles[i])


@helper
def find_entry(
    dealt: Record,
    cycling: Record,
    dealt_later: Record,
    cycling_later: Record,
    rules: Record,
    period: int,
    latest: int,
    halt: Array,
) -> int:
    """The entry, by bisection. `cycling` is the cycle carried back to `dealt` or before.

    Rounds played beyond the entry are wasted, so no probe goes more than a stride ahead. A stride
    is a whole number of laps if they are short, which leaves `cycling` nothing to play.
    """
    earliest = dealt.rounds
    stride = (latest - earliest) // _STRIDES + 1
    if period < stride:
        stride += -stride % period
    advance(cycling, rules, earliest, halt)
    while earliest < latest and not halt[0]:
        middle = dealt.rounds + min((earliest + latest) // 2 - dealt.rounds, stride)
        copy_game(dealt, dealt_later)
        copy_game(cycling, cycling_later)
        advance(dealt_later, rules, middle, halt)
        # Whole laps of the cycle change nothing.
        cycling_later.rounds += (middle - cycling.rounds) // period * period
        advance(cycling_later, rules, middle, halt)
        if same_state(dealt_later, cycling_later):
            latest = middle
        else:
            earliest = middle + 1
            dealt, dealt_later = dealt_later, dealt
            cycling, cycling_later = cycling_later, cycling
    return earliest

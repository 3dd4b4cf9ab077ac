"""Playing a batch of games to their endings.

An *ending* is a game's outcome and length or, for a loop, its entry and period: `1 3 5 / 2 4` under
`--pickup winner` has the ending (loop, entry 3, period 6). This kernel does what every job needs,
and leaves the rest to two that compile only when they are called. A game that goes on for long is
*paused*, for `long_loops`, and a loop's entry is for `cycle` to find.
"""

import numpy as np

from warchain.engine.layout import INTERLEAVED, LOOP, PAUSED, UNDECIDED
from warchain.engine.states import load_key, store_key
from warchain.engine.whole_game import EARLIER, SAVED, next_ending, retire, start_game
from warchain.jobs.arrays import Array
from warchain.jobs.compiling.jit import kernel

# The *detail* is how much to find out about each game, beyond its outcome, length and period.
COUNTS = 0  # nothing more
ENTRIES, LEAST, LOSSES = 1, 2, 4  # a loop's entry; its least state; the face-down cards lost
CYCLES = ENTRIES | LEAST


@kernel
def play_games(
    rule_records: Array,
    games: Array,
    slots: Array,
    starts: Array,
    seeds: Array,
    max_rounds: int,
    pause: int,
    windowless: bool | None,
    detail: int,
    endings: Array,
    cycles: Array,
    approaches: Array,
    losses: Array,
    halt: Array,
) -> None:
    """Play a game from each start, until it is decided or due to be saved from round `pause` on.

    A loop with more `rounds` than `max_rounds` is *late*, and may yet count as undecided. A row of
    `cycles` gets the last state of a paused game, a late loop, or a loop whose details are wanted.
    Until `trace_cycles` finds a loop's entry, `entry` is 0, or a round short of it whose state is
    in `approaches`.
    """
    rules = rule_records[0]
    started = count = turn = 0
    while (count or started < len(starts)) and not halt[0]:
        while count < INTERLEAVED and started < len(starts):
            game = games[slots[count]]
            load_key(game, starts[started], seeds[started])
            start_game(game, games[SAVED + np.int64(slots[count])], started, max_rounds, pause)
            if detail & LOSSES:
                game.lost[0, 0] = game.lost[0, 1] = game.lost[1, 0] = game.lost[1, 1] = 0
            count += 1
            started += 1
        turn, outcome = next_ending(
            games, slots, count, turn % count, rules, max_rounds, windowless, halt
        )
        slot = np.int64(slots[turn])
        game, saved, earlier = games[slot], games[SAVED + slot], games[EARLIER + slot]
        count = retire(slots, count, turn)
        i = game.number
        ending = endings[i]
        late = game.rounds > max_rounds
        ending.outcome = outcome
        ending.rounds, ending.comparisons, ending.flips = game.rounds, game.comparisons, game.flips
        ending.entry = ending.pattern = 0
        ending.period = game.rounds - saved.rounds if outcome == LOOP else 0
        if late:  # the last state to be saved is that of round `max_rounds`
            ending.comparisons, ending.flips = saved.comparisons, saved.flips
            if outcome != LOOP:
                ending.outcome = UNDECIDED
                ending.rounds = max_rounds
        if outcome == PAUSED or (outcome == LOOP and (late or detail & CYCLES)):
            store_key(game, cycles[i])
        # Had the earlier state been on the cycle, it would have recurred in time to be seen.
        is_off_cycle = ending.period <= saved.rounds - earlier.rounds and not game.events
        if outcome == LOOP and (late or detail & ENTRIES) and is_off_cycle:
            ending.entry = earlier.rounds
            store_key(earlier, approaches[i])
        if detail & LOSSES:
            for seat in range(2):
                losses[i, seat, 0], losses[i, seat, 1] = game.lost[seat, 0], game.lost[seat, 1]

"""Playing a batch of games to their endings.

An *ending* is a game's outcome and length or, for a loop, its entry and period: `1 3 5 / 2 4` under
`--pickup winner` has the ending (loop, entry 3, period 6). This kernel does what every job needs,
and leaves the rest to two that compile only when they are called. A game that goes on for long is
*paused*, for `long_loops`, and a loop's entry is for `cycle` to find.
"""

import numpy as np

from warchain.engine.layout import INTERLEAVED, LOOP, PAUSED, UNDECIDED
from warchain.engine.states import load_key, store_key
from warchain.engine.whole_game import next_ending, retire, start_game
from warchain.support.arrays import Array
from warchain.support.jit import kernel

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
    detail: int,
    endings: Array,
    cycles: Array,
    losses: Array,
    halt: Array,
) -> None:
    """Play a game from each start, until it is decided or due to be saved from round `pause` on.

    A loop with more `rounds` than `max_rounds` is *late*, and may yet count as undecided. A row of
    `cycles` gets the last state of a paused game, a late loop, or a loop whose details are wanted.
    """
    rules = rule_records[0]
    started = count = turn = 0
    while (count or started < len(starts)) and not halt[0]:
        while count < INTERLEAVED and started < len(starts):
            load_key(games[slots[count]], starts[started], seeds[started])
            start_game(games[slots[count]], started, max_rounds, pause)
            if detail & LOSSES:
                lost = games[slots[count]].lost
                lost[0, 0] = lost[0, 1] = lost[1, 0] = lost[1, 1] = 0
            count, started = count + 1, started + 1
        turn, outcome = next_ending(games, slots, count, turn % count, rules, max_rounds, halt)
        game, saved = games[slots[turn]], games[INTERLEAVED + np.int64(slots[turn])]
        i, ending = game.number, endings[game.number]
        count, late = retire(slots, count, turn), game.rounds > max_rounds
        ending.outcome = outcome
        ending.rounds, ending.comparisons, ending.flips = game.rounds, game.comparisons, game.flips
        ending.entry = ending.pattern = 0
        ending.period = game.rounds - saved.rounds if outcome == LOOP else 0
        if late:  # the last state to be saved is that of round `max_rounds`
            ending.comparisons, ending.flips = saved.comparisons, saved.flips
            if outcome != LOOP:
                ending.outcome, ending.rounds = UNDECIDED, max_rounds
        if outcome == PAUSED or (outcome == LOOP and (late or detail & CYCLES)):
            store_key(game, cycles[i])
        if detail & LOSSES:
            for seat in range(2):
                losses[i, seat, 0], losses[i, seat, 1] = game.lost[seat, 0], game.lost[seat, 1]

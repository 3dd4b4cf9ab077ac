"""Replaying games on the general round, to stop them at a cap or to count their wars.

A *war* is a round whose first cards tie, and its *depth* is its number of ties. A loop's *lap* is
its period, or the shorter pattern that proved it: from the entry on, every lap has the same wars
and leaves hands of the same sizes. So one lap is played, and stands for all the whole laps. With
entry 3, a lap of 6 and a cap of 100, rounds 4 to 9 count 16 times, and round 10 is the last.
"""

from warchain.engine.layout import PLAYING, UNDECIDED
from warchain.engine.player import held
from warchain.engine.round import play_round
from warchain.engine.states import load_key
from warchain.engine.ties import war_depth
from warchain.support.arrays import Array
from warchain.support.jit import kernel


@kernel
def replay_games(
    rule_records: Array,
    games: Array,
    rows: Array,
    starts: Array,
    seeds: Array,
    last: int,
    endings: Array,
    leads: Array,
    wars: Array,
    halt: Array,
) -> None:
    """Play these rows up to round `last`, and write their endings anew: UNDECIDED if they go on.

    `leads` gets P1's cards less P2's. `wars[row, depth]` counts rounds; if nobody will read it, a
    single row will do.
    """
    rules, game = rule_records[0], games[0]
    for i in rows:
        ending, by_depth = endings[i], wars[min(i, len(wars) - 1)]
        lap = ending.pattern if ending.pattern else ending.period
        skipped = max((last - ending.entry) // lap - 1, 0) if lap else 0
        load_key(game, starts[i], seeds[i])
        outcome = PLAYING
        ending.rounds = ending.comparisons = ending.flips = 0
        while outcome == PLAYING and ending.rounds < last and not halt[0]:
            times = 1 + skipped * (ending.entry <= game.rounds < ending.entry + lap)
            game.comparisons = game.flips = 0
            outcome = play_round(game, rules)
            ending.rounds += times
            ending.comparisons += times * game.comparisons
            ending.flips += times * game.flips
            by_depth[war_depth(game, game.comparisons)] += times
        ending.outcome = UNDECIDED if outcome == PLAYING else outcome
        ending.entry = ending.period = ending.pattern = 0
        leads[i] = held(game, 0) - held(game, 1)

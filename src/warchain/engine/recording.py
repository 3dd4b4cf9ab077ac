"""Playing games one general round at a time, and recording what happens in them.

The kernels that decide games use shortcuts, and see little on the way. This one sees every round,
so it serves whoever needs more: a game's wars, the winner of each round, or its state at a cap.

A *war* is a round whose first cards tie, and its *depth* is its number of ties. A game's *events*
are bits, one for each kind of war in it. With one card face down, `5 2 9 7 / 5 3 4 7` has a `WAR`
over the fives, and then the sevens tie with P2 out of cards, so its events are `WAR | ONE_SHORT`.

A loop's *lap* is its period, or the shorter pattern that proved it: from the entry on, every lap
has the same wars and leaves hands of the same sizes. So one lap is played, and stands for all the
whole laps. With entry 3, a lap of 6 and a stop at 100, rounds 4 to 9 count 16 times, and round 10
is the last.
"""

import numpy as np

from warchain.engine.layout import LOOP, NOBODY, PLAYING, SPAN, UNDECIDED
from warchain.engine.player import held, in_hand
from warchain.engine.round import play_round, war_depth
from warchain.engine.states import copy_game, is_watched, load_key, repeats, watch
from warchain.jobs.arrays import Array, Record
from warchain.jobs.compiling.jit import hot, kernel
from warchain.jobs.compiling.modes import COMPILED, Mode

WAR, DOUBLE_WAR, ONE_SHORT, BOTH_SHORT = 1, 2, 4, 8  # a WAR is one that is none of the others
P1_AHEAD, P2_AHEAD, LEVEL = 1, 2, 4  # in cards held
ROUNDS, COMPARISONS, FLIPS = range(3)  # units of length
UNFINISHED = -2  # in place of a round's winner

# How to play one game. The last two are as in `RULES`, for a batch of games on different decks.
PLAN = np.dtype([(name, "i8") for name in ("stop", "entry", "lap", "low_end", "high_start")])

# What happened in it. `completed` is its rounds, less one that the game's end cut short. `lead` is
# P1's cards less P2's at the last, and `leaders` has a bit for whoever was ahead near the stop.
_LENGTHS = ("rounds", "comparisons", "flips", "completed")
RECORDING = np.dtype([(name, "i8") for name in ("outcome", *_LENGTHS, "events", "lead", "leaders")])


def plans_to(stops: Array | int, games: int) -> Array:
    """Plans to play every round up to these lengths."""
    plans = np.zeros(games, PLAN)
    plans["stop"] = stops
    return plans


def record(
    rule_records: Array,
    games: Array,
    starts: Array,
    seeds: Array,
    plans: Array,
    halt: Array,
    *,
    unit: int = ROUNDS,
    seeks_repeats: bool = False,
    near: int = -1,
    wars: Array | None = None,
    winners: Array | None = None,
    mode: Mode = COMPILED,
) -> Array:
    """A row of `RECORDING` for each start. A game that is still going at its stop is UNDECIDED.

    Stops are in `unit`, and `leaders` covers the rounds that end at most `near` short of the stop,
    or beyond it. With `seeks_repeats`, a game that is seen to repeat a state ends there as a LOOP.
    `wars[game, depth]` is added to, and `winners[game, round]` is set for each round that the game
    outlasts. The last game is left in `games[0]`.
    """
    recordings = np.zeros(len(starts), RECORDING)
    mode.runner(record_games)(
        rule_records=rule_records,
        games=games,
        starts=np.ascontiguousarray(starts),
        seeds=np.ascontiguousarray(seeds),
        plans=plans,
        unit=unit,
        seeks_repeats=seeks_repeats,
        near=near,
        recordings=recordings,
        wars=np.zeros((0, 0), np.int64) if wars is None else wars,
        winners=np.zeros((0, 0), np.int8) if winners is None else winners,
        halt=halt,
    )
    return recordings


@kernel
def record_games(
    rule_records: Array,
    games: Array,
    starts: Array,
    seeds: Array,
    plans: Array,
    unit: int,
    seeks_repeats: bool,
    near: int,
    recordings: Array,
    wars: Array,
    winners: Array,
    halt: Array,
) -> None:
    rules = rule_records[0]
    game, saved = games[0], games[1]
    for i in range(len(starts)):
        plan, recording = plans[i], recordings[i]
        stop, entry, lap = plan.stop, plan.entry, plan.lap
        skipped_laps = max((stop - entry) // lap - 1, 0) if lap else 0
        if plan.high_start:
            rules.low_end = plan.low_end if rules.low_beats_high else 0
            rules.high_start = plan.high_start if rules.low_beats_high else SPAN
        load_key(game, starts[i], seeds[i])
        game.winner = NOBODY
        outcome = PLAYING
        rounds = comparisons = flips = length = save_at = 0
        while outcome == PLAYING and length < stop and not halt[0]:
            if seeks_repeats and game.rounds == save_at:
                copy_game(game, saved)
                watch(game)
                save_at = 2 * save_at + 8
            times = 1 + skipped_laps * (entry <= game.rounds < entry + lap)
            playable1 = in_hand(game, 0) if rules.one_pass else held(game, 0)
            playable2 = in_hand(game, 1) if rules.one_pass else held(game, 1)
            game.comparisons = game.flips = 0
            game.winner = UNFINISHED

            outcome = play_round(game, rules)

            rounds += times
            comparisons += times * game.comparisons
            flips += times * game.flips
            length = rounds if unit == ROUNDS else comparisons if unit == COMPARISONS else flips
            if game.laid[0, 0] == game.laid[1, 0]:
                recording.events |= _kind_of_war(game, rules, playable1, playable2)
                if len(wars):
                    wars[i, war_depth(game, game.comparisons)] += times
            if near >= 0 and length >= stop - near:
                lead = held(game, 0) - held(game, 1)
                recording.leaders |= P1_AHEAD if lead > 0 else P2_AHEAD if lead < 0 else LEVEL
            if outcome == PLAYING and game.rounds <= winners.shape[1]:
                winners[i, game.rounds - 1] = game.winner
            if outcome == PLAYING and seeks_repeats and is_watched(game) and repeats(game, saved):
                outcome = LOOP
        recording.outcome = UNDECIDED if outcome == PLAYING else outcome
        recording.rounds, recording.comparisons, recording.flips = rounds, comparisons, flips
        recording.completed = rounds - int(game.winner == UNFINISHED)
        recording.lead = held(game, 0) - held(game, 1)


@hot
def _kind_of_war(game: Record, rules: Record, playable1: int, playable2: int) -> int:
    """The events of the war just played, by players who had so many cards for it."""
    ties = game.comparisons - 1 + int(game.winner == UNFINISHED)
    needed = 1 + ties * (rules.face_down + 1)
    events = DOUBLE_WAR if ties > 1 else 0
    if min(playable1, playable2) < needed:
        events |= BOTH_SHORT if max(playable1, playable2) < needed else ONE_SHORT
    return events if events else WAR

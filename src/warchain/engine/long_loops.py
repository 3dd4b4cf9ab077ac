"""Looking for the pattern of a game that has gone on for long.

Marked cards are slow to play, so the game runs on at full speed until a pattern seems likely. In a
long pattern the players win in turn, except where a few equal cards meet, such as the four eights
of 52 cards. While the other cards move on, those meet again at the same point of every repeat.

So the game is saved at a tie, and watches for that state's hash: say an 8 against an 8, with 24
cards for P1. At a match, both states are played on side by side. If their wars and sizes go on
agreeing, a pattern is *nominated*, and only then are the cards marked. A nomination proves nothing;
`pattern_proof` does that. As in `whole_game`, the state is saved anew at ever longer intervals.
"""

import math

from warchain import limits
from warchain.engine.cycle import find_entry
from warchain.engine.endings import CYCLES, ENTRIES, LEAST
from warchain.engine.layout import LOOP, PLAYING
from warchain.engine.merges import count_laps, settle_hands
from warchain.engine.orbits import carry_back, find_least, find_orbits
from warchain.engine.pattern_proof import find_pattern
from warchain.engine.player import NO_STRATEGY, held, make_ready
from warchain.engine.round import play_round
from warchain.engine.states import copy_game, is_tie, load_key, run_until, same_sizes, watch
from warchain.engine.whole_game import advance, play_on
from warchain.jobs.arrays import Array, Record
from warchain.jobs.compiling.jit import helper, hot, kernel

BRIEF = 32  # patterns of up to one in so many of the rounds played need no nomination
_GROWTH = 4  # of the rounds from save to save; patterns tend to be longer than entries
_FIRST_STRIDE = 64  # rounds that two states play side by side before they are first compared
_SIDE_BY_SIDE = 4  # rounds that they may play so, for each round since the save


@kernel
def prove_loops(
    rule_records: Array,
    bare_records: Array,
    games: Array,
    note_records: Array,
    orbit_records: Array,
    spare_key: Array,
    lapped: Array,
    rows: Array,
    starts: Array,
    seeds: Array,
    max_rounds: int,
    detail: int,
    endings: Array,
    cycles: Array,
    halt: Array,
) -> None:
    """Go on with these paused games of `play_games`. One not proved to loop stays paused.

    The pattern is sought in the bare game (see `merges`). Without a strategy, that is the game.
    """
    rules, bare = rule_records[0], bare_records[0]
    notes, orbits = note_records[0], orbit_records[0]
    game, saved, marked, first, second = games[0], games[1], games[2], games[3], games[4]
    dealt = games[5]
    merges = rules.strategy[0] != NO_STRATEGY
    for i in rows:
        ending = endings[i]
        load_key(game, cycles[i], seeds[i])
        game.rounds = ending.rounds
        make_ready(game, bare)
        pattern = _search(game, saved, marked, first, second, bare, notes, max_rounds, halt)
        period = find_orbits(marked, orbits, pattern) if pattern else 0
        if not period:
            continue
        laps, latest = 1, saved.rounds
        if merges:
            laps = count_laps(saved, game, bare, notes.battles != 0, pattern, lapped, halt)
            factor = laps // math.gcd(laps, period // pattern)
            if period > limits.COUNT // factor:
                continue
            period = period * factor
        if merges and detail & CYCLES:
            load_key(game, cycles[i], seeds[i])
            game.rounds = ending.rounds
            if not advance(game, rules, saved.rounds, halt):
                continue
            settle_hands(saved, game, lapped, laps, 0)
            latest = latest + pattern * notes.places
        ending.outcome, ending.period, ending.pattern = LOOP, period, pattern * laps
        ending.rounds = max(saved.rounds, BRIEF * (pattern - 1))
        if detail & ENTRIES:
            carry_back(saved, game, orbits, pattern)
            if merges:
                settle_hands(game, saved, lapped, laps, (game.rounds - saved.rounds) // pattern)
            load_key(dealt, starts[i], seeds[i])
            ending.entry = find_entry(dealt, game, first, second, rules, period, latest, halt)
        if detail & LEAST:
            pattern = pattern * laps
            if merges and find_pattern(saved, marked, rules, notes, pattern, halt):
                find_orbits(marked, orbits, pattern)
            find_least(saved, marked, rules, notes, orbits, pattern, spare_key, cycles[i], halt)


@hot
def _search(
    game: Record,
    saved: Record,
    marked: Record,
    first: Record,
    second: Record,
    rules: Record,
    notes: Record,
    max_rounds: int,
    halt: Array,
) -> int:
    """The rounds of a pattern that repeats for ever from `saved`, or 0 if none is found."""
    while not halt[0]:
        stop = min(_GROWTH * game.rounds, max_rounds)
        brief = (game.rounds + 1) // BRIEF + 1
        for _ in range(min(brief, stop - game.rounds)):
            if is_tie(game) or halt[0]:
                break
            if play_round(game, rules) != PLAYING:
                return 0
        copy_game(game, saved)
        pattern = find_pattern(saved, marked, rules, notes, brief, halt)
        if pattern or game.rounds == max_rounds:
            return pattern
        copy_game(saved, game)  # general rounds wrap round the ring, which windows cannot
        run_until(game, stop)
        watch(game)
        horizon = 2 * (held(game, 0) + held(game, 1)) ** 2
        spent = 0
        while game.rounds < stop:
            if play_round(game, rules) != PLAYING or not play_on(game, rules, halt):
                return 0
            if game.rounds == stop or not same_sizes(game, saved):
                continue
            alike = _rounds_alike(game, saved, first, second, rules, horizon, halt)
            spent += alike
            # If near misses come thick and fast, marked cards are the cheaper way to sort them.
            if alike > horizon or spent > _SIDE_BY_SIDE * (game.rounds - saved.rounds + horizon):
                pattern = find_pattern(saved, marked, rules, notes, stop - saved.rounds, halt)
                if pattern or not advance(game, rules, stop, halt):
                    return pattern
    return 0


@helper
def _rounds_alike(
    game: Record,
    saved: Record,
    first: Record,
    second: Record,
    rules: Record,
    horizon: int,
    halt: Array,
) -> int:
    """Play copies of both until they are seen to differ, or pass the horizon: for how long."""
    copy_game(game, first)
    copy_game(saved, second)
    first.rounds = first.comparisons = second.rounds = second.comparisons = 0
    rounds = min(_FIRST_STRIDE, horizon)
    while (
        rounds <= horizon
        and advance(first, rules, rounds, halt)
        and advance(second, rules, rounds, halt)
        and same_sizes(first, second)
        and first.comparisons == second.comparisons
    ):
        rounds *= 2
    return rounds

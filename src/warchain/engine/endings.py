"""Playing a batch of games to their endings."""

import numpy as np

from warchain.engine.cycle import find_entry, find_least
from warchain.engine.layout import FLIGHT, LOOP, PAUSED, UNDECIDED
from warchain.engine.pattern_proof import prove_loop
from warchain.engine.states import copy_game, load_key, store_key
from warchain.engine.whole_game import advance, ground, next_ending, take_off
from warchain.support.arrays import Array, Record
from warchain.support.jit import kernel, pasted

# How much to find out about each game. CYCLES has the bits of both ENTRIES and LEAST.
COUNTS, ENTRIES, LEAST, CYCLES = range(4)
LOSSES = 4  # the face-down cards lost

_PROOF_SHARE = 32  # a proof's rounds are slow, so it gets one for so many played


@kernel
def play_games(
    rule_records: Array,
    games: Array,
    flying: Array,
    proofs: Array,
    starts: Array,
    seeds: Array,
    max_rounds: int,
    detail: int,
    endings: Array,
    cycles: Array,
    losses: Array,
    halt: Array,
) -> None:
    """Play a game from each start.

    A row of `cycles` gets the loop's least state or, if a pattern proved it, a state on it.
    """
    rules, proof = rule_records[0], proofs[0]
    start, marked = games[2 * FLIGHT], games[2 * FLIGHT + 1]
    started = count = turn = 0
    while (count or started < len(starts)) and not halt[0]:
        while count < FLIGHT and started < len(starts):
            load_key(games[flying[count]], starts[started], seeds[started])
            take_off(games[flying[count]], started, max_rounds, rules.first_proof)
            if detail & LOSSES:
                lost = games[flying[count]].lost
                lost[0, 0] = lost[0, 1] = lost[1, 0] = lost[1, 1] = 0
            count, started = count + 1, started + 1
        turn, outcome = next_ending(games, flying, count, turn % count, rules, max_rounds, halt)
        game, saved = games[flying[turn]], games[FLIGHT + np.int64(flying[turn])]
        i, ending = game.number, endings[game.number]
        ending.entry = ending.period = ending.pattern = 0
        if outcome == PAUSED:
            game.pause = game.rounds + 1
            ending.period = prove_loop(game, marked, rules, proof, game.pause // _PROOF_SHARE + 1)
            if not ending.period:
                continue
            outcome, ending.pattern = LOOP, proof.rounds
        count, ending.outcome = ground(flying, count, turn), outcome
        ending.rounds, ending.comparisons, ending.flips = game.rounds, game.comparisons, game.flips
        late = game.rounds > max_rounds
        if detail & LOSSES:
            for seat in range(2):
                losses[i, seat, 0], losses[i, seat, 1] = game.lost[seat, 0], game.lost[seat, 1]

        if ending.outcome == LOOP and not ending.pattern:
            ending.period = game.rounds - saved.rounds
        if ending.outcome == LOOP and detail & LEAST:
            if ending.pattern:
                store_key(game, cycles[i])
            else:
                find_least(game, rules, ending.period, cycles[i], halt)
        if ending.outcome == LOOP and (detail & ENTRIES or late):
            load_key(start, starts[i], seeds[i])
            if ending.pattern:
                ending.entry = _bisect_entry(start, game, marked, rules, proof, ending, halt)
            else:
                ending.entry = find_entry(start, game, saved, rules, ending.period, halt)
                late = ending.entry + ending.period > max_rounds
        if late or ending.outcome == UNDECIDED:
            ending.outcome = UNDECIDED
            ending.rounds, ending.entry, ending.period = max_rounds, 0, 0
            if detail & ENTRIES:
                load_key(game, starts[i], seeds[i])
                advance(game, rules, max_rounds, halt)
                ending.comparisons, ending.flips = game.comparisons, game.flips


@pasted
def _bisect_entry(
    before: Record,
    game: Record,
    marked: Record,
    rules: Record,
    proof: Record,
    ending: Record,
    halt: Array,
) -> int:
    """The first round from which the pattern is proved. `before` starts as the deal."""
    low, high = before.rounds, ending.rounds
    while low < high and not halt[0]:
        middle = (low + high) // 2
        copy_game(before, game)
        advance(game, rules, middle, halt)
        if prove_loop(game, marked, rules, proof, ending.pattern):
            high = middle
        else:
            low = middle + 1
            copy_game(game, before)
    return low

"""Playing a batch of games to their endings.

An *ending* is a game's outcome and length or, for a loop, its entry and period: `1 3 5 / 2 4` under
`--pickup winner` has the ending (loop, entry 3, period 6). A game that goes on for long is paused
now and then, to try `pattern_proof` on it.
"""

import numpy as np

from warchain.engine.cycle import find_entry, find_least
from warchain.engine.layout import INTERLEAVED, LOOP, PAUSED, UNDECIDED
from warchain.engine.pattern_proof import prove_loop
from warchain.engine.states import copy_game, load_key, store_key
from warchain.engine.whole_game import advance, next_ending, retire, start_game
from warchain.support.arrays import Array, Record
from warchain.support.jit import hot, kernel

# The *detail* is how much to find out about each game, beyond its outcome, length and period.
COUNTS = 0  # nothing more
ENTRIES, LEAST, LOSSES = 1, 2, 4  # a loop's entry; its least state; the face-down cards lost
CYCLES = ENTRIES | LEAST

_PROOF_SHARE = 32  # a proof's rounds are slow, so it may play one for every 32 of the game


@kernel
def play_games(
    rule_records: Array,
    games: Array,
    slots: Array,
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
    start, marked = games[2 * INTERLEAVED], games[2 * INTERLEAVED + 1]
    started = count = turn = 0
    while (count or started < len(starts)) and not halt[0]:
        while count < INTERLEAVED and started < len(starts):
            load_key(games[slots[count]], starts[started], seeds[started])
            start_game(games[slots[count]], started, max_rounds, rules.first_proof)
            if detail & LOSSES:
                lost = games[slots[count]].lost
                lost[0, 0] = lost[0, 1] = lost[1, 0] = lost[1, 1] = 0
            count, started = count + 1, started + 1
        turn, outcome = next_ending(games, slots, count, turn % count, rules, max_rounds, halt)
        game, saved = games[slots[turn]], games[INTERLEAVED + np.int64(slots[turn])]
        i, ending = game.number, endings[game.number]
        ending.entry = ending.period = ending.pattern = 0
        if outcome == PAUSED:
            game.pause = game.rounds + 1
            ending.period = prove_loop(game, marked, rules, proof, game.pause // _PROOF_SHARE + 1)
            if not ending.period:
                continue
            outcome, ending.pattern = LOOP, proof.rounds
        count, ending.outcome = retire(slots, count, turn), outcome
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


@hot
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

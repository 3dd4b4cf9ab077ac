"""Proving a loop from a pattern that must repeat: the compiled twin of `game.pattern`.

That module defines *place*, *pattern* and *orbit*. Here a copy of the game is *marked*: its rings
hold the places where the cards started, and `card_at` the cards. `5 2 / 1 4 3` is played as
`0 1 / 2 3 4`. Whenever the hands have their old sizes again, the rings spell out the permutation,
and every comparison made so far is tried along its orbits.
"""

import math

import numpy as np

from warchain import limits
from warchain.engine.layout import MASK, NOBODY, PLAYING, SPAN
from warchain.engine.pickup import SORTING
from warchain.engine.player import held, in_hand
from warchain.engine.round import beats, play_round
from warchain.engine.states import copy_game
from warchain.support.arrays import Record
from warchain.support.jit import helper

_COMPARISONS = 1 << 16

PROOF = np.dtype(
    [
        ("rounds", "i8"),  # of the pattern found
        ("count", "i8"),
        ("compared", "u2", (_COMPARISONS, 3)),  # two places, and 1 if they were only sorted
        ("permutation", "u2", SPAN),
    ],
    align=True,
)


@helper
def prove_loop(game: Record, marked: Record, rules: Record, proof: Record, most_rounds: int) -> int:
    """The period, if a pattern of up to so many rounds repeats for ever from here, or else 0."""
    copy_game(game, marked)
    marked.marked, places = True, 0
    for seat in range(2):
        for i in range(marked.tail[seat]):
            marked.card_at[places], marked.cards[seat, i] = marked.cards[seat, i], places
            places += 1
    proof.count = 0
    while marked.rounds < game.rounds + most_rounds:
        earlier = marked.comparisons
        if play_round(marked, rules) != PLAYING or held(marked, 0) + held(marked, 1) < places:
            return 0
        sorts = marked.winner != NOBODY and rules.pickup[marked.winner] & SORTING != 0
        if not _note_round(marked, proof, marked.comparisons - earlier, sorts):
            return 0
        restored = held(marked, 0) == held(game, 0)
        for seat in range(2):
            restored &= in_hand(marked, seat) == in_hand(game, seat)
        if restored and _repeats(marked, rules, proof):
            proof.rounds = marked.rounds - game.rounds
            return _period(marked, proof, places)
    return 0


@helper
def _note_round(marked: Record, proof: Record, stages: int, sorts: bool) -> bool:
    """Note what the round just played depended on, if there is room."""
    laid1, laid2 = marked.stage[0, stages], marked.stage[1, stages]
    pot = laid1 + laid2 if sorts else 0
    if proof.count + stages + pot * pot // 2 > _COMPARISONS:
        return False
    for stage in range(1, stages + 1):
        for seat in range(2):
            proof.compared[proof.count, seat] = marked.laid[seat, marked.stage[seat, stage] - 1]
        proof.compared[proof.count, 2] = 0
        proof.count += 1
    for i in range(pot):
        for j in range(i):
            row = proof.compared[proof.count]
            row[0] = marked.laid[0, i] if i < laid1 else marked.laid[1, i - laid1]
            row[1] = marked.laid[0, j] if j < laid1 else marked.laid[1, j - laid1]
            row[2] = 1
            proof.count += 1
    return True


@helper
def _repeats(marked: Record, rules: Record, proof: Record) -> bool:
    """Whether every comparison keeps its result all along the orbits."""
    place = 0
    for seat in range(2):
        for i in range(marked.head[seat], marked.tail[seat]):
            proof.permutation[place] = marked.cards[seat, i & MASK]
            place += 1
    for most_steps in (1, SPAN * SPAN):  # most runs fail at the very next repeat
        for row in range(proof.count):
            first, second = proof.compared[row, 0], proof.compared[row, 1]
            sorting = proof.compared[row, 2]
            result = _result(marked.card_at[first], marked.card_at[second], sorting, rules)
            for _ in range(most_steps):
                first, second = proof.permutation[first], proof.permutation[second]
                if _result(marked.card_at[first], marked.card_at[second], sorting, rules) != result:
                    return False
                if first == proof.compared[row, 0] and second == proof.compared[row, 1]:
                    break
    return True


@helper
def _result(card: int, other: int, sorting: int, rules: Record) -> int:
    if card == other:
        return 0
    return 1 if (card > other if sorting else beats(card, other, rules)) else -1


@helper
def _period(marked: Record, proof: Record, places: int) -> int:
    """The pattern's length times the repeats after which every orbit's ranks come round."""
    repeats = 1
    for place in range(places):
        turn, ahead = 1, proof.permutation[place]
        while not _same_run(marked, proof, place, ahead):
            turn, ahead = turn + 1, proof.permutation[ahead]
        factor = turn // math.gcd(turn, repeats)
        if repeats * proof.rounds > limits.COUNT // factor:
            return 0
        repeats *= factor
    return repeats * proof.rounds


@helper
def _same_run(marked: Record, proof: Record, place: int, other: int) -> bool:
    """Whether the same cards come to two places of one orbit, repeat by repeat."""
    here = place
    while marked.card_at[here] == marked.card_at[other]:
        here, other = proof.permutation[here], proof.permutation[other]
        if here == place:
            return True
    return False

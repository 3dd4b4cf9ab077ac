"""The memory and time that `solve` will take, told at once and for a deck of any size."""

from typing import NamedTuple

from warchain import limits
from warchain.errors import LimitError
from warchain.odds.shuffled_hands.layout import Layout
from warchain.odds.shuffled_hands.plan import ranks_together
from warchain.odds.shuffled_hands.rounds import PHASES, Game
from warchain.odds.shuffled_hands.system import quick_depth

_PROGRAM_BYTES, _PROGRAM_SECONDS = 200_000_000, 1.0
_VECTOR_BYTES = 70  # for each split, over all the folded vectors that are alive at once
_WHOLE_PRODUCTS, _QUICK_PRODUCTS = 15, 420
_SECONDS_A_BYTE = 1.2e-10  # of an array that goes through one rank's step
_TAKING_A_CARD = 0.5  # as a share of what the face-up cards take for each depth


class Cost(NamedTuple):
    memory: int  # bytes
    seconds: float  # on one core of a recent server, to within a factor of two or so


def cost(game: Game, threads: int = 1) -> Cost:
    if game.cards > (most := limits.SPLIT_CARDS):
        raise LimitError(f"a deck of {game.cards:,} cards is too large; the most is {most}")
    layout, quick = Layout(game.counts), quick_depth(game)
    # Each level of a thread's scratch is at most half as long as the one before.
    scratch = 2 * len(PHASES) * threads * layout.span(ranks_together(layout))

    def memory(depth: int) -> int:
        return (depth + 2) * layout.length + (depth + 1) * scratch

    def work(depth: int) -> float:
        arrays = depth + 1 + _TAKING_A_CARD * depth * game.face_down
        return arrays * len(game.counts) * layout.length

    arrays = max(8 * memory(game.most_matches), 8 * memory(game.deepest) + 4 * memory(quick))
    swept = 8 * _WHOLE_PRODUCTS * work(game.deepest) + 4 * _QUICK_PRODUCTS * work(quick)
    return Cost(
        _PROGRAM_BYTES + arrays + _VECTOR_BYTES * layout.splits,
        _PROGRAM_SECONDS + _SECONDS_A_BYTE * swept,
    )

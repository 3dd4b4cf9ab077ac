"""Multiplying a vector by the matrix of one round, which is never built."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from warchain.jobs.arrays import Array, aligned_zeros
from warchain.odds.shuffled_hands.kernels import fold, run_steps, take_card, unfold
from warchain.odds.shuffled_hands.layout import Layout
from warchain.odds.shuffled_hands.plan import Plan
from warchain.odds.shuffled_hands.rounds import Game


class Team(NamedTuple):
    """Threads that share each pass over the splits."""

    size: int = 1
    map: Callable[..., Any] = map

    def run(self, work: Callable[[int], None]) -> None:
        """Call `work` with each member's number, and wait for all."""
        list(self.map(work, range(self.size)))

    def share(self, total: int, work: Callable[[int, int], None]) -> None:
        """Call `work` with the first and last of each member's share."""
        self.run(lambda n: work(total * n // self.size, total * (n + 1) // self.size))


@contextmanager
def team_of(size: int) -> Iterator[Team]:
    with ThreadPoolExecutor(size) as pool:
        yield Team(size, pool.map) if size > 1 else Team()


class FaceUp:
    """Sums over the face-up cards of rounds with at most `depth` matches, as `plan` describes."""

    def __init__(self, layout: Layout, depth: int, decided: bool, kind: Any, team: Team) -> None:
        self._layout, self._team, self._plan = layout, team, Plan(layout, depth, decided)
        self._weights = _aligned(self._plan.weights, kind)
        room = layout.spaced(layout.length)
        self._inputs = aligned_zeros((depth + 1) * room, np.dtype(kind))
        self.inputs = self._inputs.reshape(depth + 1, room)
        self.spare = aligned_zeros(room, np.dtype(kind))  # free for other uses between sums
        self._scratch = [
            aligned_zeros(self._plan.scratch, np.dtype(kind)) for _ in range(team.size)
        ]
        self.roundings = self._plan.roundings + 1  # folding is one more
        self.sizes = layout.outer_digits().sum(0, dtype=np.uint8)  # P1's outer cards, by block

    def summed(self, sign: int) -> Array:
        """The folded vector of each split's sum, plus `sign` times its mirror image's."""
        self._run()
        return self.folded(sign)

    def folded(self, sign: int) -> Array:
        """The last sums again, with this sign."""
        layout, out = self._layout, np.empty(self._layout.folded, self.spare.dtype)
        shape = layout.blocks, layout.inner, layout.block
        self._team.share(
            (layout.blocks + 1) // 2, lambda *blocks: fold(self.spare, out, sign, *shape, *blocks)
        )
        return out

    def _run(self) -> None:
        plan, tasks = self._plan, iter(range(len(self._plan.first_steps)))
        tables = plan.sums, plan.terms, self._weights
        answers = self.spare[: self._layout.length].reshape(-1, plan.length)

        def work(member: int) -> None:
            scratch = self._scratch[member]
            for task in tasks:
                run_steps(plan.first_steps[task : task + 1], *tables, self._inputs, scratch)
                run_steps(plan.later_steps, *tables, scratch, scratch)
                answers[task] = scratch[plan.answer : plan.answer + plan.length]

        self._team.run(work)


class Endings(NamedTuple):
    """Folded vectors of the chances that a game ends in its next round."""

    lead: Array  # that P1 wins it, less that P2 does
    draw: Array
    ended: Array
    roundings: int  # the most on the way to any term of these


def endings(game: Game, layout: Layout, team: Team) -> Endings:
    roundings = 0

    def chances(decided: bool, *factors: Callable[[int, int], Fraction]) -> Iterator[Array]:
        """For each factor, its chance less its mirror image's, and then the two added."""
        nonlocal roundings
        face_up = FaceUp(layout, game.most_matches, decided, np.float64, team)
        roundings = max(roundings, face_up.roundings + 3)  # the factor, and two additions below
        for factor in factors:
            for matches, target in enumerate(face_up.inputs):
                rows = layout.by_size(lambda size: factor(size - matches - decided, matches))  # noqa: B023
                blocks = target[: layout.length].reshape(layout.blocks, -1)
                rows.take(face_up.sizes, axis=0, out=blocks, mode="clip")
            yield face_up.summed(-1)
            yield face_up.folded(1)

    lead, won = chances(True, game.takes_all)
    short_lead, short_won, _, both_draws = chances(False, game.outlasts, game.draws)
    draw = both_draws / 2
    return Endings(lead + short_lead, draw, won + short_won + draw, roundings)


class Round:
    """The rounds with at most `depth` matches after which the game goes on, as a matrix Q.

    The input for each depth is the vector after P1 has taken that many stages' face-down cards,
    times the factor. Each is made from the one before, a card at a time.
    """

    def __init__(self, game: Game, layout: Layout, depth: int, kind: Any, team: Team) -> None:
        self._game, self._layout, self._team, self._kind = game, layout, team, kind
        self._face_up = FaceUp(layout, depth, True, kind, team)
        self._first_scales = self._scales(lambda size: game.goes_on(size - 1, 0))
        self._stages = [self._stage_scales(matches) for matches in range(1, depth + 1)]

        counts, outer = np.array(layout.counts)[:, None], layout.outer
        self._others = (counts[:outer] - layout.outer_digits()).T.astype(np.uint8, order="C")
        strides = np.array([layout.stride(rank) for rank in range(len(counts))])
        constants = np.arange(counts.max() + 1)[:, None].repeat(layout.inner, axis=1)
        rows = np.vstack([constants, counts[outer:] - layout.inner_digits()])
        places = (len(constants) - outer + np.arange(len(counts))) * layout.block
        self._strides, self._weights = strides[:outer], _aligned(layout.in_block(rows), kind)
        self._terms = np.vstack([np.column_stack([strides, places]), [0, 0]])
        # Taking a card rounds a product, a sum for each rank, the scale and the product with it.
        passes = sum(map(len, self._stages))
        self.roundings = 2 + passes * (len(counts) + 3) + self._face_up.roundings

    def times(self, x: Array, sign: int) -> Array:
        """Qx, for a folded vector in which a mirror image has `sign` times a split's value."""
        layout, inputs, sizes = self._layout, self._face_up.inputs, self._face_up.sizes
        arguments = x, inputs[0], sign, layout.splits, layout.inner, self._first_scales, sizes
        self._team.share(layout.blocks, lambda *blocks: unfold(*arguments, *blocks))
        for matches, stage in enumerate(self._stages, 1):
            source = inputs[matches - 1]
            for left, scales in zip(reversed(range(len(stage))), stage, strict=True):
                target = self._face_up.spare if left % 2 else inputs[matches]
                self._pass(source, target, scales)
                source = target
        return self._face_up.summed(sign)

    def _pass(self, source: Array, target: Array, scales: Array) -> None:
        """Take one card, or with no cards face down just scale."""
        layout, sizes = self._layout, self._face_up.sizes

        def work(first: int, last: int) -> None:
            if self._game.face_down:
                cards = self._others, self._strides, self._terms.copy(), self._weights
                take_card(source, target, *cards, scales, sizes, first, last)
            else:
                part = slice(first * layout.block, last * layout.block)
                np.multiply(source[part], scales[sizes[first:last]].ravel(), out=target[part])

        self._team.share(layout.blocks, work)

    def _stage_scales(self, matches: int) -> list[Array]:
        """A scale for each pass. The last also trades the previous depth's factor for this one."""
        game = self._game

        def one_card(size: int) -> Fraction:
            return Fraction(1, max(game.cards - size, 1) if game.face_down else 1)

        def last(size: int) -> Fraction:
            factor = game.goes_on(size - matches - 1, matches)
            before = game.goes_on(size + game.face_down - matches, matches - 1)
            return factor and factor / before * one_card(size)

        return [self._scales(one_card)] * (game.face_down - 1) + [self._scales(last)]

    def _scales(self, value: Callable[[int], Fraction]) -> Array:
        return _aligned(self._layout.by_size(value), self._kind)


def _aligned(values: Array, kind: Any) -> Array:
    copy = aligned_zeros(values.size, np.dtype(kind)).reshape(values.shape)
    copy[:] = values
    return copy

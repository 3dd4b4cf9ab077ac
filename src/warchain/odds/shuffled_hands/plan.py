"""The tables that make `run_steps` sum over the face-up cards of a round.

There is an input array for each depth. For each split we want the sum, over all ways to draw the
face-up cards, of the input at the split that P1 reaches by taking them. That is done a rank at a
time. *Level* r, with r ranks done, has an array for each *key*: the matches still to place, and the
phase. The last level has only one, the answer.

The outer ranks are gone through depth first. So once a rank is done its digit is fixed, and each
level's arrays are a fraction of the last's, and soon fit the cache. The first few ranks are done
together, straight from the inputs. Each choice of their digits is a *task*, which a thread can do
alone in a *scratch* array that holds the later levels.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import product
from typing import TypeAlias

import numpy as np

from warchain.odds.shuffled_hands.layout import Layout
from warchain.odds.shuffled_hands.rounds import BOTH, NEITHER, Move, moves

_Key: TypeAlias = tuple[int, int]
_Step: TypeAlias = tuple[int, int, int, int, bool]
_Level: TypeAlias = dict[_Key, int]  # where each array starts

_TASK_LENGTH = 20_000  # tasks are made no longer than this,
_TASKS = 130  # unless there would be more than this. More ranks at once take more terms.


class Plan:
    """If not `decided`, the face-up cards are only the matches.

    A row of `sums` is its first and last term, and where it goes. A *step* is a row of its first
    and last sum, their length, an offset for where they go, and whether weights differ by lane.
    """

    def __init__(self, layout: Layout, depth: int, decided: bool) -> None:
        self._layout, self._depth, self._goal = layout, depth, BOTH if decided else NEITHER
        self._sums: list[tuple[int, int, int]] = []
        self._terms: list[tuple[int, int]] = []
        self._weights: list[float] = []
        # The most roundings between an input and the answer. Each weight is one, as is each
        # product, and each addition.
        self.roundings = 0
        self.scratch = 0  # its length
        together, ranks = ranks_together(layout), len(layout.counts)
        self.length = layout.span(together)  # of a task's part of the answer
        levels = {rank: self._level(rank, layout.span(rank)) for rank in range(together, ranks)}
        levels[ranks] = self._level(ranks, self.length)
        self.answer = levels[ranks][0, self._goal]

        inner = [
            self._inner_step(rank, levels[rank], levels[rank + 1])
            for rank in range(layout.outer, ranks)
        ]
        steps = np.array(inner, np.int64)
        for rank in reversed(range(together, layout.outer)):
            parts = []
            for digit, step in enumerate(self._outer_steps([rank], levels[rank], levels[rank + 1])):
                later = steps.copy()
                later[later[:, 0] == inner[-1][0], 3] += digit * layout.stride(rank)
                parts += [np.array([step]), later]
            steps = np.concatenate(parts)
        self.later_steps = steps  # from scratch to scratch, the same in every task
        spacing = layout.spaced(layout.length)
        inputs = {(matches, NEITHER): matches * spacing for matches in range(depth + 1)}
        self.first_steps = np.array(self._outer_steps(range(together), inputs, levels[together]))
        self.sums, self.terms = np.array(self._sums), np.array(self._terms, np.int64).reshape(-1, 2)
        self.weights = np.array(self._weights)

    def _level(self, rank: int, length: int) -> _Level:
        """Make room for the keys that can be reached by this rank, and can lead to the answer."""
        later, level = self._layout.counts[rank:], {}
        for matches in range(min(self._depth, sum(count // 2 for count in later)) + 1):
            # An unreachable goal is kept, so that the answer has a place. It is 0.
            phases = range(max(self._goal - len(later), 0), min(self._goal, rank) + 1)
            for phase in phases if later else [self._goal]:
                level[matches, phase] = self.scratch
                self.scratch += self._layout.spaced(length)
        return level

    def _outer_steps(self, ranks: Iterable[int], sources: _Level, targets: _Level) -> list[_Step]:
        """A step for each choice of these ranks' digits."""
        layout, ranks = self._layout, list(ranks)
        length, steps, first = layout.span(max(ranks, default=-1) + 1), [], len(self._sums)
        for digits in product(*(range(layout.counts[rank] + 1) for rank in ranks)):
            # Here a gain is a shift in the array.
            phases = {phase for _, phase in sources}
            ways = Counter({Move(0, phase, phase, 0): 1 for phase in phases})
            for rank, own in zip(ranks, digits, strict=True):
                ways = self._extended(ways, rank, own)
            places = {move: self._placed([count]) for move, count in ways.items()}
            steps.append((*self._add_sums(places, sources, targets), length, 0, False))
        self._count_roundings(first)
        return steps

    def _extended(self, ways: Counter[Move], rank: int, own: int) -> Counter[Move]:
        longer: Counter[Move] = Counter()
        stride = self._layout.stride(rank)
        for move, more in moves(own, self._layout.counts[rank] - own):
            for (matches, before, after, shift), count in ways.items():
                if after == move.before and matches + move.matches <= self._depth:
                    shifted = shift + (own + move.gain) * stride
                    longer[Move(matches + move.matches, before, move.after, shifted)] += (
                        count * more
                    )
        return longer

    def _inner_step(self, rank: int, sources: _Level, targets: _Level) -> _Step:
        layout, count, first = self._layout, self._layout.counts[rank], len(self._sums)
        by_digit: dict[Move, list[float]] = defaultdict(lambda: [0.0] * (count + 1))
        for own in range(count + 1):
            for move, ways in moves(own, count - own):
                if move.matches <= self._depth:
                    by_digit[move._replace(gain=move.gain * layout.stride(rank))][own] = float(ways)
        digits = layout.inner_digits()[rank - layout.outer]
        # Moves in different phases share a row of weights, which saves room in the cache.
        rows = {
            row: self._placed(layout.in_block(np.array(row)[digits]))
            for row in dict.fromkeys(map(tuple, by_digit.values()))
        }
        places = {move: rows[tuple(row)] for move, row in by_digit.items()}
        step = *self._add_sums(places, sources, targets), layout.block, 0, True
        self._count_roundings(first)
        return step

    def _placed(self, weights: Iterable[float]) -> int:
        place = len(self._weights)
        self._weights.extend(map(float, weights))
        return place

    def _add_sums(
        self, places: Mapping[Move, int], sources: _Level, targets: _Level
    ) -> tuple[int, int]:
        """Add a sum for each target, given the place of each move's weight."""
        first_sum = len(self._sums)
        for (matches, phase), to in targets.items():
            first = len(self._terms)
            self._terms += [
                (sources[key] + move.gain, place)
                for move, place in places.items()
                if move.after == phase and (key := (matches + move.matches, move.before)) in sources
            ]
            self._sums.append((first, len(self._terms), to))
        return first_sum, len(self._sums)

    def _count_roundings(self, first_sum: int) -> None:
        self.roundings += 2 + max((b - a for a, b, _ in self._sums[first_sum:]), default=0)


def ranks_together(layout: Layout) -> int:
    """How many ranks are done straight from the inputs."""
    for ranks in range(layout.outer):
        if layout.span(ranks) <= _TASK_LENGTH or layout.length > _TASKS * layout.span(ranks + 1):
            return ranks
    return layout.outer

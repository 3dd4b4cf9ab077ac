"""Searching for a deck with a high edge. Effort is counted in steps, so a seed repeats a search."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from math import comb, inf
from typing import Any, NamedTuple

import numpy as np

from warchain.jobs.waiting import working_clock
from warchain.jobs.workers import cores
from warchain.points.decks import Cards
from warchain.points.kernels.edge import Workspace, float_edges
from warchain.points.kernels.search import UNIFORMS_PER_STEP, Target, anneal, climb
from warchain.points.mixtures import Mixture

_RUNS = 4  # in a batch
_ANNEALED_PAIRS, _ANNEALING_STEPS = 300_000, (1_000, 20_000)
_CHUNK = 32  # decks in one call of a kernel


class Attack(NamedTuple):
    """A deck, and its edge against the target."""

    edge: float
    deck: Cards


class Search:
    """A run anneals one deck and then climbs from it. A batch is a few runs, in parallel."""

    def __init__(self, cards: int, total: int, seed: int, threads: ThreadPoolExecutor) -> None:
        self.cards, self.total = cards, total
        self._rng, self._threads = np.random.default_rng(seed), threads
        sizes = range(cards + 1)
        self._choose = np.array([[comb(n, k) for k in sizes] for n in sizes], float)

    def target(self, mixture: Mixture) -> Target:
        rows, values = np.array(list(mixture), np.int64), np.arange(self.total + 2)
        below = np.array([np.searchsorted(row, values).astype(np.int16) for row in rows])
        shares = np.array(list(mixture.values()), float)
        return Target(decks=rows, weights=shares / shares.sum(), below=below)

    def edges(self, deck: Cards, others: Sequence[Cards]) -> Any:
        """The deck's edge against each of the others, in floats."""
        ours, rows = np.array(deck, np.int64), np.array(others, np.int64)
        edges = np.zeros(len(others))

        def fill(start: int) -> None:
            part = slice(start, start + _CHUNK)
            float_edges(ours, rows[part], space=self._workspace(), edges=edges[part])

        list(self._threads.map(fill, range(0, len(others), _CHUNK)))
        return edges

    def batch(self, target: Target, starts: Sequence[Cards], best: Cards | None) -> list[Attack]:
        """A few independent runs, best first. One climbs on from `best`, if there is one."""
        runs = [(self._start(starts), True) for _ in range(_RUNS)]
        if best:
            runs[0] = (best, False)
        attacks = self._threads.map(partial(self._run, target), runs, self._rng.spawn(_RUNS))
        return sorted(attacks, reverse=True)

    def attack(
        self, target: Target, starts: Sequence[Cards], batches: int, deadline: float
    ) -> Iterator[Attack]:
        """The best deck after each batch. It is never worse than the first of the starts."""
        best = Attack(-inf, starts[0])
        for _ in range(batches):
            best = max(best, *self.batch(target, [*starts, best.deck], best.deck))
            yield best
            if working_clock() > deadline:
                break

    def _start(self, starts: Sequence[Cards]) -> Cards:
        """One of `starts`, or a deck of nearly equal cards, perhaps after a few lower ones.

        Such a deck's margin varies little, so even a small mean margin gives it a large edge.
        """
        kind = self._rng.random()
        if kind < 0.5:
            return starts[int(self._rng.integers(len(starts)))]
        few = 0 if kind < 0.75 else int(self._rng.integers(self.cards))
        low = int(self._rng.integers(self.total // self.cards + 1))
        share, extra = divmod(self.total - few * low, self.cards - few)
        return (low,) * few + (share,) * (self.cards - few - extra) + (share + 1,) * extra

    def _run(self, target: Target, run: tuple[Cards, bool], rng: np.random.Generator) -> Attack:
        start, anneals = run
        deck = np.array(start, np.int64)
        steps = int(np.clip(_ANNEALED_PAIRS // len(target.decks), *_ANNEALING_STEPS))
        trial, groups = np.zeros_like(deck), np.zeros((self.cards, 2), np.int64)
        if anneals:
            temperature = 10 ** rng.uniform(-3, -1)
            uniforms = rng.random((steps, UNIFORMS_PER_STEP))
            anneal(deck, target, temperature, uniforms=uniforms, trial=trial, groups=groups)
        uniforms, space = rng.random((steps, UNIFORMS_PER_STEP)), self._workspace()
        edge = climb(deck, target, uniforms=uniforms, trial=trial, groups=groups, space=space)
        return Attack(edge, tuple(deck.tolist()))

    def _workspace(self) -> Workspace:
        rows = self.cards + 1
        grid, bands = np.zeros((2, rows, 2 * rows)), np.zeros((2, rows, 2), np.int64)
        return Workspace(choose=self._choose, grid=grid, bands=bands)


@contextmanager
def searching(cards: int, total: int, seed: int, jobs: int | None) -> Iterator[Search]:
    threads = ThreadPoolExecutor(jobs or cores())
    try:
        yield Search(cards, total, seed, threads)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)

"""The census: every deal of a deck under fixed rules, one game for each class that merges."""

from collections import Counter
from collections.abc import Generator
from contextlib import closing
from functools import partial
from typing import NamedTuple

import numpy as np

from warchain.census.chunk import Counted, Listing, count_part, wall_of
from warchain.census.kernels.merging import list_prefixes
from warchain.census.simd_backend import sieve_prefix, suits_sieve
from warchain.engine.encode import encode_rules
from warchain.engine.layout import KEY, SPAN
from warchain.game.deck import orders
from warchain.game.setup import Setup
from warchain.support.arrays import Array
from warchain.support.chunks import run_chunks
from warchain.support.progress import progress
from warchain.support.waiting import interruptibly, working_clock
from warchain.support.workers import Jobs

_DEALS_A_PREFIX = 6_000
_PREFIXES_A_CHUNK = 1 << 15
_TRIAL_PREFIXES, _TRIAL_SECONDS = 2_000, 0.3


class Place(NamedTuple):
    """How far a census has come: the next order, or None at the end, and the deals before it."""

    prefix: int
    order: list[int] | None
    deals: int


class Census:
    """Its parts come in a fixed order. `listing` may be changed on the way."""

    def __init__(self, setup: Setup, jobs: Jobs, listing: Listing) -> None:
        self.listing = listing
        self._setup, self._jobs, self._wall = setup, jobs, wall_of(setup)
        p1, p2 = setup.start.hands
        if suits_sieve(setup):
            prefix = sieve_prefix(setup.variant)
        else:
            prefix = _prefix_length([p1, p2] if self._wall else [p1 + p2])
        self.start = Place(prefix, [*p1, *p2], 0)

    def parts(self) -> Generator[tuple[Counted, Place], None, None]:
        """Each part from `start` on, with the place after it."""
        prefix, order, counted = self.start

        def take(size: int) -> _Chunk | None:
            nonlocal order
            if order is None:
                return None
            firsts, order = self._prefixes(order, size)
            return _Chunk(self.listing, firsts, order)

        work = partial(_count, self._setup, prefix)
        chunks = run_chunks(take, work, self._jobs, _PREFIXES_A_CHUNK)
        with progress("deals", self._setup.deals - counted) as advance, closing(chunks):
            for part, following in chunks:
                counted += int(part.counts.sum())
                advance(int(part.counts.sum()))
                yield part, Place(prefix, following, counted)
        if counted != self._setup.deals:
            raise ArithmeticError(f"the census counted {counted} of {self._setup.deals} deals")

    def seconds_a_deal(self) -> float:
        """On one core, roughly, from a trial of prefixes drawn from all over the census."""
        random, prefix, wall = np.random.default_rng(0), self.start.prefix, self._wall
        drawn = []
        for _ in range(_TRIAL_PREFIXES):
            order = np.concatenate(self._setup.start.hands)
            for group in (order[:wall], order[wall:]):
                random.shuffle(group)
            for group in (order[prefix:wall], order[max(prefix, wall) :]):
                group.sort()
            drawn.append(self._prefixes(order.tolist(), 1)[0])
        firsts = np.concatenate([self._prefixes([*sum(self._setup.start.hands, ())], 1)[0], *drawn])
        count = partial(count_part, self._setup, prefix, "nothing")
        halt, size, seconds = np.zeros(1, np.uint8), 1, 0.0
        while size < 8 * len(firsts) and (seconds < _TRIAL_SECONDS or size <= 64):
            began = working_clock()
            deals = int(interruptibly(count, firsts[:size], halt).counts.sum())
            seconds, size = working_clock() - began, size * 8
        return seconds / max(deals, 1)

    def _prefixes(self, order: list[int], most: int) -> tuple[Array, list[int] | None]:
        at, firsts = np.array(order, KEY), np.empty((most, len(order)), KEY)
        rules, ends = encode_rules(self._setup.variant), np.empty(SPAN, np.int64)
        count, more = list_prefixes(rules, at, self.start.prefix, self._wall, ends, firsts)
        return firsts[:count], at.tolist() if more else None


class _Chunk(NamedTuple):
    listing: Listing
    firsts: Array
    following: list[int] | None


def _count(
    setup: Setup, prefix: int, chunk: _Chunk, halt: Array
) -> tuple[Counted, list[int] | None]:
    return count_part(setup, prefix, chunk.listing, chunk.firsts, halt), chunk.following


def _prefix_length(groups: list[tuple[int, ...]]) -> int:
    """How many leading cards to fix, two by two, so that no prefix has too many deals under it.

    Cards are permuted within each group. Most orders remain when the commonest cards are taken.
    """
    left = [Counter(group) for group in groups]
    length = 0
    while length % 2 or np.prod([float(orders(c.values())) for c in left]) > _DEALS_A_PREFIX:
        cards = next(cards for cards in left if cards.total())
        cards[cards.most_common(1)[0][0]] -= 1
        length += 1
    return length

"""Running a census: its prefixes in order, a chunk at a time, on as many cores as are allowed."""

from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial
from typing import NamedTuple

import numpy as np

from warchain import limits
from warchain.engine.encode import encode_rules
from warchain.engine.endings import play_games
from warchain.engine.jobs import Played
from warchain.engine.layout import KEY, LOOP, SPAN
from warchain.game.setup import Setup
from warchain.jobs.arrays import Array
from warchain.jobs.chunks import run_chunks
from warchain.jobs.compiling.modes import COMPILED, Mode, choose_mode
from warchain.jobs.progress import progress
from warchain.jobs.waiting import interruptibly, working_clock
from warchain.jobs.workers import Cluster, Jobs
from warchain.odds.census.backend import NAMING, Listing, merging_of
from warchain.odds.census.chunk import backend_for, count_part
from warchain.odds.census.counts import Counted, News
from warchain.odds.census.kernels.merging import list_prefixes

_DEAL_SECONDS = 50e-6  # in plain Python
_PREFIXES_A_CHUNK = 1 << 15
_TRIAL_PREFIXES, _TRIAL_SECONDS = 2_000, 0.3


class Place(NamedTuple):
    """How far a census has come: the next order, or None at the end, and the deals before it."""

    prefix: int
    order: list[int] | None
    deals: int


def census_mode(setup: Setup, jobs: Jobs) -> Mode:
    """Whether a census compiles."""
    if isinstance(jobs, Cluster):
        return COMPILED
    work = min(setup.deals, limits.COUNT) * (limits.REPLAYED_WORK if setup.cap or setup.wars else 1)
    return choose_mode(work * _DEAL_SECONDS, backend_for(setup).kernel, play_games)


class Census:
    """Its parts come in a fixed order. `listing` may be changed on the way."""

    def __init__(
        self, setup: Setup, jobs: Jobs, listing: Listing, mode: Mode | None = None
    ) -> None:
        self.listing = listing
        self.mode = mode or census_mode(setup, jobs)
        self._setup = setup
        self._jobs = jobs
        self._merging = merging_of(setup)
        p1, p2 = (next(setup.splits())[0] if setup.shuffled == "others" else setup.start).hands
        self.start = Place(backend_for(setup).prefix_length(setup), [*p1, *p2], 0)

    def parts(self) -> Generator[tuple[Counted, Place], None, None]:
        """Each part from `start` on, with the place after it."""
        prefix, order, counted = self.start
        later = self._later_splits(order or [])
        heard: dict[str, int] = {}  # how many cycles each memo has told of

        def take(size: int) -> _Chunk | None:
            nonlocal order
            if order is None:
                return None
            firsts, order = self._prefixes(order, size)
            order = order or next(later, None)
            return _Chunk(self.listing, dict(heard), firsts, order)

        work = partial(_count, self._setup, prefix, self.mode)
        chunks = run_chunks(take, work, self._jobs, _PREFIXES_A_CHUNK)
        left = self._setup.deals - counted
        played = Played(self._setup.variant.deck.cards)
        with progress("deals", left, trial=self.seconds_a_deal) as task, closing(chunks):
            for part, following in chunks:
                deals, loops = int(part.counts.sum()), int(part.counts[:, LOOP].sum())
                rounds = sum(length * count for length, count in part.lengths.items())
                if not self._setup.cap:  # a capped loop is not played out
                    played.add(games=deals - loops, undecided=0, rounds=rounds)
                task.note = played.cause()
                names_cycles = self.listing in NAMING and played.games < task.done
                task.quicker = "--no-cycles" if names_cycles else None
                task(deals)
                counted += deals
                if part.news:
                    part.news = _unheard(part.news, heard)
                yield part, Place(prefix, following, counted)
        if counted != self._setup.deals:
            raise ArithmeticError(f"the census counted {counted} of {self._setup.deals} deals")

    def seconds_a_deal(self) -> float:
        """On one core, roughly, from a trial of prefixes drawn from all over the census."""
        prefix, boundary = self.start.prefix, self._merging.hand_boundary
        random = np.random.default_rng(0)
        drawn = []
        for _ in range(_TRIAL_PREFIXES):
            order = np.concatenate(self._setup.start.hands)
            for group in (order[:boundary], order[boundary:]):
                random.shuffle(group)
            for group in (order[prefix:boundary], order[max(prefix, boundary) :]):
                group.sort()
            drawn.append(self._prefixes(order.tolist(), 1)[0])
        firsts = np.concatenate([self._prefixes([*sum(self._setup.start.hands, ())], 1)[0], *drawn])
        count = partial(count_part, self._setup, prefix, self.listing, self.mode, {})
        halt = np.zeros(1, np.uint8)
        size = 1
        seconds = 0.0
        while size < 8 * len(firsts) and (seconds < _TRIAL_SECONDS or size <= 64):
            began = working_clock()
            deals = int(interruptibly(count, firsts[:size], halt).counts.sum())
            seconds = working_clock() - began
            size = size * 8
        return seconds / max(deals, 1)

    def _later_splits(self, order: list[int]) -> Iterator[list[int]]:
        """If P1 is dealt cards besides a holding, the first order of each hand after this one."""
        hand = tuple(sorted(order[: self._merging.hand]))
        passed = False
        for split, _ in self._setup.splits() if self._setup.shuffled == "others" else ():
            if passed:
                yield [*split.hands[0], *split.hands[1]]
            passed |= split.hands[0] == hand

    def _prefixes(self, order: list[int], most: int) -> tuple[Array, list[int] | None]:
        at = np.array(order, KEY)
        firsts = np.empty((most, len(order)), KEY)
        rules = encode_rules(self._setup.variant)
        ends = np.empty(SPAN, np.int64)
        lister = self.mode.runner(list_prefixes)
        count, more = lister(rules, self._merging, at, self.start.prefix, ends, firsts)
        return firsts[:count], at.tolist() if more else None


class _Chunk(NamedTuple):
    listing: Listing
    heard: dict[str, int]
    firsts: Array
    following: list[int] | None


def _count(
    setup: Setup, prefix: int, mode: Mode, chunk: _Chunk, halt: Array
) -> tuple[Counted, list[int] | None]:
    listing, heard, firsts, following = chunk
    return count_part(setup, prefix, listing, mode, heard, firsts, halt), following


def _unheard(news: News, heard: dict[str, int]) -> News:
    """Drop what other chunks have told since this one began, and note the rest as heard."""
    first = heard.get(news.memo, 0)
    keys = news.keys[first - news.first :]
    heard[news.memo] = first + len(keys)
    return News(news.memo, first, keys)

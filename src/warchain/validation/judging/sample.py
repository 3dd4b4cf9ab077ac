"""Sampled games, kept one by one so that any cap or unit can be applied afterwards."""

from collections.abc import Mapping
from contextlib import closing
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from warchain.engine.batches import Batch, sample
from warchain.engine.endings import COUNTS
from warchain.engine.layout import KEY_HEAD, LOOP
from warchain.game.chance import WORD
from warchain.game.notation import Face
from warchain.game.setup import Setup
from warchain.jobs.arrays import Array
from warchain.jobs.waiting import working_clock
from warchain.validation.evidence.counting import BASE_UNITS, Counting
from warchain.validation.evidence.runs import LESS_LAST, WAR_UNITS
from warchain.validation.judging.following import Deals, Follower, leaders_at_cap

# Without it, checking the output of `simulate` under its own seed would sample the same games.
_SEED_OFFSET = 0x5EED << 48


class TimeUp(Exception):
    """A search has reached its time limit."""


class Sampling(NamedTuple):
    """The settings with which reference games are played."""

    seed: int
    max_rounds: int
    jobs: int | None
    deadline: float = float("inf")  # on the working clock

    def check_time(self) -> None:
        if working_clock() > self.deadline:
            raise TimeUp


class Sample(NamedTuple):
    """Each array has one entry for each game. `tops` counts P1's cards of the top rank."""

    outcomes: Array
    tops: Array
    lengths: dict[str, Array]
    max_rounds: int
    # Finds what few runs need, when one does: see `_Extras`.
    extras: Mapping[str, Array] = MappingProxyType({})

    @classmethod
    def play(cls, setup: Setup, games: int, sampling: Sampling) -> "Sample":
        lowest, hand = setup.variant.lowest_of_top(1), len(setup.start.hands[0])
        # P1's hand starts the cards of a key (a packed state), since shuffled deals have no piles.
        dealt = slice(KEY_HEAD, KEY_HEAD + hand)

        def keep(batch: Batch) -> list[Array]:
            sampling.check_time()
            tops = (batch.deals[:, dealt] >= lowest).sum(axis=1)
            columns = [batch.endings["outcome"], tops, *(batch.endings[u] for u in BASE_UNITS)]
            return [each.astype(np.min_scalar_type(int(each.max()))) for each in columns]

        seed = (sampling.seed + _SEED_OFFSET) % WORD
        rounds, jobs = sampling.max_rounds, sampling.jobs
        parts = sample(setup, games, seed, rounds, detail=COUNTS, jobs=jobs, summarise=keep)
        with closing(parts):
            outcomes, tops, *lengths = map(np.concatenate, zip(*parts, strict=True))
        by_unit = _Lengths(zip(BASE_UNITS, lengths, strict=True))
        by_unit.played = setup, games, seed, sampling
        return cls(
            outcomes,
            tops,
            lengths=by_unit,
            max_rounds=rounds,
            extras=_Extras(setup, games, seed, sampling),
        )

    def leaders(self, counting: Counting) -> Array:
        """For each game, the label of whoever leads at the cap, or 0 if it ends before."""
        assert isinstance(self.lengths, _Lengths)
        setup, games, seed, sampling = self.lengths.played

        def keep(batch: Batch) -> Array:
            sampling.check_time()
            ended = batch.endings["outcome"] < LOOP
            cut = ~ended | (batch.endings[counting.cap_unit] > counting.cap)
            leaders = np.zeros(len(cut), np.int64)
            deals = _deals(setup, batch).part(cut)
            leaders[cut] = leaders_at_cap(deals, setup.variant.rules, counting)
            return leaders

        rounds, jobs = sampling.max_rounds, sampling.jobs
        with closing(sample(setup, games, seed, rounds, COUNTS, jobs, summarise=keep)) as parts:
            return np.concatenate(list(parts))

    @property
    def games(self) -> int:
        return len(self.outcomes)

    @property
    def mean_rounds(self) -> float:
        """The cost of playing one game, in rounds, whether or not it ended."""
        return float(self.lengths["rounds"].mean()) + 1


def _deals(setup: Setup, batch: Batch) -> Deals:
    deals = Deals.of([(setup.variant, batch.deals[:, KEY_HEAD:], batch.deals[:, 2])])
    return deals._replace(keys=batch.deals, seeds=batch.seeds)


class _Extras(dict[str, Array]):
    """More about each game of a sample, found by dealing the same games again.

    "ranks" has a column for each rank, with the cards of it that P1 was dealt, and a rank's name,
    such as "K", gives its column. "stronger" is 1 if P1 was dealt the higher sum of ranks, -1 if
    P2 was, and otherwise 0.
    """

    def __init__(self, setup: Setup, games: int, seed: int, sampling: Sampling) -> None:
        self._setup, self._games, self._seed, self._sampling = setup, games, seed, sampling

    def __missing__(self, name: str) -> Array:
        variant = self._setup.variant
        ways = {"ranks": (self._ranks, 1, COUNTS), "stronger": (self._stronger, 1, COUNTS)}
        if name not in ways:
            card = [Face.read(each).rank for each in variant.names].index(name)
            ranks: Array = self["ranks"][:, variant.ranks[card]]
            return ranks
        keep, rounds, detail = ways[name]
        jobs = self._sampling.jobs
        parts = sample(self._setup, self._games, self._seed, rounds, detail, jobs, summarise=keep)
        with closing(parts):
            self[name] = np.concatenate(list(parts))
        return self[name]

    def _ranks(self, batch: Batch) -> Array:
        variant, hand = self._setup.variant, len(self._setup.start.hands[0])
        ranks, games = variant.deck.ranks, len(batch.deals)
        held = np.array(variant.ranks)[batch.deals[:, KEY_HEAD : KEY_HEAD + hand]]
        cells = (held + ranks * np.arange(games)[:, None]).reshape(-1)
        counts = np.bincount(cells, minlength=games * ranks).reshape(games, ranks)
        return counts.astype(np.min_scalar_type(hand))

    def _stronger(self, batch: Batch) -> Array:
        variant, (p1, p2) = self._setup.variant, map(len, self._setup.start.hands)
        # Where hands differ in size, it matters what the lowest rank is worth.
        lowest = Face.read(variant.names[0]).value(variant.rules.ace_low)
        values = (np.array(variant.ranks) + lowest)[batch.deals[:, KEY_HEAD : KEY_HEAD + p1 + p2]]
        sides: Array = np.sign(values[:, :p1].sum(axis=1) - values[:, p1:].sum(axis=1))
        return sides.astype(np.int8)


class _Lengths(dict[str, Array]):
    """Lengths by unit. Completed rounds and wars take longer, so they are counted on demand."""

    played: tuple[Setup, int, int, Sampling]  # the games, and their seed

    def __missing__(self, unit: str) -> Array:
        if unit.endswith(LESS_LAST):
            is_cut_short = self["rounds"] > self["completed"]
            self[unit] = self[unit.removesuffix(LESS_LAST)] - is_cut_short
            return self[unit]
        setup, games, seed, sampling = self.played
        setup = Setup.of(setup.question.changed(wars=unit in WAR_UNITS))

        def keep(batch: Batch) -> Array:
            sampling.check_time()
            if (by_depth := batch.wars) is not None:
                depths = np.arange(by_depth.shape[1])
                return by_depth @ (depths.clip(max=1) if unit == "wars" else depths)
            stops = batch.endings["rounds"] * (batch.endings["outcome"] < LOOP)
            return Follower().follow(_deals(setup, batch), setup.variant.rules, stops)[unit].copy()

        rounds, jobs = sampling.max_rounds, sampling.jobs
        with closing(sample(setup, games, seed, rounds, COUNTS, jobs, summarise=keep)) as parts:
            self[unit] = np.concatenate(list(parts))
        return self[unit]

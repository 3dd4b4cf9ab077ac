"""Sampling pairings: what is kept of each one's games, and playing many of them as one job."""

import math
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy import special

from warchain import limits
from warchain.engine.batches import Batch, BatchPlayer, batch_size, deal
from warchain.engine.endings import LOSSES
from warchain.engine.layout import LOOP
from warchain.game.notation import Face
from warchain.game.round import OUTCOMES
from warchain.game.setup import Setup
from warchain.game.variant import Variant
from warchain.jobs.arrays import Array
from warchain.jobs.chunks import run_chunks
from warchain.jobs.progress import Advance
from warchain.jobs.waiting import uninterrupted
from warchain.odds.sampling.simulate import result_of
from warchain.odds.sampling.tally import Tally, empty_tally, tally_batch
from warchain.reports import intervals
from warchain.reports.quantity import Quantity
from warchain.strategies.entrants import Entrants, Pair
from warchain.strategies.scores import Edge
from warchain.strategies.tournament_result import SampledPairing


class Totals(NamedTuple):
    """What is kept of some games: their tally, and the face-down cards that each player lost.

    Say that a player lost c such cards in a game, whose ranks total r. That player's row of
    `losses` has the sums of c, r, c*c, c*r and r*r over the games that ended.
    """

    tally: Tally
    losses: Array

    @classmethod
    def empty(cls, variant: Variant) -> "Totals":
        return cls(empty_tally(variant), np.zeros((2, 5), object))

    @classmethod
    def of(cls, batch: Batch, variant: Variant) -> "Totals":
        assert batch.losses is not None
        lost = batch.losses.transpose(1, 2, 0) * (batch.endings["outcome"] < LOOP)
        if int(lost.max()) ** 2 * len(batch.deals) >= 2**63:
            lost = lost.astype(object)
        sums = [
            [cards.sum(), ranks.sum(), cards @ cards, cards @ ranks, ranks @ ranks]
            for cards, ranks in lost
        ]
        losses = np.array([[*map(int, row)] for row in sums], object)
        return cls(tally_batch(batch, variant), losses)

    def add(self, other: "Totals") -> None:
        self.tally.add(other.tally)
        self.losses[:] += other.losses

    @property
    def counts(self) -> dict[str, int]:
        return dict(zip(OUTCOMES, self.tally.dealt[0].sum(axis=0).tolist(), strict=True))


class Pairing:
    """The games so far of one pair of entrants: those of `simulate` for the same rules and seed."""

    def __init__(self, entrants: Entrants, pair: Pair, seed: int) -> None:
        self.pair = pair
        self.setup = entrants.setup(pair)
        self.seed = seed
        self._totals = Totals.empty(self.setup.variant)
        self._gave_up: list[int] = []  # the budgets at which games were left undecided

    @property
    def games(self) -> int:
        return self._totals.tally.games

    def add(self, totals: Totals, max_rounds: int) -> None:
        with uninterrupted():
            if totals.counts["undecided"]:
                self._gave_up.append(max_rounds)
            self._totals.add(totals)

    @property
    def edge(self) -> Edge:
        counts = self._totals.counts
        lead, unknown = counts["p1"] - counts["p2"], counts["undecided"]
        low, high = (Fraction(lead + sign * unknown, 2 * self.games) for sign in (-1, 1))
        return Edge(low, high, self.games)

    def result(self, max_rounds: int | None, looks: int = 1) -> SampledPairing:
        budget = max_rounds or min(self._gave_up, default=limits.DEFAULT_MAX_ROUNDS)
        sample = result_of(self.setup, self._totals.tally, self.seed, budget, partial=False)
        hits = sample.counts | {"tie": sample.counts["draw"] + sample.counts["loop"]}
        undecided = hits.pop("undecided")
        ended = self._totals.tally.lengths.total()
        # A race may stop at any of its looks, so the rates' intervals must hold at all of them.
        p1, p2, draw, loop, tie = (
            intervals.rate(hits[name], self.games, undecided=undecided, looks=looks)
            for name in ("p1", "p2", "draw", "loop", "tie")
        )
        sample = replace(sample, p1=p1, p2=p2, draw=draw, loop=loop, tie=tie)
        by_p1, by_p2 = (_mean_value(row, ended, self.setup.variant) for row in self._totals.losses)
        return SampledPairing(**vars(sample), strategies=self.pair, face_down_lost=(by_p1, by_p2))


def _mean_value(sums: list[int], games: int, variant: Variant) -> Quantity | None:
    """The mean value of a card lost face down, with a 95% interval by the delta method.

    Cards lost in one game are not independent, so the sample's units are games.
    """
    cards, ranks, cards_squared, products, ranks_squared = sums
    if not cards:
        return None
    ratio = Fraction(ranks, cards)
    value = float(ratio + Face.read(variant.names[0]).value(variant.rules.ace_low))
    residuals = ranks_squared - 2 * ratio * products + ratio**2 * cards_squared
    if not residuals:  # too few cards were lost to show any spread
        return Quantity(value, None, None)
    error = math.sqrt(residuals * games / (games - 1)) / cards
    half = float(special.stdtrit(games - 1, 0.975)) * error
    return Quantity(value, value - half, value + half)


class GameRange(NamedTuple):
    """Some of a pairing's games, by number."""

    pairing: Pairing
    numbers: range
    max_rounds: int


def first_budget(setup: Setup) -> int:
    """The rounds that a game gets at first, if the user set no limit."""
    least, times = limits.FIRST_BUDGET
    return min(max(least, times * (setup.variant.deck.cards // 2) ** 2), limits.DEFAULT_MAX_ROUNDS)


def play_to(
    games: Mapping[Pairing, int], max_rounds: int | None, jobs: int | None, advance: Advance
) -> None:
    """Bring each pairing up to so many games.

    An endless game that keeps shuffling cannot be proved a loop, and would use the whole default
    budget. So with no `max_rounds`, games get fewer rounds, and the default only if few need it.
    """
    first = [
        GameRange(pairing, range(pairing.games, total), max_rounds or first_budget(pairing.setup))
        for pairing, total in games.items()
    ]
    again = []
    for span, totals in _played(first, jobs, advance):
        if not max_rounds and 0 < totals.counts["undecided"] <= limits.LONG_GAMES:
            again.append(span._replace(max_rounds=limits.DEFAULT_MAX_ROUNDS))
        else:
            span.pairing.add(totals, span.max_rounds)
    for span, totals in _played(again, jobs, lambda games: None):
        span.pairing.add(totals, span.max_rounds)


def _played(
    spans: list[GameRange], jobs: int | None, advance: Advance
) -> Iterator[tuple[GameRange, Totals]]:
    """Each range of games with its totals, in order. No core waits between two ranges."""
    if not spans:
        return
    waiting = deque(spans)

    def take(size: int) -> GameRange | None:
        if not waiting:
            return None
        span = waiting.popleft()
        if rest := span.numbers[size:]:
            waiting.appendleft(span._replace(numbers=rest))
        return span._replace(numbers=span.numbers[:size])

    def work(part: GameRange, halt: Array) -> Totals | None:
        setup = part.pairing.setup
        dealt = deal(setup, part.pairing.seed, part.numbers)
        batch = BatchPlayer(setup.variant, part.max_rounds, LOSSES).play(*dealt, halt)
        return None if halt[0] else Totals.of(batch, setup.variant)

    with closing(run_chunks(take, work, jobs, batch_size(spans[0].pairing.setup))) as parts:
        for span in spans:
            totals = Totals.empty(span.pairing.setup.variant)
            while totals.tally.games < len(span.numbers):
                part = next(parts)
                assert part is not None  # `halt` is set only once this loop has been left
                totals.add(part)
                advance(part.tally.games)
            yield span, totals

"""What is kept of one pairing's sampled games, and the figures that come of it."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from warchain import limits
from warchain.engine.batches import Batch
from warchain.engine.layout import LOOP
from warchain.game.notation import Face
from warchain.game.round import OUTCOMES
from warchain.game.variant import Variant
from warchain.sampling.simulate import result_of
from warchain.sampling.tally import Tally, empty_tally, tally_batch
from warchain.strategies.entrants import Field, Pair
from warchain.strategies.scores import Edge
from warchain.strategies.tournament_result import SampledPairing
from warchain.support import intervals
from warchain.support.arrays import Array
from warchain.support.quantity import Quantity
from warchain.support.waiting import uninterrupted


class Totals(NamedTuple):
    """`losses` has by seat, over games that ended, the sums that `_mean_value` needs."""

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
        return cls(
            tally_batch(batch, variant), np.array([[*map(int, row)] for row in sums], object)
        )

    def add(self, other: "Totals") -> None:
        self.tally.add(other.tally)
        self.losses[:] += other.losses

    @property
    def counts(self) -> dict[str, int]:
        return dict(zip(OUTCOMES, self.tally.dealt[0].sum(axis=0).tolist(), strict=True))


class Pairing:
    """Its games are those of `simulate` with the same rules and seed."""

    def __init__(self, field: Field, pair: Pair, seed: int) -> None:
        self.pair, self.setup, self.seed = pair, field.setup(pair), seed
        self._totals = Totals.empty(self.setup.variant)
        self._gave_up: list[int] = []  # the budgets at which games were left undecided

    @property
    def games(self) -> int:
        return self._totals.tally.games

    def add(self, totals: Totals, max_rounds: int) -> None:
        with uninterrupted():
            self._gave_up += [max_rounds] * (totals.counts["undecided"] > 0)
            self._totals.add(totals)

    @property
    def edge(self) -> Edge:
        counts = self._totals.counts
        lead, unknown = counts["p1"] - counts["p2"], counts["undecided"]
        low, high = (Fraction(lead + sign * unknown, 2 * self.games) for sign in (-1, 1))
        return Edge(low, high, self.games)

    def result(self, max_rounds: int | None, looks: int = 1) -> SampledPairing:
        budget = max_rounds or min(self._gave_up, default=limits.DEFAULT_MAX_ROUNDS)
        found = result_of(self.setup, self._totals.tally, self.seed, budget, partial=False)
        hits = found.counts | {"tie": found.counts["draw"] + found.counts["loop"]}
        undecided, ended = hits.pop("undecided"), self._totals.tally.lengths.total()
        rates: dict[str, Any] = {
            name: intervals.rate(count, self.games, undecided, looks)
            for name, count in hits.items()
        }
        p1, p2 = (_mean_value(sums, ended, self.setup.variant) for sums in self._totals.losses)
        return SampledPairing(**vars(found) | rates, strategies=self.pair, face_down_lost=(p1, p2))


def _mean_value(sums: list[int], games: int, variant: Variant) -> Quantity | None:
    """A ratio of two sums. Cards lost in one game are not independent, so games are the units."""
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

"""What is kept of one pairing's sampled games, and the figures that come of it."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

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
from warchain.strategies.entrants import Entrants, Pair
from warchain.strategies.scores import Edge
from warchain.strategies.tournament_result import SampledPairing
from warchain.support import intervals
from warchain.support.arrays import Array
from warchain.support.quantity import Quantity
from warchain.support.waiting import uninterrupted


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
        self.pair, self.setup, self.seed = pair, entrants.setup(pair), seed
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
        found = result_of(self.setup, self._totals.tally, self.seed, budget, partial=False)
        hits = found.counts | {"tie": found.counts["draw"] + found.counts["loop"]}
        undecided, ended = hits.pop("undecided"), self._totals.tally.lengths.total()
        # A race may stop at any of its looks, so the rates' intervals must hold at all of them.
        p1, p2, draw, loop, tie = (
            intervals.rate(hits[name], self.games, undecided=undecided, looks=looks)
            for name in ("p1", "p2", "draw", "loop", "tie")
        )
        found = replace(found, p1=p1, p2=p2, draw=draw, loop=loop, tie=tie)
        by_p1, by_p2 = (_mean_value(row, ended, self.setup.variant) for row in self._totals.losses)
        return SampledPairing(**vars(found), strategies=self.pair, face_down_lost=(by_p1, by_p2))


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

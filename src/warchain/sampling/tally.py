"""What is kept of sampled games: whole-number counts, so the order of adding cannot matter."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from warchain.engine.batches import Batch
from warchain.engine.dealer import count_dealt
from warchain.engine.layout import LOOP
from warchain.game.round import OUTCOMES
from warchain.game.variant import Variant
from warchain.support.arrays import Array


@dataclass(frozen=True)
class Tally:
    """Games by outcome and P1's cards in each group, and sums over the games that ended."""

    dealt: Array  # [group, cards dealt, outcome]
    lengths: Counter[int] = field(default_factory=Counter)
    periods: Counter[int] = field(default_factory=Counter)
    sums: Counter[tuple[str, int]] = field(default_factory=Counter)  # by unit and power

    def add(self, other: "Tally") -> None:
        self.dealt[:] += other.dealt
        self.lengths.update(other.lengths)
        self.periods.update(other.periods)
        self.sums.update(other.sums)

    @property
    def games(self) -> int:
        return int(self.dealt[0].sum())

    def state(self) -> dict[str, Any]:
        """For a checkpoint."""
        return {
            "dealt": self.dealt.tolist(),
            "lengths": sorted(self.lengths.items()),
            "periods": sorted(self.periods.items()),
            "sums": sorted(self.sums.items()),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Tally":
        return cls(
            np.array(state["dealt"], np.int64),
            Counter(dict(state["lengths"])),
            Counter(dict(state["periods"])),
            Counter({(unit, power): total for (unit, power), total in state["sums"]}),
        )


def card_groups(variant: Variant) -> Array:
    """From which card to below which: the top rank, the bottom rank, the top three ranks."""
    bottom, end = variant.ranks.count(0), len(variant.ranks)
    return np.array([(variant.lowest_of_top(1), end), (0, bottom), (variant.lowest_of_top(3), end)])


def empty_tally(variant: Variant) -> Tally:
    return Tally(
        np.zeros((len(card_groups(variant)), variant.deck.cards + 1, len(OUTCOMES)), np.int64)
    )


def tally_batch(batch: Batch, variant: Variant) -> Tally:
    tally, groups = empty_tally(variant), card_groups(variant)
    outcomes = batch.endings["outcome"]
    dealt = np.empty((len(groups), len(outcomes)), np.int64)
    count_dealt(batch.deals, groups, dealt)
    for table, cards in zip(tally.dealt, dealt, strict=True):
        table.flat = np.bincount(cards * len(OUTCOMES) + outcomes, minlength=table.size)

    ended = outcomes < LOOP
    tally.lengths.update(_counted(batch.endings["rounds"][ended]))
    tally.periods.update(_counted(batch.endings["period"][outcomes == LOOP]))
    for unit in ("rounds", "comparisons", "flips"):
        lengths = batch.endings[unit][ended]
        if int(lengths.max(initial=0)) ** 2 * len(lengths) >= 2**63:
            lengths = lengths.astype(object)
        tally.sums.update({(unit, 1): int(lengths.sum()), (unit, 2): int(lengths @ lengths)})
    return tally


def _counted(values: Array) -> dict[int, int]:
    if values.max(initial=0) < 4 * len(values):  # quicker than sorting
        (distinct,) = np.nonzero(counts := np.bincount(values))
        counts = counts[distinct]
    else:
        distinct, counts = np.unique(values, return_counts=True)
    return dict(zip(distinct.tolist(), counts.tolist(), strict=True))

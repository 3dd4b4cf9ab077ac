"""What is kept of sampled games: whole-number counts, so the size of batches cannot matter."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from warchain.engine.batches import Batch
from warchain.engine.dealer import COUNT_BITS, count_dealt
from warchain.engine.layout import LOOP
from warchain.game.round import OUTCOMES
from warchain.game.variant import Variant
from warchain.jobs.arrays import Array
from warchain.jobs.compiling.modes import COMPILED, Mode

UNITS = ("rounds", "comparisons", "flips")  # in which the length of a game is measured


class Longest(NamedTuple):
    """The first of the longest games that ended."""

    rounds: int
    key: list[int]
    seed: int


@dataclass
class Tally:
    """Counts over some games.

    `dealt[g, n, outcome]` counts the games in which P1 was dealt n cards of group g (see
    `card_groups`). `lengths` counts the games that ended by their rounds, and `periods` the loops
    by their period, if known. `sums[unit, k]` adds up the k-th powers of the lengths of games that
    ended. Its other units are "wars", each depth of war, and "capped". `longest` is of the games
    whose deals were kept, and the oldest checkpoints keep none.
    """

    dealt: Array
    lengths: Counter[int] = field(default_factory=Counter)
    periods: Counter[int] = field(default_factory=Counter)
    sums: Counter[tuple[str | int, int]] = field(default_factory=Counter)
    longest: Longest | None = None

    def add(self, other: "Tally") -> None:
        """`other` is of later games."""
        if other.longest and other.longest.rounds > max(self.lengths, default=0):
            self.longest = other.longest
        self.dealt[:] += other.dealt
        self.lengths.update(other.lengths)
        self.periods.update(other.periods)
        self.sums.update(other.sums)

    def times(self, copies: int) -> "Tally":
        """The counts if each game were played so many times."""
        return Tally(
            self.dealt * copies,
            Counter({rounds: games * copies for rounds, games in self.lengths.items()}),
            Counter({period: loops * copies for period, loops in self.periods.items()}),
            Counter({of: total * copies for of, total in self.sums.items()}),
            self.longest,
        )

    @property
    def games(self) -> int:
        return int(self.dealt[0].sum())

    def state(self) -> dict[str, Any]:
        """For a checkpoint."""
        return {
            "dealt": self.dealt.tolist(),
            "lengths": sorted(self.lengths.items()),
            "periods": sorted(self.periods.items()),
            "sums": sorted(self.sums.items(), key=str),
            "longest": self.longest,
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Tally":
        return cls(
            np.array(state["dealt"], np.int64),
            Counter(dict(state["lengths"])),
            Counter(dict(state["periods"])),
            Counter({(unit, power): total for (unit, power), total in state["sums"]}),
            Longest(*state["longest"]) if state.get("longest") else None,
        )


def card_groups(variant: Variant) -> Array:
    """The groups of cards by which P1's win rate is given, as (first, end) card numbers.

    They are the top rank, the bottom rank and the top three ranks. `end` is not included.
    """
    bottom, end = variant.ranks.count(0), len(variant.ranks)
    return np.array([(variant.lowest_of_top(1), end), (0, bottom), (variant.lowest_of_top(3), end)])


def empty_tally(variant: Variant) -> Tally:
    shape = len(card_groups(variant)), variant.deck.cards + 1, len(OUTCOMES)
    return Tally(np.zeros(shape, np.int64))


def tally_batch(batch: Batch, variant: Variant, mode: Mode = COMPILED) -> Tally:
    tally, outcomes = empty_tally(variant), batch.endings["outcome"].copy()
    members = np.zeros(len(variant.names), np.int64)
    for group, (first, end) in enumerate(card_groups(variant).tolist()):
        members[first:end] += 1 << COUNT_BITS * group
    mode.runner(count_dealt)(batch.deals, outcomes, members, tally.dealt)

    ended = outcomes < LOOP
    columns: dict[str | int, Array] = {unit: batch.endings[unit][ended] for unit in UNITS}
    tally.lengths.update(_counted(columns["rounds"]))
    tally.periods.update(_counted(batch.endings["period"][batch.endings["period"] > 0]))
    if tally.lengths:
        first = np.flatnonzero(ended)[columns["rounds"].argmax()]
        key, seed = batch.deals[first].tolist(), int(batch.seeds[first])
        tally.longest = Longest(int(batch.endings["rounds"][first]), key, seed)
    if batch.capped is not None:
        tally.sums["capped", 1] = int(batch.capped.sum())
    if batch.wars is not None:
        columns["wars"] = batch.wars.sum(axis=1)
        for depth in np.flatnonzero(batch.wars.any(axis=0)).tolist():
            columns[depth] = batch.wars[:, depth]
    for unit, lengths in columns.items():
        if int(lengths.max(initial=0)) ** 2 * len(lengths) >= 2**63:  # the squares could overflow
            lengths = lengths.astype(object)
        tally.sums.update({(unit, 1): int(lengths.sum()), (unit, 2): int(lengths @ lengths)})
    return tally


def _counted(values: Array) -> dict[int, int]:
    """How often each value occurs."""
    if values.max(initial=0) < 4 * len(values):  # quicker than sorting
        (distinct,) = np.nonzero(counts := np.bincount(values))
        counts = counts[distinct]
    else:
        distinct, counts = np.unique(values, return_counts=True)
    return dict(zip(distinct.tolist(), counts.tolist(), strict=True))

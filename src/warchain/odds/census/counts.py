"""What a census keeps of the deals that it has played."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from warchain.engine.layout import DRAW, LOOP, P1, P2, UNDECIDED
from warchain.game.setup import Setup
from warchain.jobs.arrays import Array


class News(NamedTuple):
    """The least states of the cycles that a memo has numbered from `first` on."""

    memo: str
    first: int
    keys: Array


@dataclass
class Counted:
    """A part of the census."""

    counts: Array  # [top cards dealt to P1, outcome]; under a cap, LOOP holds the undecided
    lengths: Counter[int] = field(default_factory=Counter)
    longest_deal: list[int] = field(default_factory=list)  # the least key of those played
    # For looping classes: keys of deals or of cycles' least states, and rows of deals and period.
    loops: list[tuple[Array, Array]] = field(default_factory=list)
    news: News | None = None  # in place of `loops`, if only the cycles are wanted
    wars: Counter[int] = field(default_factory=Counter)  # by depth, over the games that end
    capped: int = 0  # deals

    @classmethod
    def nothing(cls, setup: Setup) -> "Counted":
        return cls(np.zeros((setup.variant.deck.counts[-1] + 1, UNDECIDED), np.int64))

    @classmethod
    def of_classes(cls, counts: Array, lengths: Array, longest_deal: list[int]) -> "Counted":
        """`counts[0]` is of classes that stand alone, and `counts[1]` of those with an image."""
        alone, mirrored = counts
        images = mirrored[::-1][:, [P2, P1, DRAW, LOOP]]
        seen = np.flatnonzero(lengths[1:]) + 1
        by_length = Counter(dict(zip(seen.tolist(), lengths[seen].tolist(), strict=True)))
        return cls(alone + mirrored + images, by_length, longest_deal)

    def add(self, other: "Counted") -> None:
        """All but the loops and the news."""
        rivals = [(-max(p.lengths), p.longest_deal) for p in (self, other) if p.lengths]
        self.longest_deal = min(rivals)[1] if rivals else []
        self.counts += other.counts
        self.lengths.update(other.lengths)
        self.wars.update(other.wars)
        self.capped += other.capped

"""Counting up a simulator's games into the figures of a run."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from warchain.game.variant import Variant
from warchain.support.arrays import Array
from warchain.validation.evidence.games import NO_LENGTH, Rows
from warchain.validation.evidence.labels import DRAW, LOOP, P1, P2, TIE, UNDECIDED
from warchain.validation.evidence.runs import Lengths, Rate, Run


class Tally:
    """Counts are kept by the outcome word used, since its meaning may depend on the other words."""

    def __init__(self, units: Sequence[tuple[str, ...]]) -> None:
        self.units = units
        self.labels: Counter[int] = Counter()
        self.lengths: list[Counter[tuple[int, int]]] = [Counter() for _ in units]
        self.tops: Counter[tuple[int, int]] = Counter()
        self.places: Array | None = None

    def add(self, labels: Array, lengths: Array) -> None:
        written = labels.tolist()
        self.labels.update(written)
        for counts, column in zip(self.lengths, lengths.T.tolist(), strict=True):
            counts.update(zip(written, column, strict=True))

    def add_deals(self, rows: Rows, variant: Variant, cards: Array) -> None:
        """Count top cards and where each card fell, for deals meant to be fairly shuffled."""
        tops = (cards[:, : rows.split[0]] >= variant.lowest_of_top(1)).sum(axis=1)
        self.tops.update(zip(rows.labels.tolist(), tops.tolist(), strict=True))
        shape = variant.deck.cards, len(variant.names)
        cells = (cards + np.arange(shape[0]) * shape[1]).reshape(-1)
        counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
        self.places = counts if self.places is None else self.places + counts

    def run(self, meanings: Mapping[int, int] | Array, places: Array | None = None) -> Run:
        """The counts as a run. `meanings` gives the label for each word, by its number."""
        counts: Counter[int] = Counter()
        for written, count in self.labels.items():
            counts[int(meanings[written])] += count
        games = counts.total()
        if counts[TIE]:
            counts[TIE] += counts[DRAW] + counts[LOOP]
        labels = [P1, P2, *([TIE] if counts[TIE] else [DRAW, LOOP])]
        labels += [UNDECIDED] if counts[UNDECIDED] else []
        rates = [Rate.counted(label, counts[label], games) for label in labels]
        for top in sorted({top for _, top in self.tops}):
            dealt = [(meanings[w], n) for (w, cards), n in self.tops.items() if cards == top]
            wins = sum(count for label, count in dealt if label == P1)
            rates.append(Rate.counted(P1, wins, sum(count for _, count in dealt), top))
        lengths = []
        for units, column in zip(self.units, self.lengths, strict=True):
            seen: dict[int, Counter[int]] = defaultdict(Counter)
            for (written, length), count in column.items():
                seen[int(meanings[written])].update({} if length == NO_LENGTH else {length: count})
            if any(seen.values()):
                lengths.append(Lengths(units, seen=dict(seen)))
        return Run(games, rates=tuple(rates), lengths=tuple(lengths), places=places)

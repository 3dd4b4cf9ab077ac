"""Counting up a simulator's games into the figures of a run."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from warchain.game.rules import draws_at_random
from warchain.game.variant import Variant
from warchain.jobs.arrays import Array
from warchain.validation.evidence.doubts import too_few_to_matter
from warchain.validation.evidence.games import NO_LENGTH, Rows
from warchain.validation.evidence.labels import ANY, DRAW, LOOP, NOT_WON_BY, P1, P2, TIE, UNDECIDED
from warchain.validation.evidence.runs import Lengths, Rate, Run


class Tally:
    """Counts are kept by the outcome word used, since its meaning may depend on the other words."""

    def __init__(self, units: Sequence[tuple[str, ...]]) -> None:
        self.units = units
        self.labels: Counter[int] = Counter()
        self.lengths: list[Counter[tuple[int, int]]] = [Counter() for _ in units]
        self.tops: Counter[tuple[int, int]] = Counter()
        self.places: Array | None = None

    def add(self, labels: Array, lengths: Array, weights: Array | None = None) -> None:
        """`weights` has the games that each row stands for, if that is not one."""
        written = labels.tolist()
        keys = [written, *(zip(written, column, strict=True) for column in lengths.T.tolist())]
        tables: list[Counter[Any]] = [self.labels, *self.lengths]
        for counts, column in zip(tables, keys, strict=True):
            if weights is None:
                counts.update(column)
            else:
                for key, weight in zip(column, weights.tolist(), strict=True):
                    counts.update({key: weight} if weight else {})

    def add_deals(self, rows: Rows, variant: Variant, cards: Array) -> None:
        """Count top cards and where each card fell, for deals meant to be fairly shuffled."""
        tops = (cards[:, : rows.split[0]] >= variant.lowest_of_top(1)).sum(axis=1)
        self.tops.update(zip(rows.labels.tolist(), tops.tolist(), strict=True))
        if draws_at_random(variant.rules):  # a program may list such hands in any order, or sorted
            rng = np.random.default_rng(int(rows.lines[0]))
            hands = np.hsplit(cards, [int(rows.split[0])])
            cards = np.hstack([rng.permuted(hand, axis=1) for hand in hands])
        shape = variant.deck.cards, len(variant.names)
        cells = (cards + np.arange(shape[0]) * shape[1]).reshape(-1)
        counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
        self.places = counts if self.places is None else self.places + counts

    def run(
        self,
        meanings: Mapping[int, int] | Array,
        places: Array | None = None,
        start: Run | None = None,
    ) -> Run:
        """The counts as a run. `meanings` gives the label for each word, by its number.

        Games whose winners are not given have the label `ANY`, and give no rates of wins. Those
        with the label 0 are left out. `start` has the deck and rules.
        """
        counts: Counter[int] = Counter()
        for written, count in self.labels.items():
            counts[int(meanings[written])] += count
        del counts[0]
        games, own = counts.total(), counts.copy()
        if counts[TIE]:
            counts[TIE] += counts[DRAW] + counts[LOOP]
        labels = [P1, P2, *([TIE] if counts[TIE] else [DRAW, LOOP])]
        labels += [UNDECIDED] if counts[UNDECIDED] else []
        marked = [seat for label, seat in NOT_WON_BY.items() if counts[label]]
        if counts[ANY] or marked:
            labels = marked + [label for label in (LOOP, UNDECIDED) if counts[label]]
        rates = [Rate.counted(label, counts[label], games) for label in labels]
        for top in sorted({top for _, top in self.tops if P1 in labels}):
            dealt = [(meanings[w], n) for (w, cards), n in self.tops.items() if cards == top]
            wins = sum(count for label, count in dealt if label == P1)
            rates.append(Rate.counted(P1, wins, sum(count for _, count in dealt), top))
        lengths = []
        for units, column in zip(self.units, self.lengths, strict=True):
            seen: dict[int, Counter[int]] = defaultdict(Counter)
            for (written, length), count in column.items():
                seen[int(meanings[written])].update({} if length == NO_LENGTH else {length: count})
            seen.pop(0, None)
            for label in seen.keys() & {DRAW, TIE}:
                if seen[label].total() < own[label] - too_few_to_matter(games):
                    seen[label].clear()  # those that have lengths are no fair sample
            if any(seen.values()):
                lengths.append(Lengths(units, seen=dict(seen)))
        wars = lengths.pop() if lengths and lengths[-1].units[0] == "wars" else None
        run = replace(start or Run(0, ()), games=games, places=places, wars=wars)
        return replace(run, rates=tuple(rates), lengths=tuple(lengths))

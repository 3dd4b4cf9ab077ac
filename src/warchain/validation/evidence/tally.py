"""Counting up a simulator's games into the figures of a run."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from warchain.game.variant import Variant
from warchain.support.arrays import Array
from warchain.support.parsing import read_count
from warchain.validation.evidence.counting import Counting, read_counting
from warchain.validation.evidence.games import NO_LENGTH, Rows
from warchain.validation.evidence.labels import ANY, DRAW, LABEL_NAMES, LOOP, P1, P2, TIE, UNDECIDED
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

        Games whose winners are not given have the label `ANY`, and give no rates. `start` has
        the deck and rules.
        """
        counts: Counter[int] = Counter()
        for written, count in self.labels.items():
            counts[int(meanings[written])] += count
        games = counts.total()
        if counts[TIE]:
            counts[TIE] += counts[DRAW] + counts[LOOP]
        labels = [P1, P2, *([TIE] if counts[TIE] else [DRAW, LOOP])]
        labels += [UNDECIDED] if counts[UNDECIDED] else []
        rates = [Rate.counted(label, counts[label], games) for label in labels if not counts[ANY]]
        for top in sorted({top for _, top in self.tops if not counts[ANY]}):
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
        wars = lengths.pop() if lengths and lengths[-1].units[0] == "wars" else None
        run = replace(start or Run(0, ()), games=games, places=places, wars=wars)
        return replace(run, rates=tuple(rates), lengths=tuple(lengths))


def counting_of(run: Run, given: Mapping[str, Any], notes: list[str]) -> Counting:
    """Games labelled undecided reveal the cap. Any other sign of one only gets a note."""
    cap = read_count(given["cap"], "cap") if "cap" in given else None
    capped_as = given.get("capped-as")
    seen = next((each.seen for each in run.lengths if "rounds" in each.units), None) or {}
    longest = max((length for counts in seen.values() for length in counts), default=0)
    last = Counter({label: counts[longest] for label, counts in seen.items()})
    if cap is None and set(seen.get(UNDECIDED, ())) == {longest}:
        cap = longest
    elif cap is None and last.total() >= 3 and longest % 100 in (0, 1) and longest > 1:
        notes.append(
            f"{last.total():,} games have the greatest length, {longest:,}. If the simulator gave "
            f"up there, add --cap {longest - longest % 100}: a cap is neither a loop nor a draw."
        )
    if cap is not None and capped_as is None:
        labels = {rate.label for rate in run.rates if rate.low}
        if longest >= cap > 0 and UNDECIDED not in labels:
            labels = set(+last) - {ANY}
        usual = [label for label in (UNDECIDED, TIE, LOOP, DRAW) if label in labels]
        if usual or len(labels) == 1:
            capped_as = LABEL_NAMES[(usual or list(labels))[0]]
        elif labels == {P1, P2} and longest >= cap:
            capped_as = "leader"
    return read_counting({**given, "cap": cap, "capped-as": capped_as})

"""Histograms of length. A *bin* is the least and the greatest length that its games may have."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from warchain.validation.evidence.labels import ANY, ENDED
from warchain.validation.evidence.numbers import read_figure, read_range, read_whole
from warchain.validation.evidence.runs import OPEN, Lengths, Run

Bin = tuple[int, int]

_BELOW = re.compile(r"(?:<=?|≤|under|below|up to|less than)\s*(.+)")
_ABOVE = re.compile(r"(?:>=?|≥|over|above|more than)\s*(.+)|(.+?)\s*(?:\+|-|-inf|or more|and up)")
_INTERVAL = re.compile(r"[\[(]\s*(-?[\d.]+)\s*[,;]\s*([\d.]+|inf)\s*[\])]")


def read_bin(cell: str, mark: str | None) -> Bin:
    """An edge is always taken to be inside, since programs differ on that.

    >>> [read_bin(cell, ".") for cell in ("12", "0-99", "(100, 200]", "<50")]
    [(12, 12), (0, 99), (100, 200), (0, 50)]
    """
    text = cell.strip().lower()
    if interval := _INTERVAL.fullmatch(text):
        text = f"{'0' if '-' in interval[1] else interval[1]}-{interval[2]}"
    if below := _BELOW.fullmatch(text):
        return 0, math.ceil(read_figure(below[1], mark).value)
    if above := _ABOVE.fullmatch(text):
        return math.floor(read_figure(above[1] or above[2], mark).value), OPEN
    figure = read_range(text, lambda end: read_figure(end, mark))
    if figure.text:
        return max(math.ceil(figure.low), 0), math.floor(figure.high)
    return read_whole(text, mark), read_whole(text, mark)


def as_histogram(run: Run, bins: Sequence[Bin]) -> Run:
    """The run of a table of frequencies, whose lengths so far are places in `bins`."""

    def read(lengths: Lengths) -> Lengths:
        seen, ended = lengths.seen or {}, Counter[Bin]()
        for label, counts in seen.items():
            if label == ANY or not label & ~ENDED:
                ended.update({bins[at]: games for at, games in counts.items()})
        if any(least < most for least, most in ended):
            counted = tuple((*each, ended[each]) for each in sorted(ended))
            labels = {label: Counter[int]() for label in seen}
            return Lengths(lengths.units, seen=labels, bins=counted)
        exact = {
            label: Counter({bins[at][0]: n for at, n in c.items()}) for label, c in seen.items()
        }
        return lengths._replace(seen=exact)

    return replace(run, lengths=tuple(map(read, run.lengths)), wars=run.wars and read(run.wars))


def widened(bins: Sequence[Bin]) -> list[Bin]:
    """Evenly spaced numbers as the bins that they may stand for, however those are aligned.

    >>> widened([(0, 0), (4, 4), (8, 8)])[:2], widened([(10, 10), (20, 20), (30, 30)])[:2]
    ([(0, 4), (4, 8)], [(0, 20), (10, 30)])
    """
    plain = sorted(least for least, most in bins if least == most)
    step = math.gcd(*(two - one for one, two in pairwise(plain)))
    if len(plain) < max(len(bins) - 1, 3) or step < 2:
        return list(bins)
    # The last bin often takes in all longer games, and bins may grow wider.
    starts, ends = [0, *plain[:-1]], [*plain[1:], OPEN]
    if plain[0] <= 1:
        starts = plain
    elif 2 * plain[0] == step:
        starts, ends = [n - step // 2 for n in plain], [*(n + step // 2 for n in plain[:-1]), OPEN]
    wide = {(n, n): (start, end) for n, start, end in zip(plain, starts, ends, strict=True)}
    return [wide.get(each, each) for each in bins]

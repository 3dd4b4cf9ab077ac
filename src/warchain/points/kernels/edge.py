"""The points game's edge in floats, to guide a search. No number from here is reported.

Values are revealed in rising order. The state is the number of pairs made among the cards
revealed, and their margin; every other revealed card waits for a higher one.
"""

from warchain.support.arrays import Array
from warchain.support.jit import helper, hot, kernel

_NEGLIGIBLE = 1e-10


@kernel
def float_edges(
    deck: Array, others: Array, choose: Array, grid: Array, bands: Array, edges: Array
) -> None:
    for number in range(len(others)):
        edges[number] = float_edge(deck, others[number], choose, grid, bands)[0]


@helper
def float_edge(
    ours: Array, theirs: Array, choose: Array, grid: Array, bands: Array
) -> tuple[float, int]:
    """The edge of one sorted deck against another, and the steps that it took.

    `grid[side, pairs, cards + margin]` is a chance, and is all zero before and after.
    `bands[side, pairs]` is the range of margins in use.
    """
    cards, side, seen, met, work = len(ours), 0, 0, 0, 0
    for pairs in range(cards + 1):
        for each in range(2):
            bands[each, pairs, 0], bands[each, pairs, 1] = 2 * cards + 1, 0
    grid[0, 0, cards], bands[0, 0, 0], bands[0, 0, 1] = 1.0, cards, cards + 1
    while seen < cards or met < cards:
        first = met == cards or (seen < cards and ours[seen] < theirs[met])
        value, a, b = ours[seen] if first else theirs[met], 0, 0
        while seen + a < cards and ours[seen + a] == value:
            a += 1
        while met + b < cards and theirs[met + b] == value:
            b += 1
        for pairs in range(max(0, seen + met - cards), min(seen, met) + 1):
            work += 2
            if bands[side, pairs, 0] < bands[side, pairs, 1]:
                work += _reveal(side, pairs, seen, met, a, b, choose, grid, bands)
        side, seen, met = 1 - side, seen + a, met + b
    edge = 0.0
    for index in range(bands[side, cards, 0], bands[side, cards, 1]):
        edge += grid[side, cards, index] * ((index > cards) - (index < cards))
        grid[side, cards, index] = 0
    return edge, work + 4 * cards


@hot
def _drawn(choose: Array, among: int, good: int, draws: int, hits: int) -> float:
    """The hypergeometric distribution."""
    return choose[good, hits] * choose[among - good, draws - hits] / choose[among, draws]


@helper
def _reveal(
    side: int,
    pairs: int,
    seen: int,
    met: int,
    a: int,
    b: int,
    choose: Array,
    grid: Array,
    bands: Array,
) -> int:
    """Move one row of the grid to the other side, past `a` of our cards and `b` equal ones."""
    cards, row = len(choose) - 1, grid[side, pairs]
    start, stop = bands[side, pairs, 0], bands[side, pairs, 1]
    low, high, mass, work = stop, start, 0.0, 3 * (stop - start)
    for index in range(start, stop):
        if row[index] > _NEGLIGIBLE:
            low, high, mass = min(low, index), index + 1, mass + row[index]
    for won in range(min(a, met - pairs) + 1):
        first = _drawn(choose, cards - seen, met - pairs, a, won)
        work += 4
        if first * mass <= _NEGLIGIBLE:
            continue
        waiting = seen - pairs + a - won
        for paired in range(min(b, waiting) + 1):
            second = first * _drawn(choose, cards - met, waiting, b, paired)
            work += 4
            if second * mass <= _NEGLIGIBLE:
                continue
            to = pairs + won + paired
            for tied in range(min(paired, a - won) + 1):
                chance = second * _drawn(choose, waiting, a - won, paired, tied)
                if chance * mass > _NEGLIGIBLE:
                    shift, band = won - paired + tied, bands[1 - side, to]
                    source, target = row[low:high], grid[1 - side, to, low + shift : high + shift]
                    for index in range(len(source)):
                        target[index] += chance * source[index]
                    band[0], band[1] = min(band[0], low + shift), max(band[1], high + shift)
                    work += 10 + high - low
    for index in range(start, stop):
        row[index] = 0
    bands[side, pairs, 0], bands[side, pairs, 1] = 2 * cards + 1, 0
    return work

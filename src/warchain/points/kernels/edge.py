"""The points game's edge in floats, to guide a search. No number from here is reported.

The *margin* is the pairs of cards that our deck wins less those that it loses. The *edge* is the
chance of a positive margin less the chance of a negative one.

The cards of both decks are *revealed* by value, lowest first. A revealed card is either in a *pair*
with another revealed card, or *waits* for a higher card, to which it will lose. This makes a Markov
chain whose state is the number of pairs and their margin. For (1, 3) against (1, 2), revealing the
1s gives one tied pair with chance 1/2, and otherwise no pair and two waiting cards. The first case
ends with margin 1 and the second with margin 0, so the edge is 1/2.

`seen` and `met` count the cards revealed from our deck and from theirs. *Work* is a rough count of
arithmetic steps. A search is limited by work and not by time, so that a seed repeats it.
"""

from typing import NamedTuple

from warchain.jobs.arrays import Array
from warchain.jobs.compiling.jit import helper, hot, kernel

_NEGLIGIBLE = 1e-10


class Workspace(NamedTuple):
    """One thread's arrays. `side` is 0 and 1 in turn: a step reads one and writes the other."""

    choose: Array  # [n, k]: the binomial coefficient
    grid: Array  # [side, pairs, cards + margin]: a state's chance; all zero between calls
    bands: Array  # [side, pairs]: the start and stop of the part of that row of `grid` in use


@kernel
def float_edges(deck: Array, others: Array, space: Workspace, edges: Array) -> None:
    """Fill `edges` with the deck's edge against each of the others."""
    for number in range(len(others)):
        edges[number] = float_edge(deck, others[number], space)[0]


@helper
def float_edge(ours: Array, theirs: Array, space: Workspace) -> tuple[float, int]:
    """The edge of one sorted deck against another, and the work that it took."""
    grid, bands = space.grid, space.bands
    cards = len(ours)
    side = 0
    seen = 0
    met = 0
    work = 0
    for pairs in range(cards + 1):
        for each in range(2):
            bands[each, pairs, 0], bands[each, pairs, 1] = 2 * cards + 1, 0
    grid[0, 0, cards] = 1.0
    bands[0, 0, 0] = cards
    bands[0, 0, 1] = cards + 1
    while seen < cards or met < cards:
        first = met == cards or (seen < cards and ours[seen] < theirs[met])
        value = ours[seen] if first else theirs[met]
        a = 0
        b = 0
        while seen + a < cards and ours[seen + a] == value:
            a += 1
        while met + b < cards and theirs[met + b] == value:
            b += 1
        for pairs in range(max(0, seen + met - cards), min(seen, met) + 1):
            work += 2
            if bands[side, pairs, 0] < bands[side, pairs, 1]:
                work += _reveal(side, pairs, seen, met, a, b, space)
        side = 1 - side
        seen = seen + a
        met = met + b
    edge = 0.0
    for index in range(bands[side, cards, 0], bands[side, cards, 1]):
        edge += grid[side, cards, index] * ((index > cards) - (index < cards))
        grid[side, cards, index] = 0
    return edge, work + 4 * cards


@hot
def _hypergeometric(choose: Array, among: int, good: int, draws: int, hits: int) -> float:
    """The chance that so many draws from `among` cards include `hits` of the `good` ones."""
    return choose[good, hits] * choose[among - good, draws - hits] / choose[among, draws]


@helper
def _reveal(side: int, pairs: int, seen: int, met: int, a: int, b: int, space: Workspace) -> int:
    """Reveal `a` of our cards and `b` of theirs, all of one value, and return the work done.

    The states with so many `pairs` move to the other side of the grid. First `won` of our new
    cards meet their waiting ones. Then `paired` of their new cards meet our unpaired ones, and
    `tied` of those meet one of equal value.
    """
    choose, grid, bands = space
    cards = len(choose) - 1
    row = grid[side, pairs]
    start, stop = bands[side, pairs, 0], bands[side, pairs, 1]
    low = stop
    high = start
    mass = 0.0
    work = 3 * (stop - start)
    for index in range(start, stop):
        if row[index] > _NEGLIGIBLE:
            low = min(low, index)
            high = index + 1
            mass = mass + row[index]
    for won in range(min(a, met - pairs) + 1):
        first = _hypergeometric(choose, cards - seen, met - pairs, a, won)
        work += 4
        if first * mass <= _NEGLIGIBLE:
            continue
        waiting = seen - pairs + a - won
        for paired in range(min(b, waiting) + 1):
            second = first * _hypergeometric(choose, cards - met, waiting, b, paired)
            work += 4
            if second * mass <= _NEGLIGIBLE:
                continue
            to = pairs + won + paired
            for tied in range(min(paired, a - won) + 1):
                chance = second * _hypergeometric(choose, waiting, a - won, paired, tied)
                if chance * mass > _NEGLIGIBLE:
                    shift = won - paired + tied
                    band = bands[1 - side, to]
                    source = row[low:high]
                    target = grid[1 - side, to, low + shift : high + shift]
                    for index in range(len(source)):
                        target[index] += chance * source[index]
                    band[0], band[1] = min(band[0], low + shift), max(band[1], high + shift)
                    work += 10 + high - low
    for index in range(start, stop):
        row[index] = 0
    bands[side, pairs, 0], bands[side, pairs, 1] = 2 * cards + 1, 0
    return work

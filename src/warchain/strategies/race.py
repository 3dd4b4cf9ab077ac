"""Racing: an entrant leaves once another is known to beat it, and the rest play on.

A *look* is a sample size at which the entrants are compared. The *risk* is the chance that any
interval misses its true value, and is divided among all looks and all pairs of entrants.
"""

import math
from collections.abc import Callable, Sequence
from itertools import permutations, product

from warchain.strategies.entrants import Pair
from warchain.strategies.scores import RISK, Edges, against, by_score, estimate, is_positive
from warchain.strategies.tournament_result import Standing

_FIRST_SHARE = 16  # the first look comes after 1/16 of a pairing's games
_GROWTH = 1.5


def looks(entrants: int, games: int) -> list[int]:
    """A pairing's games at each look. They are fixed beforehand, so the risk can be shared out."""
    sizes = [math.ceil(games / _FIRST_SHARE)]
    while 2 * (size := math.ceil(sizes[-1] * _GROWTH)) <= games * entrants**2:
        sizes.append(size)
    return sizes


def race(
    names: Sequence[str], games: int, play: Callable[[list[Pair], int], Edges]
) -> tuple[Standing, ...]:
    """Spend at most `games` times the pairings. `play` brings pairings up to so many games."""
    sizes = looks(len(names), games)
    risk = RISK / (len(sizes) * math.comb(len(names), 2))
    edges = dict(play(list(product(names, names)), sizes[0]))
    games_left = (games - sizes[0]) * len(edges)
    running = list(names)
    out: list[str] = []
    beaten_by: dict[str, str] = {}
    for size, next_size in zip(sizes, [*sizes[1:], None], strict=True):
        running = by_score(running, edges)
        beaten: dict[str, str] = {}
        for name, other in permutations(running, 2):
            if is_positive(estimate(against(name, [other]), edges, risk)):
                beaten.setdefault(other, name)
        if len(beaten) == len(running):  # they beat each other in a ring, so none is best
            break
        beaten_by |= beaten
        out = [name for name in running if name in beaten] + out
        running = [name for name in running if name not in beaten]
        contests = list(permutations(running, 2))
        if not contests or next_size is None:
            break
        games_left -= (next_size - size) * len(contests)
        if games_left < 0:
            break
        edges |= play(contests, next_size)

    ranked = by_score(running, edges) + out
    table = []
    for name, below in zip(ranked, [*ranked[1:], None], strict=True):
        lead = None if below is None else estimate(against(name, [below]), edges, risk)
        apart = None if lead is None else is_positive(lead)
        table.append(Standing(name=name, lead=lead, apart=apart, beaten_by=beaten_by.get(name)))
    return tuple(table)

"""Scores and leads, with intervals that hold for many of them at once.

A game scores 1 for a win and 1/2 for a tie. Every figure here is a weighted sum of the means of
independent games, so Hoeffding's inequality bounds it at any sample size.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from warchain.odds.result import ExactResult
from warchain.reports.quantity import Quantity, between
from warchain.strategies.entrants import Pair
from warchain.strategies.tournament_result import Standing

RISK = 0.05  # the chance that any of the intervals misses
HALF = Fraction(1, 2)

Terms = Mapping[Pair, Fraction]  # a weighted sum of pairings' edges, as the weight of each


class Edge(NamedTuple):
    """P1's mean score less 1/2, between bounds that allow for undecided games or for rounding."""

    low: Fraction
    high: Fraction
    games: int | None  # None if solved

    @classmethod
    def solved(cls, result: ExactResult) -> "Edge":
        p1_low, p1_high = _bounds(result.p1)
        p2_low, p2_high = _bounds(result.p2)
        return cls((p1_low - p2_high) / 2, (p1_high - p2_low) / 2, None)


def _bounds(chance: Quantity) -> tuple[Fraction, Fraction]:
    if chance.exact is not None:
        return chance.exact, chance.exact
    return Fraction(chance.low or 0), Fraction(chance.high or 0)


Edges = Mapping[Pair, Edge]


def against(name: str, others: Sequence[str]) -> Terms:
    """An entrant's mean score less 1/2, against each of the others in both seats."""
    rivals = [other for other in others if other != name]
    terms = {(name, rival): HALF / len(rivals) for rival in rivals}
    return terms | {(rival, name): -HALF / len(rivals) for rival in rivals}


def estimate(terms: Terms, edges: Edges, risk: float, plus: Fraction = Fraction(0)) -> Quantity:
    """The sum, with an interval that misses it with a chance of at most `risk`."""
    low = high = plus
    spread = Fraction(0)
    for pair, weight in terms.items():
        edge = edges[pair]
        ends = weight * edge.low, weight * edge.high
        low, high = low + min(ends), high + max(ends)
        spread += weight**2 / edge.games if edge.games else 0
    if not spread:
        return between(low, high)
    margin = math.sqrt(spread * math.log(2 / risk) / 2)
    reach = sum(map(abs, terms.values())) * HALF
    least, most = float(plus - reach), float(plus + reach)
    return Quantity(float((low + high) / 2), max(low - margin, least), min(high + margin, most))


def is_positive(lead: Quantity) -> bool:
    return lead.exact > 0 if lead.exact is not None else lead.low is not None and lead.low > 0


def by_score(names: Sequence[str], edges: Edges) -> list[str]:
    """Best first, against each other."""

    def score(name: str) -> Fraction:
        terms = against(name, names).items()
        return sum((w * (edges[pair].low + edges[pair].high) for pair, w in terms), Fraction(0))

    return sorted(names, key=score, reverse=True)


def standings(names: Sequence[str], edges: Edges) -> tuple[Standing, ...]:
    """The entrants by score, each with its lead over the next.

    Which of them end up adjacent depends on the games, so the intervals must hold for every pair.
    """
    risk = RISK / (len(names) + math.comb(len(names), 2))
    ranked = by_score(names, edges)
    table = []
    for name, below in zip(ranked, [*ranked[1:], None], strict=True):
        terms = against(name, names)
        lead = None
        if below is not None:
            difference = defaultdict(Fraction, terms)
            for pair, weight in against(below, names).items():
                difference[pair] -= weight
            lead = estimate(difference, edges, risk)
        score = estimate(terms, edges, risk, HALF) if terms else None
        apart = None if lead is None else is_positive(lead)
        table.append(Standing(name=name, score=score, lead=lead, apart=apart))
    return tuple(table)

"""Splitting the patterns of one length by shape, and searching a shape step by step."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from warchain.cycles.construction.kernels import pattern_search as kernels
from warchain.cycles.construction.kernels.orderings import UNKNOWNS
from warchain.cycles.construction.kernels.pattern_check import CONSTRAINTS
from warchain.cycles.construction.ranks import Constraints
from warchain.engine.layout import bits
from warchain.engine.pot_orders import pot_orders
from warchain.engine.shortcuts import treats_seats_alike
from warchain.game.rules import has_piles
from warchain.game.state import State
from warchain.game.variant import Variant
from warchain.jobs.arrays import Array

_TRIES_A_STEP = 500_000
_FOUND_A_STEP = 64


class Shape(NamedTuple):
    """Patterns of so many flips from these sizes: P1's hand and pile, then P2's."""

    flips: int
    swapped: bool  # whether each repeat exchanges the players' parts
    sizes: tuple[int, int, int, int]
    block: bool  # it has fewer cards than the deck, and equal hands after every pass


def shapes(variant: Variant, flips: int) -> Iterator[Shape]:
    """Every shape that a pattern of so many flips can have.

    A pattern can be read from any of its rounds. To find it less often, it is taken to start where
    P1 holds the fewest cards or, if the rules treat the seats alike, where either player does.
    """
    cards, alike = variant.deck.cards, treats_seats_alike(variant.rules)
    piles = has_piles(variant.rules)
    for swapped in (False, True) if alike else (False,):
        for held in range(cards // 2 if alike else cards - 1, 0, -1):
            change = cards - 2 * held if swapped else 0
            if change > flips or (flips - change) % 2:
                continue
            # With piles a hand only shrinks until it is used up, which it must be in time.
            hands = [
                range(1, min(own, flips) + 1) if piles else [own] for own in (held, cards - held)
            ]
            for hand1, hand2 in product(*hands):
                sizes = hand1, held - hand1, hand2, cards - held - hand2
                yield Shape(flips, swapped, sizes, block=False)
        if cards % 2 or piles:
            continue
        for half in range(2, cards // 2 - 1):
            if math.gcd(half, flips) % 2 == 0:
                yield Shape(flips, swapped, (half, 0, half, 0), block=True)


def deepest_war(variant: Variant) -> int:
    """The most stages that a war in a pattern can have."""
    return int(_rules(variant)["deepest"][0]) if max(variant.copies) > 1 else 0


class PatternSearch:
    """The search for the patterns of one shape in which no war has more than so many stages."""

    def __init__(self, variant: Variant, shape: Shape, stages: int) -> None:
        self.shape = shape
        self._record = _rules(variant).copy()
        self._frames = np.zeros(shape.flips + 1, kernels.FRAME)
        record, held = self._record[0], sum(shape.sizes[:2])
        record["flips"] = shape.flips
        record["swapped"] = shape.swapped
        record["deepest"] = min(record["deepest"], stages)
        record["sizes"] = np.reshape(shape.sizes, (2, 2))
        record["depth"] = kernels.UNSTARTED
        record["pass_flips"] = math.gcd(held, shape.flips) if shape.block else shape.flips
        fewest = held, held if treats_seats_alike(variant.rules) else 1
        record["fewest"] = (1, 1) if shape.block else fewest

    @property
    def over(self) -> bool:
        return bool(self._record["depth"][0] == kernels.OVER)

    def step(self) -> list[Constraints]:
        rows = np.empty(_FOUND_A_STEP, CONSTRAINTS)
        count = kernels.search_patterns(self._record, self._frames, _TRIES_A_STEP, rows)
        return [self._constraints(row) for row in rows[:count]]

    def _constraints(self, row: Array) -> Constraints:
        places = range(sum(self.shape.sizes))
        parts = np.split(row["parent"][: len(places)], np.cumsum(self.shape.sizes[:3]))
        hand1, pile1, hand2, pile2 = (tuple(part.tolist()) for part in parts)
        lower = row["lower"].tolist()
        above = frozenset(
            (high, low) for high in places for low in places if lower[high] >> low & 1
        )
        return Constraints(State((hand1, hand2), (pile1, pile2)), above)


@lru_cache(1)
def _rules(variant: Variant) -> Array:
    """A blank search, with the rules filled in."""
    rules = variant.rules
    need = min(rules.face_down, UNKNOWNS) + 1
    array = np.zeros(1, kernels.PATTERN_SEARCH)
    record = array[0]
    record["need"] = need
    record["piles"] = has_piles(rules)
    record["pickup"] = [bits("pickup", order) for order in rules.pickup]
    record["ranks"] = len(variant.copies)
    record["copies"] = max(variant.copies)
    record["ways"] = 3 if max(variant.copies) > 1 else 2
    flips = UNKNOWNS // 2
    by_winner = (pot_orders(rules, winner, flips) for winner in (0, 1))
    for depth, takes in enumerate(zip(*by_winner, strict=True)):
        # A round that loses cards cannot recur.
        if len(takes[0]) < 2 * (depth * need + 1) or (depth and rules.on_tie == "discard"):
            break
        seats, at = np.divmod(takes, flips)
        record["takes"][:, depth, : len(takes[0])] = 2 * at + seats
        record["deepest"] = depth
    return array

"""The table that says, for each way in which a window's lanes can compare, where the cards go.

A window's *code* has a digit in base four for each lane, lane 0 last: 1 if P1's card is higher, 2
if P2's is, 3 for a tie, and 0 if the window stops short of it. So three lanes with P1, a tie and P2
have the code 1 + 12 + 32 = 45.

Codes that play the same rounds share a *row*, and the likeliest rows come first, so that those in
use stay in the processor's nearest cache. A row's *order* lists the lanes' cards that are won: P1's
from its front, and P2's from its back. It comes from the plain definition of a pick-up.
"""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from warchain.engine.layout import (
    COINS,
    COUNTERS,
    GENERAL,
    LANES,
    PLAIN,
    SORTED_KINDS,
)
from warchain.engine.pickup import PACKETS, SHUFFLING, SORTING
from warchain.engine.pot_orders import pot_orders
from warchain.game.rules import Rules, has_piles
from warchain.game.variant import Variant
from warchain.jobs.arrays import Array, Record

_TIE = 3  # as a digit
_LAST = 2 * LANES - 1  # place in an order


class _Round(NamedTuple):
    """A way for a round to go, from lane 0 on."""

    digits: dict[int, int]  # of the lanes that lie face up
    taken: dict[int, list[int]]  # by seat, as `pot_orders` numbers the cards
    pot: int = 0  # as in the table's `pots`; such a round ends its window


def fill_windows(record: Record, variant: Variant) -> None:
    """Fill the table in the rules' record, unless windows cannot play this deck and pick-up."""
    pickups = record["pickup"].tolist()
    shuffling = sum(bool(order & SHUFFLING) for order in pickups)
    if shuffling == 1 or (shuffling and record["tosses"]) or len(variant.names) > 256:
        return
    sorting = sum(bool(order & SORTING) for order in pickups) if max(variant.copies) > 1 else 0
    counting = bool(record["counts_losses"])  # then every war ends its window, to be counted
    special = record["low_end"] or record["tosses"] or sorting or (counting and not shuffling)
    record["windows"] = GENERAL if special or record["reserve"] else COINS if shuffling else PLAIN
    record["sorts"] = sorting == 2 and len(variant.names) <= SORTED_KINDS and not counting
    record["coins"] = bool(shuffling)

    ways = list(_ways(record, variant.rules))
    codes, digits = _windows()
    # Each round adds its last digit. Every lane that ties or lies face down makes a row less
    # likely, and counts for more than all those digits.
    played = np.zeros(len(codes), int)
    for windows, start, way in _rounds(digits, ways):
        last = max(way.digits)
        played[windows] += way.digits[last] * 4 ** (start + last)
        played[windows] += (last + (way.digits[last] == _TIE)) * 4**LANES
    _, firsts, record["rows"][codes] = np.unique(played, return_index=True, return_inverse=True)
    _fill_rows(record, digits[:, firsts], ways, has_piles(variant.rules))


def _fill_rows(record: Record, digits: Array, ways: list[_Round], piles: bool) -> None:
    count = digits.shape[1]
    # For sorting, the upper bits of each place number its pot. An empty place is in the middle one.
    pot_unit = SORTED_KINDS * int(record["sorts"])
    orders = np.full((count, 2 * LANES), pot_unit * (LANES - 1))
    won, pots_won = np.zeros((2, count, 2), int)
    flips, rounds, comparisons = np.zeros((3, count), int)
    for rows, start, way in _rounds(digits, ways):
        for seat, cards in way.taken.items():
            places = won[rows, seat, None] + np.arange(len(cards))
            pots = pots_won[rows, seat, None]
            owner, flip = np.divmod(cards, LANES)
            if seat:
                places, pots = _LAST - places, _LAST - pots
            orders[rows[:, None], places] = 2 * (flip + start) + owner + pot_unit * pots
            won[rows, seat] += len(cards)
            pots_won[rows, seat] += 1
        flips[rows] += max(way.digits) + 1
        rounds[rows] += 1
        comparisons[rows] += len(way.digits)
        record["pots"][rows] = way.pot
        if depth := list(way.digits.values()).count(_TIE):
            record["wars"][rows * LANES + depth] += 1
    added = {
        "head": np.column_stack([flips, flips]),
        "split": won * (not piles),
        "rounds": rounds,
        "comparisons": comparisons,
        "tail": won,
    }
    counts = np.column_stack([added[str(field[0])] for field in COUNTERS])
    record["counts"][: counts.size] = counts.ravel()
    record["orders"][: orders.size] = orders.ravel()


def _ways(record: Record, rules: Rules) -> Iterator[_Round]:
    """Every way for a round to go that a window plays. Any other ends the window."""
    counting = bool(record["counts_losses"])
    ups = range(0, LANES if rules.on_tie == "war" else 1, rules.face_down + 1)
    for winner in (0, 1):
        pickup = record["pickup"][winner]
        is_late = counting or (pickup & (SORTING | SHUFFLING) and not record["sorts"])
        for up, cards in zip(ups, pot_orders(rules, winner, LANES), strict=False):
            if up and (pickup == PACKETS or counting) and rules.fault.endswith("lost"):
                break  # the kernels can shuffle or count only a pot that is whole
            digits = dict.fromkeys(range(0, up, ups.step), _TIE) | {up: 1 + winner}
            yield _Round(digits, {winner: cards}, 2 * len(cards) + winner if up and is_late else 0)
    # A window draws a coin or a toss for every round, which a tie may not.
    if rules.on_tie != "war" and not (record["coins"] or record["tosses"]):
        by_rule = {"return": {0: [0], 1: [LANES]}, "p1": {0: [0, LANES]}, "p2": {1: [0, LANES]}}
        yield _Round({0: _TIE}, by_rule.get(rules.on_tie, {}))


def _rounds(digits: Array, ways: list[_Round]) -> Iterator[tuple[Array, int, _Round]]:
    """In order of play: the windows in which a round goes this way, and the lane that starts it."""
    starts = np.zeros(digits.shape[1], np.int8)
    for start, way in product(range(LANES), ways):
        last = start + max(way.digits)
        if last < LANES:
            going = starts == start
            for lane, digit in way.digits.items():
                going &= digits[start + lane] == digit
            windows = np.flatnonzero(going)
            starts[windows] = LANES if way.pot else last + 1
            yield windows, start, way


@cache
def _windows() -> tuple[Array, Array]:
    """The code of every window, and for each lane its digit in them."""
    codes = widest = np.zeros(1, int)
    for lane in range(LANES):
        widest = np.add.outer(np.arange(1, 4) * 4**lane, widest).ravel()
        codes = np.concatenate([codes, widest])
    return codes, np.array([codes >> 2 * lane & 3 for lane in range(LANES)], np.int8)

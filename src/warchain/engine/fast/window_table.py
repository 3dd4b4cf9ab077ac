"""The table that says, for each pattern of wins and ties in a window, where the cards go."""

from itertools import product

import numpy as np

from warchain.engine.layout import (
    COINS,
    DRAW_TO_P2,
    GENERAL,
    HIGH,
    LANES,
    LOW,
    NO_FAULT,
    PACKETS,
    PLAIN,
    SHUFFLED,
    SORTED_KINDS,
)
from warchain.engine.pot_orders import pot_orders
from warchain.game.rules import has_piles
from warchain.game.variant import Variant
from warchain.support.arrays import Record


def fill_windows(record: Record, variant: Variant) -> None:
    """A row's number has a ternary digit a lane: a tie, P1's win or P2's."""
    orders = record["pickup"].tolist()
    shuffling = sum(order >= SHUFFLED for order in orders)
    if shuffling == 1 or (shuffling and record["tosses"]) or len(variant.names) > 256:
        return
    wars = max(variant.copies) > 1
    counting = bool(record["counts_losses"])  # then every war ends its window, to be counted
    sorts = wars and len(variant.names) <= SORTED_KINDS and all(HIGH <= o <= LOW for o in orders)
    sorts = sorts and not counting
    special = record["low_end"] or record["tosses"] or (wars and {HIGH, LOW} & {*orders})
    special = special or (counting and not shuffling)
    record["windows"] = GENERAL if special else COINS if shuffling else PLAIN
    record["sorts"], record["coins"] = sorts, bool(shuffling)
    masks = np.arange(2**LANES)
    record["ternary"] = sum((masks >> lane & 1) * 3**lane for lane in range(LANES))

    rows = np.arange(3**LANES)
    lanes = np.full((len(rows), 2, 2 * LANES), 255 if sorts else 0)
    won = np.zeros((len(rows), 2), int)
    flips, rounds, comparisons, pots = np.zeros((4, len(rows)), int)
    ended = np.zeros(len(rows), bool)
    need = min(variant.rules.face_down, LANES) + 1
    takes = [pot_orders(variant.rules, winner, LANES) for winner in (0, 1)]
    for start, winner in product(range(LANES), (0, 1)):
        going = (flips == start) & ~ended
        for depth, up in enumerate(range(start, LANES, need)):
            digits = rows // 3**up % 3
            hit, going = np.flatnonzero(going & (digits == 1 + winner)), going & (digits == 0)
            if (
                depth
                and (orders[winner] == PACKETS or counting)
                and record["fault"] not in (NO_FAULT, DRAW_TO_P2)
            ):
                break
            taken = np.array(takes[winner][depth]) + start
            places = won[hit, winner, None] + np.arange(len(taken))
            lanes[hit[:, None], winner, places] = taken + sorts * SORTED_KINDS * rounds[hit, None]
            won[hit, winner] += len(taken)
            flips[hit], rounds[hit] = up + 1, rounds[hit] + 1
            comparisons[hit] += depth + 1
            if depth and (counting or (orders[winner] >= HIGH and not sorts)):  # a pot to order
                pots[hit], ended[hit] = 2 * len(taken) + winner, True
    hands = won * (not has_piles(variant.rules))
    record["counts"] = np.column_stack([flips, flips, hands, rounds, comparisons, won]).ravel()
    record["orders"], record["pots"] = lanes.ravel(), pots

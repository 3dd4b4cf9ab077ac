"""The table that says, for each way in which a window's lanes can compare, where the cards go.

A row's number has a digit in base three for each lane, lane 0 last: 0 for a tie, 1 if P1's card is
higher and 2 if P2's is. So P1, tie, P2, P2 and four more ties is row 1 + 0 + 18 + 54 = 73. The
orders of the cards come from the plain definition of a pick-up.
"""

from itertools import product

import numpy as np

from warchain.engine.layout import COINS, COUNTERS, GENERAL, LANES, PLAIN, SORTED_KINDS
from warchain.engine.pickup import PACKETS, SHUFFLING, SORTING
from warchain.engine.pot_orders import pot_orders
from warchain.game.rules import has_piles
from warchain.game.variant import Variant
from warchain.support.arrays import Record


def fill_windows(record: Record, variant: Variant) -> None:
    """Fill the table in the rules' record, unless windows cannot play this deck and pick-up."""
    rules, orders = variant.rules, record["pickup"].tolist()
    shuffling = sum(bool(order & SHUFFLING) for order in orders)
    if shuffling == 1 or (shuffling and record["tosses"]) or len(variant.names) > 256:
        return
    sorting = sum(bool(order & SORTING) for order in orders) if max(variant.copies) > 1 else 0
    counting = bool(record["counts_losses"])  # then every war ends its window, to be counted
    sorts = sorting == 2 and len(variant.names) <= SORTED_KINDS and not counting
    special = record["low_end"] or record["tosses"] or sorting or (counting and not shuffling)
    record["windows"] = GENERAL if special else COINS if shuffling else PLAIN
    record["sorts"], record["coins"] = sorts, bool(shuffling)
    masks = np.arange(2**LANES)
    record["ternary"] = sum((masks >> lane & 1) * 3**lane for lane in range(LANES))

    rows = np.arange(3**LANES)
    lanes = np.full((len(rows), 2, 2 * LANES), 255 if sorts else 0)
    won = np.zeros((len(rows), 2), int)
    flips, rounds, comparisons, pots = np.zeros((4, len(rows)), int)
    ended = np.zeros(len(rows), bool)
    # A tie that starts no war ends the window, as a war that is too long for it would.
    need = min(rules.face_down, LANES) + 1 if rules.on_tie == "war" else LANES
    takes = [pot_orders(rules, winner, LANES) for winner in (0, 1)]
    for start, winner in product(range(LANES), (0, 1)):
        going = (flips == start) & ~ended
        for depth, up in enumerate(range(start, LANES, need)):
            digits = rows // 3**up % 3
            hit, going = np.flatnonzero(going & (digits == 1 + winner)), going & (digits == 0)
            if depth and (orders[winner] == PACKETS or counting) and rules.fault.endswith("lost"):
                break  # the kernels can shuffle or count only a pot that is whole
            taken = np.array(takes[winner][depth]) + start
            places = won[hit, winner, None] + np.arange(len(taken))
            lanes[hit[:, None], winner, places] = taken + sorts * SORTED_KINDS * rounds[hit, None]
            won[hit, winner] += len(taken)
            flips[hit], rounds[hit] = up + 1, rounds[hit] + 1
            comparisons[hit] += depth + 1
            if depth and (counting or (orders[winner] & (SORTING | SHUFFLING) and not sorts)):
                pots[hit], ended[hit] = 2 * len(taken) + winner, True
    hands = won * (not has_piles(rules))
    heads = np.column_stack([flips, flips])
    added = {
        "head": heads,
        "split": hands,
        "rounds": rounds,
        "comparisons": comparisons,
        "tail": won,
    }
    record["counts"] = np.column_stack([added[str(field[0])] for field in COUNTERS]).ravel()
    record["orders"], record["pots"] = lanes.ravel(), pots

"""The table that says, for each pattern of wins and ties in a window, where the cards go."""

from fractions import Fraction
from itertools import product

import numpy as np

from warchain.game.chance import Stream
from warchain.game.pack import Pack
from warchain.game.pickup import Laid, pick_up
from warchain.game.rules import Rules, has_piles
from warchain.kernels.records import (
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
    Record,
)


class _InOrder(Stream):
    def shuffle(self, cards: list[int]) -> None:
        """The kernel shuffles afterwards."""

    def happens(self, chance: Fraction) -> bool:
        """A window stops before a round in which the shuffle chance comes up."""
        return chance == 1


def fill_windows(record: Record, pack: Pack) -> None:
    """A row's number has a ternary digit a lane: a tie, P1's win or P2's."""
    orders = record["pickup"].tolist()
    shuffling = sum(order >= SHUFFLED for order in orders)
    if shuffling == 1 or (shuffling and record["tosses"]) or len(pack.names) > 256:
        return
    wars = max(pack.copies) > 1
    counting = bool(record["counts_losses"])  # then every war ends its window, to be counted
    sorts = wars and len(pack.names) <= SORTED_KINDS and all(HIGH <= o <= LOW for o in orders)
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
    need = min(pack.rules.face_down, LANES) + 1
    takes = [_takes(pack.rules, winner, need) for winner in (0, 1)]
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
    hands = won * (not has_piles(pack.rules))
    record["counts"] = np.column_stack([flips, flips, hands, rounds, comparisons, won]).ravel()
    record["orders"], record["pots"] = lanes.ravel(), pots


def _takes(rules: Rules, winner: int, need: int) -> list[list[int]]:
    """By depth of war, the lanes won: the plain pick-up is handed lane numbers for cards."""
    stages, takes = [], []
    for up in range(0, LANES, need):
        down = range(max(up - need + 1, 0), up)
        p1, p2 = (Laid(tuple(at + lane for lane in down), (at + up,)) for at in (0, LANES))
        stages.append((p1, p2))
        takes.append(pick_up(stages, winner, rules, _InOrder(0)))
    if (order := rules.pickup[winner]) in ("high", "low") and rules.shuffle_chance != 1:
        first = winner if order == "high" else 1 - winner
        takes[0] = [first * LANES, (1 - first) * LANES]
    if order == "shuffled-packets" and rules.newest_first:  # a war is reversed once it is shuffled
        takes[1:] = [lanes[::-1] for lanes in takes[1:]]
    return takes

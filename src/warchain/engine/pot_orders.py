"""The order in which a pot is picked up, for kernels that move cards by table."""

from fractions import Fraction

from warchain.game.chance import Stream
from warchain.game.pickup import Laid, pick_up
from warchain.game.rules import Rules


class _InOrder(Stream):
    def shuffle(self, cards: list[int]) -> None:
        """The kernel shuffles afterwards."""

    def happens(self, chance: Fraction) -> bool:
        """A window stops before a round in which the shuffle chance comes up."""
        return chance == 1


def pot_orders(rules: Rules, winner: int, flips: int) -> list[list[int]]:
    """For each depth of war that fits so many flips, the cards won, as seat * flips + flip.

    The plain pick-up is handed those numbers for cards. A war's pot is left for the kernel to sort.

    >>> pot_orders(Rules(pickup="winner"), winner=1, flips=4)
    [[4, 0], [4, 0, 5, 1, 6, 2]]
    """
    stages, orders = [], []
    for up in range(0, flips, rules.face_down + 1):
        down = range(max(up - rules.face_down, 0), up)
        p1, p2 = (Laid(tuple(at + flip for flip in down), (at + up,)) for at in (0, flips))
        stages.append((p1, p2))
        orders.append(pick_up(stages, winner, rules, _InOrder(0)))
    order = "shuffled" if rules.shuffle_chance == 1 else rules.pickup[winner]
    if order in ("high", "low"):
        first = winner if order == "high" else 1 - winner
        orders[0] = [first * flips, (1 - first) * flips]
    if order == "shuffled-packets" and rules.newest_first:  # a war is reversed once it is shuffled
        orders[1:] = [cards[::-1] for cards in orders[1:]]
    return orders

"""The order in which a player plays back the two cards of a round that they won."""

from typing import NamedTuple

from warchain.game.chance import Stream
from warchain.game.pickup import Laid, pick_up
from warchain.game.rules import Rules, has_piles

_RANDOM = "in random order"


class Stacking(NamedTuple):
    order: str
    at_once: bool = False  # whether the pair goes on top of the hand
    until_shuffled: bool = False  # whether a strategy may upset the order

    @property
    def may_be_random(self) -> bool:
        return self.order == _RANDOM or self.until_shuffled

    def __str__(self) -> str:
        if self.until_shuffled:
            return f"{self.order} or, when the strategy shuffles, {_RANDOM}"
        return f"at once, {self.order}" if self.at_once else self.order


HIGH_FIRST, LOW_FIRST = Stacking("high card first"), Stacking("low card first")


def stacking(rules: Rules, winner: int) -> Stacking:
    if rules.one_pass:
        return Stacking("never")
    if rules.shuffle_hands:
        return Stacking(_RANDOM)
    at_once = rules.fault == "won-on-top" and not has_piles(rules)
    strategy = rules.strategy[winner]
    shuffled_pile = rules.discard == "shuffled" or strategy in ("always", "when-out")
    if shuffled_pile or rules.pickup[winner].startswith("shuffled") or rules.shuffle_chance == 1:
        return Stacking(_RANDOM, at_once)
    # The winner lays a 1, and the loser a 0.
    battle = Laid((), (1 - winner,)), Laid((), (winner,))
    won = pick_up([battle], winner, Rules(rules, shuffle_chance=0), Stream(0))
    played_first = won[-1] if rules.discard == "reversed" else won[0]
    return Stacking(
        HIGH_FIRST.order if played_first else LOW_FIRST.order,
        at_once,
        until_shuffled=strategy.startswith(("strong", "weak", "weights")),
    )


def picked_up_first(rules: Rules) -> int | None:
    """The seat whose card leads a won pair whoever wins it, if there is such a seat."""
    leaders = set()
    for winner, order in enumerate(rules.pickup):
        loser = 1 - winner
        seats = {"p1": 0, "p2": 1, "winner": winner, "high": winner, "loser": loser, "low": loser}
        leaders.add(seats.get(order))
    return leaders.pop() if len(leaders) == 1 else None

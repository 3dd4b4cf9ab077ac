"""The order in which a round's winner picks up the table."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import NamedTuple

from warchain.game.chance import Randomness
from warchain.game.rules import Rules
from warchain.game.state import Hand


class Laid(NamedTuple):
    """What one player laid in one stage. `up` is one card, or none from a player who is out."""

    down: Hand
    up: Hand


Stage = tuple[Laid, Laid]  # P1's cards and P2's


def pick_up(stages: list[Stage], winner: int, rules: Rules, chance: Randomness) -> list[int]:
    """The cards won, in the order in which they will be played."""
    table, stages = stages, _collected(stages, rules.fault)
    if rules.one_pass or rules.shuffle_hands:  # their order cannot matter, so they stay as laid
        return _arranged(stages, 0, "pairs")
    order = rules.pickup[winner]
    if order == "shuffled" or (rules.shuffle_chance and chance.happens(rules.shuffle_chance)):
        cards = _arranged(stages, 0, "piles")
        chance.shuffle(cards)
        return cards
    if order in ("high", "low"):
        return sorted(_arranged(stages, 0, "piles"), reverse=order == "high")
    deciders: list[int] = []
    if order == "shuffled-packets":
        cards = list(_shuffled_packets(stages, chance))
    else:
        leader = {"p1": 0, "p2": 1, "winner": winner, "loser": 1 - winner}[order]
        if rules.deciders_first:
            deciders, stages = _lift_deciders(table, stages, leader)
        cards = _arranged(stages, 1 - leader if rules.newest_first else leader, rules.layout)
    return deciders + (cards[::-1] if rules.newest_first else cards)


def _collected(stages: list[Stage], fault: str) -> list[Stage]:
    """The table without the cards that a fault loses."""
    if fault == "war-cards-lost":
        return stages[:1]
    if fault == "face-down-lost":
        return [(Laid((), p1.up), Laid((), p2.up)) for p1, p2 in stages]
    if fault == "tied-cards-lost":
        return [(Laid(p1.down, ()), Laid(p2.down, ())) for p1, p2 in stages[:-1]] + stages[-1:]
    return stages


def _lift_deciders(
    table: list[Stage], collected: list[Stage], leader: int
) -> tuple[list[int], list[Stage]]:
    """Each player's last face-up card, unless a fault has lost it, and the stages without them."""
    deciders: list[int] = []
    rest = [list(stage) for stage in collected]
    for seat in (leader, 1 - leader):
        last = max(number for number, stage in enumerate(table) if stage[seat].up)
        if last < len(rest):
            deciders += rest[last][seat].up
            rest[last][seat] = rest[last][seat]._replace(up=())
    return deciders, [(p1, p2) for p1, p2 in rest]


def _arranged(stages: list[Stage], leader: int, layout: str) -> list[int]:
    if layout == "piles":
        return [card for seat in (leader, 1 - leader) for s in stages for card in chain(*s[seat])]
    cards: list[int] = []
    for stage in stages:
        first, second = stage[leader], stage[1 - leader]
        if layout == "pairs":
            for pair in zip_longest(first.down, second.down):
                cards += [card for card in pair if card is not None]
            cards += first.up + second.up
        elif layout == "packets":
            cards += first.down + second.down + first.up + second.up
        else:
            cards += first.down + first.up + second.down + second.up
    return cards


def _shuffled_packets(stages: list[Stage], chance: Randomness) -> Iterator[int]:
    for p1, p2 in stages:
        for packet in ([*p1.down, *p2.down], [*p1.up, *p2.up]):
            chance.shuffle(packet)
            yield from packet

"""Checking a loop's certificate.

This relies on the plain definition of a round and nothing else: not on the kernels, and not on
the code that finds patterns. It reads no claim that it does not test.
"""

import math
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import Any

from warchain.game.chance import Stream
from warchain.game.round import Round, play_round
from warchain.game.setup import Setup
from warchain.game.state import State
from warchain.game.variant import Variant


class _Card(int):
    """A card that remembers its place. It repeats `game.marked` on purpose, to stay independent."""

    place: int


def first_fault(claim: dict[str, Any], setup: Setup) -> str | None:
    """Why the certificate does not prove its entry and period, or None if it does."""
    variant, state, round_before = setup.variant, setup.start, None
    for number in range(1, claim["entry"] + 1):
        played = play_round(state, variant, Stream(0))
        if played.outcome:
            return f"the game ends in round {number:,}"
        if number == claim["entry"]:
            round_before = _shape(state, played, variant)
        state = played.after
    if claim["state"] != str(variant.deal(state)):
        return f"the state after {claim['entry']:,} rounds is {variant.deal(state)}"

    cards, start, shapes = _cards(state), state, []
    comparisons: list[tuple[int, int, bool]] = []
    state = _marked(state)
    for number, claimed in enumerate(claim["pattern"], 1):
        played = play_round(state, variant, Stream(0))
        laid = [[len(p1.down + p1.up), len(p2.down + p2.up)] for p1, p2 in played.stages]
        if played.outcome or claimed != {"winner": played.winner_name, "laid": laid}:
            return f"round {number:,} of the pattern is not played as claimed"
        shapes.append(_shape(state, played, variant))
        comparisons += _comparisons(played, variant)
        state = played.after
    if not shapes or state.key()[:4] != start.key()[:4]:
        return "the pattern does not restore the sizes of the hands and piles"
    source = [card.place for card in _cards(state)]
    if claim["permutation"] != source:
        return "the pattern does not move the cards as claimed"

    def verdict(first: int, second: int, sorting: bool) -> tuple[bool, bool]:
        a, b = cards[first], cards[second]
        return a == b, a > b if sorting else variant.beats(a, b)

    for first, second, sorting in dict.fromkeys(comparisons):
        a, b = source[first], source[second]
        while (a, b) != (first, second):
            if verdict(a, b, sorting) != verdict(first, second, sorting):
                return f"the comparison of places {first} and {second} changes in a later repeat"
            a, b = source[a], source[b]

    # The game loops. It remains to see that the entry and the period are the least.
    length = len(shapes)
    if any(length % n == 0 and shapes[n:] == shapes[:-n] for n in range(1, length)):
        return "a shorter pattern repeats"
    if round_before == shapes[-1]:
        return "the pattern sets in earlier"
    period = length * math.lcm(*_orbit_periods(cards, source))
    return None if claim["period"] == period else f"the period is {period:,}"


def _cards(state: State) -> list[Any]:
    return [*state.hands[0], *state.piles[0], *state.hands[1], *state.piles[1]]


def _marked(state: State) -> State:
    cards = list(map(_Card, _cards(state)))
    for place, card in enumerate(cards):
        card.place = place
    dealt = iter(cards)
    parts = state.hands[0], state.piles[0], state.hands[1], state.piles[1]
    hand1, pile1, hand2, pile2 = (tuple(islice(dealt, len(part))) for part in parts)
    return State((hand1, hand2), (pile1, pile2))


def _sorts(played: Round, variant: Variant) -> bool:
    return played.winner is not None and variant.rules.pickup[played.winner] in ("high", "low")


def _shape(state: State, played: Round, variant: Variant) -> tuple[object, ...]:
    """All that decides how a round goes, and where it moves the cards."""
    laid = [len(side.down + side.up) for side in chain(*played.stages)]
    pot = [card for side in chain(*played.stages) for card in side.down + side.up]
    order = [sorted(pot).index(card) for card in pot] if _sorts(played, variant) else None
    p1, p2 = played.stages[0]
    return state.key()[:4], p1.up == p2.up, played.winner, laid, order


def _comparisons(played: Round, variant: Variant) -> Iterator[tuple[int, int, bool]]:
    """Pairs of places whose cards were compared, and whether it was only to sort them."""
    up: list[Any] = [None, None]
    for stage in played.stages:
        up = [side.up[0] if side.up else card for side, card in zip(stage, up, strict=True)]
        yield up[0].place, up[1].place, False
    won: list[Any] = played.won if _sorts(played, variant) else []
    yield from ((a.place, b.place, True) for a, b in pairwise(won))


def _orbit_periods(cards: list[int], source: list[int]) -> Iterator[int]:
    """For each orbit, the fewest repeats after which its places hold the same ranks again."""
    left = set(range(len(cards)))
    while left:
        orbit = [left.pop()]
        while source[orbit[-1]] in left:
            orbit.append(source[orbit[-1]])
            left.remove(orbit[-1])
        ranks = [cards[place] for place in orbit]
        yield next(n for n in range(1, len(ranks) + 1) if ranks[n:] + ranks[:n] == ranks)

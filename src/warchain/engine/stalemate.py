"""Stalemates: games that cannot end, because each player holds cards that nothing can capture.

If equal cards go back to their owners, a card of the top rank wins or ties whenever it is played,
and is never laid face down. So its owner keeps it for ever, whatever the order of the cards.
This proves a loop under random rules too, but says nothing of its entry or period.
"""

from fractions import Fraction
from math import comb

from warchain.engine.shortcuts import STALEMATES
from warchain.game.setup import Setup
from warchain.game.variant import Variant
from warchain.result import ranks_named


def cards_needed(variant: Variant) -> int | None:
    """How many cards of the top rank keep a player from ever losing, or None if no number does."""
    rules = variant.rules
    if STALEMATES.unplayed(rules):
        return None
    return 2 if rules.fault == "stops-at-one-card" else 1


def top_cards(variant: Variant) -> range:
    """The numbers of cards of the top rank with which P1 is in a stalemate, if none is lost."""
    needed = cards_needed(variant)
    return range(0) if needed is None else range(needed, variant.deck.counts[-1] - needed + 1)


def is_stalemate(setup: Setup) -> bool:
    """Whether the setup's own deal is one."""
    needed = cards_needed(setup.variant)
    fewest = min(map(setup.top_cards, (setup.start, setup.start.mirrored())))
    return needed is not None and fewest >= needed


def reason(setup: Setup) -> str:
    """Why a stalemate cannot end, as a clause."""
    tops = ranks_named(setup.variant.deck, setup.variant.rules, "top rank")
    return (
        f"{tops} can never be captured. Nothing beats them, and when two meet, each goes back to "
        "its owner."
    )


def share(setup: Setup) -> Fraction:
    """The share of the random deals that are stalemates.

    >>> from warchain.game.setup import set_up
    >>> share(set_up("3x4", "--on-tie return")), share(set_up("3x4", "standard"))
    (Fraction(31, 33), Fraction(0, 1))
    """
    needed = cards_needed(setup.variant)
    if needed is None:
        return Fraction(0)
    deck = setup.variant.deck
    tops, held_tops = deck.counts[-1], setup.held.count(setup.variant.lowest_of_top(1))
    free, free_tops = deck.cards - len(setup.held), tops - held_tops
    drawn = len(setup.start.hands[0]) - len(setup.held)
    hands = sum(
        comb(free_tops, more) * comb(free - free_tops, drawn - more)
        for more in range(min(free_tops, drawn) + 1)
        if needed <= held_tops + more <= tops - needed
    )
    return Fraction(hands, comb(free, drawn))

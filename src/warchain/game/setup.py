"""What a question is about: the deck and rules, and how the cards are dealt."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal, TypeAlias

from warchain.errors import InputError
from warchain.game.deal import Deal
from warchain.game.deck import Deck, orders, plain_counts
from warchain.game.notation import LETTERS, Cards, read_cards
from warchain.game.options import SYMBOL
from warchain.game.rules import Rules, RulesLike, has_piles
from warchain.game.state import State
from warchain.game.variant import Variant

DeckLike: TypeAlias = Deck | str | Iterable[int]


@dataclass(frozen=True)
class Setup:
    """Games start from `start`, with the whole deck, each hand or nothing shuffled first."""

    variant: Variant
    start: State
    shuffled: Literal["deck", "hands", "nothing"]
    deal: Deal | None = None
    holding: str | None = None

    @property
    def deals(self) -> int:
        """How many equally likely deals there are."""
        if self.shuffled == "nothing":
            return 1
        if self.shuffled == "deck":
            return orders(self.variant.copies)
        p1, p2 = (orders(Counter(hand).values()) for hand in self.start.hands)
        return p1 * p2

    def top_cards(self, state: State) -> int:
        """How many cards of the top rank P1 has."""
        lowest = self.variant.lowest_of_top(1)
        return sum(card >= lowest for card in state.hands[0] + state.piles[0])


def set_up(
    deck: DeckLike | None,
    rules: RulesLike,
    deal: Deal | str | None = None,
    holding: Cards | None = None,
) -> Setup:
    """Check the arguments that every command shares."""
    if deal is not None and holding is not None:
        raise InputError("--deal and --holding both say what P1 holds; give one of them")
    rules = Rules(rules)
    if rules.shuffle_chance == SYMBOL:
        raise InputError("only `exact` takes --shuffle-chance p; give a number, such as 0.01")
    if deal is not None:
        return _one_deal(Deal(str(deal)), None if deck is None else Deck(deck), rules)
    variant = Variant.of_deck(Deck() if deck is None else Deck(deck), rules)
    if holding is not None:
        return _holding(variant, read_cards(holding))
    cards = variant.cards
    half = (len(cards) + 1) // 2
    return Setup(variant, State((cards[:half], cards[half:])), "deck")


def _one_deal(deal: Deal, deck: Deck | None, rules: Rules) -> Setup:
    variant = Variant.of_cards(chain(deal.p1, deal.p2, *deal.piles, deal.lost), rules)
    # The deal names its own cards, so the jokers of a deck may be typed as 15, say.
    if deck is not None and deck.counts != variant.deck.counts:
        raise InputError(f"the deal's cards make deck {variant.deck}, not {deck}; leave out --deck")
    variant = replace(variant, deck=deck or variant.deck)
    if any(deal.piles) and not has_piles(rules):
        raise InputError(
            "the deal has a pile after '|'; that needs --discard, --strategy or --one-pass"
        )
    hands = variant.read(deal.p1), variant.read(deal.p2)
    piles = variant.read(deal.piles[0]), variant.read(deal.piles[1])
    return Setup(variant, State(hands, piles), "nothing", deal=deal)


def _holding(variant: Variant, names: tuple[str, ...]) -> Setup:
    ranks, lettered = len(plain_counts(variant.deck)), [n for n in names if n[0] in LETTERS]
    if ranks > 13 and lettered:  # A stands for 14, which here is not the ace
        raise InputError(
            f"deck {variant.deck} has no card '{lettered[0]}'; its ranks are numbered 1 to "
            f"{ranks}. For the usual cards and two jokers, write the deck as 13x4+2"
        )
    held = Counter(variant.read(names))
    for card, count in held.items():
        if count > variant.copies[card]:
            raise InputError(
                f"--holding has {count} of card '{variant.names[card]}'; "
                f"deck {variant.deck} has {variant.copies[card]}"
            )
    rest = Counter(variant.cards) - held
    if not held or not rest:
        raise InputError(
            f"--holding has {len(names)} cards; give from 1 to {variant.deck.cards - 1}, "
            "so that both players have some"
        )
    hands = tuple(sorted(held.elements())), tuple(sorted(rest.elements()))
    return Setup(variant, State(hands), "hands", holding=" ".join(variant.write(hands[0])))

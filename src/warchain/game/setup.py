"""What a question is about: the deck and rules, and how the cards are dealt."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from math import comb, prod
from typing import Literal, TypeAlias, TypedDict

from warchain.errors import InputError
from warchain.game.cap import Cap
from warchain.game.chance import Chance
from warchain.game.deal import Deal
from warchain.game.deck import Deck, orders, plain_counts
from warchain.game.notation import LETTERS, Cards, read_cards
from warchain.game.options import SYMBOL
from warchain.game.rules import Rules, RulesLike, has_piles
from warchain.game.state import Hand, State
from warchain.game.variant import Variant
from warchain.support.parsing import read_count

DeckLike: TypeAlias = Deck | str | Iterable[int]


class Dealing(TypedDict):
    """How random deals are made, as keywords of the public functions."""

    holding: str | None
    hand_size: int | None


@dataclass(frozen=True)
class Setup:
    """Games start from `start`, after a shuffle of the whole deck, each hand or nothing.

    Or "others" are shuffled: P1 keeps the `held` cards, is dealt more at random from the others,
    and shuffles them together.
    """

    variant: Variant
    start: State
    shuffled: Literal["deck", "others", "hands", "nothing"]
    deal: Deal | None = None
    holding: str | None = None
    hand_size: int | None = None  # P1's, if it was asked for
    held: Hand = ()  # the cards that `holding` names, lowest first
    cap: Cap | None = None
    wars: bool = False  # whether to count them

    @property
    def dealing(self) -> Dealing:
        return {"holding": self.holding, "hand_size": self.hand_size}

    @property
    def deals(self) -> int:
        """How many equally likely deals there are. A held card differs from others of its rank."""
        if self.shuffled == "nothing":
            return 1
        if self.shuffled == "deck":
            return orders(self.variant.copies)
        held = Counter(self.held)
        others = Counter(self.variant.cards) - held
        places = comb(len(self.start.hands[0]), len(self.held))
        return places * orders(held.values()) * orders(others.values())

    def draw_deal(self, chance: Chance) -> State:
        """One of the deals, at random."""
        if self.shuffled == "nothing":
            return self.start
        others = list((Counter(self.variant.cards) - Counter(self.held)).elements())
        chance.shuffle(others)
        more = len(self.start.hands[0]) - len(self.held)
        p1 = [*self.held, *others[:more]]
        chance.shuffle(p1)
        return State((tuple(p1), tuple(others[more:])))

    def splits(self) -> Iterator[tuple[State, int]]:
        """Each way to share out the cards, as sorted hands, and in how many ways it comes about."""
        if self.shuffled in ("hands", "nothing"):
            yield self.start, 1
            return
        copies, (size1, size2) = self.variant.copies, map(len, self.start.hands)

        def split(card: int, p1: Hand, p2: Hand, ways: int) -> Iterator[tuple[State, int]]:
            if card == len(copies):
                yield State((p1, p2)), ways
                return
            held, later = self.held.count(card), sum(each > card for each in self.held)
            for taken in range(held, copies[card] + 1):
                hands = p1 + (card,) * taken, p2 + (card,) * (copies[card] - taken)
                if len(hands[0]) + later <= size1 and len(hands[1]) <= size2:
                    yield from split(
                        card + 1, *hands, ways * comb(copies[card] - held, taken - held)
                    )

        yield from split(0, (), (), 1)

    def weight(self, hand: Hand) -> int:
        """How many of `deals` look like any one in which P1 has these cards."""
        if self.shuffled != "others":
            return 1
        return prod(comb(hand.count(card), count) for card, count in Counter(self.held).items())

    def top_cards(self, state: State) -> int:
        """How many cards of the top rank P1 has."""
        lowest = self.variant.lowest_of_top(1)
        return sum(card >= lowest for card in state.hands[0] + state.piles[0])


def set_up(
    deck: DeckLike | None,
    rules: RulesLike,
    deal: Deal | str | None = None,
    holding: Cards | None = None,
    hand_size: int | str | None = None,
) -> Setup:
    """Check the arguments that every command shares."""
    if deal is not None and holding is not None:
        raise InputError("a deal and --holding both say what P1 holds; give one of them")
    if deal is not None and hand_size is not None:
        raise InputError("a deal shows how many cards P1 has; leave out the deal or --hand-size")
    rules = Rules(rules)
    if rules.shuffle_chance == SYMBOL:
        raise InputError("only `exact` takes --shuffle-chance p; give a number, such as 0.01")
    if deal is not None:
        return _one_deal(Deal(str(deal)), None if deck is None else Deck(deck), rules)
    variant = Variant.of_deck(Deck() if deck is None else Deck(deck), rules)
    size = None if hand_size is None else _read_hand_size(hand_size, variant.deck)
    if holding is not None:
        return _holding(variant, read_cards(holding), size)
    cards = variant.cards
    cut = size or (len(cards) + 1) // 2
    return Setup(variant, State((cards[:cut], cards[cut:])), "deck", hand_size=size)


def _read_hand_size(value: int | str, deck: Deck) -> int:
    size = read_count(value, "hand-size")
    if size >= deck.cards:
        raise InputError(
            f"--hand-size {size:,} leaves P2 none of deck {deck}'s {deck.cards} cards; "
            f"give from 1 to {deck.cards - 1}"
        )
    return size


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


def _holding(variant: Variant, names: tuple[str, ...], size: int | None) -> Setup:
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
    more = (size or len(names)) - len(names)
    if more < 0:
        raise InputError(
            f"--holding has {len(names)} cards, which do not fit in --hand-size {size}; "
            f"give from {len(names)} to {variant.deck.cards - 1}"
        )
    kept, others = tuple(sorted(held.elements())), tuple(sorted(rest.elements()))
    return Setup(
        variant,
        State((kept + others[:more], others[more:])),
        "others" if more else "hands",
        holding=" ".join(variant.write(kept)),
        hand_size=size,
        held=kept,
    )

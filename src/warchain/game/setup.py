"""The deals from which a question's games start."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from math import comb, prod
from typing import Any, Literal

from warchain.errors import InputError
from warchain.game.cap import Cap
from warchain.game.chance import Randomness
from warchain.game.deal import Deal
from warchain.game.deck import orders
from warchain.game.options import SYMBOL
from warchain.game.question import DeckLike, Question
from warchain.game.rules import RulesLike, draws_at_random
from warchain.game.seating import refuse_more_players
from warchain.game.state import Hand, State
from warchain.game.variant import Variant


@dataclass(frozen=True)
class Setup:
    """Games start from `start`, after a shuffle of the whole deck, each hand or nothing.

    Or "others" are shuffled: P1 keeps the `held` cards, is dealt more at random from the others,
    and shuffles them together.
    """

    question: Question
    start: State
    shuffled: Literal["deck", "others", "hands", "nothing"]
    held: Hand = ()  # the cards of the question's holding, lowest first

    @classmethod
    def of(cls, question: Question, takes_formulas: bool = False) -> "Setup":
        """Only a job that `takes_formulas` can do without a number for the shuffle chance."""
        refuse_more_players(question.players)
        if question.rules.shuffle_chance == SYMBOL and not takes_formulas:
            raise InputError("only `exact` takes --shuffle-chance p; give a number, such as 0.01")
        variant, deal = question.variant, question.deal
        if deal is not None:
            hands = variant.read(deal.p1), variant.read(deal.p2)
            if draws_at_random(question.rules):
                hands = tuple(sorted(hands[0])), tuple(sorted(hands[1]))
            piles = variant.read(deal.piles[0]), variant.read(deal.piles[1])
            return cls(question, State(hands, piles), "nothing")
        if question.holding is None:
            cards = variant.cards
            cut = question.hand_size or (len(cards) + 1) // 2
            return cls(question, State((cards[:cut], cards[cut:])), "deck")
        held = variant.read(question.holding.split())
        others = tuple((Counter(variant.cards) - Counter(held)).elements())
        more = (question.hand_size or len(held)) - len(held)
        start = State((held + others[:more], others[more:]))
        return cls(question, start, "others" if more else "hands", held)

    @property
    def variant(self) -> Variant:
        return self.question.variant

    @property
    def deal(self) -> Deal | None:
        return self.question.deal

    @property
    def cap(self) -> Cap | None:
        rounds, capped_as = self.question.cap, self.question.capped_as
        return Cap(rounds, capped_as) if rounds and capped_as else None

    @property
    def wars(self) -> bool:
        return self.question.wars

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

    def draw_deal(self, chance: Randomness) -> State:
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

    def deals_of(self, split: State) -> int:
        """How many of `deals` share out the cards as this one of `splits` does."""
        if self.shuffled == "nothing":
            return 1
        in_order = prod(orders(Counter(hand).values()) for hand in split.hands)
        return in_order * self.weight(split.hands[0])

    def top_cards(self, state: State) -> int:
        """How many cards of the top rank P1 has."""
        lowest = self.variant.lowest_of_top(1)
        return sum(card >= lowest for card in state.hands[0] + state.piles[0])


def set_up(
    deck: DeckLike | None, rules: RulesLike, deal: Deal | str | None = None, **options: Any
) -> Setup:
    """The setup of a new question."""
    return Setup.of(Question(deck, rules, deal, **options))

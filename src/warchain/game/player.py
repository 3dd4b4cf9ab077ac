"""One player's cards, and how the pile gets back into the hand."""

import math
from dataclasses import dataclass
from fractions import Fraction

from warchain.game.chance import Randomness
from warchain.game.rules import Rules, draws_at_random, has_piles
from warchain.game.variant import Variant
from warchain.game.weights import is_weighted, weights_of


@dataclass
class Player:
    hand: list[int]
    pile: list[int]

    @property
    def cards(self) -> int:
        return len(self.hand) + len(self.pile)

    def draw(self, rules: Rules, chance: Randomness) -> int:
        if not self.hand:
            self.refill(rules.discard, chance)
        return self.hand.pop(chance.pick(self.hand) if draws_at_random(rules) else 0)

    def take(self, cards: list[int], rules: Rules) -> None:
        if has_piles(rules):
            self.pile.extend(cards)
        elif rules.shuffle_hands:
            self.hand = sorted(self.hand + cards)
        elif rules.fault == "won-on-top":
            self.hand[:0] = cards
        else:
            self.hand.extend(cards)

    def refill(self, discard: str, chance: Randomness) -> None:
        """If the hand is empty, turn the discard pile into the hand."""
        if not self.hand:
            if discard == "shuffled":
                chance.shuffle(self.pile)
            elif discard == "reversed":
                self.pile.reverse()
            self._merge()

    def apply_strategy(
        self, strategy: str, need: int, variant: Variant, chance: Randomness
    ) -> None:
        when, _, measure = strategy.partition("-")
        if is_weighted(strategy):
            hand, pile = (
                [variant.ranks[card] for card in cards] for cards in (self.hand, self.pile)
            )
            strategy = "always" if weights_of(strategy).shuffles(hand, pile) else "never"
        elif when in ("strong", "weak"):
            strategy = "always" if self._strong(measure, variant) == (when == "strong") else "never"
        if strategy == "always" or len(self.hand) < need:
            self._merge()
        if strategy != "never":
            chance.shuffle(self.hand)

    def _merge(self) -> None:
        self.hand, self.pile = self.hand + self.pile, []

    def _strong(self, measure: str, variant: Variant) -> bool:
        if not self.hand or not self.pile:
            return measure == "mean" and bool(self.hand)
        worth = card_worth(measure, variant)
        hand, pile = (
            Fraction(sum(worth[card] for card in cards), len(cards))
            for cards in (self.hand, self.pile)
        )
        return hand > pile


def card_worth(measure: str, variant: Variant) -> list[int]:
    """What each card counts for when a strategy weighs the hand against the pile."""
    if measure == "mean":
        return list(variant.ranks)
    counted = 1 if measure == "aces" else math.ceil(4 * variant.deck.ranks / 13)
    return [int(rank >= variant.deck.ranks - counted) for rank in variant.ranks]

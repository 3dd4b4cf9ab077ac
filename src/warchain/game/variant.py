"""A variant of War: a deck under some rules, with its cards numbered from the lowest up.

All play is on these numbers. In the deck 3x2 the cards named 1 1 2 2 3 3 are 0 0 1 1 2 2.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from warchain.errors import InputError
from warchain.game.deal import Deal, unchecked_deal
from warchain.game.deck import Deck, deck_text, plain_counts
from warchain.game.notation import JOKER, SUITS, Face, rank_names
from warchain.game.rules import Rules
from warchain.game.state import Hand, State
from warchain.game.weights import is_weighted, weights_of
from warchain.parsing import quote


@dataclass(frozen=True)
class Variant:
    """A deck under some rules. Cards of a rank share a number unless suits are ranked."""

    deck: Deck
    rules: Rules
    names: tuple[str, ...]  # by card number, as are the next two
    ranks: tuple[int, ...]  # from 0
    copies: tuple[int, ...]

    @classmethod
    def of_deck(cls, deck: Deck, rules: Rules) -> "Variant":
        if rules.suits_ranked and max(deck.counts) > len(SUITS):
            raise InputError(
                f"deck {deck} has {max(deck.counts)} cards of a rank; "
                "--suits-ranked allows at most four"
            )
        ranks = rank_names(len(plain_counts(deck)), rules.ace_low, deck.stripped)
        ranks += [JOKER] * bool(deck.jokers)
        variant = cls.of_cards(
            (
                rank + (SUITS[copy] if rules.suits_ranked else "")
                for rank, count in zip(ranks, deck.counts, strict=True)
                for copy in range(count)
            ),
            rules,
        )
        return replace(variant, deck=deck)

    @classmethod
    def of_cards(cls, cards: Iterable[str], rules: Rules) -> "Variant":
        """The variant with just these cards, with the ranks present taken as consecutive."""
        copies: Counter[tuple[int, str]] = Counter()
        names: dict[tuple[int, str], str] = {}
        for card in cards:
            strength = _strength(card, rules)
            if rules.suits_ranked and strength in copies:
                raise InputError(f"card '{card}' appears twice; --suits-ranked allows it once")
            copies[strength] += 1
            names.setdefault(strength, Face.read(card).rank + strength[1])
        kinds = sorted(copies)
        counts = Counter(value for value, _ in sorted(copies.elements()))
        rank_of = {value: rank for rank, value in enumerate(counts)}
        plain = list(counts.values())
        has_jokers = len(plain) > 1 and names[kinds[-1]].startswith(JOKER)
        deck = Deck(deck_text(plain[:-1], plain[-1]) if has_jokers else plain)
        if rules.low_beats_high and deck.ranks < 3:
            raise InputError(f"--low-beats-high needs three ranks or more; deck {deck} has fewer")
        for strategy in filter(is_weighted, rules.strategy):
            if (weights := len(weights_of(strategy).by_rank)) != deck.ranks:
                raise InputError(
                    f"strategy {quote(strategy)} needs a weight for each rank of deck {deck}: "
                    f"{deck.ranks}, not {weights}"
                )
        return cls(
            deck,
            rules,
            names=tuple(names[kind] for kind in kinds),
            ranks=tuple(rank_of[value] for value, _ in kinds),
            copies=tuple(copies[kind] for kind in kinds),
        )

    @property
    def cards(self) -> Hand:
        """Every card, lowest first."""
        return tuple(card for card, copies in enumerate(self.copies) for _ in range(copies))

    def beats(self, card: int, other: int) -> bool:
        ranks = self.ranks
        if self.rules.low_beats_high and {ranks[card], ranks[other]} == {0, ranks[-1]}:
            return card < other
        return card > other

    def lowest_of_top(self, ranks: int) -> int:
        """The lowest card among the top so many ranks."""
        return self.ranks.index(max(self.deck.ranks - ranks, 0))

    def read(self, cards: Iterable[str]) -> Hand:
        numbers = {_strength(name, self.rules): card for card, name in enumerate(self.names)}
        hand = []
        for name in cards:
            card = numbers.get(_strength(name, self.rules))
            if card is None:
                raise InputError(f"deck {self.deck} has no card '{name}'; {self._advice(name)}")
            hand.append(card)
        return tuple(hand)

    def _advice(self, missing: str) -> str:
        """What to tell someone who named a card that the deck lacks."""
        if missing.startswith(JOKER) and not self.deck.jokers:
            return "write a deck with jokers as in 13x4+2"
        plain = [name for name in self.names if not name.startswith(JOKER)] or self.names
        jokers = " ".join(self.names[len(plain) :])
        advice = f"its cards run from {plain[0]} to {plain[-1]}"
        return f"{advice}, and then {jokers}" if jokers else advice

    def write(self, cards: Sequence[int]) -> tuple[str, ...]:
        return tuple(map(self.names.__getitem__, cards))

    def deal(self, state: State) -> Deal:
        """A state as a deal that plays on in the same way."""
        hands, piles = state
        lost: list[int] = []
        if sum(map(len, hands + piles)) < self.deck.cards:
            # Left out, they would make another deck, with other extremes and other cycle ids.
            lost = list((Counter(self.cards) - Counter(chain(*hands, *piles))).elements())
        write = self.write
        return unchecked_deal(
            write(hands[0]), write(hands[1]), (write(piles[0]), write(piles[1])), write(lost)
        )


def _strength(card: str, rules: Rules) -> tuple[int, str]:
    face = Face.read(card)
    if rules.suits_ranked and not face.suit:
        raise InputError(f"card '{card}' needs a suit under --suits-ranked, such as {card}C")
    # Clubs, diamonds, hearts and spades happen to rise in alphabetical order.
    return face.value(rules.ace_low), face.suit if rules.suits_ranked else ""

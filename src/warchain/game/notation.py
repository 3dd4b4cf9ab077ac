"""Cards as text."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from warchain.errors import InputError
from warchain.parsing import quote

SUITS = "CDHS"
JOKER = "*"
LETTERS = {"T": 10, "J": 11, "Q": 12, "K": 13, "A": 14}
_VALUES = LETTERS | {JOKER: 10**18}  # above every number that a card may have
_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")  # drops emoji selectors
_CARD = re.compile(r"(\d{1,18}|[TJQKA*])([CDHS]?)", re.ASCII)
SEPARATORS_AS_SPACES = str.maketrans(dict.fromkeys(",;()[]{}'\"", " "))

Cards = str | Iterable[int | str]


class Face(NamedTuple):
    """What is printed on a card. The suit is empty when none was given."""

    rank: str
    suit: str

    @classmethod
    def read(cls, word: object) -> "Face":
        match = _card(word)
        if not match:
            raise InputError(
                f"cannot read card {quote(word)}; write a whole number or T, J, Q, K or A, "
                "with or without a suit, such as QH; or * for a joker"
            )
        return cls(str(int(match[1])) if match[1].isdigit() else match[1], match[2])

    def value(self, ace_low: bool) -> int:
        if self.rank == "A" and ace_low:
            return 1
        return _VALUES.get(self.rank) or int(self.rank)


def _card(word: object) -> re.Match[str] | None:
    return _CARD.fullmatch(str(word).upper().replace("JOKER", JOKER).translate(_SYMBOLS))


def is_card(word: str) -> bool:
    return bool(_card(word))


def words_of(text: str) -> list[str]:
    return text.translate(SEPARATORS_AS_SPACES).split()


def read_cards(cards: Cards) -> tuple[str, ...]:
    """The names of some cards, in standard spelling.

    >>> read_cards("[a, 10; q♥ joker]")
    ('A', '10', 'QH', '*')
    """
    if not isinstance(cards, Iterable) or isinstance(cards, Mapping | bytes):
        raise InputError(f"cannot read cards {quote(cards)}; give text or a list")
    words = words_of(cards) if isinstance(cards, str) else cards
    return tuple("".join(Face.read(word)) for word in words)


def rank_names(ranks: int, ace_low: bool, stripped: bool = False) -> list[str]:
    """What a deck's ranks below its jokers are called, lowest first."""
    if ranks == 13 or stripped:
        below_ace = list("23456789TJQK"[1 - ranks :])
        return ["A", *below_ace] if ace_low else [*below_ace, "A"]
    return [str(rank) for rank in range(1, ranks + 1)]

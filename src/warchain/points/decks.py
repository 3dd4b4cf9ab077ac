"""Reading and writing a points deck, and the sizes and settings of a question."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import groupby

from warchain import limits
from warchain.errors import InputError, LimitError
from warchain.parsing import quote, read_count, read_name

Cards = tuple[int, ...]
DeckLike = str | Iterable[int]

_FORM = "write values, each with an optional count, such as 1000,0:99"


def read_deck(deck: object) -> Cards:
    """The cards, in the order given.

    >>> read_deck("5, 0:2")
    (5, 0, 0)
    """
    if isinstance(deck, str):
        words: Iterable[object] = re.findall(r"[^\s,;\[\]()]+", re.sub(r"\s*:\s*", ":", deck))
    elif isinstance(deck, Iterable) and not isinstance(deck, Mapping | bytes):
        words = deck
    else:
        raise InputError(f"{quote(deck)} is not a deck; {_FORM}")
    cards: list[int] = []
    for word in words:
        value, colon, count = str(word).partition(":")
        if re.fullmatch(r"0\d\d", value):
            raise InputError(f"{quote(value)} is not a card: commas part cards, so write 1000")
        copies = read_count(count, f"the count in {quote(word)}") if colon else 1
        _check_cards(len(cards) + copies)
        cards += [read_count(value, "a card's value", least=0)] * copies
    if not cards:
        raise InputError(f"the deck {quote(deck)} has no cards; {_FORM}")
    return tuple(cards)


def deck_text(deck: Cards) -> str:
    """The text that `read_deck` reads as this deck.

    >>> deck_text((1000, 0, 0))
    '1000,0:2'
    """
    runs = ((value, len(list(run))) for value, run in groupby(deck))
    return ",".join(f"{value}:{count}" if count > 1 else str(value) for value, count in runs)


def check_lengths(decks: Iterable[Cards]) -> None:
    lengths = list(dict.fromkeys(map(len, decks)))
    if len(lengths) > 1:
        raise InputError(
            f"the decks have {lengths[0]} and {lengths[1]} cards; "
            "they need the same number, so pad the shorter with zeros"
        )


def read_cards(cards: object) -> int:
    return _check_cards(read_count(cards, "cards"))


def read_total(total: object) -> int:
    count = read_count(total, "total", least=0)
    if count > limits.POINTS_TOTAL:
        raise LimitError(
            f"a total of {count:,} is beyond the limit of {limits.POINTS_TOTAL:,} "
            "for finding a deck; `warchain points score` takes any total"
        )
    return count


def read_objective(objective: object) -> str:
    return read_name(objective, ("score", "win"), "objective")


def read_number(value: object, what: str) -> Fraction:
    """A number from 0 up, held exactly. A float stands for the decimal it prints as."""
    text = str(value).strip()
    if len(text) > limits.POINTS_DIGITS:
        raise LimitError(
            f"{what}, {quote(text)}, is beyond the limit of {limits.POINTS_DIGITS:,} characters"
        )
    form = r"(\d+/0*[1-9]\d*|(\d{1,40}\.?\d{0,40}|\.\d{1,40})(e[+-]?\d\d?)?)(%?)"
    if not (match := re.fullmatch(form, text, re.ASCII | re.IGNORECASE)):
        raise InputError(f"{what} must be a number from 0 up, such as 2 or 1/3, not {quote(value)}")
    return Fraction(match[1]) / (100 if match[4] else 1)


def _check_cards(count: int) -> int:
    if count > limits.POINTS_CARDS:
        raise LimitError(f"{count:,} cards is beyond the limit of {limits.POINTS_CARDS} in a deck")
    return count

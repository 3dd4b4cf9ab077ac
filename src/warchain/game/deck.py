"""A deck: how many cards there are of each rank."""

import math
import numbers
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import cast

from warchain import limits
from warchain.errors import InputError, LimitError
from warchain.parsing import quote

_GRID = re.compile(r"(\d{1,30})\s*[x\N{MULTIPLICATION SIGN}]\s*(\d{1,30})", re.ASCII)
_JOKERS = re.compile(r"([^+]+)\+\s*(\d{1,30})\s*", re.ASCII)
_RANGE = re.compile(r"((?:\d+\D)*)(\d{1,9})\.\.(\d{1,9})((?:\D\d+)*)", re.ASCII)
_SPACED_SIGN = re.compile(r"\s*([x\N{MULTIPLICATION SIGN},+]|\.\.)\s*")
_SIZE = re.compile(r"\s*\d{1,30}\s*", re.ASCII)
_LIST = re.compile(r"\d{1,30}(\s*,\s*\d{1,30})+", re.ASCII)

SIZES = range(8, 53, 4)  # of the decks that are the top ranks of the usual pack


@dataclass(frozen=True, init=False, repr=False)
class Deck:
    """A deck: how many cards there are of each rank.

    Parameters
    ----------
    counts : Deck, str, int or iterable of int, default "13x4"
        Ranks x cards of each, such as "3x4". Or the count of each rank from the lowest up, as
        "4,4,3,1" or [4, 4, 3, 1]. Or a number of cards, such as 32, for the top ranks of the usual
        pack. Text may end in a number of jokers, as "13x4+2" does.

    Attributes
    ----------
    counts : tuple of int
        The number of cards of each rank, lowest rank first. Jokers are the last rank.
    jokers : int
        The number of jokers.
    stripped : bool
        Whether it is the usual pack less its low ranks, whose cards keep their names.
    ranks : int
        The number of ranks, of which jokers are one.
    cards : int
        The number of cards.

    Examples
    --------
    >>> Deck("3x4").counts
    (4, 4, 4)
    >>> Deck([4, 4, 3, 1])
    Deck('4,4,3,1')
    >>> Deck("3x4+2").counts
    (4, 4, 4, 2)
    >>> Deck(32).counts == Deck("8x4").counts
    True
    """

    counts: tuple[int, ...]
    jokers: int
    stripped: bool

    def __init__(self, counts: "Deck | str | int | Iterable[int]" = "13x4") -> None:
        read, jokers, stripped = _read_deck(counts)
        if not all(count > 0 for count in read):
            raise InputError(f"deck {quote(counts)} has an empty rank; each needs a card or more")
        if sum(read) < 2:
            raise InputError(f"deck {quote(counts)} is too small; a game needs two cards or more")
        _check_size(sum(read))
        object.__setattr__(self, "counts", read)
        object.__setattr__(self, "jokers", jokers)
        object.__setattr__(self, "stripped", stripped)

    @property
    def ranks(self) -> int:
        """The number of ranks."""
        return len(self.counts)

    @property
    def cards(self) -> int:
        """The number of cards."""
        return sum(self.counts)

    def __str__(self) -> str:
        return deck_text(plain_counts(self), self.jokers, self.stripped)

    def __repr__(self) -> str:
        return f"Deck('{self}')"


def plain_counts(deck: Deck) -> tuple[int, ...]:
    """The counts of the ranks below the jokers."""
    return deck.counts[:-1] if deck.jokers else deck.counts


def deck_text(counts: Sequence[int], jokers: int, stripped: bool = False) -> str:
    """How to type the deck that has these counts, and these jokers besides."""
    plain = f"{len(counts)}x{counts[0]}" if len(set(counts)) == 1 else ",".join(map(str, counts))
    if stripped:
        plain = str(sum(counts))
    return f"{plain}+{jokers}" if jokers else plain


def range_text(spec: "Deck | str") -> str:
    """A deck or a range of decks as typed, but in lower case, with a plain x and no spaces."""
    return "".join(str(spec).lower().split()).replace("\N{MULTIPLICATION SIGN}", "x")


def read_decks(spec: "Deck | str") -> dict[int, Deck]:
    """The decks of a range, by the number that varies; or the one deck, by its plain ranks.

    >>> read_decks("2..3x1"), read_decks("3x2+0..1")
    ({2: Deck('2x1'), 3: Deck('3x1')}, {0: Deck('3x2'), 1: Deck('3x2+1')})
    """
    text = range_text(spec)
    if ".." not in text:
        deck = Deck(spec)
        return {len(plain_counts(deck)): deck}
    match = _RANGE.fullmatch(text)
    if not match or text.count("..") > 1 or int(match[2]) > int(match[3]):
        raise InputError(f"cannot read decks {quote(spec)}; write one range, such as 2..12x1")
    of_sizes = not match[1] and match[4][:1] in ("", "+")
    steps = range(int(match[2]), int(match[3]) + 1, SIZES.step if of_sizes else 1)
    if steps[limits.SWEEP_DECKS :]:
        raise LimitError(f"decks {quote(spec)} are more than the limit of {limits.SWEEP_DECKS}")
    return {step: Deck(f"{match[1]}{step}{match[4]}") for step in steps}


def read_deck_list(spec: object) -> list[Deck]:
    """The different decks among some decks and ranges, given as text or one by one.

    >>> read_deck_list("2..3x1, 13x4"), read_deck_list("4,3 2,2,1")
    ([Deck('2x1'), Deck('3x1'), Deck('13x4')], [Deck('4,3'), Deck('2,2,1')])
    """
    if isinstance(spec, str):
        words = re.split(r"[\s;]+", _SPACED_SIGN.sub(r"\1", spec.lower()))
        # Commas part decks such as 3x4, and otherwise part the counts of one deck.
        parts = (word.split(",") if "x" in range_text(word) else [word] for word in words)
        decks = [
            deck for part in parts for text in part if text for deck in read_decks(text).values()
        ]
    else:
        items = list(spec) if isinstance(spec, Iterable) else []
        if all(isinstance(item, numbers.Integral) for item in items):
            return [Deck(cast(Deck, items or spec))]
        decks = [deck for item in items for deck in read_deck_list(item)]
    if not decks:
        raise InputError("there is no deck; give one or more, such as 3x4 or 2..13x4")
    return list(dict.fromkeys(decks))


def orders(counts: Iterable[int]) -> int:
    """The number of distinguishable orders of cards, given how many there are of each kind.

    >>> orders([4, 4, 4])
    34650
    """
    total, cards = 1, 0
    for count in counts:
        cards += count
        total *= math.comb(cards, count)
    return total


def _read_deck(spec: object) -> tuple[tuple[int, ...], int, bool]:
    """The count of every rank, the number of jokers, and whether the deck is stripped."""
    if isinstance(spec, Deck):
        return spec.counts, spec.jokers, spec.stripped
    match = _JOKERS.fullmatch(spec) if isinstance(spec, str) else None
    jokers = int(match[2]) if match else 0
    plain = match[1] if match else spec
    is_size = isinstance(plain, str | numbers.Integral) and bool(_SIZE.fullmatch(str(plain)))
    counts = _of_size(int(str(plain)), spec) if is_size else _read_counts(plain, spec)
    if not counts:
        return (), 0, False
    stripped = is_size and sum(counts) < SIZES[-1]
    return (*counts, jokers) if jokers else counts, jokers, stripped


def _of_size(cards: int, typed: object) -> tuple[int, ...]:
    if cards not in SIZES:
        raise InputError(
            f"cannot read deck {quote(typed)}; a number of cards must be a multiple of 4 from 8 to "
            "52. Otherwise write ranks x cards of each, such as 13x4 or with jokers 13x4+2"
        )
    return (4,) * (cards // 4)


def _read_counts(spec: object, typed: object) -> tuple[int, ...]:
    if isinstance(spec, str):
        text = spec.strip().lower()
        if grid := _GRID.fullmatch(text):
            ranks, each = int(grid[1]), int(grid[2])
            _check_size(ranks * each)
            return (each,) * ranks if each else (0,)
        if ".." in text:
            raise InputError(
                f"deck {quote(typed)} is a range, which only `exact`, `compare` and `sweep()` take"
            )
        if _LIST.fullmatch(text):
            return tuple(map(int, text.split(",")))
    elif isinstance(spec, Iterable) and not isinstance(spec, Mapping | Set | bytes):
        counts = list(spec)
        if all(isinstance(count, numbers.Integral) for count in counts):
            return tuple(map(int, counts))
    raise InputError(
        f"cannot read deck {quote(typed)}; write ranks x cards of each, such as 13x4 or with "
        "jokers 13x4+2; the count of each rank, such as 4,4,3,1; or a number of cards, such as 32"
    )


def _check_size(cards: int) -> None:
    if cards > limits.CARDS:
        raise LimitError(f"a deck of {cards:,} cards is beyond the limit of {limits.CARDS:,}")

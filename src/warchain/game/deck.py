"""A deck: how many cards there are of each rank."""

import math
import numbers
import re
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass

from warchain import limits
from warchain.errors import InputError, LimitError
from warchain.support.parsing import quote

_GRID = re.compile(r"(\d{1,30})\s*[x\N{MULTIPLICATION SIGN}]\s*(\d{1,30})", re.ASCII)
_RANGE = re.compile(r"(\d+\D)?(\d{1,9})\.\.(\d{1,9})(\D\d+)?", re.ASCII)
_LIST = re.compile(r"\d{1,30}(\s*,\s*\d{1,30})+", re.ASCII)


@dataclass(frozen=True, init=False, repr=False)
class Deck:
    """A deck: how many cards there are of each rank.

    Parameters
    ----------
    counts : Deck, str or iterable of int, default "13x4"
        Ranks x cards of each, such as "3x4". Or the count of each rank from the lowest up, as
        "4,4,3,1" or [4, 4, 3, 1].

    Attributes
    ----------
    counts : tuple of int
        The number of cards of each rank, lowest rank first.
    ranks : int
        The number of ranks.
    cards : int
        The number of cards.

    Examples
    --------
    >>> Deck("3x4").counts
    (4, 4, 4)
    >>> Deck([4, 4, 3, 1])
    Deck('4,4,3,1')
    """

    counts: tuple[int, ...]

    def __init__(self, counts: "Deck | str | Iterable[int]" = "13x4") -> None:
        read = counts.counts if isinstance(counts, Deck) else _read_counts(counts)
        if not all(count > 0 for count in read):
            raise InputError(f"deck {quote(counts)} has an empty rank; each needs a card or more")
        if sum(read) < 2:
            raise InputError(f"deck {quote(counts)} is too small; a game needs two cards or more")
        _check_size(sum(read))
        object.__setattr__(self, "counts", read)

    @property
    def ranks(self) -> int:
        """The number of ranks."""
        return len(self.counts)

    @property
    def cards(self) -> int:
        """The number of cards."""
        return sum(self.counts)

    def __str__(self) -> str:
        if len(set(self.counts)) == 1:
            return f"{self.ranks}x{self.counts[0]}"
        return ",".join(map(str, self.counts))

    def __repr__(self) -> str:
        return f"Deck('{self}')"


def read_decks(spec: "Deck | str") -> list[Deck]:
    """The decks of a range, in which the ranks or the cards of each vary; or the one deck.

    >>> read_decks("2..4x1"), read_decks("3x1..2")
    ([Deck('2x1'), Deck('3x1'), Deck('4x1')], [Deck('3x1'), Deck('3x2')])
    """
    text = "".join(str(spec).lower().split())
    if ".." not in text:
        return [Deck(spec)]
    found = _RANGE.fullmatch(text)
    if not found or text.count("..") > 1 or int(found[2]) > int(found[3]):
        raise InputError(f"cannot read decks {quote(spec)}; write one range, such as 2..12x1")
    steps = range(int(found[2]), int(found[3]) + 1)
    if steps[limits.SWEEP_DECKS :]:
        raise LimitError(f"decks {quote(spec)} are more than the limit of {limits.SWEEP_DECKS}")
    return [Deck(f"{found[1] or ''}{step}{found[4] or ''}") for step in steps]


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


def _read_counts(spec: object) -> tuple[int, ...]:
    if isinstance(spec, str):
        text = spec.strip().lower()
        if grid := _GRID.fullmatch(text):
            ranks, each = int(grid[1]), int(grid[2])
            _check_size(ranks * each)
            return (each,) * ranks if each else (0,)
        if ".." in text:
            raise InputError(
                f"deck {quote(spec)} is a range, which only `exact` and `sweep()` take"
            )
        if _LIST.fullmatch(text):
            return tuple(map(int, text.split(",")))
    elif isinstance(spec, Iterable) and not isinstance(spec, Mapping | Set | bytes):
        counts = list(spec)
        if all(isinstance(count, numbers.Integral) for count in counts):
            return tuple(map(int, counts))
    raise InputError(
        f"cannot read deck {quote(spec)}; write ranks x cards of each, such as 13x4, "
        "or the count of each rank, such as 4,4,3,1"
    )


def _check_size(cards: int) -> None:
    if cards > limits.CARDS:
        raise LimitError(f"a deck of {cards:,} cards is beyond the limit of {limits.CARDS:,}")

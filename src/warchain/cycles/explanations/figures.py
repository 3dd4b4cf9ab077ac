"""The records that an explanation of some rules is made of."""

from collections.abc import Iterable
from dataclasses import dataclass

from warchain.reports.quantity import Quantity


@dataclass(frozen=True)
class LoopKind:
    """Loops that are alike in pattern and period.

    Attributes
    ----------
    pattern_rounds, wars : int or None
        The rounds in the pattern that repeats, and how many of them have a war. They are None if
        the pattern was too long to look for, or the rules do not allow looking.
    alternating : bool
        Whether the players are known to win strictly in turn, with no war.
    period : int
        The length of the cycle, in rounds.
    loops : int
        How many of the loops examined are of this kind.
    """

    pattern_rounds: int | None
    wars: int | None
    alternating: bool
    period: int
    loops: int


@dataclass(frozen=True)
class Pass:
    """How often the players win in turn during one pass through their hands.

    Attributes
    ----------
    number : int
        Which pass it is, counted from 1.
    looping, ending : Quantity or None
        The share of its rounds won by whoever lost the round before, in games that loop and in
        games that end. It is None if too few such games outlast the pass.
    """

    number: int
    looping: Quantity | None
    ending: Quantity | None


@dataclass(frozen=True)
class TieRate:
    """The ties of a deck, or with one rule changed.

    Attributes
    ----------
    label : str
        The deck, or the flag that was changed.
    method : str
        How the rates are known, such as "sampled".
    tie, loop : Quantity
        The chance of a draw or a loop, and of a loop alone.
    games : int or None
        The size of the sample, if there was one.
    undecided : int
        How many sampled games were stopped with no result.
    draw : Quantity
        The chance of a draw alone.
    """

    label: str
    method: str
    tie: Quantity
    loop: Quantity
    games: int | None
    undecided: int
    draw: Quantity

    @property
    def undecided_share(self) -> float:
        return self.undecided / (self.games or 1)


@dataclass(frozen=True)
class Cause:
    """A cause that has passed its test: taking it away clearly changes the rate.

    Attributes
    ----------
    explains : str
        "loop" or "draw" for why games do that, and "end" for why they do not loop.
    name : str
        Which cause it is. docs/loops.md lists them.
    change : str
        The flag that takes it away. It is the label of one of the result's `changes`.
    """

    explains: str
    name: str
    change: str


def count_loops(kinds: Iterable[LoopKind]) -> int:
    return sum(kind.loops for kind in kinds)


def count_loops_in_turn(kinds: Iterable[LoopKind]) -> int:
    return count_loops(kind for kind in kinds if kind.alternating)


def clearly_above(first: Quantity, second: Quantity) -> bool:
    """Whether the two ranges do not meet. An upper bound allows for any undecided games."""
    if first.exact is not None and second.exact is not None:
        return first.exact > second.exact
    return first.low is not None and second.high is not None and first.low > second.high


def fewest_ties_first(rates: Iterable[TieRate]) -> list[TieRate]:
    """An undecided game has no winner yet, so it counts against its rules."""
    return sorted(rates, key=lambda rate: rate.tie.value + rate.undecided_share)

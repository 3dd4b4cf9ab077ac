"""A game that is played a step at a time. A state is anything hashable but a string: an outcome."""

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping
from fractions import Fraction
from random import Random
from typing import Any, Generic, TypeVar

from warchain.game.cap import Cap
from warchain.game.deck import Deck, orders
from warchain.markov.walk import Step
from warchain.odds.steps.result import CustomResult

Odds = TypeVar("Odds", bound=CustomResult, covariant=True)

_SHORT = reprlib.Repr()
_SHORT.maxtuple = _SHORT.maxlist = _SHORT.maxfrozenset = 60
_SHORT.maxother, _SHORT.maxlevel = 500, 5


class StepGame(ABC, Generic[Odds]):
    deck: Deck
    sampler: str  # what to call the way to sample it, in a message
    first_search: int  # rounds before a game with chance in it is searched for a way to end
    outcomes: tuple[str, ...] = ()  # to list even if they never come about
    cap: Cap | None = None

    @property
    def deals(self) -> int:
        """How many equally likely deals there are."""
        return orders(self.deck.counts)

    @abstractmethod
    def starts(self) -> Mapping[Any, int]:
        """The states in which a game starts, and how many deals give each."""

    @abstractmethod
    def ways(self, state: Any) -> Iterator[tuple[Hashable, Fraction, int]]:
        """For each way that a round can go: its result, its chance, and the result's bytes."""

    @abstractmethod
    def random_game(self, random: Random) -> tuple[Step, Hashable]:
        """A step that draws from this generator, and a random deal."""

    @abstractmethod
    def result(self, **figures: Any) -> Odds:
        """These figures, with the question that they answer."""

    def check_rounds(self) -> None:
        """Refuse a step that has misbehaved. This is called after the last round."""

    def capped(self, state: Any) -> str:
        """The outcome of a game that the cap stops in this state."""
        raise NotImplementedError

    def refuse_size(self, excess: str, last_state: Hashable) -> str:
        """The message for a chain that has too much of something."""
        return f"{excess}.\nTry a smaller deck, or {self.sampler}"


def brief(state: object) -> str:
    """A state, cut short if it is too long for a message."""
    try:
        text = _SHORT.repr(state)
    except ValueError:  # Python refuses to print an integer of over 4,300 digits
        return "(a state with a number too long to print)"
    return text if len(text) <= 600 else f"{text[:600]}..."

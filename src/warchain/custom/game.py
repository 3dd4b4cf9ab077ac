"""A user's game: dealing it, and calling its step with checks on what the step does."""

import gc
import reprlib
import sys
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from random import Random
from types import ModuleType
from typing import Any

from warchain import limits
from warchain.custom.chance import Chance, Choice, next_script, probability
from warchain.errors import InputError, LimitError
from warchain.game.deck import Deck
from warchain.game.setup import DeckLike
from warchain.support.parsing import quote, read_count

Step = Callable[[Any, Chance], Hashable]
Hands = tuple[tuple[int, ...], ...]

LOOP = "loop"
_CERTAIN = Fraction(1)
# A check plays a round again. The first checks do so many times, since a tiny game has few rounds
# in which a coin of the step's own could show.
_FIRST_CHECKS, _FIRST_REPLAYS = 200, 40

_SHORT = reprlib.Repr()
_SHORT.maxtuple = _SHORT.maxlist = _SHORT.maxfrozenset = 60
_SHORT.maxother, _SHORT.maxlevel = 500, 5


class Game:
    """A step, with the deck and the number of players to deal it to."""

    def __init__(self, step: Step, deck: DeckLike, players: int | str) -> None:
        if not callable(step):
            raise InputError(f"step must be a function of (hands, chance), not {quote(step)}")
        self._step, self._checks = step, 0
        self.deck, self.players = Deck(deck), read_count(players, "players", least=2)
        if self.players > self.deck.cards:
            raise InputError(f"deck {self.deck} has too few cards for {self.players:,} players")
        self.cards = [rank for rank, n in enumerate(self.deck.counts, 1) for _ in range(n)]
        each, extra = divmod(self.deck.cards, self.players)
        ends = accumulate((each + (seat < extra) for seat in range(self.players)), initial=0)
        self._cuts = list(pairwise(ends))

    def dealt(self, cards: Sequence[int]) -> Hands:
        return tuple(tuple(cards[start:stop]) for start, stop in self._cuts)

    def deals(self) -> Iterator[Hands]:
        """Every deal, in lexicographic order."""
        cards = list(self.cards)
        while True:
            yield self.dealt(cards)
            rises = (at for at in reversed(range(len(cards) - 1)) if cards[at] < cards[at + 1])
            if (at := next(rises, None)) is None:
                return
            cards[at + 1 :] = cards[:at:-1]
            larger = next(to for to in range(at + 1, len(cards)) if cards[to] > cards[at])
            cards[at], cards[larger] = cards[larger], cards[at]

    def play(
        self, state: Hashable, script: Sequence[Choice] = (), random: Random | None = None
    ) -> tuple[Hashable, list[Choice]]:
        """One round: the next state or the outcome, and the way that the round went."""
        way: list[Choice] = []
        try:
            after = self._step(state, Chance(way, script, random))
        except LimitError as error:
            raise LimitError(f"the round from the state {shown(state)} {error}") from None
        except Exception as error:
            raise InputError(f"step raised {error!r} on the state {shown(state)}") from error
        if after is None:
            raise _returned(state, after, "return the next state, or a string to end the game")
        if isinstance(after, str) and after == LOOP:
            raise _returned(state, after, "that name is kept for games proved never to end")
        try:
            hash(after)
        except TypeError as error:
            advice = f"a state must be hashable, so use tuples ({error})"
            raise _returned(state, after, advice) from None
        if way[: len(script)] != list(script):
            raise _not_repeatable(state, "it asked `chance` for different things")
        return after, way

    def check(self, state: Hashable, after: Hashable, way: list[Choice]) -> int:
        """Refuse a round that cannot be repeated, or whose result is too large. Give its bytes."""
        size = _size(after)
        if size is None:
            raise LimitError(
                f"a state may take {limits.CUSTOM_STATE_BYTES:,} bytes and be nested "
                f"{limits.CUSTOM_STATE_DEPTH} deep, and step went past that from {shown(state)}. "
                "Does the state grow without end?"
            )
        self._checks += 1
        for _ in range(_FIRST_REPLAYS if self._checks <= _FIRST_CHECKS else 1):
            again, same_way = self.play(state, way)
            if again != after:
                raise _not_repeatable(state, f"it returned {shown(after)}, then {shown(again)}")
            if same_way != way:
                raise _not_repeatable(state, "it asked `chance` for different things")
        return size

    def ways(self, state: Hashable) -> Iterator[tuple[Hashable, Fraction, int]]:
        """For each way that a round can go: its checked result, its chance, and the bytes."""
        script: list[Choice] | None = []
        for _ in range(limits.CUSTOM_ROUND_WAYS + 1):
            if script is None:
                return
            after, way = self.play(state, script)
            yield after, probability(way) if way else _CERTAIN, self.check(state, after, way)
            script = next_script(way)
        raise LimitError(
            f"the round from the state {shown(state)} can go over {limits.CUSTOM_ROUND_WAYS:,} ways"
        )


def shown(state: object) -> str:
    """A state, cut short if it is too long for a message."""
    try:
        text = _SHORT.repr(state)
    except ValueError:  # Python refuses to print an integer of over 4,300 digits
        return "(a state with a number too long to print)"
    return text if len(text) <= 600 else f"{text[:600]}..."


def _size(state: Hashable) -> int | None:
    """The bytes in a state and all its parts, or None if it is beyond the limits."""
    parts, size = [state], 0
    for _ in range(limits.CUSTOM_STATE_DEPTH):
        size += sum(map(sys.getsizeof, parts))
        if size > limits.CUSTOM_STATE_BYTES:
            break
        # Classes, functions and modules are shared by all states, and lead to the whole program.
        own = [part for part in parts if not callable(part) and type(part) is not ModuleType]
        if not (parts := gc.get_referents(*own)):
            return size
    return None


def _returned(state: Hashable, after: object, advice: str) -> InputError:
    return InputError(f"step returned {shown(after)} on the state {shown(state)}; {advice}")


def _not_repeatable(state: Hashable, how: str) -> InputError:
    return InputError(
        f"step went two ways on the state {shown(state)} with the same choices: {how}. "
        "Take all randomness from `chance` and not from `random`, keep all that the game "
        "remembers in the state, and build states from values that compare equal, such as tuples"
    )

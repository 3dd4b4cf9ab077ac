"""A user's game: dealing it, and calling its step with checks on what the step does."""

import gc
import sys
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from random import Random
from types import ModuleType
from typing import Any

from warchain import limits
from warchain.custom.chance import Chance, Choice, next_script, probability
from warchain.custom.generators import GeneratorWatch
from warchain.errors import InputError, LimitError
from warchain.game.deck import Deck
from warchain.game.question import DeckLike
from warchain.game.seating import cut
from warchain.markov import walk
from warchain.odds.chains.ways import every_order
from warchain.odds.steps.game import StepGame, brief
from warchain.odds.steps.result import LOOP, CustomResult
from warchain.parsing import quote, read_count
from warchain.reports.minutes import read_seconds_a_round

Step = Callable[[Any, Chance], Hashable]
Hands = tuple[tuple[int, ...], ...]

_CERTAIN = Fraction(1)
# A check plays a round again. The first checks do so many times, since a tiny game has few rounds
# in which a coin of the step's own could show.
_FIRST_CHECKS, _FIRST_REPLAYS = 200, 40
# Checking a round costs more than playing it, so in a sample only some are checked after the first.
_ALL_CHECKED, _CHECK_EVERY = 20_000, 7


class Game(StepGame[CustomResult]):
    """A step, with the deck and the number of players to deal it to."""

    sampler = "`custom.simulate`"
    first_search = 256

    def __init__(
        self,
        step: Step,
        deck: DeckLike,
        players: int | str,
        seconds_a_round: float | str | None = None,
    ) -> None:
        if not callable(step):
            raise InputError(f"step must be a function of (hands, chance), not {quote(step)}")
        self._step, self._checks, self._sampled = step, 0, 0
        self._seconds_a_round = read_seconds_a_round(seconds_a_round)
        self.deck, self.players = Deck(deck), read_count(players, "players", least=2)
        if self.players > self.deck.cards:
            raise InputError(f"deck {self.deck} has too few cards for {self.players:,} players")
        self.cards = [rank for rank, n in enumerate(self.deck.counts, 1) for _ in range(n)]
        self._generators = GeneratorWatch(self._play)

    def starts(self) -> Mapping[Hands, int]:
        """Every deal, in lexicographic order."""
        return {cut(cards, self.players): 1 for cards in every_order(self.cards)}

    def random_game(self, random: Random) -> tuple[walk.Step, Hashable]:
        def step(state: Hashable) -> tuple[Hashable, bool]:
            after, way = self.play(state, random=random)
            self._sampled += 1
            if self._sampled <= _ALL_CHECKED or (self._sampled - _ALL_CHECKED) % _CHECK_EVERY == 0:
                self.check(state, after, way)
            return after, bool(way)

        return step, cut(random.sample(self.cards, len(self.cards)), self.players)

    def result(self, **figures: Any) -> CustomResult:
        result = CustomResult(deck=self.deck, players=self.players, **figures)
        return result.at_pace(self._seconds_a_round)

    def refuse_size(self, excess: str, last_state: Hashable) -> str:
        return (
            f"{excess}. The last state found is {brief(last_state)}.\nIf states grow without end, "
            "as with a count of rounds, bound them. Otherwise try a smaller deck, or "
            f"{self.sampler}"
        )

    def play(
        self, state: Hashable, script: Sequence[Choice] = (), random: Random | None = None
    ) -> tuple[Hashable, list[Choice]]:
        """One round: the next state or the outcome, and the way that the round went."""
        self._generators.before_round()
        after, way = self._play(state, script, random)
        if self._generators.add(state, way):
            self.check_rounds()
        return after, way

    def check_rounds(self) -> None:
        """Refuse a step that has drawn from a global generator. Call this after the last round."""
        if (states := self._generators.culprits()) is not None:
            where = f"on the state {brief(states[0])}" if states else "in one of its rounds"
            raise InputError(
                f"step used Python's or numpy's own random generator {where}. Take all randomness "
                "from `chance` and not from `random`, as in chance.choice(options)"
            )

    def _play(
        self, state: Hashable, script: Sequence[Choice], random: Random | None = None
    ) -> tuple[Hashable, list[Choice]]:
        way: list[Choice] = []
        try:
            after = self._step(state, Chance(way, script, random))
        except LimitError as error:
            raise LimitError(f"the round from the state {brief(state)} {error}") from None
        except Exception as error:
            raise InputError(f"step raised {error!r} on the state {brief(state)}") from error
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
                f"{limits.CUSTOM_STATE_DEPTH} deep, and step went past that from {brief(state)}. "
                "Does the state grow without end?"
            )
        self._checks += 1
        for _ in range(_FIRST_REPLAYS if self._checks <= _FIRST_CHECKS else 1):
            again, same_way = self.play(state, way)
            if again != after:
                raise _not_repeatable(state, f"it returned {brief(after)}, then {brief(again)}")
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
            f"the round from the state {brief(state)} can go over {limits.CUSTOM_ROUND_WAYS:,} ways"
        )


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
    return InputError(f"step returned {brief(after)} on the state {brief(state)}; {advice}")


def _not_repeatable(state: Hashable, how: str) -> InputError:
    return InputError(
        f"step went two ways on the state {brief(state)} with the same choices: {how}. "
        "Take all randomness from `chance` and not from `random`, keep all that the game "
        "remembers in the state, and build states from values that compare equal, such as tuples"
    )

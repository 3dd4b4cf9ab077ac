"""The chain of a game, found by running its step for each way that each round can go."""

from array import array
from collections.abc import Hashable, Iterator
from contextlib import closing
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from warchain import limits
from warchain.errors import LimitError
from warchain.markov.absorption import Start
from warchain.markov.chain import Chain
from warchain.markov.explore import Search, explore
from warchain.odds.steps.game import StepGame
from warchain.reports.digits import size_text


class StepChain(NamedTuple):
    """The chain's first exits are the `outcomes`. After its exits come the `states`."""

    chain: Chain
    outcomes: list[str]
    states: list[Hashable]
    starts: list[Start]


def check_deals(game: StepGame[Any]) -> None:
    deals = game.deals
    if deals > limits.CUSTOM_STATES or deals * game.deck.cards * 8 > limits.CUSTOM_BYTES:
        raise LimitError(
            f"deck {game.deck} has {size_text(deals)} deals, and this game's chain may have "
            f"{limits.CUSTOM_STATES:,} states in {limits.CUSTOM_BYTES:,} bytes.\n"
            f"Sample it with {game.sampler}, or try a smaller deck such as 3x2"
        )


def build_chain(game: StepGame[Any]) -> StepChain:
    check_deals(game)
    first_states = game.starts()
    search = _Budget(game, limits.CUSTOM_WAYS).search(list(first_states))
    weights: dict[tuple[int, int], int] = {}
    row_ends, targets, entries = array("q"), array("i"), array("i")
    with closing(search.rows_with_progress()) as rows:
        for row in filter(None, rows):  # an outcome's row is empty
            for target, chance in row:
                targets.append(target)
                entries.append(2 * weights.setdefault(chance.as_integer_ratio(), len(weights)))
            row_ends.append(len(targets))
    game.check_rounds()

    # The search numbers outcomes among the states, and a chain has them first.
    found = [state for state in search.states if isinstance(state, str)]
    outcomes = list(dict.fromkeys([*game.outcomes, *found]))
    states = [state for state in search.states if not isinstance(state, str)]
    exits = max(len(outcomes), 2)
    is_outcome = np.array([isinstance(state, str) for state in search.states])
    numbers = np.empty(len(is_outcome), np.int32)
    numbers[is_outcome] = [outcomes.index(name) for name in found]
    numbers[~is_outcome] = exits + np.arange(len(states))
    chain = Chain(
        rows=np.concatenate([np.zeros(exits + 1, np.int64), row_ends]),
        targets=numbers[np.array(targets)],
        entries=np.array(entries, np.int32),
        weights=tuple(Fraction(*ratio) for ratio in weights),
        exits=exits,
    )
    starts = [Start(at, False, deals) for at, deals in enumerate(first_states.values(), exits)]
    return StepChain(chain, outcomes, states, starts)


def never_ends(game: StepGame[Any], start: Hashable, most_ways: int) -> bool:
    """Whether trying so many ways finds all that can follow this state, and no outcome among it."""
    budget = _Budget(game, most_ways)
    try:
        return not any(budget.outcomes for _ in budget.search([start]).rows)
    except LimitError:  # a game with too many ways to try can still be sampled
        return False


class _Budget:
    """Plays the rounds for a search, and stops it at the limits."""

    def __init__(self, game: StepGame[Any], most_ways: int) -> None:
        self._game, self._most_ways = game, most_ways
        self.outcomes = self._states = self._ways = self._bytes = 0
        self._last_state: Hashable = None
        self._last_size = 0  # in bytes, of what the latest way led to

    def search(self, starts: list[Hashable]) -> Search[Hashable]:
        self._states, self._last_state = len(starts), starts[-1]
        return explore(self._step, starts, admit=self._admit)

    def _step(self, state: Hashable) -> Iterator[tuple[Hashable, Fraction]]:
        if isinstance(state, str):
            return
        for after, chance, size in self._game.ways(state):
            self._ways += 1
            self._check(self._ways, self._most_ways, "ways for its rounds to go")
            self._last_size = size
            yield after, chance

    def _admit(self, state: Hashable) -> None:
        if isinstance(state, str):
            self.outcomes += 1
        else:
            self._states += 1
            self._last_state = state
        self._bytes += self._last_size
        self._check(self._states, limits.CUSTOM_STATES, "states")
        self._check(self._bytes, limits.CUSTOM_BYTES, "bytes of states")
        self._check(self.outcomes, limits.CUSTOM_OUTCOMES, "outcomes")

    def _check(self, count: int, limit: int, unit: str) -> None:
        if count > limit:
            excess = f"this game's chain has over {limit:,} {unit}, which is the limit"
            raise LimitError(self._game.refuse_size(excess, self._last_state))

"""The chain of a user's game, found by running its step for each way that each round can go."""

from array import array
from collections.abc import Hashable
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

import numpy as np

from warchain import limits
from warchain.custom.game import Game, shown
from warchain.errors import LimitError
from warchain.game.deck import orders
from warchain.markov.chain import Chain
from warchain.support.digits import size_text


class Explored(NamedTuple):
    """The chain's first exits are the `outcomes`. After its exits come the `states`."""

    chain: Chain
    outcomes: list[str]
    states: list[Hashable]
    deals: int  # the first so many states


def explore(game: Game) -> Explored:
    deals = orders(game.deck.counts)
    if deals > limits.CUSTOM_STATES or deals * game.deck.cards * 8 > limits.CUSTOM_BYTES:
        raise LimitError(
            f"deck {game.deck} has {size_text(deals)} deals, and a chain of your own may have "
            f"{limits.CUSTOM_STATES:,} states in {limits.CUSTOM_BYTES:,} bytes.\n"
            "Sample it with `custom.simulate`, or try a smaller deck such as 3x2"
        )
    states: list[Hashable] = list(game.deals())
    # Until it is known how many outcomes there are, they are numbered -1, -2 and so on.
    numbers = {state: number for number, state in enumerate(states)}
    outcomes: list[str] = []
    weights: dict[tuple[int, int], int] = {}
    rows, targets, entries = array("q"), array("i"), array("i")
    ways = memory = 0
    for state in states:  # which grows as states are found
        row: dict[int, Fraction] = {}
        for after, chance, size in game.ways(state):
            if (target := numbers.get(after)) is None:
                memory += size
                if isinstance(after, str):
                    outcomes.append(after)
                    target = numbers[after] = -len(outcomes)
                else:
                    target = numbers[after] = len(states)
                    states.append(after)
            row[target] = row[target] + chance if target in row else chance
            ways += 1
            if excess := _excess(len(states), memory, ways, len(outcomes)):
                raise LimitError(
                    f"this game's chain has over {excess}, which is the limit. The last state "
                    f"found is {shown(states[-1])}.\nIf states grow without end, as with a count "
                    "of rounds, bound them. Otherwise try a smaller deck, or `custom.simulate`"
                )
        for target, chance in row.items():
            targets.append(target)
            entries.append(2 * weights.setdefault(chance.as_integer_ratio(), len(weights)))
        rows.append(len(targets))

    exits, found = max(len(outcomes), 2), np.array(targets, np.int32)
    chain = Chain(
        rows=np.concatenate([np.zeros(exits + 1, np.int64), rows]),
        targets=np.where(found < 0, -1 - found, found + exits),
        entries=np.array(entries, np.int32),
        weights=tuple(Fraction(*ratio) for ratio in weights),
        exits=exits,
    )
    return Explored(chain, outcomes, states, deals)


def _excess(states: int, memory: int, ways: int, outcomes: int) -> str | None:
    """The limit that has been passed, if any."""
    if states > limits.CUSTOM_STATES:
        return f"{limits.CUSTOM_STATES:,} states"
    if memory > limits.CUSTOM_BYTES:
        return f"{limits.CUSTOM_BYTES:,} bytes of states"
    if ways > limits.CUSTOM_WAYS:
        return f"{limits.CUSTOM_WAYS:,} ways for its rounds to go"
    return f"{limits.CUSTOM_OUTCOMES:,} outcomes" if outcomes > limits.CUSTOM_OUTCOMES else None


def never_ends(game: Game, start: Hashable, most_ways: int) -> bool:
    """Whether trying so many ways finds all that can follow this state, and no outcome among it."""
    seen, waiting, memory = {start}, [start], 0
    try:
        while waiting:
            for after, _, size in islice(game.ways(waiting.pop()), most_ways + 1):
                most_ways -= 1
                if most_ways < 0 or memory > limits.CUSTOM_BYTES or isinstance(after, str):
                    return False
                if after not in seen:
                    memory += size
                    seen.add(after)
                    waiting.append(after)
    except LimitError:  # a round with too many ways to try can still be sampled
        return False
    return True

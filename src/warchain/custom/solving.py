"""Exact odds and looping deals of a user's game."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from warchain.custom.exploring import Explored, explore
from warchain.custom.game import LOOP, Game, Step, shown
from warchain.custom.result import CustomLoop, CustomResult, in_order
from warchain.errors import InputError, LimitError
from warchain.game.setup import DeckLike
from warchain.markov.absorption import BudgetExceeded, Start
from warchain.support.quantity import between, exactly


class _Fate(NamedTuple):
    """What becomes of a state when nothing is left to chance."""

    outcome: str
    rounds: int  # until the game ends, or enters its cycle
    period: int = 0


def exact(step: Step, deck: DeckLike, *, players: int = 2) -> CustomResult:
    """Find the exact odds and mean length of your own game on a small deck.

    If nothing is left to chance after the deal, every deal is counted. Otherwise the game's Markov
    chain is solved: in fractions where that is affordable, or else in floats with proved bounds.

    Parameters
    ----------
    step : callable
        `step(state, chance)` plays one round. It returns the next state, which is anything
        hashable, or a string that names the outcome. The first state is a tuple of hands.
    deck : Deck, str or iterable of int
        Ranks x cards of each, such as "3x4", or the count of each rank.
    players : int, default 2
        How many hands to deal. The first players get any extra cards.

    Returns
    -------
    CustomResult
        The chance of each outcome and of never ending, and the mean number of rounds.

    Raises
    ------
    InputError
        If the step raises, returns something unhashable, or cannot be repeated.
    LimitError
        If the chain is too large. `simulate` takes any deck.

    Examples
    --------
    >>> def step(hands, chance):
    ...     return "match" if hands[0][0] == hands[1][0] else "no match"
    >>> exact(step, "3x2").outcomes["match"].exact
    Fraction(1, 5)
    """
    game = Game(step, deck, players)
    found = explore(game)
    if _first_branch(found) is not None:
        return _by_chain(game, found)
    fates = _fates(found)
    tally = Counter(fate.outcome for fate in fates)
    counts = {name: tally[name] for name in in_order(tally)}
    ended = found.deals - counts[LOOP]
    rounds = sum(fate.rounds for fate in fates if fate.outcome != LOOP)
    return CustomResult(
        deck=game.deck,
        players=game.players,
        method="census",
        outcomes={name: exactly(Fraction(n, found.deals)) for name, n in counts.items()},
        mean_rounds=exactly(Fraction(rounds, ended)) if ended else None,
        counts=counts,
        deals=found.deals,
        states=len(found.states),
    )


def loops(step: Step, deck: DeckLike, *, players: int = 2) -> Iterator[CustomLoop]:
    """List the deals of your own game that never end. Nothing may be left to chance.

    Parameters
    ----------
    step : callable
        One round, as for `exact`.
    deck : Deck, str or iterable of int
        Ranks x cards of each, such as "3x4", or the count of each rank.
    players : int, default 2
        How many hands to deal. The first players get any extra cards.

    Returns
    -------
    iterator of CustomLoop
        One for each looping deal, in lexicographic order.

    Raises
    ------
    InputError, LimitError
        As for `exact`. `InputError` also if chance can change the result of a round.

    Examples
    --------
    >>> def swap_hands(hands, chance):
    ...     return hands[::-1]
    >>> next(loops(swap_hands, "2x1"))
    CustomLoop(hands=((1,), (2,)), entry=0, period=2)
    """
    game = Game(step, deck, players)
    found = explore(game)
    if (branch := _first_branch(found)) is not None:
        raise InputError(
            "`loops` needs a game with nothing left to chance, and chance decides the round from "
            f"the state {shown(found.states[branch])}; `custom.exact` gives the chance of a loop"
        )
    return (
        CustomLoop(hands=hands, entry=fate.rounds, period=fate.period)
        for hands, fate in zip(game.deals(), _fates(found), strict=True)
        if fate.outcome == LOOP
    )


def _first_branch(found: Explored) -> int | None:
    """The first of the states whose round has more than one result."""
    branches = np.flatnonzero(np.diff(found.chain.rows) > 1)
    return int(branches[0]) - found.chain.exits if len(branches) else None


def _fates(found: Explored) -> list[_Fate]:
    """The fate of each deal, in a chain where each state has one successor."""
    exits = found.chain.exits
    successors = [0] * exits + found.chain.targets.tolist()
    fates = {number: _Fate(name, 0) for number, name in enumerate(found.outcomes)}
    deals = range(exits, exits + found.deals)
    for state in deals:
        path: dict[int, int] = {}  # each new state, and its place
        while state not in fates and state not in path:
            path[state] = len(path)
            state = successors[state]
        for _ in range(period := len(path) - path.get(state, len(path))):
            fates[path.popitem()[0]] = _Fate(LOOP, 0, period)
        for earlier in reversed(path):
            outcome, rounds, period = fates[successors[earlier]]
            fates[earlier] = _Fate(outcome, rounds + 1, period)
    return [fates[deal] for deal in deals]


def _by_chain(game: Game, found: Explored) -> CustomResult:
    from warchain.markov.solving import solve  # only now, as its libraries are slow to load

    starts = [Start(found.chain.exits + deal, False, 1) for deal in range(found.deals)]
    try:
        method, solved = solve(found.chain, [starts], method=None, two_threads=False)
    except BudgetExceeded as why:
        raise LimitError(
            f"cannot solve this chain of {len(found.states):,} states: {why}.\n"
            "Sample it with `custom.simulate`"
        ) from None
    odds = dict(zip(found.outcomes, solved.overall.exits, strict=False))  # an exit may be unused
    odds[LOOP] = solved.overall.never
    return CustomResult(
        deck=game.deck,
        players=game.players,
        method=method,
        outcomes={name: between(odds[name].low, odds[name].high) for name in in_order(odds)},
        mean_rounds=solved.mean and between(solved.mean.low, solved.mean.high),
        deals=found.deals,
        states=len(found.states),
    )

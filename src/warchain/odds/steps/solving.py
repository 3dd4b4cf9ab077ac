"""Exact odds of a game of steps."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from warchain import limits
from warchain.errors import LimitError
from warchain.game.cap import Cap
from warchain.markov.absorption import BudgetExceeded
from warchain.markov.bounds import Bounds
from warchain.markov.lengths import steps_in_floats
from warchain.odds.lengths import counted_distribution, distribution, until_nearly_all
from warchain.odds.steps.exploring import StepChain, build_chain
from warchain.odds.steps.game import Odds, StepGame
from warchain.odds.steps.result import LOOP, UNDECIDED, in_order
from warchain.reports.quantity import Quantity, between, exactly

_NEVER, _ALWAYS = Bounds.around(0), Bounds.around(1)


class Fate(NamedTuple):
    """What becomes of a state when nothing is left to chance."""

    outcome: str
    rounds: int  # until the game ends, or enters its cycle
    period: int = 0


def solve_steps(game: StepGame[Odds]) -> Odds:
    """By a census if nothing is left to chance, and otherwise by solving the chain."""
    built = build_chain(game)
    try:
        if first_branch(built) is None:
            figures = _by_census(game, built)
        elif game.cap:
            figures = _by_capped_chain(game, game.cap, built)
        else:
            figures = _by_chain(game, built)
    except BudgetExceeded as why:
        raise LimitError(
            f"cannot solve this chain of {len(built.states):,} states: {why}.\n"
            f"Sample it with {game.sampler}"
        ) from None
    return game.result(**figures, deals=game.deals, states=len(built.states))


def first_branch(built: StepChain) -> int | None:
    """The first of the states whose round has more than one result."""
    branches = np.flatnonzero(np.diff(built.chain.rows) > 1)
    return int(branches[0]) - built.chain.exits if len(branches) else None


def fates_of(built: StepChain) -> list[Fate]:
    """The fate of each start, in a chain where each state has one successor."""
    exits = built.chain.exits
    successors = [0] * exits + built.chain.targets.tolist()
    fates = {number: Fate(name, 0) for number, name in enumerate(built.outcomes)}
    deals = [start.state for start in built.starts]
    for state in deals:
        path: dict[int, int] = {}  # each new state, and its place
        while state not in fates and state not in path:
            path[state] = len(path)
            state = successors[state]
        if state in path:  # the path has closed on itself, so its last states are a cycle
            period = len(path) - path[state]
            for _ in range(period):
                last, _ = path.popitem()
                fates[last] = Fate(LOOP, 0, period)
        for earlier in reversed(path):
            outcome, rounds, period = fates[successors[earlier]]
            fates[earlier] = Fate(outcome, rounds + 1, period)
    return [fates[deal] for deal in deals]


def _by_census(game: StepGame[Any], built: StepChain) -> dict[str, Any]:
    cap, fates, deals = game.cap, fates_of(built), game.deals
    tally: Counter[str] = Counter()
    lengths: Counter[int] = Counter()
    capped = 0
    at_cap = _states_after(built, cap.rounds) if cap else []
    for start, (outcome, rounds, _) in zip(built.starts, fates, strict=True):
        has_length = outcome != LOOP
        if cap and (outcome == LOOP or rounds > cap.rounds):
            outcome = game.capped(built.states[at_cap[start.state] - built.chain.exits])
            rounds, has_length = cap.rounds, cap.decides
            capped += start.weight
        tally[outcome] += start.weight
        if has_length:
            lengths[rounds] += start.weight
    if cap:
        tally[UNDECIDED] += 0
    counts = {name: tally[name] for name in in_order(tally, game.outcomes)}
    all_rounds = sum(rounds * count for rounds, count in lengths.items())
    return {
        **counted_distribution(lengths, deals),
        "method": "census",
        "outcomes": {name: exactly(Fraction(count, deals)) for name, count in counts.items()},
        "mean_rounds": exactly(Fraction(all_rounds, lengths.total())) if lengths else None,
        "longest": max(lengths, default=None),
        "counts": counts,
        "finished": exactly(1 - Fraction(capped, deals)) if cap else None,
    }


def _states_after(built: StepChain, rounds: int) -> list[int]:
    """Where each state is so many rounds later, by repeated squaring. An exit stays where it is."""
    leap = np.concatenate([np.arange(built.chain.exits), built.chain.targets])
    states = np.arange(len(leap))
    for bit in range(rounds.bit_length()):
        if rounds >> bit & 1:
            states = leap[states]
        leap = leap[leap]
    return list(states)


def _by_chain(game: StepGame[Any], built: StepChain) -> dict[str, Any]:
    from warchain.markov.solving import solve  # only now, as its libraries are slow to load

    method, solved = solve(built.chain, [built.starts], method=None, two_threads=False)
    odds = dict(zip(built.outcomes, solved.overall.exits, strict=False))  # an exit may be unused
    ended = _ALWAYS - solved.overall.never
    most = min(limits.LENGTHS, limits.LENGTH_WORK // len(built.chain.targets))
    steps = steps_in_floats(built.chain, built.starts)
    chances = until_nearly_all(steps, ended, least=0, most=most)
    return {
        **distribution(enumerate(chances, 1), ended),
        "method": method,
        "outcomes": _outcomes(game, odds | {LOOP: solved.overall.never}),
        "mean_rounds": solved.mean and _quantity(solved.mean),
    }


def _by_capped_chain(game: StepGame[Any], cap: Cap, built: StepChain) -> dict[str, Any]:
    from warchain.markov.solving import solve_to_horizon

    verdicts = None
    if cap.decides:
        exits = [built.outcomes.index(game.capped(state)) for state in built.states]
        verdicts = np.array([*range(built.chain.exits), *exits])
    method, stopped = solve_to_horizon(built.chain, [built.starts], cap.rounds, verdicts)
    solved = stopped.absorption
    odds = dict(zip(built.outcomes, solved.overall.exits, strict=True)) | {LOOP: _NEVER}
    odds[UNDECIDED] = solved.overall.never
    return {
        **distribution(stopped.lengths.items(), stopped.with_exit),
        "method": method,
        "outcomes": _outcomes(game, odds),
        "mean_rounds": solved.mean and _quantity(solved.mean),
        "finished": _quantity(stopped.in_time),
    }


def _outcomes(game: StepGame[Any], odds: Mapping[str, Bounds]) -> dict[str, Quantity]:
    return {name: _quantity(odds[name]) for name in in_order(odds, game.outcomes)}


def _quantity(bounds: Bounds) -> Quantity:
    return between(bounds.low, bounds.high)

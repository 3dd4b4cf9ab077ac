"""An optimal strategy, and how far it can be exploited."""

from fractions import Fraction
from math import inf
from typing import Any

from warchain import limits
from warchain.errors import Interrupted
from warchain.game.chance import draw_seed
from warchain.points.decks import read_cards, read_objective, read_total
from warchain.points.knapsack import best_for_score
from warchain.points.lotto import best_mixture_for_score
from warchain.points.margins import edge, margins
from warchain.points.mixtures import listed
from warchain.points.small_game import Attacked, small_game, solve_whole
from warchain.points.solve_result import SolveResult
from warchain.support.parsing import read_count, read_jobs, read_seconds
from warchain.support.quantity import Quantity, exactly
from warchain.support.waiting import working_clock

# Of the time limit. The rest is for scoring the attack in fractions.
_ITERATING, _ATTACKING = 0.6, 0.85


def solve(
    cards: int | str = 100,
    total: int | str = 1000,
    *,
    objective: str = "score",
    seconds: float | str | None = None,
    iterations: int | str | None = None,
    rng: Any = None,
    jobs: int | str | None = None,
) -> SolveResult:
    """A strategy that no deck beats, or the best found if playing to win with too many decks.

    That search takes about `seconds`: 60, or no limit if `iterations` is given.

    >>> solve(5, 25).strategy[0].deck
    (1, 3, 5, 7, 9)
    """
    size, budget, objective = read_cards(cards), read_total(total), read_objective(objective)
    steps = None if iterations is None else read_count(iterations, "iterations")
    usual = inf if steps else limits.POINTS_SECONDS
    time = usual if seconds is None else read_seconds(seconds, "seconds")
    seed, threads = draw_seed(rng), read_jobs(jobs)
    question = {"cards": size, "total": budget, "objective": objective}
    if objective == "score":
        strategy = best_mixture_for_score(size, budget)
        if any((len(deck), sum(deck)) != (size, budget) for deck in strategy):
            raise ArithmeticError("a constructed deck has the wrong size")
        checked = Attacked(strategy, *best_for_score(strategy, budget))
        return _proved(question, "dynamic-programming", checked)
    if decks := small_game(size, budget):
        return _proved(question, "linear-programme", solve_whole(decks))
    return _searched(question | {"seed": seed, "method": "double-oracle"}, time, steps, threads)


def _proved(question: dict[str, Any], method: str, checked: Attacked) -> SolveResult:
    return SolveResult(
        **question,
        method=method,
        strategy=listed(checked.strategy),
        exploitability=exactly(checked.gain),
        proved_optimal=checked.gain == 0,
        attack=checked.attack,
        attack_gain=exactly(checked.gain),
    )


def _searched(
    question: dict[str, Any], seconds: float, iterations: int | None, jobs: int | None
) -> SolveResult:
    from warchain.points.double_oracle import DoubleOracle
    from warchain.points.search import searching

    began = working_clock()
    with searching(question["cards"], question["total"], question["seed"], jobs) as search:
        oracle = DoubleOracle(search)
        try:
            oracle.run(iterations, began + _ITERATING * seconds)
            strategy, attack = oracle.best(began + _ATTACKING * seconds)
            gain = exactly(edge(margins(attack, strategy)))
        except KeyboardInterrupt:
            so_far: dict[str, Any] = question | {"iterations": oracle.iterations, "partial": True}
            raise Interrupted(SolveResult(**so_far, strategy=listed(oracle.latest()))) from None
    # A strategy draws with itself, so some deck always gains 0 or more.
    least = exactly(max(gain.exact or Fraction(0), Fraction(0)))
    return SolveResult(
        **question,
        strategy=listed(strategy),
        exploitability=Quantity(least.value, least.low, 1.0),
        attack=attack,
        attack_gain=gain,
        iterations=oracle.iterations,
    )

"""An optimal strategy, and how far it can be exploited."""

from dataclasses import replace
from fractions import Fraction
from math import inf
from typing import Any

from warchain import limits
from warchain.errors import Interrupted
from warchain.game.chance import draw_seed
from warchain.game.keywords import rng_or_seed
from warchain.jobs.notices import reported
from warchain.jobs.progress import stages
from warchain.jobs.waiting import working_clock
from warchain.parsing import read_count, read_jobs, read_seconds
from warchain.points.decks import read_cards, read_objective, read_total
from warchain.points.knapsack import best_for_score
from warchain.points.lotto import best_mixture_for_score
from warchain.points.margins import margins
from warchain.points.mixtures import Mixture, listed
from warchain.points.result import SolveResult
from warchain.points.scoring import odds
from warchain.points.small_game import small_game, solve_whole
from warchain.reports.quantity import Quantity, exactly

# The shares of the time limit by which each stage ends. The rest is for scoring the attack exactly.
_ITERATING, _ATTACKING = 0.6, 0.85


@reported
def solve(
    cards: int | str = 100,
    total: int | str = 1000,
    *,
    objective: str = "score",
    seconds: float | str | None = None,
    iterations: int | str | None = None,
    rng: Any = None,
    seed: Any = None,
    jobs: int | str | None = None,
) -> SolveResult:
    """A mixture of decks that no deck beats.

    If the objective is "win" and there are too many decks to list, a double oracle searches
    instead. Its strategy is not proved optimal.

    Parameters
    ----------
    cards : int or str, default 100
        The number of cards in a deck.
    total : int or str, default 1000
        The sum of a deck's cards.
    objective : {"score", "win"}, default "score"
        What to maximise: the mean margin, or the edge (the chance of winning less that of losing).
    seconds : float or str, optional
        About how long a search takes. By default 60, or no limit if `iterations` is given.
    iterations : int or str, optional
        End a search after so many iterations.
    rng : int or numpy.random.Generator, optional
        The seed, or a generator to draw one from. By default it is fresh. The result records it.
    seed : int, optional
        Another name for `rng`.
    jobs : int or str, optional
        How many threads to use. By default, one for each core.

    Returns
    -------
    SolveResult
        The strategy, and what is known of how far it can be exploited.

    Raises
    ------
    Interrupted
        On Ctrl-C during a search. Its `partial` has the strategy so far.

    Examples
    --------
    >>> from warchain import points
    >>> result = points.solve(cards=5, total=25)
    >>> result.strategy[0].deck, result.proved_optimal
    ((1, 3, 5, 7, 9), True)
    """
    size = read_cards(cards)
    budget = read_total(total)
    objective = read_objective(objective)
    steps = None if iterations is None else read_count(iterations, "iterations")
    usual = inf if steps else limits.POINTS_SECONDS
    time = usual if seconds is None else read_seconds(seconds, "seconds")
    seed = draw_seed(rng_or_seed(rng, seed))
    threads = read_jobs(jobs)
    if objective == "score":
        strategy = best_mixture_for_score(size, budget)
        if any((len(deck), sum(deck)) != (size, budget) for deck in strategy):
            raise ArithmeticError("a constructed deck has the wrong size")
        attack, gain = best_for_score(strategy, budget)
        method = "dynamic-programming"
    elif decks := small_game(size, budget):
        strategy, attack, gain = solve_whole(decks)
        method = "linear-programme"
    else:
        return _searched(size, budget, seconds=time, iterations=steps, seed=seed, jobs=threads)
    return SolveResult(
        cards=size,
        total=budget,
        objective=objective,
        method=method,
        strategy=listed(strategy),
        exploitability=exactly(gain),
        proved_optimal=gain == 0,
        attack=attack,
        attack_gain=exactly(gain),
    )


def _searched(
    cards: int, total: int, *, seconds: float, iterations: int | None, seed: int, jobs: int | None
) -> SolveResult:
    from warchain.points.double_oracle import DoubleOracle
    from warchain.points.search import searching

    began = working_clock()
    with searching(cards, total, seed, jobs) as search, stages(None) as job:
        job.deadline = began + seconds
        oracle = DoubleOracle(search)

        def result(strategy: Mixture) -> SolveResult:
            return SolveResult(
                cards=cards,
                total=total,
                objective="win",
                method="double-oracle",
                seed=seed,
                strategy=listed(strategy),
                iterations=oracle.iterations,
            )

        try:
            oracle.run(iterations, began + _ITERATING * seconds)
            strategy, attack = oracle.best(began + _ATTACKING * seconds)
            gain = odds(margins(attack, strategy))["edge"]
        except KeyboardInterrupt:
            raise Interrupted(replace(result(oracle.latest()), partial=True)) from None
    # A strategy draws with itself, so some deck always gains 0 or more.
    least = exactly(max(gain.exact or Fraction(0), Fraction(0)))
    bounds = Quantity(value=least.value, low=least.low, high=1.0)
    return replace(result(strategy), exploitability=bounds, attack=attack, attack_gain=gain)

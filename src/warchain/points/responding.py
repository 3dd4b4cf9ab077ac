"""The best reply to a deck or a mixture."""

from contextlib import suppress
from typing import Any

from warchain import limits
from warchain.errors import LimitError
from warchain.game.chance import draw_seed
from warchain.game.keywords import rng_or_seed
from warchain.jobs.notices import reported
from warchain.jobs.progress import progress
from warchain.jobs.waiting import working_clock
from warchain.parsing import read_jobs, read_seconds
from warchain.points.decks import Cards, read_objective, read_total
from warchain.points.exhaustive import best_of_all
from warchain.points.knapsack import best_for_score
from warchain.points.margins import margins
from warchain.points.mixture_reading import read_mixture
from warchain.points.mixtures import Mixture, deck_size, listed
from warchain.points.result import RespondResult
from warchain.points.scoring import odds

_BATCHES = 40


@reported
def respond(
    against: Any,
    *,
    weights: Any = None,
    objective: str = "score",
    total: int | str | None = None,
    seconds: float | str = limits.POINTS_SECONDS,
    rng: Any = None,
    seed: Any = None,
    jobs: int | str | None = None,
) -> RespondResult:
    """The best deck against a deck, or against a mixture of decks.

    The reply is proved best, unless the objective is "win" and there are too many decks to try.
    Then it is the best that a search found. Its odds are exact either way.

    Parameters
    ----------
    against : str, iterable, mapping, SolveResult or pathlib.Path
        A deck, as `score` takes it, or a mixture: a list of decks, a mapping from decks to weights,
        the result of `solve`, or the path of such a result saved as JSON.
    weights : str or iterable of numbers, optional
        One for each deck of a list, in any scale. By default they are equal.
    objective : {"score", "win"}, default "score"
        What to maximise: the mean margin, or the edge (the chance of winning less that of losing).
    total : int or str, optional
        The sum of the reply's cards. By default, the highest total among the opposing decks.
    seconds : float or str, default 60
        The time limit, if it comes to a search.
    rng : int or numpy.random.Generator, optional
        The seed, or a generator to draw one from. By default it is fresh. The result records it.
    seed : int, optional
        Another name for `rng`.
    jobs : int or str, optional
        How many threads to use. By default, one for each core.

    Returns
    -------
    RespondResult
        The reply, its odds, and whether it is proved best.

    Examples
    --------
    >>> from warchain import points
    >>> reply = points.respond("2,2,2", objective="win")
    >>> reply.deck, reply.proved_best
    ((0, 3, 3), True)
    """
    mixture = read_mixture(against, weights)
    objective = read_objective(objective)
    budget = read_total(max(map(sum, mixture)) if total is None else total)
    time = read_seconds(seconds, "seconds")
    seed = draw_seed(rng_or_seed(rng, seed))
    threads = read_jobs(jobs)
    deck: Cards | None
    if objective == "score":
        method = "dynamic-programming"
        deck, promised = best_for_score(mixture, budget)
    elif deck := best_of_all(mixture, budget):
        method = "exhaustive"
    else:
        method = "search"
        deck = _search(mixture, budget, seconds=time, seed=seed, jobs=threads)
    fields = odds(margins(deck, mixture))
    if objective == "score" and fields["mean_margin"].exact != promised:
        raise ArithmeticError("the best reply does not score what its programme says")
    return RespondResult(
        deck=deck,
        against=listed(mixture),
        objective=objective,
        total=budget,
        method=method,
        proved_best=method != "search",
        seed=seed if method == "search" else None,
        **fields,
    )


def _search(against: Mixture, total: int, seconds: float, seed: int, jobs: int | None) -> Cards:
    from warchain.points.search import searching

    deadline = working_clock() + seconds
    cards = deck_size(against)
    starts = [deck for deck in against if sum(deck) == total] or [(0,) * (cards - 1) + (total,)]
    with suppress(LimitError):
        starts.insert(0, best_for_score(against, total)[0])
    with searching(cards, total, seed, jobs) as search, progress("batches", _BATCHES) as task:
        task.deadline = deadline
        for attack in search.attack(search.target(against), starts, _BATCHES, deadline):
            deck = attack.deck
            task(1)
    return deck

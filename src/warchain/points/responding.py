"""The best reply to a deck or a mixture."""

from contextlib import suppress
from typing import Any

from warchain import limits
from warchain.errors import LimitError
from warchain.game.chance import draw_seed
from warchain.points.decks import read_objective, read_total
from warchain.points.exhaustive import best_of_all
from warchain.points.knapsack import best_for_score
from warchain.points.margins import margins
from warchain.points.mixture_reading import read_mixture
from warchain.points.mixtures import Mixture, listed
from warchain.points.result import Cards, RespondResult
from warchain.points.scoring import odds
from warchain.support.parsing import read_jobs, read_seconds
from warchain.support.progress import progress
from warchain.support.waiting import working_clock

_BATCHES = 40


def respond(
    against: Any,
    *,
    weights: Any = None,
    objective: str = "score",
    total: int | str | None = None,
    seconds: float | str = limits.POINTS_SECONDS,
    rng: Any = None,
    jobs: int | str | None = None,
) -> RespondResult:
    """The best deck against a deck, or against a mixture.

    A mixture is a list of decks with optional `weights`, a mapping from decks to weights, a
    `SolveResult`, or the `Path` of one saved as JSON. `total` defaults to the opponent's highest.

    >>> reply = respond("2,2,2", objective="win")
    >>> reply.deck, reply.proved_best
    ((0, 3, 3), True)
    """
    mixture, objective = read_mixture(against, weights), read_objective(objective)
    budget = read_total(max(map(sum, mixture)) if total is None else total)
    time, seed, threads = read_seconds(seconds, "seconds"), draw_seed(rng), read_jobs(jobs)
    deck: Cards | None
    if objective == "score":
        method, (deck, promised) = "dynamic-programming", best_for_score(mixture, budget)
    elif deck := best_of_all(mixture, budget):
        method = "exhaustive"
    else:
        method, deck = "search", _search(mixture, budget, time, seed, threads)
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

    deadline, cards = working_clock() + seconds, len(next(iter(against)))
    starts = [deck for deck in against if sum(deck) == total] or [(0,) * (cards - 1) + (total,)]
    with suppress(LimitError):
        starts.insert(0, best_for_score(against, total)[0])
    with searching(cards, total, seed, jobs) as search, progress("batches", _BATCHES) as advance:
        target = search.target(list(against), list(against.values()))
        for found in search.attack(target, starts, _BATCHES, deadline):
            deck = found.deck
            advance(1)
    return deck

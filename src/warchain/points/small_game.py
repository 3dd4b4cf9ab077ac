"""Playing to win, solved over all decks."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain
from math import factorial, isqrt
from typing import Any

import numpy as np

from warchain import limits
from warchain.jobs.progress import progress
from warchain.points.decks import Cards
from warchain.points.exhaustive import best_listed, edge_counts, every_deck
from warchain.points.lotto import best_mixture_for_score
from warchain.points.matrix_game import exact_weights, optimal_weights, rounded
from warchain.points.mixtures import Mixture, mix

_ADDED = 40  # the most decks that join the linear programme at once


def small_game(cards: int, total: int) -> list[Cards] | None:
    """Every deck, or None if there are too many to solve for."""
    most = limits.POINTS_SOLVED_DECKS
    if cards > limits.POINTS_WORD_CARDS:
        most = isqrt(10 * limits.POINTS_LONG_WORK) // cards  # only some columns are ever needed
    return every_deck(cards, total, range(total + 1), most)


def solve_whole(decks: Sequence[Cards]) -> tuple[Mixture, Cards, Fraction]:
    """A strategy, the best deck against it, and that deck's exact edge: 0 if it is optimal.

    The game is solved over a pool of decks. Those that beat the answer join it, until none does.
    """
    rows, orders = np.array(decks, np.int64), factorial(len(decks[0]))
    start = best_mixture_for_score(len(decks[0]), sum(decks[0]))
    columns: dict[Cards, Any] = {}
    pool: list[int] = []
    new = [index for index, deck in enumerate(decks) if deck in start][:_ADDED]
    payoffs = np.zeros((len(decks), 0))
    with progress("decks in the programme", None) as advance:
        while new:
            for index in new:
                columns[decks[index]] = edge_counts(rows, decks[index])
                advance(1)
            pool += new
            added = [(columns[decks[index]] / orders).astype(float) for index in new]
            payoffs = np.column_stack([payoffs, *added])
            weights = optimal_weights(payoffs[pool])
            gains = payoffs @ weights
            gains[pool] = 0
            new = [int(i) for i in np.argsort(-gains, kind="stable")[:_ADDED] if gains[i] > 1e-12]
    counts = np.column_stack([column[pool] for column in columns.values()])
    tried = []
    guesses: Any = chain(exact_weights(counts, payoffs[pool], weights), [rounded(weights)])
    for guess in guesses:
        # The check uses no float: every deck plays the guessed strategy in whole numbers.
        strategy = mix(zip(columns, guess, strict=True))
        attack, gain = best_listed(strategy, decks, columns.__getitem__)
        tried.append((strategy, attack, gain))
        if not gain:
            break
    return min(tried, key=lambda checked: checked[2])

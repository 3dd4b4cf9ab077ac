"""Playing to win, solved over all decks."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain
from math import factorial, isqrt
from typing import Any, NamedTuple

import numpy as np

from warchain import limits
from warchain.points.exhaustive import edge_counts, every_deck
from warchain.points.lotto import best_mixture_for_score
from warchain.points.matrix_game import exact_weights, optimal_weights, rounded
from warchain.points.mixtures import Mixture, mix, whole_weights
from warchain.points.result import Cards
from warchain.support.progress import progress

_ADDED = 40  # decks a round


class Attacked(NamedTuple):
    """A strategy, a deck that attacks it, and that deck's exact gain."""

    strategy: Mixture
    attack: Cards
    gain: Fraction


def small_game(cards: int, total: int) -> list[Cards] | None:
    """Every deck, or None if there are too many to solve for."""
    most = limits.POINTS_SOLVED_DECKS
    if cards > limits.POINTS_WORD_CARDS:
        most = isqrt(10 * limits.POINTS_LONG_WORK) // cards  # only some columns are ever needed
    return every_deck(cards, total, range(total + 1), most)


def solve_whole(decks: Sequence[Cards]) -> Attacked:
    """The programme takes in the decks that beat its last answer, until none does."""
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
        tried.append(_best_attack(mix(zip(columns, guess, strict=True)), decks, columns))
        if not tried[-1].gain:
            break
    return min(tried, key=lambda attacked: attacked.gain)


def _best_attack(strategy: Mixture, decks: Sequence[Cards], columns: dict[Cards, Any]) -> Attacked:
    """The check: every deck against the strategy, with no float."""
    weights, scale = whole_weights(strategy)
    gains = np.zeros(len(decks), object)
    for deck, weight in zip(strategy, weights, strict=True):
        gains += columns[deck].astype(object) * weight
    best = int(gains.argmax())
    return Attacked(strategy, decks[best], Fraction(gains[best], scale * factorial(len(decks[0]))))

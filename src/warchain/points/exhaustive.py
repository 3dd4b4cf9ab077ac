"""Listing every deck, and playing them all in whole numbers."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import islice
from math import comb, factorial, perm
from typing import Any

import numpy as np

from warchain import limits
from warchain.jobs.progress import progress
from warchain.points.decks import Cards
from warchain.points.margins import pairings, sign
from warchain.points.mixtures import Mixture, deck_size, useful_values, whole_weights

_CHUNK = 20_000  # decks in one call of the kernel, which Ctrl-C cannot stop


def every_deck(cards: int, total: int, values: Sequence[int], most: int) -> list[Cards] | None:
    """The sorted decks whose cards, the highest aside, have these values; None if over `most`."""

    def rising(start: Cards, first: int, left: int) -> Iterator[Cards]:
        if len(start) == cards - 1:
            yield (*start, left)
            return
        for index in range(first, len(values)):
            if values[index] * (cards - len(start)) > left:
                break
            yield from rising((*start, values[index]), index, left - values[index])

    decks = list(islice(rising((), 0, total), most + 1))
    return decks if len(decks) <= most else None


def edge_counts(decks: Any, theirs: Cards) -> Any:
    """For each row of sorted cards, the pairings that it wins less those that it loses."""
    cards = len(theirs)
    if cards > limits.POINTS_WORD_CARDS:
        return np.array([_edge_count(tuple(deck), theirs) for deck in decks.tolist()], object)
    from warchain.points.kernels.counts import Tables, count_edges

    edges = np.zeros(len(decks), np.uint64)
    marked = np.zeros((cards + 1, cards + 1), np.uint64)
    rising = np.array(theirs, np.int64)
    tables = Tables(*_tables(cards))
    for start in range(0, len(decks), _CHUNK):
        part = slice(start, start + _CHUNK)
        count_edges(decks[part], rising, tables=tables, marked=marked, edges=edges[part])
    return edges.view(np.int64)


def _edge_count(ours: Cards, theirs: Cards) -> int:
    return sum(sign(margin) * count for margin, count in pairings(ours, theirs).items())


def best_of_all(against: Mixture, total: int) -> Cards | None:
    """A deck with the highest edge, or None if there are too many to try."""
    cards = deck_size(against)
    most = min(limits.POINTS_REPLY_DECKS, limits.POINTS_REPLY_PAIRS // len(against))
    if cards > limits.POINTS_WORD_CARDS:
        most = limits.POINTS_LONG_WORK // (cards**2 * len(against))
    # Lowering a card to the next useful value changes no comparison. What that saves can go to the
    # highest card, which never hurts.
    decks = every_deck(cards, total, useful_values(against, total), most)
    if decks is None:
        return None
    return best_listed(against, decks, partial(edge_counts, np.array(decks, np.int64)))[0]


def best_listed(
    against: Mixture, decks: Sequence[Cards], counts: Callable[[Cards], Any]
) -> tuple[Cards, Fraction]:
    """The best of `decks`, and its exact edge. `counts` gives their `edge_counts` against one."""
    weights, scale = whole_weights(against)
    edges = np.zeros(len(decks), object)
    with progress("decks answered", len(against)) as advance:
        for theirs, weight in zip(against, weights, strict=True):
            edges += counts(theirs).astype(object) * weight
            advance(1)
    best = int(edges.argmax())
    return decks[best], Fraction(edges[best], scale * factorial(len(decks[0])))


@cache
def _tables(cards: int) -> list[Any]:
    """The arrays of the kernel's `Tables`, in order."""
    from flint import fmpz_poly

    def signs(k: int, won: int) -> int:
        weights = (fmpz_poly([-1, 1]) ** k * fmpz_poly([1, 1]) ** won).coeffs()
        edge = sum(sign(power - cards) * int(count) for power, count in enumerate(weights))
        return edge * factorial(cards - k) % 2**64

    sizes = range(cards + 1)
    return [
        np.array([[entry(i, j) for j in sizes] for i in sizes], np.uint64)
        for entry in (comb, perm, signs)
    ]

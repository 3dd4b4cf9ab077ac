"""Listing every deck, and playing them all in whole numbers."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from math import comb, factorial, perm
from typing import Any

import numpy as np

from warchain import limits
from warchain.points.margins import pairings, sign
from warchain.points.mixtures import Mixture, levels, whole_weights
from warchain.points.result import Cards
from warchain.support.progress import progress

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
        found = (pairings(tuple(deck), theirs) for deck in decks.tolist())
        return np.array([sum(sign(m) * count for m, count in f.items()) for f in found], object)
    from warchain.points.kernels.counts import count_edges

    edges, marked = np.zeros(len(decks), np.uint64), np.zeros((cards + 1, cards + 1), np.uint64)
    rising, (choose, falling, signs) = np.array(theirs, np.int64), _tables(cards)
    for start in range(0, len(decks), _CHUNK):
        part = slice(start, start + _CHUNK)
        count_edges(decks[part], rising, choose, falling, signs, marked, edges[part])
    return edges.view(np.int64)


def best_of_all(against: Mixture, total: int) -> Cards | None:
    """A deck with the highest edge, or None if there are too many to try."""
    cards = len(next(iter(against)))
    most = min(limits.POINTS_REPLY_DECKS, limits.POINTS_REPLY_PAIRS // len(against))
    if cards > limits.POINTS_WORD_CARDS:
        most = limits.POINTS_LONG_WORK // (cards**2 * len(against))
    # Lowering a card to a level changes no comparison, and what it saves cannot hurt the top card.
    decks = every_deck(cards, total, levels(against, total), most)
    if decks is None:
        return None
    rows, edges = np.array(decks, np.int64), np.zeros(len(decks), object)
    with progress("decks answered", len(against)) as advance:
        for theirs, weight in zip(against, whole_weights(against)[0], strict=True):
            edges += edge_counts(rows, theirs).astype(object) * weight
            advance(1)
    return decks[int(edges.argmax())]


@cache
def _tables(cards: int) -> list[Any]:
    """Binomials, falling factorials, and what k marked pairs, so many won, add to the edge."""
    from flint import fmpz_poly

    def signs(k: int, won: int) -> int:
        weights = (fmpz_poly([-1, 1]) ** k * fmpz_poly([1, 1]) ** won).coeffs()
        lead = sum(sign(power - cards) * int(count) for power, count in enumerate(weights))
        return lead * factorial(cards - k) % 2**64

    sizes = range(cards + 1)
    return [
        np.array([[entry(i, j) for j in sizes] for i in sizes], np.uint64)
        for entry in (comb, perm, signs)
    ]

"""The splits that a way of dealing can start from, and their weights."""

from collections.abc import Sequence
from fractions import Fraction
from math import comb
from typing import NamedTuple

import numpy as np

from warchain.errors import InputError
from warchain.jobs.arrays import Array
from warchain.odds.shuffled_hands.layout import digits


class Starts(NamedTuple):
    """Numbers of splits (see `layout`), each with a positive weight in proportion to its chance."""

    splits: Array
    weights: Array
    roundings: int = 0  # the most that a weight has been through


def dealt(counts: Sequence[int], size: int, held: Sequence[int] | None = None) -> Starts:
    """P1 has `size` cards: so many `held` ones of each rank, and others at random.

    If the held cards are the whole hand, that is a single split.

    >>> dealt([2, 2], 2).splits, dealt([2, 2], 2).weights, dealt([2, 2], 2, [0, 2]).splits
    (array([2, 4, 6]), array([1., 4., 1.]), array([2]))
    """
    held = _checked(counts, size, held)
    splits, weights, wanted = np.zeros(1, int), np.ones(1), np.array([size - sum(held)])
    later = sum(counts) - sum(held)
    for count, kept in zip(counts, held, strict=True):
        later -= count - kept
        ways = np.array([float(comb(count - kept, more)) for more in range(count - kept + 1)])
        left = wanted[:, None] - np.arange(len(ways))
        start, more = np.nonzero((left >= 0) & (left <= later))
        splits, wanted = splits[start] * (count + 1) + kept + more, left[start, more]
        weights = weights[start] * ways[more]
    return Starts(splits, weights, roundings=2 * len(counts))


def by_top_cards(
    counts: Sequence[int], size: int, held: Sequence[int] | None = None, ranks: int = 1
) -> list[tuple[Fraction, Starts] | None]:
    """For each number of P1's cards of the top `ranks`: its chance, and its starts."""
    held = _checked(counts, size, held)
    splits, weights, roundings = dealt(counts, size, held)
    lowest = len(counts) - ranks
    top_counts, kept = counts[lowest:], sum(held[lowest:])
    others, more, tops = sum(counts) - sum(held), size - sum(held), sum(top_counts) - kept
    by_last_digits = digits(top_counts).sum(axis=0)
    owned = by_last_digits[splits % len(by_last_digits)]
    groups: list[tuple[Fraction, Starts] | None] = [None] * (sum(top_counts) + 1)
    for drawn in range(max(more - others + tops, 0), min(tops, more) + 1):
        share = Fraction(comb(tops, drawn) * comb(others - tops, more - drawn), comb(others, more))
        chosen = owned == kept + drawn
        groups[kept + drawn] = share, Starts(splits[chosen], weights[chosen], roundings)
    return groups


def _checked(counts: Sequence[int], size: int, held: Sequence[int] | None) -> Sequence[int]:
    held = [0] * len(counts) if held is None else held
    if len(held) != len(counts) or not all(0 <= n <= c for n, c in zip(held, counts, strict=True)):
        raise InputError(f"held cards {tuple(held)} must give 0 up to each of {tuple(counts)}")
    if not max(sum(held), 1) <= size < sum(counts):
        raise InputError(f"hand size {size} must be from {max(sum(held), 1)} to {sum(counts) - 1}")
    return held

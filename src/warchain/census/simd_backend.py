"""Feeding the census's sieve: which censuses it suits, and their orders in two parts."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from warchain.census.kernels import simd as kernels
from warchain.census.kernels.simd_ops import HAND
from warchain.engine.encode import blank_keys, encode_rules
from warchain.game.setup import Setup
from warchain.game.variant import Variant
from warchain.support.arrays import Array

_MOST_SEQUENCES = 2_500_000  # of cards, from which the suffixes are picked
_HANDED_BACK = 1 << 15


class _Parts(NamedTuple):
    cards: Array  # P1's and then P2's, each at its place in the hand
    facts: Array
    waits: Array  # the face-down flips still to come after it


def suits_sieve(setup: Setup) -> bool:
    """Windows alone must play every round but those that run short or deep."""
    variant, record = setup.variant, encode_rules(setup.variant)[0]
    sorts_late = max(variant.copies) > 1 and record["pots"].any()
    special = record["piles"] or record["low_end"] or sorts_late
    return setup.shuffled == "deck" and variant.deck.cards <= 2 * HAND and not special


def sieve_prefix(variant: Variant) -> int:
    """How many cards of an order to leave to the prefix, so that the suffixes fit a table."""
    cards = variant.deck.cards
    lengths = range((cards + 2) // 4 * 2, cards + 1, 2)
    return next(
        length for length in lengths if _sequences(variant, cards - length) <= _MOST_SEQUENCES
    )


class Sieve:
    def __init__(self, variant: Variant, prefix: int, mirrored: bool) -> None:
        self._variant, self._prefix, self._mirrored = variant, prefix, mirrored
        cards = variant.deck.cards
        self._waits = min(variant.rules.face_down, (cards - self._prefix) // 2) + 1
        self._radix = np.cumprod([self._waits, *np.add(variant.copies[:-1], 1)])
        suffixes, tables, codes = _every_sequence(variant, cards - self._prefix), [], []
        for wait in range(self._waits):
            oriented = suffixes[_oriented(suffixes, wait, variant)]
            tables.append(_describe(oriented, self._prefix // 2, wait, variant)[:2])
            codes.append(self._radix[oriented].sum(axis=1) + wait)
        suffix_cards, facts = map(np.concatenate, zip(*tables, strict=True))
        # Orders with as many rounds have as many classes, which the processor then predicts.
        order = np.lexsort([facts["rounds"], np.concatenate(codes)])
        self._suffixes, self._codes = (
            (suffix_cards[order], facts[order]),
            np.concatenate(codes)[order],
        )

    def sift(self, firsts: Array, hands_back: int, state: Array) -> Iterator[tuple[Array, Array]]:
        """Count the classes under these prefixes in `state`, and yield those handed back."""
        variant, cards = self._variant, self._variant.deck.cards
        prefixes = _describe(firsts[:, : self._prefix], 0, 0, variant)
        codes = self._radix[firsts[:, self._prefix :]].sum(axis=1)
        codes += np.minimum(prefixes.waits, self._waits - 1)
        spans = np.column_stack([self._codes.searchsorted(codes, s) for s in ("left", "right")])
        state["hands"], state["mirrored"] = ((cards + 1) // 2, cards // 2), self._mirrored
        state["first_save"], state["hands_back"] = max(2, cards * 3 // 4), hands_back
        keys, classes = blank_keys(_HANDED_BACK, variant), np.empty((_HANDED_BACK, 4), np.int64)
        while state["prefix"][0] < len(firsts):
            kernels.sift(
                *(encode_rules(variant), state, prefixes.cards, prefixes.facts, spans),
                *(*self._suffixes, keys, classes),
            )
            yield keys[: state["left"][0]], classes[: state["left"][0]]


def _sequences(variant: Variant, length: int) -> int:
    """How many different rows of so many cards the variant can make."""
    ways = [1] + [0] * length
    for copies in variant.copies:
        ways = [
            sum(math.comb(size, used) * ways[size - used] for used in range(min(copies, size) + 1))
            for size in range(length + 1)
        ]
    return ways[length]


def _every_sequence(variant: Variant, length: int) -> Array:
    rows, left = np.zeros((1, 0), np.uint8), np.array([variant.copies], np.uint8)
    for _ in range(length):
        row, card = np.nonzero(left)
        rows, left = np.column_stack([rows[row], card.astype(np.uint8)]), left[row]
        left[np.arange(len(row)), card] -= 1
    return rows


def _flips(orders: Array, wait: int, variant: Variant) -> Iterator[tuple[Array, Array, Array]]:
    """For each flip: which orders the first player wins it in, the second, and the waits after it.

    `wait` is how many flips go face down first.
    """
    waits, face_down = (
        np.full(len(orders), wait, np.int8),
        np.int8(min(variant.rules.face_down, HAND)),
    )
    for first, second in zip(orders.T[::2], orders.T[1::2], strict=False):
        up = waits == 0
        waits = np.where(up, (first == second) * face_down, waits - 1)
        yield up & (first > second), up & (second > first), waits


def _oriented(orders: Array, wait: int, variant: Variant) -> Array:
    kept = np.ones(len(orders), bool)
    for _, lost, _ in _flips(orders, wait, variant):
        kept &= ~lost
    return kept


def _describe(orders: Array, first_flip: int, wait: int, variant: Variant) -> _Parts:
    """Oriented parts of orders that start at this flip."""
    cards, facts = np.zeros((len(orders), 2 * HAND), np.uint8), np.zeros(len(orders), kernels.PART)
    places = [seat * HAND + flip for flip in range(first_flip, HAND) for seat in (0, 1)]
    cards[:, places[: orders.shape[1]]] = orders
    tops = np.packbits(cards >= variant.lowest_of_top(1), axis=1, bitorder="little").view("<u4")
    facts["tops"] = tops[:, 0] & sum(1 << place for place in places[: orders.shape[1]])
    ends, last_end = np.ones((2, len(orders)), np.int32)
    waits = np.zeros(len(orders), np.int8)
    for flip, (won, _, waits) in enumerate(_flips(orders, wait, variant), first_flip):  # noqa: B007
        end = won * np.int32(2 << flip)
        ends, last_end = ends | end, np.maximum(last_end, end)
    facts["ends"], facts["last_end"], facts["rounds"] = ends, last_end, np.bitwise_count(ends) - 1
    return _Parts(cards, facts, waits)

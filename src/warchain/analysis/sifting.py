"""Feeding the census's sieve: which censuses it suits, and their orders in two parts."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from warchain.game.pack import Pack
from warchain.game.setup import Setup
from warchain.kernels import sieve as kernels
from warchain.kernels.encode import blank_keys, encode_rules
from warchain.kernels.records import Array
from warchain.kernels.tracks import HAND

_MOST_SEQUENCES = 2_500_000  # of cards, from which the suffixes are picked
_HANDED_BACK = 1 << 15


class _Parts(NamedTuple):
    cards: Array  # P1's and then P2's, each at its place in the hand
    facts: Array
    waits: Array  # the face-down flips still to come after it
    oriented: Array


def suits_sieve(setup: Setup) -> bool:
    """Windows alone must play every round but those that run short or deep."""
    pack, record = setup.pack, encode_rules(setup.pack)[0]
    sorts_late = max(pack.copies) > 1 and record["pots"].any()
    special = record["piles"] or record["low_end"] or sorts_late
    return setup.shuffled == "deck" and pack.deck.cards <= 2 * HAND and not special


def sieve_prefix(pack: Pack) -> int:
    """How many cards of an order to leave to the prefix, so that the suffixes fit a table."""
    cards = pack.deck.cards
    lengths = range((cards + 2) // 4 * 2, cards + 1, 2)
    return next(length for length in lengths if _sequences(pack, cards - length) <= _MOST_SEQUENCES)


class Sieve:
    def __init__(self, pack: Pack, prefix: int, mirrored: bool) -> None:
        self._pack, self._prefix, self._mirrored = pack, prefix, mirrored
        cards = pack.deck.cards
        self._waits = min(pack.rules.face_down, (cards - self._prefix) // 2) + 1
        self._radix = np.cumprod([self._waits, *np.add(pack.copies[:-1], 1)])
        suffixes, tables, codes = _every_sequence(pack, cards - self._prefix), [], []
        for wait in range(self._waits):
            parts = _describe(suffixes, self._prefix // 2, wait, pack)
            tables.append((parts.cards[parts.oriented], parts.facts[parts.oriented]))
            codes.append(self._radix[suffixes[parts.oriented]].sum(axis=1) + wait)
        suffix_cards, facts = map(np.concatenate, zip(*tables, strict=True))
        # Orders with as many rounds have as many classes, which the processor then predicts.
        order = np.lexsort([facts["rounds"], np.concatenate(codes)])
        self._suffixes, self._codes = (
            (suffix_cards[order], facts[order]),
            np.concatenate(codes)[order],
        )

    def sift(self, firsts: Array, hands_back: int, state: Array) -> Iterator[tuple[Array, Array]]:
        """Count the classes under these prefixes in `state`, and yield those handed back."""
        pack, cards = self._pack, self._pack.deck.cards
        prefixes = _describe(firsts[:, : self._prefix], 0, 0, pack)
        codes = self._radix[firsts[:, self._prefix :]].sum(axis=1)
        codes += np.minimum(prefixes.waits, self._waits - 1)
        spans = np.column_stack([self._codes.searchsorted(codes, s) for s in ("left", "right")])  # type: ignore[call-overload]
        state["hands"], state["mirrored"] = ((cards + 1) // 2, cards // 2), self._mirrored
        state["first_save"], state["hands_back"] = max(2, cards * 3 // 4), hands_back
        keys, classes = blank_keys(_HANDED_BACK, pack), np.empty((_HANDED_BACK, 4), np.int64)
        while state["prefix"][0] < len(firsts):
            kernels.sift(
                *(encode_rules(pack), state, prefixes.cards, prefixes.facts, spans),
                *(*self._suffixes, keys, classes),
            )
            yield keys[: state["left"][0]], classes[: state["left"][0]]


def _sequences(pack: Pack, length: int) -> int:
    """How many different rows of so many cards the pack can make."""
    ways = [1] + [0] * length
    for copies in pack.copies:
        ways = [
            sum(math.comb(size, used) * ways[size - used] for used in range(min(copies, size) + 1))
            for size in range(length + 1)
        ]
    return ways[length]


def _every_sequence(pack: Pack, length: int) -> Array:
    rows, left = np.zeros((1, 0), np.uint8), np.array([pack.copies], np.uint8)
    for _ in range(length):
        row, card = np.nonzero(left)
        rows, left = np.column_stack([rows[row], card.astype(np.uint8)]), left[row]
        left[np.arange(len(row)), card] -= 1
    return rows


def _describe(orders: Array, first_flip: int, wait: int, pack: Pack) -> _Parts:
    """Parts of orders that start at this flip, with so many flips to go face down first."""
    cards, facts = np.zeros((len(orders), 2 * HAND), np.uint8), np.zeros(len(orders), kernels.PART)
    ends, last_end, rounds, tops = np.zeros((4, len(orders)), np.int64)
    waits, oriented = np.full(len(orders), wait), np.ones(len(orders), bool)
    for place, card in enumerate(np.ascontiguousarray(orders.T)):
        flip, seat = first_flip + place // 2, place % 2
        cards[:, seat * HAND + flip] = card
        tops |= (card >= pack.lowest_of_top(1)) * (1 << seat * HAND + flip)
        if seat:
            up, other = waits == 0, orders[:, place - 1]
            oriented &= ~up | (other >= card)
            decided = up & (other > card)
            ends, rounds = ends | decided * (2 << flip), rounds + decided
            last_end[decided] = 2 << flip
            waits = np.where(up, (other == card) * min(pack.rules.face_down, HAND), waits - 1)
    facts["ends"], facts["last_end"] = ends | 1, np.maximum(last_end, 1)
    facts["rounds"], facts["tops"] = rounds, tops
    return _Parts(cards, facts, waits, oriented)

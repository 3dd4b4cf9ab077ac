"""The fast back end: the tables that `kernels/simd.py` works from.

An order is a prefix and a suffix. A prefix may end in mid-war, with some flips still to be laid
face down: its *wait*. So the suffixes are listed by their cards and by the wait before them.
"""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from warchain.census.backend import Backend, Classes, Listing
from warchain.census.counts import Counted
from warchain.census.kernels import simd
from warchain.census.kernels.merging import Merging
from warchain.census.kernels.simd_buffers import HAND
from warchain.engine.encode import blank_keys, encode_rules
from warchain.engine.layout import KEY_HEAD, LANES
from warchain.engine.shortcuts import MERGING, SIMD_CENSUS
from warchain.game.round import OUTCOMES, ends_short
from warchain.game.rules import Rules
from warchain.game.setup import Setup
from warchain.game.variant import Variant
from warchain.support.arrays import Array

_MOST_SEQUENCES = 2_500_000  # of cards, from which the suffixes are picked
_HANDED_BACK = 1 << 15
_HANDS_BACK = {"nothing": simd.NOTHING, "deals": simd.DEALS, "cycles": simd.CYCLES}


class _Parts(NamedTuple):
    cards: Array  # P1's and then P2's, each at its place in the hand
    facts: Array
    waits: Array


class SimdBackend(Backend):
    def __init__(self, setup: Setup, prefix: int) -> None:
        super().__init__(setup, prefix)
        variant, merging = setup.variant, self._merging
        length = variant.deck.cards - prefix
        self._endings = _endings(variant.rules)
        self._waits = min(merging.after_tie, length // 2 + 1)
        # A code is a wait and how many there are of each card, as digits in a mixed radix.
        self._radix = np.cumprod([self._waits, *np.add(variant.copies[:-1], 1)])
        suffixes, tables, codes = _every_sequence(variant, length), [], []
        for wait in range(self._waits):
            oriented = suffixes[_oriented(suffixes, prefix // 2, wait, merging)]
            tables.append(_describe(oriented, prefix // 2, wait, merging)[:2])
            codes.append(self._radix[oriented].sum(axis=1) + wait)
        cards, facts = map(np.concatenate, zip(*tables, strict=True))
        # Orders with as many rounds have as many classes. Side by side, they are quicker to deal.
        order = np.lexsort([facts["rounds"], np.concatenate(codes)])
        self._suffix_cards, self._suffixes = cards[order], facts[order]
        self._codes = np.concatenate(codes)[order]

    @staticmethod
    def supports(setup: Setup) -> bool:
        variant = setup.variant
        if not (SIMD_CENSUS.plays(variant.rules) and MERGING.plays(variant.rules)):
            return False
        record = encode_rules(variant)[0]
        sorts_late = max(variant.copies) > 1 and record["pots"].any()
        fits = setup.shuffled == "deck" and max(map(len, setup.start.hands)) <= HAND
        return fits and bool(record["windows"]) and not sorts_late

    @staticmethod
    def prefix_length(setup: Setup) -> int:
        """At least half the cards, and enough that the suffixes fit in a table."""
        variant, cards = setup.variant, setup.variant.deck.cards
        lengths = range((cards + 2) // 4 * 2, cards + 1, 2)
        return next(n for n in lengths if _sequences(variant, cards - n) <= _MOST_SEQUENCES)

    def count(self, firsts: Array, listing: Listing, part: Counted) -> Iterator[Classes]:
        if simd.count_classes.is_needless(python_seconds=0):
            # The kernel deals classes in order of rank, and loops must be listed in that order.
            yield from self._classes(firsts, by_rank=True)
            return
        variant, cards = self._setup.variant, self._setup.variant.deck.cards
        prefixes = _describe(firsts[:, : self._prefix], 0, 0, self._merging)
        codes = self._radix[firsts[:, self._prefix :]].sum(axis=1)
        codes += np.minimum(prefixes.waits, self._waits - 1)
        spans = np.column_stack([self._codes.searchsorted(codes, s) for s in ("left", "right")])
        work = (works := np.zeros(1, simd.WORK))[0]
        work["hands"] = self._merging.hand, cards - self._merging.hand
        work["mirrored"] = self._merging.mirrored
        work["first_save"], work["hands_back"] = max(2, cards * 3 // 4), _HANDS_BACK[listing]
        work["endings"] = self._endings
        keys, classes = blank_keys(_HANDED_BACK, variant), np.empty((_HANDED_BACK, 4), np.int64)
        while work["prefix"] < len(firsts):
            simd.count_classes(
                rule_records=encode_rules(variant),
                works=works,
                prefix_cards=prefixes.cards,
                prefixes=prefixes.facts,
                spans=spans,
                suffix_cards=self._suffix_cards,
                suffixes=self._suffixes,
                keys=keys,
                classes=classes,
            )
            yield keys[: work["handed_back"]], classes[: work["handed_back"]]
        longest_deal = work["longest_deal"][0, : KEY_HEAD + cards].tolist()
        part.add(
            Counted.of_classes(work["counts"][:, : len(part.counts)], work["lengths"], longest_deal)
        )


def _endings(rules: Rules) -> Array:
    """By the sizes of the hands, the outcome of a game in whose window no round finishes."""
    endings = np.full((2 * HAND + 1, 2 * HAND + 1), simd.UNKNOWN)
    endings[:, 0], endings[0, :] = OUTCOMES.index("p1"), OUTCOMES.index("p2")
    for held in product(range(1, 2 * HAND + 1), repeat=2):
        # If the window shows all of a hand, the war has tied as far as that hand goes.
        laid = min(held) - (min(held) - 1) % (rules.face_down + 1)
        if min(held) <= LANES and (outcome := ends_short([cards - laid for cards in held], rules)):
            endings[held] = OUTCOMES.index(outcome)
    return endings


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


def _flips(
    orders: Array, first_flip: int, wait: int, merging: Merging
) -> Iterator[tuple[Array, Array, Array]]:
    """For each flip: which orders the first player wins it in, the second, and the waits after it.

    `wait` is how many flips go face down first.
    """
    waits, face_down = (
        np.full(len(orders), wait, np.int8),
        np.int8(merging.after_tie - 1),
    )
    paired = orders.T[: 2 * max(merging.flips - first_flip, 0)]
    for first, second in zip(paired[::2], paired[1::2], strict=False):
        up = waits == 0
        waits = np.where(up, (first == second) * face_down, waits - 1)
        yield up & (first > second), up & (second > first), waits


def _oriented(orders: Array, first_flip: int, wait: int, merging: Merging) -> Array:
    kept = np.ones(len(orders), bool)
    for _, lost, _ in _flips(orders, first_flip, wait, merging):
        kept &= ~lost
    return kept


def _describe(orders: Array, first_flip: int, wait: int, merging: Merging) -> _Parts:
    """Oriented parts of orders that start at this flip."""
    cards, facts = np.zeros((len(orders), 2 * HAND), np.uint8), np.zeros(len(orders), simd.PART)
    longer = 0 if merging.hand > merging.flips else 1
    seats = [(0, 1)] * merging.flips + [(longer,)] * (HAND - merging.flips)
    places = [seat * HAND + flip for flip in range(HAND) for seat in seats[flip]][2 * first_flip :]
    cards[:, places[: orders.shape[1]]] = orders
    tops = np.packbits(cards >= merging.top, axis=1, bitorder="little").view("<u4")
    facts["tops"] = tops[:, 0] & sum(1 << place for place in places[: orders.shape[1]])
    ends, last_end = np.ones((2, len(orders)), np.int32)
    waits = np.zeros(len(orders), np.int8)
    flips = _flips(orders, first_flip, wait, merging)
    for flip, (won, _, waits) in enumerate(flips, first_flip):  # noqa: B007
        end = won * np.int32(2 << flip)
        ends, last_end = ends | end, np.maximum(last_end, end)
    facts["ends"], facts["last_end"], facts["rounds"] = ends, last_end, np.bitwise_count(ends) - 1
    return _Parts(cards, facts, waits)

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
from warchain.census.kernels.simd_buffers import DEALT, HAND, PLACES, SPLIT, TAIL
from warchain.census.state_table import blank_states
from warchain.engine.encode import blank_keys, encode_rules
from warchain.engine.layout import KEY_HEAD, LANES
from warchain.engine.pickup import SORTING
from warchain.engine.shortcuts import MERGING, SIMD_CENSUS
from warchain.game.round import OUTCOMES, ends_short
from warchain.game.rules import Rules, has_piles
from warchain.game.setup import Setup
from warchain.support.arrays import Array, aligned_zeros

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
        variant, merging, (p1, p2) = setup.variant, self._merging, map(len, setup.start.hands)
        kinds = range(len(variant.copies))
        self._beats = np.array([[variant.beats(card, other) for other in kinds] for card in kinds])
        self._endings = _endings(variant.rules)
        self._places = [*range(p1), *range(HAND, HAND + p2)]  # of an order's cards, as dealt
        if setup.shuffled == "deck":
            self._places.sort(key=lambda place: place % HAND)
        self._waits = min(merging.after_tie, max(merging.flips - prefix // 2, 0) + 1)
        # A code is a wait and how many there are of each card, as digits in a mixed radix.
        self._radix = np.cumprod([self._waits, *np.add(variant.copies[:-1], 1)])
        suffixes, tables, codes = _every_suffix(setup, prefix), [], []
        for wait in range(self._waits):
            oriented = suffixes[self._oriented(suffixes, prefix, wait)]
            tables.append(self._describe(oriented, prefix, wait)[:2])
            codes.append(self._radix[oriented].sum(axis=1) + wait)
        cards, facts = map(np.concatenate, zip(*tables, strict=True))
        # Orders with as many rounds have as many classes. Side by side, they are quicker to deal.
        # But this is also the order of the rows of `loops`, which must never change.
        self._by_rank = not (has_piles(variant.rules) or variant.rules.low_beats_high)
        order = np.lexsort([facts["rounds"] * self._by_rank, np.concatenate(codes)])
        self._suffix_cards, self._suffixes = cards[order], facts[order]
        self._codes = np.concatenate(codes)[order]

    @staticmethod
    def supports(setup: Setup) -> bool:
        variant, rules = setup.variant, setup.variant.rules
        if setup.cap or setup.wars or not (SIMD_CENSUS.plays(rules) and MERGING.plays(rules)):
            return False
        record = encode_rules(variant)[0]
        # Unless a window sorts its pots, it takes the winner's card of two for the higher.
        sorts_upsets = rules.low_beats_high and (record["pickup"] & SORTING).any()
        sorts_late = max(variant.copies) > 1 and record["pots"].any()
        fits = setup.shuffled in ("deck", "hands") and max(map(len, setup.start.hands)) <= HAND
        sorts_well = record["sorts"] or not (sorts_upsets or sorts_late)
        return fits and bool(record["windows"] and sorts_well)

    @staticmethod
    def prefix_length(setup: Setup) -> int:
        """At least half the cards, and enough that the suffixes fit in a table."""
        cards = setup.variant.deck.cards
        lengths = range((cards + 2) // 4 * 2, cards + 1, 2)
        return next(n for n in lengths if _count_suffixes(setup, n) <= _MOST_SEQUENCES)

    def count(self, firsts: Array, listing: Listing, part: Counted) -> Iterator[Classes]:
        if simd.count_classes.is_needless(python_seconds=0):
            yield from self._classes(firsts, self._by_rank)
            return
        variant, cards = self._setup.variant, self._setup.variant.deck.cards
        prefixes = self._describe(firsts[:, : self._prefix], 0, 0)
        codes = self._radix[firsts[:, self._prefix :]].sum(axis=1)
        codes += np.minimum(prefixes.waits, self._waits - 1)
        spans = np.column_stack([self._codes.searchsorted(codes, s) for s in ("left", "right")])
        work = (works := self._blank_work(listing))[0]
        deals, facts = blank_keys(_HANDED_BACK, variant), np.empty((_HANDED_BACK, 4), np.int64)
        states = blank_states(_HANDED_BACK + simd.SPARE_KEYS, variant)
        while work["prefix"] < len(firsts):
            simd.count_classes(
                rule_records=encode_rules(variant),
                works=works,
                prefix_cards=prefixes.cards,
                prefixes=prefixes.facts,
                spans=spans,
                suffix_cards=self._suffix_cards,
                suffixes=self._suffixes,
                deals=deals,
                facts=facts,
                states=states,
            )
            yield Classes(*(rows[: work["handed_back"]] for rows in (deals, facts, states)))
        longest_deal = work["longest_deal"][0, : KEY_HEAD + cards].tolist()
        part.add(
            Counted.of_classes(work["counts"][:, : len(part.counts)], work["lengths"], longest_deal)
        )

    def _blank_work(self, listing: Listing) -> Array:
        work = (works := aligned_zeros(1, simd.WORK))[0]
        work["hands"] = [len(hand) for hand in self._setup.start.hands]
        work["mirrored"], work["endings"] = self._merging.mirrored, self._endings
        work["first_save"] = max(2, self._setup.variant.deck.cards * 3 // 4)
        work["hands_back"] = _HANDS_BACK[listing]
        cursor = work["cursors"][simd.DEAL :]
        cursor[SPLIT : SPLIT + 2] = cursor[TAIL : TAIL + 2] = work["hands"]
        cursor[PLACES] += DEALT
        return works

    def _flips(self, orders: Array, start: int, wait: int) -> Iterator[tuple[Array, Array, Array]]:
        """For each flip: the orders in which the first card wins, the second, and the waits after.

        They start at card `start`, and `wait` flips go face down first. Unmerged deals have none.
        """
        waits, face_down = np.full(len(orders), wait, np.int8), np.int8(self._merging.after_tie - 1)
        columns = orders.T[: max(2 * self._merging.flips - start, 0)]
        for first, second in zip(columns[::2], columns[1::2], strict=False):
            up, tied, won = waits == 0, first == second, self._beats[first, second]
            waits = np.where(up, tied * face_down, waits - 1)
            yield up & won, up & ~(won | tied), waits

    def _oriented(self, orders: Array, start: int, wait: int) -> Array:
        kept = np.ones(len(orders), bool)
        for _, lost, _ in self._flips(orders, start, wait):
            kept &= ~lost
        return kept

    def _describe(self, orders: Array, start: int, wait: int) -> _Parts:
        """Oriented parts of orders that start at this card."""
        cards, facts = np.zeros((len(orders), 2 * HAND), np.uint8), np.zeros(len(orders), simd.PART)
        places = self._places[start : start + orders.shape[1]]
        cards[:, places] = orders
        tops = np.packbits(cards >= self._merging.top, axis=1, bitorder="little").view("<u4")
        facts["tops"] = tops[:, 0] & sum(1 << place for place in places)
        ends, last_end = np.ones((2, len(orders)), np.int32)
        waits = np.zeros(len(orders), np.int8)
        flips = self._flips(orders, start, wait)
        for flip, (won, _, waits) in enumerate(flips, start // 2):  # noqa: B007
            end = won * np.int32(2 << flip)
            ends, last_end = ends | end, np.maximum(last_end, end)
        facts["ends"], facts["last_end"] = ends, last_end
        facts["rounds"] = np.bitwise_count(ends) - 1
        return _Parts(cards, facts, waits)


def _endings(rules: Rules) -> Array:
    """By the cards that each holds, the outcome of a game in whose window no round finishes."""
    endings = np.full((2 * HAND + 1, 2 * HAND + 1), simd.UNKNOWN)
    endings[:, 0], endings[0, :] = OUTCOMES.index("p1"), OUTCOMES.index("p2")
    for held in product(range(1, 2 * HAND + 1), repeat=2):
        # If the window shows all of a hand, the war has tied as far as that hand goes.
        laid = min(held) - (min(held) - 1) % (rules.face_down + 1)
        if min(held) <= LANES and (outcome := ends_short([cards - laid for cards in held], rules)):
            endings[held] = OUTCOMES.index(outcome)
    return endings


def _draws(setup: Setup, prefix: int) -> Iterator[tuple[Array, int]]:
    """For each group that is shuffled: its copies of each card, and its cards in a suffix."""
    p1, p2 = setup.start.hands
    for group in [p1, p2] if setup.shuffled == "hands" else [p1 + p2]:
        yield np.bincount(group, minlength=len(setup.variant.copies)), max(len(group) - prefix, 0)
        prefix = max(prefix - len(group), 0)


def _count_suffixes(setup: Setup, prefix: int) -> int:
    count = 1
    for group, length in _draws(setup, prefix):
        ways = [1] + [0] * length  # by the length of a row
        for copies in group.tolist():
            ways = [
                sum(math.comb(n, used) * ways[n - used] for used in range(min(copies, n) + 1))
                for n in range(length + 1)
            ]
        count *= ways[length]
    return count


def _every_suffix(setup: Setup, prefix: int) -> Array:
    """In rising order, whether oriented or not."""
    rows = np.zeros((1, 0), np.uint8)
    for group, length in _draws(setup, prefix):
        left = np.tile(group.astype(np.uint8), (len(rows), 1))
        for _ in range(length):
            row, card = np.nonzero(left)
            rows, left = np.column_stack([rows[row], card.astype(np.uint8)]), left[row]
            left[np.arange(len(row)), card] -= 1
    return rows

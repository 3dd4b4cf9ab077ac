"""The fast back end: the tables that `kernels/simd.py` works from.

An order is a prefix and a suffix. A prefix may end in mid-war, with some flips still to be laid
face down: its *wait*. So the suffixes are listed by their cards and by the wait before them.
"""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from warchain.engine import stalemate
from warchain.engine.encode import blank_keys, encode_rules
from warchain.engine.layout import LANES, LOOP, SPLIT, TAIL
from warchain.engine.pickup import SORTING
from warchain.engine.shortcuts import MERGING, SIMD_CENSUS
from warchain.game.round import OUTCOMES, ends_short
from warchain.game.rules import Rules
from warchain.game.setup import Setup
from warchain.jobs.arrays import Array, Record, aligned_zeros
from warchain.jobs.compiling.modes import Mode
from warchain.odds.census.backend import NAMING, Backend, Classes, Listing
from warchain.odds.census.counts import Counted
from warchain.odds.census.kernels import simd
from warchain.odds.census.kernels.simd_buffers import (
    APART,
    DEALT,
    GAMES,
    HAND,
    LONGEST_DEAL,
    PLACES,
    SWEEPS,
)
from warchain.odds.census.kernels.simd_games import DEAL, MOST_EPOCHS, WORK
from warchain.odds.census.state_table import blank_states

_MOST_SEQUENCES = 2_500_000  # of cards, from which the suffixes are picked
_HANDED_BACK = 1 << 17  # classes at a time: enough that calling the engine hardly counts
# How long a game may stay in the kernel: the share of a usual epoch that each lasts, and how many.
_STAYS = ((0.5, 2), (1, 2), (1, 4), (1, 8))
_WASTED = 0.01  # the most deals that should be handed back only to end
_HANDS_BACK = {"nothing": simd.NOTHING, "deals": simd.DEALS} | dict.fromkeys(NAMING, simd.CYCLES)


class _Parts(NamedTuple):
    cards: Array  # P1's and then P2's, each at its place in the hand
    facts: Array
    waits: Array


class SimdBackend(Backend):
    kernel = simd.count_classes

    def __init__(self, setup: Setup, prefix: int, mode: Mode) -> None:
        super().__init__(setup, prefix, mode)
        variant = setup.variant
        merging = self._merging
        p1, p2 = map(len, setup.start.hands)
        kinds = range(len(variant.copies))
        self._beats = np.array([[variant.beats(card, other) for other in kinds] for card in kinds])
        self._endings = _endings(variant.rules)
        self._outgrown = 0  # how many of the stays have proved too short
        self._places = [*range(p1), *range(HAND, HAND + p2)]  # of an order's cards, as dealt
        if setup.shuffled == "deck":
            self._places.sort(key=lambda place: place % HAND)
        self._waits = min(merging.after_tie, max(merging.flips - prefix // 2, 0) + 1)
        # A code is a wait and how many there are of each card, as digits in a mixed radix.
        self._radix = np.cumprod([self._waits, *np.add(variant.copies[:-1], 1)])
        suffixes = _every_suffix(setup, prefix)
        tables = []
        codes = []
        for wait in range(self._waits):
            oriented = suffixes[self._oriented(suffixes, prefix, wait)]
            tables.append(self._describe(oriented, prefix, wait)[:2])
            codes.append(self._radix[oriented].sum(axis=1) + wait)
        cards, facts = map(np.concatenate, zip(*tables, strict=True))
        # Orders with as many rounds have as many classes. Side by side, they are quicker to deal.
        order = np.lexsort([facts["rounds"], np.concatenate(codes)])
        self._suffix_cards, self._suffixes = cards[order], facts[order]
        self._codes = np.concatenate(codes)[order]

    @staticmethod
    def supports(setup: Setup) -> bool:
        variant = setup.variant
        rules = setup.variant.rules
        if not (SIMD_CENSUS.plays(rules) and MERGING.plays(rules)):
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
        variant = self._setup.variant
        prefixes = self._describe(firsts[:, : self._prefix], 0, 0)
        codes = self._radix[firsts[:, self._prefix :]].sum(axis=1)
        codes += np.minimum(prefixes.waits, self._waits - 1)
        spans = np.column_stack([self._codes.searchsorted(codes, s) for s in ("left", "right")])
        stay = self._stay(listing)
        works = self._blank_work(listing, stay)
        work = works[0]
        deals = blank_keys(_HANDED_BACK, variant)
        facts = np.empty((_HANDED_BACK, 4), np.int64)
        states = blank_states(_HANDED_BACK + simd.SPARE_KEYS, variant)
        while work["going"] or work["prefix"] < len(firsts):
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
        ended_elsewhere = part.lengths.total()
        part.add(self._counted(work))
        if ended_elsewhere > _WASTED * part.counts.sum():
            self._outgrown = max(self._outgrown, stay + 1)

    def _stay(self, listing: Listing) -> int:
        """The memo tells a cycle more quickly than the kernel can go round it, once it knows it."""
        variant = self._setup.variant
        if variant.rules.on_tie != "war" and max(variant.copies) > 1:
            shortest = 0  # most games soon fall into a few cycles
        elif listing in NAMING:
            shortest = 1  # every loop is looked up in any case
        else:
            shortest = len(_STAYS) - 1
        return min(max(shortest, self._outgrown), len(_STAYS) - 1)

    def _counted(self, work: Record) -> Counted:
        setup = self._setup
        longest_deal = [0, 0, *work["hands"].tolist()]
        for seat, size in enumerate(work["hands"]):
            longest_deal += work["buffers"][seat * APART + LONGEST_DEAL :][:size].tolist()
        counts = work["counts"][:, : setup.variant.deck.counts[-1] + 1]
        counted = Counted.of_classes(counts, work["lengths"], longest_deal)
        counted.wars = +Counter(dict(enumerate(work["wars_by_depth"].tolist())))
        counted.capped = int(work["capped"])
        if counted.capped and setup.cap and setup.cap.decides:
            counted.lengths[setup.cap.rounds] += counted.capped
        return counted

    def _blank_work(self, listing: Listing, stay: int) -> Array:
        setup = self._setup
        works = aligned_zeros(1, WORK)
        work = works[0]
        work["hands"] = [len(hand) for hand in self._setup.start.hands]
        work["mirrored"] = self._merging.mirrored
        work["endings"] = self._endings
        # Most games that end do so within an epoch, and their length goes with the cards squared.
        epoch = min(max(setup.variant.deck.cards**2 // 16, 6), SWEEPS)
        # Under a cap the memo is no help and the engine is slow, so games stay as long as they can.
        share, work["last_age"] = (1, MOST_EPOCHS) if setup.cap else _STAYS[stay]
        work["sweeps"] = share * epoch
        work["counts_wars"] = setup.wars
        work["free"] = range(GAMES)
        work["free_count"] = GAMES
        if cap := setup.cap:
            work["cap"] = cap.rounds
            outcomes = (cap.outcome(lead, setup.variant.rules) for lead in (-1, 0, 1))
            work["capped_as"] = list(map(OUTCOMES.index, outcomes)) if cap.decides else LOOP
        else:
            work["stalemates"][stalemate.top_cards(setup.variant)] = True
        work["hands_back"] = _HANDS_BACK[listing]
        cursor = work["cursors"][DEAL:]
        cursor[SPLIT : SPLIT + 2] = cursor[TAIL : TAIL + 2] = work["hands"]
        cursor[PLACES] += DEALT
        return works

    def _flips(self, orders: Array, start: int, wait: int) -> Iterator[tuple[Array, Array, Array]]:
        """For each flip: the orders in which the first card wins, the second, and the waits after.

        They start at card `start`, and `wait` flips go face down first. Unmerged deals have none.
        """
        waits = np.full(len(orders), wait, np.int8)
        face_down = np.int8(self._merging.after_tie - 1)
        columns = orders.T[: max(2 * self._merging.flips - start, 0)]
        for first, second in zip(columns[::2], columns[1::2], strict=False):
            up = waits == 0
            tied = first == second
            won = self._beats[first, second]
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
            ends = ends | end
            last_end = np.maximum(last_end, end)
        facts["ends"], facts["last_end"] = ends, last_end
        facts["rounds"] = np.bitwise_count(ends) - 1
        return _Parts(cards, facts, waits)


def _endings(rules: Rules) -> Array:
    """By the cards that each holds, the outcome of a game in whose window no round finishes."""
    endings = np.full((2 * HAND + 1, 2 * HAND + 1), simd.UNKNOWN)
    endings[:, 0], endings[0, :] = OUTCOMES.index("p1"), OUTCOMES.index("p2")
    endings[0, 0] = OUTCOMES.index("p2" if rules.fault == "draw-to-p2" else "draw")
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
            rows = np.column_stack([rows[row], card.astype(np.uint8)])
            left = left[row]
            left[np.arange(len(row)), card] -= 1
    return rows

"""What a census asks of a back end, and the back end that takes any rules."""

from collections import Counter
from collections.abc import Iterator
from math import prod
from typing import Literal, NamedTuple

import numpy as np

from warchain import limits
from warchain.census.counts import Counted
from warchain.census.kernels.merging import MEMBERS, NUMBER, Merging, list_classes
from warchain.census.state_table import blank_states
from warchain.engine.encode import blank_keys, encode_rules
from warchain.engine.layout import KEY_HEAD, SPAN
from warchain.engine.shortcuts import MERGING, treats_seats_alike
from warchain.game.deck import orders
from warchain.game.setup import Setup
from warchain.support import uncompiled
from warchain.support.arrays import Array

Listing = Literal["nothing", "deals", "cycles"]  # what is wanted of the loops, beyond their number

_DEALS_A_PREFIX = 6_000
_LISTED_CARDS = 1 << 19
_DEAL_SECONDS = 30e-6  # to list its class in plain Python


class Classes(NamedTuple):
    """A row for each class that a back end hands on."""

    deals: Array  # keys
    facts: Array
    states: Array  # the key of a state that its game reaches late, or one whose sizes are all 0


def merging_of(setup: Setup) -> Merging:
    rules, (p1, p2) = setup.variant.rules, map(len, setup.start.hands)
    merges = setup.shuffled == "deck" and MERGING.plays(rules)
    cap = setup.cap
    takes_sides = cap is not None and cap.capped_as in ("p1", "p2")
    return Merging(
        # Merged deals meet only after their last merged round, which must not be past a cap.
        flips=min(p1, p2, cap.rounds if cap else p1) if merges else 0,
        # Merging stops at a tie that starts no war, since either player may get cards from it.
        after_tie=1 + (min(rules.face_down, p2) if rules.on_tie == "war" else p2),
        mirrored=int(merges and p1 == p2 and treats_seats_alike(rules) and not takes_sides),
        hand_boundary=0 if setup.shuffled == "deck" else p1,
        hand=p1,
        top=setup.variant.lowest_of_top(1),
    )


class Backend:
    """This one settles nothing itself, so the engine plays a deal of every class.

    A faster back end overrides all three methods.
    """

    def __init__(self, setup: Setup, prefix: int) -> None:
        self._setup, self._prefix, self._merging = setup, prefix, merging_of(setup)
        # Once this is refused, no part of the census runs as plain Python.
        uncompiled.affords(min(setup.deals, limits.COUNT) * _DEAL_SECONDS)

    @staticmethod
    def supports(setup: Setup) -> bool:
        return True

    @staticmethod
    def prefix_length(setup: Setup) -> int:
        """How many leading cards to fix, two by two, so that no prefix has too many deals."""
        p1, p2 = setup.start.hands
        left = [Counter(p1 + p2)] if setup.shuffled == "deck" else [Counter(p1), Counter(p2)]
        length = 0
        while length % 2 or prod(orders(cards.values()) for cards in left) > _DEALS_A_PREFIX:
            cards = next(cards for cards in left if cards.total())
            cards[cards.most_common(1)[0][0]] -= 1  # which leaves the most orders
            length += 1
        return length

    def count(self, firsts: Array, listing: Listing, part: Counted) -> Iterator[Classes]:
        """Add to `part` what can be settled under these prefixes, and yield the other classes.

        A loop that is counted but wanted for the listing is yielded too, as a COUNTED_LOOP. It has
        only what the listing needs: its deal, or a state on its cycle.
        """
        return self._classes(firsts, by_rank=False)

    def _classes(self, firsts: Array, by_rank: bool) -> Iterator[Classes]:
        """Every class, numbered as it is listed, or first by its rank (see `list_classes`)."""
        variant, firsts = self._setup.variant, firsts.copy()
        keys = blank_keys(_LISTED_CARDS // (KEY_HEAD + variant.deck.cards) + SPAN, variant)
        facts, ends = np.empty((len(keys), 4), np.int64), np.empty(SPAN, np.int64)
        rules, done, dealt = encode_rules(variant), 0, 0
        lister = list_classes.unless_small(python_seconds=0)
        while done < len(firsts):
            finished, count = lister(
                rules, self._merging, firsts[done:], self._prefix, ends=ends, keys=keys, facts=facts
            )
            ranks = (facts[:count, NUMBER] + done * SPAN) << 32 if by_rank else 0
            if self._setup.shuffled == "others":  # the hands all come from one split
                hand = keys[0, KEY_HEAD : KEY_HEAD + self._merging.hand]
                facts[:count, MEMBERS] = self._setup.weight(tuple(hand.tolist()))
            facts[:count, NUMBER] = ranks + np.arange(dealt, dealt + count)
            done, dealt = done + finished, dealt + count
            yield Classes(keys[:count], facts[:count], blank_states(count, variant))

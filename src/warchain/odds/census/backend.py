"""What a census asks of a back end, and the back end that takes any rules."""

from collections import Counter
from collections.abc import Iterator
from math import prod
from typing import Any, Literal, NamedTuple

import numpy as np

from warchain.engine.encode import blank_keys, encode_rules
from warchain.engine.layout import KEY_HEAD, SPAN
from warchain.engine.shortcuts import MERGING, treats_seats_alike
from warchain.game.deck import orders
from warchain.game.setup import Setup
from warchain.jobs.arrays import Array
from warchain.jobs.compiling.jit import Kernel
from warchain.jobs.compiling.modes import Mode
from warchain.odds.census.counts import Counted
from warchain.odds.census.kernels.merging import MEMBERS, NUMBER, Merging, list_classes
from warchain.odds.census.state_table import blank_states

# What is wanted of the loops, beyond their number. A *basin* is a cycle with a count of its deals.
Listing = Literal["nothing", "deals", "cycles", "basins"]
NAMING = ("cycles", "basins")  # the listings that must tell cycles apart

_DEALS_A_PREFIX = 6_000
_LISTED_CARDS = 1 << 19


class Classes(NamedTuple):
    """A row for each class that a back end hands on."""

    deals: Array  # keys
    facts: Array
    states: Array  # the key of a state that its game reaches late, or one whose sizes are all 0


def merging_of(setup: Setup) -> Merging:
    rules = setup.variant.rules
    (p1, p2) = map(len, setup.start.hands)
    merges = setup.shuffled == "deck" and MERGING.plays(rules)
    cap = setup.cap
    takes_sides = cap is not None and cap.capped_as in ("p1", "p2")
    return Merging(
        # Merged deals meet only after their last merged round, which must not be past a cap.
        flips=min(p1, p2, cap.rounds if cap else p1) if merges else 0,
        # Merging stops at equal cards that start no war, since either player may get them.
        after_tie=1 + (min(rules.face_down, p2) if rules.on_tie == "war" else p2),
        mirrored=int(merges and p1 == p2 and treats_seats_alike(rules) and not takes_sides),
        hand_boundary=0 if setup.shuffled == "deck" else p1,
        hand=p1,
        top=setup.variant.lowest_of_top(1),
    )


class Backend:
    """This one settles nothing itself, so the engine plays a deal of every class.

    A faster back end overrides all three methods. A job in plain Python gets this one, with the
    other's prefixes, and lists its loops in the same order.
    """

    kernel: Kernel[..., Any] = list_classes

    def __init__(self, setup: Setup, prefix: int, mode: Mode) -> None:
        self._mode = mode
        self._setup = setup
        self._prefix = prefix
        self._merging = merging_of(setup)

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
        variant = self._setup.variant
        firsts = firsts.copy()
        keys = blank_keys(_LISTED_CARDS // (KEY_HEAD + variant.deck.cards) + SPAN, variant)
        facts, ends = np.empty((len(keys), 4), np.int64), np.empty(SPAN, np.int64)
        rules = encode_rules(variant)
        done = 0
        dealt = 0
        while done < len(firsts):
            finished, count = self._mode.runner(list_classes)(
                rules, self._merging, firsts[done:], self._prefix, ends=ends, keys=keys, facts=facts
            )
            sort_keys = (facts[:count, NUMBER] + done * SPAN) << 32
            if self._setup.shuffled == "others":  # the hands all come from one split
                hand = keys[0, KEY_HEAD : KEY_HEAD + self._merging.hand]
                facts[:count, MEMBERS] = self._setup.weight(tuple(hand.tolist()))
            facts[:count, NUMBER] = sort_keys + np.arange(dealt, dealt + count)
            done, dealt = done + finished, dealt + count
            yield Classes(keys[:count], facts[:count], blank_states(count, variant))

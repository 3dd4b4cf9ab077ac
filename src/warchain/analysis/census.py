"""The census: every deal of a deck under fixed rules, one game for each class that merges."""

from collections import Counter
from collections.abc import Generator
from contextlib import closing
from typing import Literal, NamedTuple

import numpy as np

from warchain import limits
from warchain.errors import LimitError
from warchain.game.deck import orders
from warchain.game.round import OUTCOMES
from warchain.game.rules import treats_seats_alike
from warchain.game.setup import Setup
from warchain.kernels.census import PADDING, PLAN, count_deals
from warchain.kernels.deal_classes import list_prefixes
from warchain.kernels.encode import blank_flight, blank_games, blank_keys, encode_rules
from warchain.kernels.records import FLIGHT, KEY, KEY_HEAD, SPAN, UNDECIDED, Array
from warchain.work.chunks import run_chunks
from warchain.work.progress import progress

_DEALS_A_PREFIX = 6_000
_PREFIXES_A_CHUNK = 4_096
_LISTED_CARDS = 1 << 21

Listing = Literal["nothing", "deals", "cycles"]


class Counted(NamedTuple):
    """A part of the census."""

    counts: Array  # [top cards dealt to P1, outcome]
    lengths: Counter[int]
    longest_deal: Array
    loops: Array  # for each looping class, the key of a deal or of its cycle's least state...
    loop_facts: Array  # ...and its number of deals and its period


class Census:
    """Iterating gives the parts in a fixed order. `listing` may be changed on the way."""

    def __init__(self, setup: Setup, jobs: int | None, listing: Listing) -> None:
        self.listing = listing
        self._setup, self._jobs = setup, jobs
        pack, (p1, p2) = setup.pack, setup.start.hands
        self._rules = encode_rules(pack)
        self._wall = len(p1) if setup.shuffled == "hands" else 0
        self._prefix = _prefix_length([p1, p2] if self._wall else [p1 + p2])
        self._plan = np.zeros(1, PLAN)
        self._plan["prefix"], self._plan["wall"] = self._prefix, self._wall
        self._plan["top"], self._plan["tops"] = pack.lowest_of_top(1), pack.deck.counts[-1]
        alike = not self._wall and len(p1) == len(p2) and treats_seats_alike(pack.rules)
        self._plan["mirrored"] = alike
        self._next_order: Array | None = np.array(p1 + p2, KEY)

    def parts(self) -> Generator[Counted, None, None]:
        counted = 0
        chunks = run_chunks(self._take, self._count, self._jobs, _PREFIXES_A_CHUNK)
        with progress("deals", self._setup.deals) as advance, closing(chunks):
            for part in chunks:
                if part.counts[:, UNDECIDED].any():
                    raise LimitError(
                        f"a game outlasted the census's limit of {limits.DEFAULT_MAX_ROUNDS:,} "
                        "rounds; use `warchain simulate` with a larger --max-rounds"
                    )
                counted += int(part.counts.sum())
                advance(int(part.counts.sum()))
                yield part
        if counted != self._setup.deals:
            raise ArithmeticError(f"the census counted {counted} of {self._setup.deals} deals")

    def _take(self, size: int) -> Array | None:
        if self._next_order is None:
            return None
        firsts, ends = np.empty((size, len(self._next_order)), KEY), np.empty(SPAN, np.int64)
        count, more = list_prefixes(
            self._rules, self._next_order, self._prefix, self._wall, ends, firsts
        )
        if not more:
            self._next_order = None
        return firsts[:count]

    def _count(self, firsts: Array, halt: Array) -> Counted:
        pack, plan, games = self._setup.pack, self._plan.copy(), blank_games()
        plan["lists_loops"], plan["finds_cycles"] = (
            self.listing != "nothing",
            self.listing == "cycles",
        )
        counts = np.zeros((pack.deck.counts[-1] + 1, len(OUTCOMES)), np.int64)
        # Untouched pages of this cost nothing, and it lets no length overflow a sum.
        lengths = np.zeros(2 * limits.DEFAULT_MAX_ROUNDS + 1, np.int64)
        longest_deal, ends = blank_keys(1, pack)[0], np.empty(SPAN, np.int64)
        deals = np.zeros((FLIGHT + 1, len(longest_deal) + PADDING), KEY)
        loops = blank_keys(_LISTED_CARDS // (KEY_HEAD + pack.deck.cards), pack)
        facts = np.empty((len(loops), 3), np.int64)
        found_loops, found_facts = [loops[:0]], [facts[:0, :2]]
        while plan["done"][0] < len(firsts) and not halt[0]:
            count_deals(
                *(self._rules, plan, games, blank_flight(), firsts, ends, deals),
                *(counts, lengths, longest_deal, loops, facts, halt),
            )
            in_order = np.argsort(facts[: plan["listed"][0], 2], kind="stable")
            found_loops.append(loops[in_order])
            found_facts.append(facts[in_order, :2])
        seen = np.flatnonzero(lengths[: plan["longest"][0] + 1])
        return Counted(
            counts,
            Counter(dict(zip(seen.tolist(), lengths[seen].tolist(), strict=True))),
            longest_deal,
            np.concatenate(found_loops),
            np.concatenate(found_facts),
        )


def _prefix_length(groups: list[tuple[int, ...]]) -> int:
    """How many leading cards to fix, two by two, so that no prefix has too many deals under it.

    Cards are permuted within each group. Most orders remain when the commonest cards are taken.
    """
    left = [Counter(group) for group in groups]
    length = 0
    while length % 2 or np.prod([float(orders(c.values())) for c in left]) > _DEALS_A_PREFIX:
        cards = next(cards for cards in left if cards.total())
        cards[cards.most_common(1)[0][0]] -= 1
        length += 1
    return length

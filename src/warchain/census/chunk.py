"""Counting one chunk of a census: the sieve takes what it can, and the rest is played in full."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Literal

import numpy as np

from warchain import limits
from warchain.census.cycle_memo import CycleMemo
from warchain.census.kernels import simd as sieve
from warchain.census.kernels.merging import list_classes
from warchain.census.simd_backend import Sieve, suits_sieve
from warchain.engine.batches import Batch, BatchPlayer
from warchain.engine.encode import blank_keys, decode_state, encode_rules, encode_state
from warchain.engine.endings import COUNTS, LEAST
from warchain.engine.layout import (
    ENDING,
    IMAGES,
    KEY_HEAD,
    LOOP,
    MEMBERS,
    NUMBER,
    SPAN,
    TOPS,
    UNDECIDED,
)
from warchain.errors import LimitError
from warchain.game.round import OUTCOMES
from warchain.game.rules import treats_seats_alike
from warchain.game.setup import Setup
from warchain.game.whole_game import play_out
from warchain.support.arrays import Array

Listing = Literal["nothing", "deals", "cycles"]

_HANDS_BACK = {"nothing": sieve.NOTHING, "deals": sieve.DEALS, "cycles": sieve.CYCLES}
_LISTED_CARDS = 1 << 19
_MIRRORED_OUTCOMES = [1, 0, 2, 3]
# So few games of so small a deck take less time in plain Python than the kernels take to compile.
_PLAIN_GAMES, _PLAIN_DEALS = 300, 100_000


@dataclass
class Counted:
    """A part of the census."""

    counts: Array  # [top cards dealt to P1, outcome]
    lengths: Counter[int] = field(default_factory=Counter)
    longest_deal: list[int] = field(default_factory=list)  # the least key of those played
    # For looping classes: keys of deals or of cycles' least states, and rows of deals and period.
    loops: list[tuple[Array, Array]] = field(default_factory=list)

    @classmethod
    def nothing(cls, setup: Setup) -> "Counted":
        return cls(np.zeros((setup.variant.deck.counts[-1] + 1, UNDECIDED), np.int64))

    def add(self, other: "Counted") -> None:
        """All but the loops."""
        rivals = [(-max(p.lengths), p.longest_deal) for p in (self, other) if p.lengths]
        self.longest_deal = min(rivals)[1] if rivals else []
        self.counts += other.counts
        self.lengths.update(other.lengths)


def is_mirrored(setup: Setup) -> bool:
    p1, p2 = setup.start.hands
    return (
        setup.shuffled == "deck" and len(p1) == len(p2) and treats_seats_alike(setup.variant.rules)
    )


def wall_of(setup: Setup) -> int:
    """As in `list_prefixes`."""
    return len(setup.start.hands[0]) if setup.shuffled == "hands" else 0


def count_part(setup: Setup, prefix: int, listing: Listing, firsts: Array, halt: Array) -> Counted:
    """Count the deals under these prefixes."""
    part, listed = Counted.nothing(setup), []
    state = np.zeros(1, sieve.SIEVE) if suits_sieve(setup) else None
    if state is not None:
        classes = _sieve(setup, prefix).sift(firsts, _HANDS_BACK[listing], state)
    else:
        classes = _every_class(setup, prefix, firsts)
    for keys, facts in classes:
        if halt[0]:
            return part
        looping = facts[:, TOPS] < 0
        if not looping.all():
            (unsettled,) = np.nonzero(~looping)
            endings = _play(setup, keys[unsettled], COUNTS, halt).endings
            if halt[0]:
                return part
            part.add(_tally(setup, keys[unsettled], facts[unsettled], endings))
            looping[unsettled] = endings["outcome"] == LOOP
        if listing != "nothing" and looping.any():
            listed.append(_with_images(keys[looping], facts[looping]))
    if state is not None:
        part.add(_sifted(setup, state[0]))
    if listed:
        keys, facts = map(np.concatenate, zip(*listed, strict=True))
        if listing == "deals":
            order = np.argsort(facts[:, NUMBER], kind="stable")
            part.loops = [(keys[order], facts[order][:, [MEMBERS]])]
        else:
            play = partial(_play, setup, detail=LEAST, halt=halt)
            part.loops = [_memo(setup).basins(keys, facts[:, MEMBERS], play, halt)]
    return part


@lru_cache(1)
def _sieve(setup: Setup, prefix: int) -> Sieve:
    return Sieve(setup.variant, prefix, is_mirrored(setup))


@lru_cache(1)
def _memo(setup: Setup) -> CycleMemo:
    return CycleMemo(KEY_HEAD + setup.variant.deck.cards)


def _every_class(setup: Setup, prefix: int, firsts: Array) -> Iterator[tuple[Array, Array]]:
    variant, firsts = setup.variant, firsts.copy()
    keys = blank_keys(_LISTED_CARDS // (KEY_HEAD + variant.deck.cards) + SPAN, variant)
    facts, ends, done, dealt = np.empty((len(keys), 4), np.int64), np.empty(SPAN, np.int64), 0, 0
    plan = prefix, wall_of(setup), is_mirrored(setup), variant.lowest_of_top(1)
    while done < len(firsts):
        finished, count = list_classes(
            encode_rules(variant), firsts[done:], *plan, ends, keys, facts
        )
        facts[:count, NUMBER] = np.arange(dealt, dealt + count)
        done, dealt = done + finished, dealt + count
        yield keys[:count], facts[:count]


def _play(setup: Setup, keys: Array, detail: int, halt: Array) -> Batch:
    variant, seeds = setup.variant, np.zeros(len(keys), np.uint64)
    if len(keys) > _PLAIN_GAMES or setup.deals > _PLAIN_DEALS or variant.deck.cards > 20:
        return BatchPlayer(variant, limits.DEFAULT_MAX_ROUNDS, detail).play(keys, seeds, halt)
    batch = Batch(keys, seeds, np.zeros(len(keys), ENDING), keys.copy())
    for key, row, least in zip(keys, batch.endings, batch.cycles, strict=True):
        ending = play_out(decode_state(key), variant, 0, limits.DEFAULT_MAX_ROUNDS)
        row["outcome"], row["rounds"] = OUTCOMES.index(ending.outcome), ending.rounds or 0
        if ending.least:
            row["period"], least[:] = ending.period, encode_state(ending.least, variant)
    return batch


def _tally(setup: Setup, keys: Array, facts: Array, endings: Array) -> Counted:
    outcomes, members = endings["outcome"], facts[:, MEMBERS]
    if (outcomes == UNDECIDED).any():
        raise LimitError(
            f"a game outlasted the census's limit of {limits.DEFAULT_MAX_ROUNDS:,} rounds; "
            "use `warchain simulate` with a larger --max-rounds"
        )
    counts = np.zeros((2, *Counted.nothing(setup).counts.shape), np.int64)
    np.add.at(
        counts.ravel(),
        np.ravel_multi_index((facts[:, IMAGES] - 1, facts[:, TOPS], outcomes), counts.shape),
        members,
    )
    rounds = endings["rounds"] * (outcomes < LOOP)
    lengths = np.zeros(rounds.max() + 1, np.int64)
    np.add.at(lengths, rounds, members * facts[:, IMAGES])
    return _counted(counts, lengths, min(keys[rounds == rounds.max()].tolist()))


def _sifted(setup: Setup, state: Array) -> Counted:
    counts = state["counts"][:, : setup.variant.deck.counts[-1] + 1]
    deal = state["longest_deal"][0, : KEY_HEAD + setup.variant.deck.cards]
    return _counted(counts, state["lengths"], deal.tolist())


def _counted(counts: Array, lengths: Array, longest_deal: list[int]) -> Counted:
    """From counts of classes that stand alone, and of those that stand for their images too."""
    seen = np.flatnonzero(lengths[1:]) + 1
    return Counted(
        counts[0] + counts[1] + counts[1, ::-1][:, _MIRRORED_OUTCOMES],
        Counter(dict(zip(seen.tolist(), lengths[seen].tolist(), strict=True))),
        longest_deal,
    )


def _with_images(keys: Array, facts: Array) -> tuple[Array, Array]:
    """Add the mirror images that these states, which have no piles, stand for."""
    twice = facts[:, IMAGES] == 2
    images = keys[twice]
    held1, held2, places = images[:, 2:3], images[:, 3:4], np.arange(keys.shape[1] - KEY_HEAD)
    sources = np.where(places < held1 + held2, (places + held1) % (held1 + held2), places)
    images[:, KEY_HEAD:] = np.take_along_axis(images[:, KEY_HEAD:], sources, axis=1)
    images[:, 2:KEY_HEAD] = images[:, [3, 2]]
    return np.concatenate([keys, images]), np.concatenate([facts, facts[twice]])

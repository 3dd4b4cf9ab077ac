"""Counting one chunk of a census: its back end settles what it can, and the engine the rest."""

from collections import Counter
from functools import lru_cache

import numpy as np

from warchain import limits
from warchain.engine import shortcuts
from warchain.engine.batches import Batch, play_deals
from warchain.engine.layout import LOOP, UNDECIDED
from warchain.errors import LimitError
from warchain.game.setup import Setup
from warchain.jobs.arrays import Array
from warchain.jobs.compiling.modes import COMPILED, Mode
from warchain.odds.census.backend import NAMING, Backend, Classes, Listing, merging_of
from warchain.odds.census.counts import Counted
from warchain.odds.census.cycle_memo import NO_CYCLE, CycleMemo
from warchain.odds.census.kernels.merging import COUNTED_LOOP, IMAGES, MEMBERS, NUMBER, TOPS
from warchain.odds.census.simd_backend import SimdBackend
from warchain.odds.census.state_table import mirror_images


def backend_for(setup: Setup) -> type[Backend]:
    return next(kind for kind in (SimdBackend, Backend) if kind.supports(setup))


def count_part(
    setup: Setup,
    prefix: int,
    listing: Listing,
    mode: Mode,
    heard: dict[str, int],
    firsts: Array,
    halt: Array,
) -> Counted:
    """Count the deals under these prefixes. `heard` is as in `CycleMemo.news`."""
    mode = mode if mode.is_plain else COMPILED  # a cluster sends a new copy with every chunk
    backend = _backend(setup, prefix, mode, *shortcuts.switched_off)
    memo = _memo(setup, listing in NAMING, mode, *shortcuts.switched_off)
    if memo.full:
        _memo.cache_clear()  # the next chunk starts afresh
    part = Counted.nothing(setup)
    listed = []
    for classes in backend.count(firsts, listing, part):
        deals, facts, _ = classes
        looping, cycles = _settle(setup, classes, memo, part, halt)
        if halt[0]:
            return part
        if listing == "deals" and looping.any():
            listed.append([deals[looping], facts[looping]])
        elif listing == "basins" and looping.any():
            by_class = cycles, facts[:, MEMBERS].copy(), facts[:, IMAGES] == 2
            listed.append([each if looping.all() else each[looping] for each in by_class])
    columns = [np.concatenate(column) for column in zip(*listed, strict=True)]
    if columns and listing == "deals":
        part.loops = [_in_order(*columns)]
    elif columns and not halt[0]:
        cycles, members, twice = columns
        part.loops = [memo.basins(cycles, members, twice, halt)]
    elif listing == "cycles":
        part.news = memo.news(heard, bool(merging_of(setup).mirrored), halt)
    return part


@lru_cache(1)
def _backend(setup: Setup, prefix: int, mode: Mode, *switched_off: str) -> Backend:
    """Its tables take a while to make, so they are kept from one chunk to the next."""
    kind = Backend if mode.is_plain else backend_for(setup)
    # A checkpoint keeps the prefix that it began with, which may be too short for the tables.
    return (kind if prefix >= kind.prefix_length(setup) else Backend)(setup, prefix, mode)


@lru_cache(1)
def _memo(setup: Setup, names_cycles: bool, mode: Mode, *switched_off: str) -> CycleMemo:
    return CycleMemo(setup.variant, names_cycles, mode)


def _settle(
    setup: Setup, classes: Classes, memo: CycleMemo, part: Counted, halt: Array
) -> tuple[Array, Array]:
    """Add to `part` the classes that are not yet counted.

    Returns which of them all loop and, if cycles are listed, the memo's number for each one's.
    """
    deals, facts, states = classes
    is_counted = facts[:, TOPS] == COUNTED_LOOP
    # A key's sizes are in its first word. Under a cap, it is not enough to know that a game loops.
    asked = (states.view(np.uint64)[:, 0] != 0) & (not setup.cap)
    if not memo.names_cycles:
        asked &= ~is_counted
    cycles = np.full(len(facts), NO_CYCLE, np.int32)
    if asked.any():
        cycles[asked] = memo.cycles_of(states if asked.all() else states.compress(asked, 0), halt)
    looping = cycles != NO_CYCLE
    if halt[0]:
        return looping, cycles
    if (asked & is_counted & ~looping).any():  # a stalemate whose cycle was not reached
        raise _outlasted()
    if (uncounted := looping & ~is_counted).any():
        counts = _counts(setup, facts.compress(uncounted, axis=0), LOOP)
        part.add(Counted.of_classes(counts, lengths=np.zeros(1), longest_deal=[]))
    looping |= is_counted
    if len(rows := np.flatnonzero(~looping)):
        seeds = np.zeros(len(rows), np.uint64)
        max_rounds = limits.DEFAULT_MAX_ROUNDS
        played = play_deals(setup, deals[rows], seeds, max_rounds, memo.detail, halt, memo.mode)
        if halt[0]:
            return looping, cycles
        part.add(_tally(setup, played, facts[rows]))
        looping[rows] = loops = played.endings["outcome"] == LOOP
        if memo.names_cycles and loops.any():
            cycles[rows[loops]] = memo.cycles_of(played.cycles[loops], halt)
    return looping, cycles


def _outlasted() -> LimitError:
    return LimitError(
        f"a game outlasted the census's limit of {limits.DEFAULT_MAX_ROUNDS:,} rounds; "
        "use `warchain simulate` with a larger --max-rounds"
    )


def _tally(setup: Setup, played: Batch, facts: Array) -> Counted:
    capped = np.zeros(len(facts), bool) if played.capped is None else played.capped
    outcomes = played.endings["outcome"].copy()
    outcomes[capped & (outcomes == UNDECIDED)] = LOOP
    if (outcomes == UNDECIDED).any():
        raise _outlasted()
    deals = facts[:, MEMBERS] * facts[:, IMAGES]
    # A cap may be too large to be the length of an array, so capped games are added apart.
    rounds = played.endings["rounds"] * ((outcomes < LOOP) & ~capped)
    lengths = np.zeros(rounds.max() + 1, np.int64)
    np.add.at(lengths, rounds, deals)
    longest_deal = _least(played.deals[rounds == max(rounds.max(), 1)])
    counted = Counted.of_classes(_counts(setup, facts, outcomes), lengths, longest_deal)
    counted.capped = int(deals[capped].sum())
    if counted.capped and setup.cap and setup.cap.decides:
        rivals = [counted.longest_deal] if counted.lengths[setup.cap.rounds] else []
        counted.longest_deal = min([_least(played.deals[capped]), *rivals])
        counted.lengths[setup.cap.rounds] += counted.capped
    if played.wars is not None:
        if int(played.wars.max()) * int(deals.sum()) >= 2**63:
            deals = deals.astype(object)
        counted.wars = +Counter(dict(enumerate((deals @ played.wars).tolist())))
    return counted


def _counts(setup: Setup, facts: Array, outcomes: Array | int) -> Array:
    """As `Counted.of_classes` takes them."""
    counts = np.zeros((2, *Counted.nothing(setup).counts.shape), np.int64)
    _, by_tops, by_outcome = counts.shape
    cells = ((facts[:, IMAGES] - 1) * by_tops + facts[:, TOPS]) * by_outcome + outcomes
    np.add.at(counts.ravel(), cells, facts[:, MEMBERS])
    return counts


def _least(keys: Array) -> list[int]:
    """The least row, or an empty list if there is none."""
    for column in range(keys.shape[1]):
        if len(keys) > 1:
            keys = keys[keys[:, column] == keys[:, column].min()]
    return keys[:1].ravel().tolist()


def _in_order(deals: Array, facts: Array) -> tuple[Array, Array]:
    """Looping classes as they were listed, each followed by the mirror image that it stands for."""
    twice = facts[:, IMAGES] == 2
    deals = np.concatenate([deals, mirror_images(deals[twice])])
    facts = np.concatenate([facts, facts[twice]])
    order = np.argsort(facts[:, NUMBER], kind="stable")
    return deals[order], facts[order][:, [MEMBERS]]

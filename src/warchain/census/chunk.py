"""Counting one chunk of a census: its back end settles what it can, and the engine the rest."""

from collections import Counter
from functools import lru_cache

import numpy as np

from warchain import limits
from warchain.census.backend import Backend, Classes, Listing
from warchain.census.counts import Counted
from warchain.census.cycle_memo import NO_CYCLE, CycleMemo
from warchain.census.kernels.merging import COUNTED_LOOP, IMAGES, MEMBERS, NUMBER, TOPS
from warchain.census.simd_backend import SimdBackend
from warchain.census.state_table import mirror_images
from warchain.engine import shortcuts
from warchain.engine.batches import play_deals
from warchain.engine.endings import COUNTS, LEAST
from warchain.engine.layout import LOOP, UNDECIDED
from warchain.errors import LimitError
from warchain.game.setup import Setup
from warchain.support.arrays import Array


def backend_for(setup: Setup) -> type[Backend]:
    return next(kind for kind in (SimdBackend, Backend) if kind.supports(setup))


def count_part(setup: Setup, prefix: int, listing: Listing, firsts: Array, halt: Array) -> Counted:
    """Count the deals under these prefixes."""
    backend = _backend(setup, prefix, *shortcuts.switched_off)
    memo = _memo(setup, listing == "cycles", *shortcuts.switched_off)
    if memo.full:
        _memo.cache_clear()  # the next chunk starts afresh
    part, listed = Counted.nothing(setup), []
    for classes in backend.count(firsts, listing, part):
        looping = classes.facts[:, TOPS] == COUNTED_LOOP
        if setup.cap or setup.wars:
            looping = _replay(setup, classes, listing, part, halt)
        elif len(rows := np.flatnonzero(~looping)):
            outcomes, rounds = _settle(classes, rows, memo, halt)
            if not halt[0]:
                part.add(_tally(setup, classes, rows, outcomes, rounds))
            looping[rows] = outcomes == LOOP
        if halt[0]:
            return part
        if listing == "nothing" or not looping.any():
            continue
        deals, facts, states = classes
        if listing == "deals":
            listed.append([deals[looping], facts[looping]])
            continue
        if not looping.all():
            states, facts = states.compress(looping, axis=0), facts.compress(looping, axis=0)
        cycles = memo.cycles_of(states, halt)
        listed.append([cycles, facts[:, MEMBERS].copy(), facts[:, IMAGES] == 2])
    columns = [np.concatenate(column) for column in zip(*listed, strict=True)]
    if columns and listing == "deals":
        part.loops = [_in_order(*columns)]
    elif columns and not halt[0]:
        cycles, members, twice = columns
        part.loops = [memo.basins(cycles, members, twice, halt)]
    return part


@lru_cache(1)
def _backend(setup: Setup, prefix: int, *switched_off: str) -> Backend:
    """Its tables take a while to make, so they are kept from one chunk to the next."""
    kind = backend_for(setup)
    # A checkpoint keeps the prefix that it began with, which may be too short for the tables.
    return (kind if prefix >= kind.prefix_length(setup) else Backend)(setup, prefix)


@lru_cache(1)
def _memo(setup: Setup, names_cycles: bool, *switched_off: str) -> CycleMemo:
    return CycleMemo(setup.variant, names_cycles)


def _settle(classes: Classes, rows: Array, memo: CycleMemo, halt: Array) -> tuple[Array, Array]:
    """These classes' outcomes and lengths. A loop that had to be played gets a state too."""
    outcomes, rounds = np.full(len(rows), LOOP), np.zeros(len(rows), np.int64)
    states = classes.states.take(rows, axis=0)
    known = states.view(np.uint64)[:, 0] != 0  # a key's sizes are its first word
    if known.any():
        known[known] = memo.cycles_of(states.compress(known, axis=0), halt) != NO_CYCLE
    if not known.all():
        played = memo.play(classes.deals.take(rows[~known], axis=0), halt)
        outcomes[~known], rounds[~known] = played.endings["outcome"], played.endings["rounds"]
        if len(played.cycles):
            classes.states[rows[~known], : played.cycles.shape[1]] = played.cycles
    return outcomes, rounds * (outcomes < LOOP)


def _replay(setup: Setup, classes: Classes, listing: Listing, part: Counted, halt: Array) -> Array:
    """Add every class to `part`, under a cap or with its wars. Returns which of them loop."""
    deals, facts, states = classes
    detail, seeds = LEAST if listing == "cycles" else COUNTS, np.zeros(len(deals), np.uint64)
    played = play_deals(setup, deals, seeds, limits.DEFAULT_MAX_ROUNDS, detail, halt)
    looping: Array = played.endings["outcome"] == LOOP
    if halt[0] or played.capped is None:
        return looping
    if len(played.cycles):
        states[:, : played.cycles.shape[1]] = played.cycles
    outcomes, capped = played.endings["outcome"].copy(), played.capped
    outcomes[capped & (outcomes == UNDECIDED)] = LOOP
    # A cap may be too large to be the length of an array, so capped games are added apart.
    rounds = played.endings["rounds"] * ((outcomes < LOOP) & ~capped)
    counted = _tally(setup, classes, np.arange(len(deals)), outcomes, rounds)
    weights = facts[:, MEMBERS] * facts[:, IMAGES]
    counted.capped = int(weights[capped].sum())
    if counted.capped and setup.cap and setup.cap.decides:
        rivals = [counted.longest_deal] if counted.lengths[setup.cap.rounds] else []
        counted.longest_deal = min([_least(deals[capped]), *rivals])
        counted.lengths[setup.cap.rounds] += counted.capped
    if played.wars is not None:
        if int(played.wars.max()) * int(weights.sum()) >= 2**63:
            weights = weights.astype(object)
        counted.wars = +Counter(dict(enumerate((weights @ played.wars).tolist())))
    part.add(counted)
    return looping


def _least(keys: Array) -> list[int]:
    """The least row, or an empty list if there is none."""
    for column in range(keys.shape[1]):
        if len(keys) > 1:
            keys = keys[keys[:, column] == keys[:, column].min()]
    return keys[:1].ravel().tolist()


def _tally(setup: Setup, classes: Classes, rows: Array, outcomes: Array, rounds: Array) -> Counted:
    facts = classes.facts.take(rows, axis=0)
    members = facts[:, MEMBERS]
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
    lengths = np.zeros(rounds.max() + 1, np.int64)
    np.add.at(lengths, rounds, members * facts[:, IMAGES])
    longest = classes.deals[rows[rounds == max(rounds.max(), 1)]]
    return Counted.of_classes(counts, lengths, _least(longest))


def _in_order(deals: Array, facts: Array) -> tuple[Array, Array]:
    """Looping classes as they were listed, each followed by the mirror image that it stands for."""
    twice = facts[:, IMAGES] == 2
    deals = np.concatenate([deals, mirror_images(deals[twice])])
    facts = np.concatenate([facts, facts[twice]])
    order = np.argsort(facts[:, NUMBER], kind="stable")
    return deals[order], facts[order][:, [MEMBERS]]

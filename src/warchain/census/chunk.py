"""Counting one chunk of a census: its back end settles what it can, and the engine the rest."""

from functools import lru_cache, partial

import numpy as np

from warchain import limits
from warchain.census.backend import Backend, Classes, Listing
from warchain.census.counts import Counted
from warchain.census.cycle_memo import CycleMemo
from warchain.census.kernels.merging import COUNTED_LOOP, IMAGES, MEMBERS, NUMBER, TOPS
from warchain.census.simd_backend import SimdBackend
from warchain.engine import shortcuts
from warchain.engine.batches import Batch, BatchPlayer
from warchain.engine.endings import COUNTS, LEAST
from warchain.engine.layout import KEY_HEAD, LOOP, UNDECIDED
from warchain.errors import LimitError
from warchain.game.setup import Setup
from warchain.support.arrays import Array


def backend_for(setup: Setup) -> type[Backend]:
    return next(kind for kind in (SimdBackend, Backend) if kind.supports(setup))


def count_part(setup: Setup, prefix: int, listing: Listing, firsts: Array, halt: Array) -> Counted:
    """Count the deals under these prefixes."""
    part, listed = Counted.nothing(setup), []
    for keys, facts in _backend(setup, prefix, *shortcuts.switched_off).count(
        firsts, listing, part
    ):
        if halt[0]:
            return part
        looping = facts[:, TOPS] == COUNTED_LOOP
        if not looping.all():
            (unsettled,) = np.nonzero(~looping)
            endings = _play(setup, keys[unsettled], COUNTS, halt).endings
            if halt[0]:
                return part
            part.add(_tally(setup, keys[unsettled], facts[unsettled], endings))
            looping[unsettled] = endings["outcome"] == LOOP
        if listing != "nothing" and looping.any():
            listed.append(_with_images(keys[looping], facts[looping]))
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
def _backend(setup: Setup, prefix: int, *switched_off: str) -> Backend:
    """Its tables take a while to make, so they are kept from one chunk to the next."""
    return backend_for(setup)(setup, prefix)


@lru_cache(1)
def _memo(setup: Setup) -> CycleMemo:
    return CycleMemo(KEY_HEAD + setup.variant.deck.cards)


def _play(setup: Setup, keys: Array, detail: int, halt: Array) -> Batch:
    player = BatchPlayer(setup.variant, limits.DEFAULT_MAX_ROUNDS, detail)
    return player.play(keys, np.zeros(len(keys), np.uint64), halt)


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
    return Counted.of_classes(counts, lengths, min(keys[rounds == rounds.max()].tolist()))


def _with_images(keys: Array, facts: Array) -> Classes:
    """Add the mirror images that these states, which have no piles, stand for."""
    twice = facts[:, IMAGES] == 2
    images = keys[twice]
    held1, held2, places = images[:, 2:3], images[:, 3:4], np.arange(keys.shape[1] - KEY_HEAD)
    sources = np.where(places < held1 + held2, (places + held1) % (held1 + held2), places)
    images[:, KEY_HEAD:] = np.take_along_axis(images[:, KEY_HEAD:], sources, axis=1)
    images[:, 2:KEY_HEAD] = images[:, [3, 2]]
    return np.concatenate([keys, images]), np.concatenate([facts, facts[twice]])

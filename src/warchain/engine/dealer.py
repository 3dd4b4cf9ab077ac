"""Dealing sampled games. Each depends only on the sample's seed and the game's own number.

A deal is a key (see `layout`), made by shuffling runs of a sorted one. Each run is given as (start,
count). A key's cards start at place 4, so with six cards (4, 6) shuffles the whole deck, and (4, 3)
with (7, 3) shuffles each hand.
"""

import numpy as np

from warchain.engine.layout import KEY_HEAD
from warchain.engine.stream import GAMMA, mix, shuffle_run
from warchain.game.chance import SEED_BITS
from warchain.support.arrays import Array
from warchain.support.jit import kernel


@kernel
def deal_games(
    start: Array, runs: Array, seed: np.uint64, first: int, deals: Array, seeds: Array
) -> None:
    """Deal games `first` onward, by shuffling each (start, count) run of the start key's cards."""
    for i in range(len(deals)):
        deal = deals[i]
        for place in range(np.uint64(len(start))):
            deal[place] = start[place]
        stream = mix(mix(seed) + np.uint64(first + i + 1) * GAMMA)
        for run in range(len(runs)):
            stream = shuffle_run(deal, runs[run, 0], runs[run, 1], stream)
        seeds[i] = mix(stream + GAMMA) >> np.uint64(64 - SEED_BITS)


@kernel
def count_dealt(deals: Array, bounds: Array, counts: Array) -> None:
    """For each (low, high) bound and each deal, count P1's cards from low to below high."""
    for i in range(len(deals)):
        deal = deals[i]
        hand = KEY_HEAD + np.int64(deal[0]) + np.int64(deal[1])
        for row in range(len(bounds)):
            low, width = np.uint64(bounds[row, 0]), np.uint64(bounds[row, 1] - bounds[row, 0])
            count = 0
            for start, size in ((KEY_HEAD, np.int64(deal[0])), (hand, np.int64(deal[2]))):
                for place in range(np.uint64(start), np.uint64(start + size)):
                    count += int(np.uint64(deal[place]) - low < width)
            counts[row, i] = count

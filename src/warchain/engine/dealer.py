"""Dealing sampled games. Each depends only on the sample's seed and the game's own number.

A deal is a key (see `layout`), made by shuffling runs of a sorted one. Each run is given as (start,
count). A key's cards start at place 4, so with six cards (4, 6) shuffles the whole deck, and (4, 3)
with (7, 3) shuffles each hand.
"""

import numpy as np

from warchain.engine.layout import KEY_HEAD
from warchain.engine.stream import GAMMA, mix, shuffle_run
from warchain.game.chance import SEED_BITS
from warchain.jobs.arrays import Array
from warchain.jobs.compiling.jit import kernel

COUNT_BITS = 16  # enough for any number of cards


@kernel
def deal_games(runs: Array, seed: np.uint64, first: int, deals: Array, seeds: Array) -> None:
    """Deal games `first` onward, by shuffling each (start, count) run of each key in `deals`."""
    for i in range(len(deals)):
        stream = mix(mix(seed) + np.uint64(first + i + 1) * GAMMA)
        for run in range(len(runs)):
            stream = shuffle_run(deals[i, runs[run, 0] :], 0, runs[run, 1], stream, -1)
        seeds[i] = mix(stream + GAMMA) >> np.uint64(64 - SEED_BITS)


@kernel
def count_dealt(deals: Array, outcomes: Array, members: Array, dealt: Array) -> None:
    """Add each game to `dealt[g, n, outcome]`, if P1 has n cards of group g.

    Bit `COUNT_BITS` * g of `members[card]` is set if the card is in group g, so that one sum counts
    all the groups.
    """
    for i in range(len(deals)):
        deal = deals[i]
        total = 0
        hand = KEY_HEAD + np.int64(deal[0]) + np.int64(deal[1])
        for start, size in ((KEY_HEAD, np.int64(deal[0])), (hand, np.int64(deal[2]))):
            for place in range(np.uint64(start), np.uint64(start + size)):
                total += members[deal[place]]
        for group in range(len(dealt)):
            dealt[group, total >> COUNT_BITS * group & (1 << COUNT_BITS) - 1, outcomes[i]] += 1

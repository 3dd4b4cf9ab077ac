"""Seeded shuffles and coins, drawn exactly as the plain `Stream` draws them.

A *stream* is a 64-bit counter. Each random *word* is `mix` of the counter after `GAMMA` is added to
it, and its two *halves* settle two cards of a shuffle. A pair of cards needs only one bit, a
*coin*, so coins are kept in stock: the bits 101 swap the first and third of the next three pairs.
"""

import numpy as np

from warchain.engine.layout import LANES
from warchain.game import chance
from warchain.jobs.arrays import Array, Record
from warchain.jobs.compiling.jit import hot

# numba turns uint64 mixed with a signed integer into a float, so these all carry their type.
u64 = np.uint64
GAMMA, MIX_1, MIX_2 = u64(chance.GAMMA), u64(chance.MIX_1), u64(chance.MIX_2)
COINS_OF_SEED_0 = u64(chance.COINS_OF_SEED_0)
_LOW_HALF = u64(2**32 - 1)


@hot
def mix(word: np.uint64) -> np.uint64:
    word = (word ^ (word >> u64(30))) * MIX_1
    word = (word ^ (word >> u64(27))) * MIX_2
    return word ^ (word >> u64(31))


@hot
def shuffle_run(cards: Array, start: int, count: int, stream: np.uint64, mask: int) -> np.uint64:
    """Fisher and Yates's shuffle, drawing as `Stream` does. Returns the stream's new state.

    `mask` is `MASK` for a ring, or -1 for an array that does not wrap round.
    """
    last = u64(max(count - 1, 0))
    while last:
        stream += GAMMA
        word = mix(stream)
        last = _swap(cards, u64(start), last, word >> u64(32), mask)
        if last:
            last = _swap(cards, u64(start), last, word & _LOW_HALF, mask)
    return stream


@hot
def _swap(cards: Array, start: np.uint64, last: np.uint64, half: np.uint64, mask: int) -> np.uint64:
    """Settle the last card, unless the draw is rejected. Returns the last that is still open."""
    bound = last + u64(1)
    remainder = half * bound & _LOW_HALF
    if remainder < bound and remainder < u64(2**32) % bound:
        return last
    wrap = u64(np.int64(mask))
    i = (start + last) & wrap
    j = (start + (half * bound >> u64(32))) & wrap
    cards[i], cards[j] = cards[j], cards[i]
    return last - u64(1)


@hot
def next_below(game: Record, count: int) -> int:
    """A number from 0 to `count` - 1, as `Stream.pick` draws it."""
    bound = u64(count)
    while True:
        game.stream += GAMMA
        word = mix(game.stream)
        for product in ((word >> u64(32)) * bound, (word & _LOW_HALF) * bound):
            remainder = product & _LOW_HALF
            if remainder >= bound or remainder >= u64(2**32) % bound:
                return int(np.int64(product >> u64(32)))


@hot
def stock_coins(game: Record) -> None:
    """Add half a word to the coins in hand, if it fits."""
    halves = u64(game.coin_halves)
    fits = game.coins_left <= 32
    word = mix(game.coin_stream - (halves >> u64(1)) * GAMMA)
    half = word >> (halves & u64(1)) * u64(32) & _LOW_HALF
    game.coins |= half * u64(fits) << u64(game.coins_left & 63)
    game.coins_left += 32 * fits
    game.coin_halves += fits


@hot
def take_coins(game: Record, count: int) -> int:
    """A bit for each of a few coins in stock. They fall as in `Stream`."""
    coins = game.coins
    game.coins = coins >> u64(count)
    game.coins_left -= count
    game.events += count
    return int(np.int64(coins) & ((1 << count) - 1))


@hot
def next_coin(game: Record, count: int) -> int:
    """One coin, or none."""
    if not game.coins_left:
        stock_coins(game)
    return take_coins(game, count)


@hot
def next_tosses(game: Record, rules: Record) -> int:
    """Look ahead: a bit for each of the next few rounds in which the shuffle chance comes up."""
    ahead = 0
    for lane in range(LANES):
        ahead |= int(mix(game.stream + u64(lane + 1) * GAMMA) < rules.toss_below) << lane
    return ahead

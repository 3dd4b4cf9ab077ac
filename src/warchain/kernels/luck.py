"""Shuffles and tosses: drawn from a stream when sampling, put off and forked in a chain."""

import math

import numpy as np

from warchain.game import chance
from warchain.kernels.jit import helper, hot
from warchain.kernels.records import LANES, MASK, ONE, TAG, TOSS_KEPT, TOSS_SHUFFLED, Array, Record

# numba turns uint64 mixed with a signed integer into a float, so these all carry their type.
u64 = np.uint64
GAMMA, MIX_1, MIX_2 = u64(chance.GAMMA), u64(chance.MIX_1), u64(chance.MIX_2)
_LOW_HALF = u64(2**32 - 1)
LARGEST_DENOMINATOR = 2**52


@hot
def mix(word: np.uint64) -> np.uint64:
    word = (word ^ (word >> u64(30))) * MIX_1
    word = (word ^ (word >> u64(27))) * MIX_2
    return word ^ (word >> u64(31))


@hot
def shuffle_run(cards: Array, start: int, count: int, stream: np.uint64) -> np.uint64:
    """Fisher and Yates's shuffle, drawing as `Stream` does. Returns the stream's new state."""
    last = u64(max(count - 1, 0))
    while last:
        stream += GAMMA
        word = mix(stream)
        last = _swap(cards, u64(start), last, word >> u64(32))
        if last:
            last = _swap(cards, u64(start), last, word & _LOW_HALF)
    return stream


@hot
def _swap(cards: Array, start: np.uint64, last: np.uint64, half: np.uint64) -> np.uint64:
    """Settle the last card, unless the draw is rejected. Returns the last that is still open."""
    bound = last + u64(1)
    remainder = half * bound & _LOW_HALF
    if remainder < bound and remainder < u64(2**32) % bound:
        return last
    i, j = (start + last) & u64(MASK), (start + (half * bound >> u64(32))) & u64(MASK)
    cards[i], cards[j] = cards[j], cards[i]
    return last - u64(1)


@hot
def stock_coins(game: Record) -> None:
    """Add half a word to the coins in hand, if it fits."""
    halves, fits = u64(game.coin_halves), game.coins_left <= 32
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


@hot
def unmarked(game: Record, card: int) -> int:
    return game.card_at[card] if game.marked else card


@helper
def sort_run(game: Record, seat: int, start: int, stop: int) -> None:
    cards = game.cards[seat]
    for i in range(start + 1, stop):
        card = cards[i & MASK]
        while i > start and unmarked(game, cards[(i - 1) & MASK]) > unmarked(game, card):
            cards[i & MASK] = cards[(i - 1) & MASK]
            i -= 1
        cards[i & MASK] = card


@helper
def shuffle(game: Record, seat: int, start: int, stop: int) -> None:
    """Shuffle a run of a player's ring. A chain makes it a packet, to be ordered as it is drawn."""
    if game.exploring:
        game.tags += 1
        for i in range(start, stop):
            game.cards[seat, i & MASK] = game.cards[seat, i & MASK] % TAG + game.tags * TAG
        sort_run(game, seat, start, stop)
        return
    for i in range(start + 1, stop):
        if game.cards[seat, i & MASK] != game.cards[seat, start & MASK]:
            cards = game.cards[seat]
            if stop - start > 2:
                game.events += 1
                game.stream = shuffle_run(cards, start, stop - start, game.stream)
            else:
                swap = (cards[start & MASK] ^ cards[i & MASK]) * next_coin(game, ONE)
                cards[start & MASK] ^= swap
                cards[i & MASK] ^= swap
            return


@helper
def toss(game: Record, rules: Record) -> bool:
    """Whether the shuffle chance comes up."""
    if game.exploring:
        game.toss = TOSS_SHUFFLED if _fork(game, 2) else TOSS_KEPT
        return game.toss == TOSS_SHUFFLED
    game.events += 1
    game.stream += GAMMA
    return mix(game.stream) < rules.toss_below


@helper
def draw_from_packet(game: Record, seat: int) -> int:
    """Decide which card tops the hand's first packet. What is left of the packet stays sorted."""
    cards, head = game.cards[seat], game.head[seat]
    size = kinds = 1
    while head + size < game.split[seat]:
        if cards[(head + size) & MASK] // TAG != cards[head & MASK] // TAG:
            break
        kinds += cards[(head + size) & MASK] != cards[(head + size - 1) & MASK]
        size += 1
    if kinds == 1:
        return int(cards[head & MASK] % TAG)

    first = last = head
    for _ in range(_fork(game, kinds) + 1):
        first = last
        while last < head + size and cards[last & MASK] == cards[first & MASK]:
            last += 1
    card = cards[first & MASK]
    for i in range(first, head, -1):
        cards[i & MASK] = cards[(i - 1) & MASK]

    if game.denominator > LARGEST_DENOMINATOR // size:
        common = math.gcd(game.numerator, game.denominator)
        game.numerator //= common
        game.denominator //= common
    fits = game.denominator <= LARGEST_DENOMINATOR // size
    game.numerator *= last - first if fits else 0
    game.denominator *= size if fits else 0
    return int(card % TAG)


@hot
def _fork(game: Record, ways: int) -> int:
    """Which of several ways to go. `next_way` steps through them all."""
    game.offered[game.forks] = ways
    game.forks += 1
    return game.taken[game.forks - 1]


@helper
def next_way(game: Record) -> bool:
    """Set the forks for the next way that the round just played can go, like an odometer."""
    for fork in range(game.forks - 1, -1, -1):
        game.taken[fork] += 1
        if game.taken[fork] < game.offered[fork]:
            return True
        game.taken[fork] = 0
    return False

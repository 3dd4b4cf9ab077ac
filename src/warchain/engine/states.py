"""Hashing, comparing, copying and storing the state of a game.

A state's *hash* is both top cards and P1's number of cards. `5 2 / 1 4 3` and `5 3 / 1 2 4` share
the hash (5, 1, 2), so a matching hash proves nothing until `repeats` has compared every card.
"""

import numpy as np

from warchain.engine.layout import KEY_HEAD, LANES, MASK, SPAN
from warchain.engine.player import held, in_hand
from warchain.engine.stream import COINS_OF_SEED_0, mix
from warchain.jobs.arrays import Array, Record
from warchain.jobs.compiling.jit import helper, hot


@hot
def hash_state(game: Record) -> tuple[int, int, int]:
    """The state hasher. It is cheap enough for every round, and only nominates a repeat."""
    return game.cards[0, game.head[0] & MASK], game.cards[1, game.head[1] & MASK], held(game, 0)


@hot
def is_tie(game: Record) -> bool:
    top1, top2, _ = hash_state(game)
    return top1 == top2


@hot
def watch(game: Record) -> None:
    game.watched[0], game.watched[1], game.watched[2] = hash_state(game)
    game.check_from = 0


@hot
def run_until(game: Record, stop: int) -> None:
    """Let the shortcuts go up to this round, watching for no state."""
    game.stop = stop
    game.check_from = stop - LANES
    game.watched[0] = SPAN  # no card


@hot
def is_watched(game: Record) -> bool:
    top1, top2, held1 = hash_state(game)
    return (top1 == game.watched[0]) & (top2 == game.watched[1]) & (held1 == game.watched[2])


@hot
def repeats(game: Record, earlier: Record) -> bool:
    """Whether the states are the same card for card, with nothing random in between."""
    return game.events == earlier.events and same_state(game, earlier)


@hot
def same_sizes(game: Record, other: Record) -> bool:
    hands = (in_hand(game, 0) == in_hand(other, 0)) & (in_hand(game, 1) == in_hand(other, 1))
    return hands & (held(game, 0) == held(other, 0)) & (held(game, 1) == held(other, 1))


@helper
def same_state(game: Record, earlier: Record) -> bool:
    if not same_sizes(game, earlier):
        return False
    for seat in range(2):
        for i in range(held(game, seat)):
            card = game.cards[seat, (game.head[seat] + i) & MASK]
            if card != earlier.cards[seat, (earlier.head[seat] + i) & MASK]:
                return False
    return True


@helper
def copy_game(game: Record, copy: Record) -> None:
    """Copy a game, with its cards moved to the start of the ring."""
    for seat in range(2):
        head = game.head[seat]
        hand = in_hand(game, seat)
        count = held(game, seat)
        for i in range(count):
            copy.cards[seat, i] = game.cards[seat, (head + i) & MASK]
        copy.head[seat] = 0
        copy.split[seat] = hand
        copy.tail[seat] = count
    copy.rounds, copy.comparisons, copy.flips = game.rounds, game.comparisons, game.flips
    copy.stream, copy.coin_stream = game.stream, game.coin_stream
    copy.coins, copy.coins_left, copy.coin_halves = game.coins, game.coins_left, game.coin_halves
    copy.events = game.events


@helper
def load_key(game: Record, key: Array, seed: np.uint64) -> None:
    """Start a game from a stored state."""
    at = KEY_HEAD
    for part in range(KEY_HEAD):
        seat = part & 1
        start = np.int64(key[2 + seat]) if part < 2 else 0
        for i in range(np.uint64(key[part])):
            game.cards[seat, np.uint64(start) + i] = key[np.uint64(at) + i]
        at += key[part]
    for seat in range(2):
        game.head[seat] = 0
        game.split[seat] = key[2 + seat]
        game.tail[seat] = key[2 + seat] + key[seat]
    game.rounds = game.comparisons = game.flips = game.events = game.pot = 0
    game.coins = game.coins_left = game.coin_halves = 0
    game.stream = mix(seed)
    game.coin_stream = game.stream if seed else COINS_OF_SEED_0


@hot
def key_part(game: Record, part: int, swapped: bool) -> tuple[int, int, int]:
    """The seat, start and stop of the cards in one part of a key: two piles, then two hands."""
    seat = (part & 1) ^ swapped
    if part < 2:
        return seat, game.split[seat], game.tail[seat]
    return seat, game.head[seat], game.split[seat]


@helper
def store_key(game: Record, key: Array) -> None:
    at = KEY_HEAD
    for part in range(KEY_HEAD):
        seat, start, stop = key_part(game, part, False)
        key[part] = stop - start
        for i in range(start, stop):
            key[at] = game.cards[seat, i & MASK]
            at += 1
    for i in range(at, len(key)):
        key[i] = 0


@helper
def precedes(game: Record, key: Array) -> bool:
    """Whether the game's state has a lesser key than this one."""
    for part in range(KEY_HEAD):
        _, start, stop = key_part(game, part, False)
        if stop - start != key[part]:
            return stop - start < key[part]
    at = KEY_HEAD
    for part in range(KEY_HEAD):
        seat, start, stop = key_part(game, part, False)
        for i in range(start, stop):
            if game.cards[seat, i & MASK] != key[at]:
                return game.cards[seat, i & MASK] < key[at]
            at += 1
    return False

"""Keys of packet states: hands and piles as queues of multisets, ordered only when drawn.

A *packet* is a run of cards that were shuffled together, and of which none has been seen since. A
*key* is a state as one row: four sizes, then the cards. In a key, a packet's cards are sorted, and
all but the last carry the bit JOINED. In a game's record they share a *tag* instead: a number, not
0, that is stored above the card's own bits.

The hand 5 {3, 1} is a 5 and then a packet. It stands for both 5 1 3 and 5 3 1, and its key has the
cards 5, 1 | JOINED, 3.
"""

import numpy as np

from warchain.engine.chance import shuffle
from warchain.engine.layout import JOINED, KEY_HEAD, MASK, TAG
from warchain.engine.player import ALWAYS, SHUFFLE_PILE, WHEN_OUT
from warchain.engine.states import key_part, load_key
from warchain.jobs.arrays import Array, Record
from warchain.jobs.compiling.jit import helper


@helper
def load_packets(game: Record, key: Array) -> None:
    """Set up a game from a key, with a new tag for each packet."""
    load_key(game, key, np.uint64(0))
    game.tags = 0
    for seat in range(2):
        open_packet = False
        for i in range(game.tail[seat]):
            card = game.cards[seat, i]
            if card & JOINED and not open_packet:
                game.tags += 1
            if card & JOINED or open_packet:
                game.cards[seat, i] = card % TAG + game.tags * TAG
            open_packet = card & JOINED != 0


@helper
def forget_pile_orders(game: Record, rules: Record) -> None:
    """A pile that is sure to be shuffled before it is played is as good as one packet."""
    for seat in range(2):
        if rules.discard == SHUFFLE_PILE or rules.strategy[seat] & (WHEN_OUT | ALWAYS):
            shuffle(game, seat, game.split[seat], game.tail[seat])


@helper
def store_packets(game: Record, key: Array, swapped: bool) -> None:
    """Write the one key of this state: packets sorted, and those of equal cards unjoined."""
    at = KEY_HEAD
    for part in range(KEY_HEAD):
        seat, start, stop = key_part(game, part, swapped)
        key[part] = stop - start
        while start < stop:
            tag = game.cards[seat, start & MASK] // TAG
            first = at
            while start < stop and game.cards[seat, start & MASK] // TAG == tag:
                card = game.cards[seat, start & MASK] % TAG
                place = at
                while tag and place > first and key[place - 1] > card:
                    key[place] = key[place - 1]
                    place -= 1
                key[place] = card
                start += 1
                at += 1
            if tag and key[first] != key[at - 1]:
                for place in range(first, at - 1):
                    key[place] |= JOINED
    for place in range(at, len(key)):
        key[place] = 0

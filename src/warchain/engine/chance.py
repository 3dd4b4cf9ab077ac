"""Shuffles and tosses: drawn from a stream when sampling, and put off or branched on in a chain.

A *toss* decides whether `--shuffle-chance` comes up. A *run* is the cards from `start` up to `stop`
in a ring. Shuffling the run 3 1 2 gives a sample one of its six orders, and a chain the packet
{1, 2, 3}; see `branching`.
"""

from warchain.engine.branching import branch
from warchain.engine.layout import MASK, TAG, TOSS_KEPT, TOSS_SHUFFLED
from warchain.engine.stream import GAMMA, mix, next_below, next_coin, shuffle_run
from warchain.jobs.arrays import Record
from warchain.jobs.compiling.jit import helper, hot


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
                game.stream = shuffle_run(cards, start, stop - start, game.stream, MASK)
            else:
                swap = (cards[start & MASK] ^ cards[i & MASK]) * next_coin(game, 1)
                cards[start & MASK] ^= swap
                cards[i & MASK] ^= swap
            return


@helper
def pick(game: Record, seat: int) -> None:
    """Bring a random card to the top of a sorted hand, and leave the rest sorted."""
    cards, head, stop = game.cards[seat], game.head[seat], game.split[seat]
    if game.exploring or cards[head & MASK] == cards[(stop - 1) & MASK]:
        return  # a chain branches as it draws from the hand's packet
    game.events += 1
    place = head + next_below(game, stop - head)
    card = cards[place & MASK]
    for i in range(place, head, -1):
        cards[i & MASK] = cards[(i - 1) & MASK]
    cards[head & MASK] = card


@helper
def forget_order(game: Record, seat: int, sorted_to: int) -> None:
    """Sort all of a player's cards, which are sorted up to this place. A chain gets one packet."""
    cards, head, tail = game.cards[seat], game.head[seat], game.tail[seat]
    if game.exploring:
        shuffle(game, seat, head, tail)
        return
    for i in range(sorted_to, tail):
        card = cards[i & MASK]
        while i > head and cards[(i - 1) & MASK] > card:
            cards[i & MASK] = cards[(i - 1) & MASK]
            i -= 1
        cards[i & MASK] = card


@helper
def toss(game: Record, rules: Record) -> bool:
    """Whether the shuffle chance comes up."""
    if game.exploring:
        game.toss = TOSS_SHUFFLED if branch(game, 2) else TOSS_KEPT
        return game.toss == TOSS_SHUFFLED
    game.events += 1
    game.stream += GAMMA
    return mix(game.stream) < rules.toss_below

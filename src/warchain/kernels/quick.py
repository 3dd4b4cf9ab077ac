"""Runs of ordinary rounds, played with the game's counters held in registers."""

import numpy as np

from warchain.kernels.jit import helper, hot
from warchain.kernels.luck import GAMMA, mix
from warchain.kernels.pickup import leader
from warchain.kernels.player import in_hand, make_ready
from warchain.kernels.records import HIGH, LOW, MASK, P1, P2, PLAYING, SHUFFLED, SPAN, Record
from warchain.kernels.states import copy_game, hash_state
from warchain.kernels.windows import play_windows


@helper
def play_quickly(game: Record, rules: Record, stop: int, watched: int) -> int:
    """Play as many rounds as a fast path can, perhaps none. Returns the outcome, or PLAYING.

    It never passes round `stop` or a state whose hash is `watched`. It may stop sooner: after a
    thousand flips or so, and at any round that needs `play_round`.
    """
    # Vectors cannot wrap round the ring, so keep the cards well clear of its end.
    if max(game.head[0], game.head[1]) >= SPAN:
        copy_game(game, game)
    first = game.head[0]
    # Won cards join the hands at once, unless they go on piles.
    last = first + (min(in_hand(game, 0), in_hand(game, 1)) if rules.piles else SPAN)
    if rules.windowed:
        play_windows(game, rules, last, stop, watched)
    else:
        _play_battles(game, rules, min(last, first + stop - game.rounds), watched)
    if game.head[0] == first:
        return PLAYING
    game.flips += game.head[0] - first
    if game.head[0] == game.tail[0]:
        return P2
    if game.head[1] == game.tail[1]:
        return P1
    make_ready(game, rules)
    return PLAYING


@hot
def _play_battles(game: Record, rules: Record, last: int, watched: int) -> None:
    """Rounds without a war or an upset, one at a time, under any pick-up."""
    cards1, cards2 = game.cards[0], game.cards[1]
    head1, head2, tail1, tail2 = game.head[0], game.head[1], game.tail[0], game.tail[1]
    stream, events = game.stream, game.events
    upset_gap = np.uint64(rules.high_start - rules.low_end)
    leaders = 0
    for seat in range(2):
        leaders |= _battle_leader(rules.pickup[seat], seat) << seat
    while head1 < last and head1 < tail1 and head2 < tail2:
        top1, top2 = np.int64(cards1[head1 & MASK]), np.int64(cards2[head2 & MASK])
        if np.uint64(abs(top1 - top2) - 1) >= upset_gap:
            break
        if hash_state(int(top1), int(top2), tail1 - head1) == watched:
            break
        winner = np.int64(top2 > top1)
        first = leaders >> winner & 1
        order = rules.pickup[winner]
        if rules.tosses and order != SHUFFLED:
            stream += GAMMA
            events += 1
            if mix(stream) < rules.toss_below:
                order = SHUFFLED
        if order >= SHUFFLED:  # draws as `shuffle` does for two cards
            stream += GAMMA
            events += 1
            first = 1 - np.int64(mix(stream) >> np.uint64(63))
            first ^= rules.newest_first & (order != SHUFFLED)
        # Write to both tails and move only the winner's: who wins cannot be predicted.
        swap = (top1 ^ top2) & -first
        cards1[tail1 & MASK] = cards2[tail2 & MASK] = top1 ^ swap
        cards1[(tail1 + 1) & MASK] = cards2[(tail2 + 1) & MASK] = top2 ^ swap
        head1 += 1
        head2 += 1
        tail1 += 2 - 2 * winner
        tail2 += 2 * winner
    game.rounds += head1 - game.head[0]
    game.comparisons += head1 - game.head[0]
    game.head[0], game.head[1], game.tail[0], game.tail[1] = head1, head2, tail1, tail2
    game.stream, game.events = stream, events


@hot
def _battle_leader(order: int, winner: int) -> int:
    """Whose card goes first after a battle that the higher card wins."""
    if HIGH <= order <= LOW:
        return winner if order == HIGH else 1 - winner
    return leader(order, winner)

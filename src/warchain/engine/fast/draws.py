"""Playing rounds under `--shuffle-hands` on the count of each card, so that no card is moved.

The hand 1 1 3 has the counts 2, 0, 1. Drawing its card number 2, counted from 0, finds the first
kind at which the counts add up to more than 2. A round that is not simple is taken back, stream and
all, and left to the general round.
"""

import numpy as np

from warchain.engine.layout import MASK
from warchain.engine.player import held
from warchain.engine.round import beats
from warchain.engine.stream import next_below
from warchain.jobs.arrays import Record
from warchain.jobs.compiling.jit import helper, hot

u64 = np.uint64  # an unsigned index needs no test for a negative value


@helper
def play_draws(game: Record, rules: Record) -> None:
    """Play up to `game.stop`. Each round has a winner, so it is on no cycle that chance spares."""
    for seat in range(2):
        for card in range(rules.kinds):
            game.counts[seat, card] = 0
        for place in range(game.head[seat], game.tail[seat]):
            game.counts[seat, game.cards[seat, place & MASK]] += 1
    while game.rounds < game.stop and _play_round(game, rules):
        game.rounds += 1
    for seat in range(2):
        place = game.head[seat]
        for card in range(rules.kinds):
            for _ in range(game.counts[seat, card]):
                game.cards[seat, place & MASK] = card
                place += 1
        game.split[seat] = place


@hot
def _play_round(game: Record, rules: Record) -> bool:
    """Whether it could be played. Each `tail` is kept up to date, and each `head` stays."""
    size1, size2 = held(game, 0), held(game, 1)
    most = min(size1 - rules.reserve, size2 - rules.reserve, rules.most_drawn)
    stream, events = game.stream, game.events
    laid = stages = up1 = up2 = 0
    need = 1
    while up1 == up2 and laid + need <= most:
        for place in range(laid, laid + need):
            up1 = game.laid[0, u64(place)] = _draw(game, rules, 0, size1 - place)
        for place in range(laid, laid + need):
            up2 = game.laid[1, u64(place)] = _draw(game, rules, 1, size2 - place)
        laid += need
        stages += 1
        need = rules.face_down + 1
    if up1 == up2:
        game.stream, game.events = stream, events
        _collect(game, laid, 0, 1)
        return False
    winner = int(not beats(up1, up2, rules))
    _collect(game, laid, winner, winner)
    game.tail[0] += laid - 2 * laid * winner
    game.tail[1] -= laid - 2 * laid * winner
    game.comparisons += stages
    game.flips += laid
    return True


@hot
def _draw(game: Record, rules: Record, seat: int, size: int) -> int:
    counts, stream = game.counts[seat], game.stream
    place = next_below(game, size)
    card = below = 0
    for kind in range(u64(rules.kinds)):  # stopping early would cost more, as it cannot be foreseen
        below += counts[kind]
        card += int(below <= place)
    if counts[u64(card)] == size:  # the cards are all alike, so nothing was left to chance
        game.stream = stream
    else:
        game.events += 1
    counts[u64(card)] -= 1
    return card


@hot
def _collect(game: Record, laid: int, taker1: int, taker2: int) -> None:
    """Give the cards that P1 laid to one seat, and P2's to the same or the other."""
    for place in range(u64(laid)):
        game.counts[u64(taker1), game.laid[0, place]] += 1
        game.counts[u64(taker2), game.laid[1, place]] += 1

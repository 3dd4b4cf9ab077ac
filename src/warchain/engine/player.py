"""The compiled twin of `game.player`: drawing cards, and getting the pile back into the hand.

In a ring (see `layout`) the pile lies just behind the hand, so to *merge* them is only to set
`split` to `tail`: `5 2 | 4` becomes `5 2 4`.
"""

from warchain.engine.branching import choose, draw_from_packet
from warchain.engine.chance import pick, shuffle
from warchain.engine.layout import CHOSEN, MASK, SPAN, TAG, WEIGHTED, bits
from warchain.engine.pickup import reverse_run
from warchain.jobs.arrays import Record
from warchain.jobs.compiling.jit import helper, hot

SHUFFLE_PILE, REVERSE_PILE = bits("discard", "shuffled"), bits("discard", "reversed")
WHEN_OUT, ALWAYS = bits("strategy", "when-out"), bits("strategy", "always")
_NEVER, NO_STRATEGY = bits("strategy", "never"), bits("strategy", "none")
_IF_STRONG = bits("strategy", "strong-mean", "strong-aces", "strong-faces") | WEIGHTED
_IF_WEAK = bits("strategy", "weak-mean", "weak-aces", "weak-faces")
_BY_MEAN = bits("strategy", "strong-mean", "weak-mean")


@hot
def held(game: Record, seat: int) -> int:
    """A player's cards, hand and pile."""
    return game.tail[seat] - game.head[seat]


@hot
def in_hand(game: Record, seat: int) -> int:
    return game.split[seat] - game.head[seat]


@hot
def draw(game: Record, rules: Record, seat: int) -> int:
    if not in_hand(game, seat):
        _refill(game, rules, seat)
    if rules.shuffle_hands:
        pick(game, seat)
    card = game.cards[seat, game.head[seat] & MASK]
    if game.exploring and card >= TAG:
        card = draw_from_packet(game, seat)
    game.head[seat] += 1
    return card


@hot
def make_ready(game: Record, rules: Record) -> None:
    """After a pick-up, see that both hands have a card for the next round."""
    if not rules.piles:
        game.split[0], game.split[1] = game.tail[0], game.tail[1]
    elif not (in_hand(game, 0) and in_hand(game, 1)):
        _replenish(game, rules)


@helper
def put_on_top(game: Record) -> None:
    """Move the cards just taken from behind each hand to its front. A head may fall below 0."""
    for seat in range(2):
        cards, split = game.cards[seat], game.split[seat]
        taken = game.tail[seat] - split
        game.head[seat] -= taken
        for i in range(taken):
            cards[(game.head[seat] + i) & MASK] = cards[(split + i) & MASK]
        game.tail[seat] = split


@helper
def _replenish(game: Record, rules: Record) -> None:
    apply_strategies(game, rules, 1)
    for seat in range(2):
        if not in_hand(game, seat):
            _refill(game, rules, seat)


@helper
def apply_strategies(game: Record, rules: Record, need: int) -> None:
    if rules.strategy[0] == NO_STRATEGY or min(in_hand(game, 0), in_hand(game, 1)) >= need:
        return
    for seat in range(2):
        strategy = rules.strategy[seat]
        if strategy == CHOSEN:
            strategy = ALWAYS if choose(game) else _NEVER
        if strategy & (_IF_STRONG | _IF_WEAK):
            wants_strong = strategy & _IF_STRONG != 0
            strategy = ALWAYS if _strong(game, rules, seat) == wants_strong else _NEVER
        if strategy == ALWAYS or in_hand(game, seat) < need:
            game.split[seat] = game.tail[seat]
        if strategy != _NEVER:
            shuffle(game, seat, game.head[seat], game.split[seat])


@helper
def _refill(game: Record, rules: Record, seat: int) -> None:
    if rules.discard == SHUFFLE_PILE:
        shuffle(game, seat, game.split[seat], game.tail[seat])
    elif rules.discard == REVERSE_PILE:
        reverse_run(game, seat, game.split[seat], game.tail[seat])
    game.split[seat] = game.tail[seat]


@helper
def _strong(game: Record, rules: Record, seat: int) -> bool:
    head, split, tail = game.head[seat], game.split[seat], game.tail[seat]
    if (head == split or split == tail) and rules.strategy[seat] != WEIGHTED:
        return rules.strategy[seat] & _BY_MEAN != 0 and head < split
    untagged = (TAG if game.exploring else SPAN) - 1
    hand = pile = 0
    for i in range(head, split):
        hand += rules.worth[seat, game.cards[seat, i & MASK] & untagged]
    for i in range(split, tail):
        pile += rules.worth[seat, game.cards[seat, i & MASK] & untagged]
    hand_size, pile_size = max(split - head, 1), max(tail - split, 1)
    return hand * pile_size - pile * hand_size > rules.threshold[seat] * hand_size * pile_size

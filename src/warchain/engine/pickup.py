"""The compiled twin of `game.pickup`: moving the table to the tail of the winner's ring.

The *pot* is the cards won in a round. The *leader* is the player whose card goes first in it. If P1
leads and laid `A a X` against `B b Y`, the layout `pairs` makes the pot `A B a b X Y`.
"""

from warchain.engine.branching import choose
from warchain.engine.chance import shuffle, sort_run, toss
from warchain.engine.layout import CHOSEN, MASK, bits
from warchain.jobs.arrays import Record
from warchain.jobs.compiling.jit import helper, hot

HIGH, LOW = bits("pickup", "high"), bits("pickup", "low")
SHUFFLED, PACKETS = bits("pickup", "shuffled"), bits("pickup", "shuffled-packets")
SORTING, SHUFFLING = HIGH | LOW, SHUFFLED | PACKETS
_P1_LEADS, _P2_LEADS, _WINNER_LEADS = (bits("pickup", each) for each in ("p1", "p2", "winner"))
_PILES, _GROUPS, _BLOCKS = (bits("layout", each) for each in ("piles", "packets", "blocks"))
_WAR_LOST, _FACE_DOWN_LOST = bits("fault", "war-cards-lost"), bits("fault", "face-down-lost")
_TIED_LOST = bits("fault", "tied-cards-lost")


@helper
def pick_up(game: Record, rules: Record, winner: int, stages: int) -> None:
    """Put the table behind the winner's cards."""
    order = rules.pickup[winner]
    if order == CHOSEN:
        order = LOW if choose(game) else HIGH
    if order != SHUFFLED and rules.tosses and toss(game, rules):
        order = SHUFFLED
    last = stages - 1
    game.lifted[0] = -1
    game.lifted[1] = -1
    if rules.fault == _WAR_LOST:
        stages = 1
    if not order & (SORTING | SHUFFLING):
        first = leader(order, winner) ^ rules.newest_first
        layout = rules.layout
        if rules.deciders_first:
            _take_deciders(game, rules, winner, leader(order, winner), last, stages)
    else:
        first = 0
        layout = _GROUPS if order == PACKETS else _PILES

    start = game.tail[winner]
    if layout == _PILES:
        for turn in range(2):
            for stage in range(stages):
                _take_block(game, rules, winner, first ^ turn, stage, stages)
    else:
        for stage in range(stages):
            _take_stage(game, rules, winner, first, stage, stages, layout, order == PACKETS)
    if order & (SORTING | SHUFFLED):
        order_pot(game, rules, order, winner, start)
    elif rules.newest_first:
        reverse_run(game, winner, start, game.tail[winner])


@helper
def order_pot(game: Record, rules: Record, order: int, winner: int, start: int) -> None:
    """Shuffle or sort the winner's cards from `start` on. Packets must be of full size."""
    stop = game.tail[winner]
    if order == SHUFFLED:
        shuffle(game, winner, start, stop)
    elif order == PACKETS:
        shuffle(game, winner, start, start + 2)
        for ups in range(start + 2 + 2 * rules.face_down, stop, 2 + 2 * rules.face_down):
            shuffle(game, winner, ups - 2 * rules.face_down, ups)
            shuffle(game, winner, ups, ups + 2)
        if rules.newest_first:
            reverse_run(game, winner, start, stop)
    else:
        sort_run(game, winner, start, stop)
        if order == HIGH:
            reverse_run(game, winner, start, stop)


@hot
def leader(order: int, winner: int) -> int:
    if order & (_P1_LEADS | _P2_LEADS):
        return int(order == _P2_LEADS)
    return winner if order == _WINNER_LEADS else 1 - winner


@helper
def reverse_run(game: Record, seat: int, start: int, stop: int) -> None:
    cards = game.cards[seat]
    for i in range((stop - start) // 2):
        near = (start + i) & MASK
        far = (stop - 1 - i) & MASK
        cards[near], cards[far] = cards[far], cards[near]


@helper
def _take_deciders(
    game: Record, rules: Record, winner: int, first: int, last: int, stages: int
) -> None:
    """Take each player's last face-up card. Of stages 0 to `last`, only `stages` are collected."""
    for turn in range(2):
        seat = first ^ turn
        stage = last
        while game.stage[seat, stage & MASK] == game.stage[seat, (stage + 1) & MASK]:
            stage -= 1
        if stage < stages:
            _take_up(game, rules, winner, seat, stage, stages)
            game.lifted[seat] = stage


@helper
def _take_stage(
    game: Record,
    rules: Record,
    winner: int,
    first: int,
    stage: int,
    stages: int,
    layout: int,
    shuffled: bool,
) -> None:
    if layout == _BLOCKS:
        for turn in range(2):
            _take_block(game, rules, winner, first ^ turn, stage, stages)
        return
    start = game.tail[winner]
    if layout == _GROUPS:
        for turn in range(2):
            for place in range(_downs(game, rules, first ^ turn, stage)):
                _take_laid(game, winner, first ^ turn, stage, place)
    else:
        downs = _downs(game, rules, first, stage), _downs(game, rules, 1 - first, stage)
        for place in range(max(downs[0], downs[1])):
            for turn in range(2):
                if place < downs[turn]:
                    _take_laid(game, winner, first ^ turn, stage, place)
    middle = game.tail[winner]
    for turn in range(2):
        _take_up(game, rules, winner, first ^ turn, stage, stages)
    if shuffled:
        shuffle(game, winner, start, middle)
        shuffle(game, winner, middle, game.tail[winner])


@helper
def _take_block(
    game: Record, rules: Record, winner: int, seat: int, stage: int, stages: int
) -> None:
    for place in range(_downs(game, rules, seat, stage)):
        _take_laid(game, winner, seat, stage, place)
    _take_up(game, rules, winner, seat, stage, stages)


@hot
def _downs(game: Record, rules: Record, seat: int, stage: int) -> int:
    """How many of a player's face-down cards are collected from a stage."""
    laid = game.stage[seat, (stage + 1) & MASK] - game.stage[seat, stage & MASK]
    return 0 if rules.fault == _FACE_DOWN_LOST else laid - 1


@hot
def _take_up(game: Record, rules: Record, winner: int, seat: int, stage: int, stages: int) -> None:
    laid = game.stage[seat, (stage + 1) & MASK] - game.stage[seat, stage & MASK]
    if laid and stage != game.lifted[seat] and (rules.fault != _TIED_LOST or stage == stages - 1):
        _take_laid(game, winner, seat, stage, laid - 1)


@hot
def _take_laid(game: Record, winner: int, seat: int, stage: int, place: int) -> None:
    take(game, winner, game.laid[seat, (game.stage[seat, stage & MASK] + place) & MASK])


@hot
def take(game: Record, seat: int, card: int) -> None:
    game.cards[seat, game.tail[seat] & MASK] = card
    game.tail[seat] += 1

"""The general round: the compiled twin of `game.round`, for any round under any rules.

The cards on the table are kept in `game.laid`, and `game.stage` says where each stage's begin. If
P1 laid a 7, and then in a war a 2 face down and a 9, then `laid[0]` is 7 2 9 and `stage[0]` 0 1 3.
"""

from warchain.engine.chance import forget_order, unmarked
from warchain.engine.layout import DRAW, MASK, NOBODY, P1, P2, PLAYING, bits
from warchain.engine.pickup import pick_up, take
from warchain.engine.player import apply_strategies, draw, held, in_hand, make_ready, put_on_top
from warchain.jobs.arrays import Record
from warchain.jobs.compiling.jit import helper, hot

_FULL_STAGE, _SHORT_DRAW = bits("short", "lose", "draw"), bits("short", "draw")
_SHRINK, _REUSE = bits("short", "shrink"), bits("short", "reuse")
_DRAW_TO_P2 = bits("fault", "draw-to-p2")
_ON_TOP, _STOPS_AT_ONE = bits("fault", "won-on-top"), bits("fault", "stops-at-one-card")
_BOTH_DRAW, _BOTH_P1, _BOTH_P2 = (bits("both-short", each) for each in ("draw", "p1", "p2"))
_WAR, _RETURN, _TIE_P1, _TIE_P2 = (bits("on-tie", each) for each in ("war", "return", "p1", "p2"))


@helper
def play_round(game: Record, rules: Record) -> int:
    """Play one round. Returns the outcome, or PLAYING, and then `game.winner` says who won it."""
    if rules.shuffle_hands and not game.rounds:  # later rounds find the hands sorted
        for seat in range(2):
            forget_order(game, seat, game.head[seat])
    game.rounds += 1
    stages = 0
    counts = (1, 1)
    while True:
        for seat in range(2):
            start = game.stage[seat, stages & MASK]
            for place in range(start, start + counts[seat]):
                game.laid[seat, place & MASK] = draw(game, rules, seat)
            game.stage[seat, (stages + 1) & MASK] = start + counts[seat]
        stages += 1
        game.comparisons += 1
        game.flips += counts[0]
        # The last card that a player laid is face up, and fights again if it must.
        up1 = unmarked(game, game.laid[0, (game.stage[0, stages & MASK] - 1) & MASK])
        up2 = unmarked(game, game.laid[1, (game.stage[1, stages & MASK] - 1) & MASK])
        if up1 != up2 or rules.on_tie != _WAR:
            break
        held1, held2 = held(game, 0), held(game, 1)
        if rules.one_pass:
            held1, held2 = in_hand(game, 0), in_hand(game, 1)
        outcome = _ends_short(game, held1, held2, rules)
        if outcome != PLAYING:
            game.flips += min(held1, held2)
            if rules.counts_losses and outcome != DRAW:
                _lose_table(game, rules, 1 - outcome, stages)
            return outcome
        need = rules.face_down + 1
        most = min(need, held1, held2) if rules.short == _SHRINK else need
        counts = min(most, held1), min(most, held2)
        apply_strategies(game, rules, need)

    game.winner = winner = _winner(up1, up2, rules)
    stops_at_one = rules.fault == _STOPS_AT_ONE
    if winner != NOBODY:
        if rules.counts_losses:
            _lose_table(game, rules, 1 - winner, stages)
        if held(game, 1 - winner) <= int(stops_at_one):
            return winner
        pick_up(game, rules, winner, stages)
    elif rules.on_tie == _RETURN and not rules.one_pass:
        for seat in range(2):
            take(game, seat, game.laid[seat, 0])
    elif not (stops_at_one or (held(game, 0) and held(game, 1))):
        return more_cards(game, rules)
    if stops_at_one and min(held(game, 0), held(game, 1)) <= 1:
        return P1 if held(game, 0) > 1 else P2 if held(game, 1) > 1 else DRAW
    if rules.one_pass:
        return PLAYING if in_hand(game, 0) and in_hand(game, 1) else more_cards(game, rules)
    if rules.fault == _ON_TOP and not rules.piles:
        put_on_top(game)
    if rules.shuffle_hands:
        for seat in range(2):
            forget_order(game, seat, game.split[seat])
    make_ready(game, rules)
    return PLAYING


@hot
def _winner(up1: int, up2: int, rules: Record) -> int:
    if up1 == up2:
        return P1 if rules.on_tie == _TIE_P1 else P2 if rules.on_tie == _TIE_P2 else NOBODY
    return P1 if beats(up1, up2, rules) else P2


@hot
def beats(card: int, other: int, rules: Record) -> bool:
    upset = (min(card, other) < rules.low_end) & (max(card, other) >= rules.high_start)
    return (card > other) != upset


@hot
def _ends_short(game: Record, held1: int, held2: int, rules: Record) -> int:
    too_few = rules.face_down if rules.short & _FULL_STAGE else 0
    either = min(held1, held2) <= too_few
    both = max(held1, held2) <= too_few
    if not (both if rules.short == _REUSE else either):
        return PLAYING
    if rules.short == _SHORT_DRAW or (both and rules.both_short == _BOTH_DRAW):
        return _draw(rules)
    if both and rules.both_short & (_BOTH_P1 | _BOTH_P2):
        return P1 if rules.both_short == _BOTH_P1 else P2
    return more_cards(game, rules)


@hot
def more_cards(game: Record, rules: Record) -> int:
    """In one pass only the piles count, which hold the cards won."""
    lead = held(game, 0) - held(game, 1)
    if rules.one_pass:
        lead -= in_hand(game, 0) - in_hand(game, 1)
    return _draw(rules) if lead == 0 else P1 if lead > 0 else P2


@hot
def _draw(rules: Record) -> int:
    return P2 if rules.fault == _DRAW_TO_P2 else DRAW


@helper
def _lose_table(game: Record, rules: Record, loser: int, stages: int) -> None:
    """Count the loser's face-down cards, and add up their ranks, as `game.losses` does."""
    for stage in range(1, stages):
        for place in range(game.stage[loser, stage], game.stage[loser, stage + 1] - 1):
            game.lost[loser, 0] += 1
            game.lost[loser, 1] += rules.ranks[game.laid[loser, place & MASK]]


@hot
def war_depth(game: Record, stages: int) -> int:
    """The number of ties in the round just played, of so many stages: 0 if it was no war.

    Every stage but the last was a tie. The last was one too if a player then ran short, or if the
    rules settle a tie without a war. So `7 2 9` against `7 4 5` has two stages and one tie.
    """
    up1 = game.laid[0, (game.stage[0, stages & MASK] - 1) & MASK]
    up2 = game.laid[1, (game.stage[1, stages & MASK] - 1) & MASK]
    return stages if up1 == up2 else stages - 1

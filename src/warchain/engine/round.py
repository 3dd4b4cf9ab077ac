"""The compiled twin of `game.round`: any round, under any rules."""

from warchain.engine.chance import unmarked
from warchain.engine.layout import (
    DRAW,
    DRAW_TO_P2,
    MASK,
    P1,
    P2,
    PLAYING,
    REUSE,
    SHORT_DRAW,
    SHRINK,
)
from warchain.engine.losses import lose_table
from warchain.engine.pickup import pick_up
from warchain.engine.player import apply_strategies, draw, held, make_ready
from warchain.support.arrays import Record
from warchain.support.jit import helper, hot


@helper
def play_round(game: Record, rules: Record) -> int:
    """Play one round. Returns the outcome, or PLAYING."""
    game.rounds += 1
    stages, counts = 0, (1, 1)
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
        if up1 != up2:
            break
        held1, held2 = held(game, 0), held(game, 1)
        outcome = _ends_short(held1, held2, rules)
        if outcome != PLAYING:
            game.flips += min(held1, held2)
            if rules.counts_losses and outcome != DRAW:
                lose_table(game, rules, 1 - outcome, stages)
            return outcome
        need = rules.face_down + 1
        most = min(need, held1, held2) if rules.short == SHRINK else need
        counts = min(most, held1), min(most, held2)
        apply_strategies(game, rules, need)

    winner = P1 if beats(up1, up2, rules) else P2
    if rules.counts_losses:
        lose_table(game, rules, 1 - winner, stages)
    if not held(game, 1 - winner):
        return winner
    pick_up(game, rules, winner, stages)
    make_ready(game, rules)
    return PLAYING


@hot
def beats(card: int, other: int, rules: Record) -> bool:
    upset = (min(card, other) < rules.low_end) & (max(card, other) >= rules.high_start)
    return (card > other) != upset


@hot
def _ends_short(held1: int, held2: int, rules: Record) -> int:
    if rules.short <= SHORT_DRAW:
        goes_on = min(held1, held2) > rules.face_down
    else:
        goes_on = (max(held1, held2) if rules.short == REUSE else min(held1, held2)) > 0
    if goes_on:
        return PLAYING
    if rules.short == SHORT_DRAW or held1 == held2:
        return P2 if rules.fault == DRAW_TO_P2 else DRAW
    return P1 if held1 > held2 else P2

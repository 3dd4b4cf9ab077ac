"""The compiled twin of `game.losses`: counting the face-down cards lost, and adding up their ranks.

A player who lays 7, then 2 and 5 face down and 3 face up, and is beaten, loses the 2 and the 5.
"""

from warchain.engine.layout import MASK
from warchain.support.arrays import Record
from warchain.support.jit import helper


@helper
def lose_table(game: Record, rules: Record, loser: int, stages: int) -> None:
    """After a round of the general kernel."""
    for stage in range(1, stages):
        for place in range(game.stage[loser, stage], game.stage[loser, stage + 1] - 1):
            game.lost[loser, 0] += 1
            game.lost[loser, 1] += rules.ranks[game.laid[loser, place & MASK]]


@helper
def lose_pot(game: Record, rules: Record, loser: int, flips: int) -> None:
    """After a window's last round, whose cards still lie just behind the loser's head."""
    start = game.head[loser] - flips
    for stage in range(start + 1, start + flips, rules.face_down + 1):
        for place in range(stage, stage + rules.face_down):
            game.lost[loser, 0] += 1
            game.lost[loser, 1] += rules.ranks[game.cards[loser, place & MASK]]

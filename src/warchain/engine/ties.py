"""Counting the ties in the general round just played.

Every stage but the last was a tie. The last was one too if a player then ran short, or if the rules
settle a tie without a war. So `7 2 9` against `7 4 5` has two stages and one tie.
"""

from warchain.engine.layout import MASK
from warchain.support.arrays import Record
from warchain.support.jit import hot


@hot
def war_depth(game: Record, stages: int) -> int:
    """The number of ties in a round of so many stages: 0 if it was no war."""
    up1 = game.laid[0, (game.stage[0, stages & MASK] - 1) & MASK]
    up2 = game.laid[1, (game.stage[1, stages & MASK] - 1) & MASK]
    return stages if up1 == up2 else stages - 1

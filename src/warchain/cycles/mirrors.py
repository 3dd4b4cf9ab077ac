"""A cycle's *mirror image*: its states, in the same order, with the players swapped.

If the rules treat the seats alike, the image is always a cycle too, and may be the same one. Under
other rules it is a cycle only if none of its rounds goes differently for the swap.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from warchain.engine.batches import BatchPlayer
from warchain.engine.endings import CYCLES
from warchain.engine.layout import LOOP, UNDECIDED
from warchain.engine.shortcuts import treats_seats_alike
from warchain.game.chance import Stream
from warchain.game.rules import Rules
from warchain.game.state import State, cycle_id
from warchain.game.variant import Variant
from warchain.game.whole_game import rounds_of
from warchain.jobs.arrays import Array
from warchain.jobs.compiling.modes import Mode
from warchain.jobs.waiting import interruptibly
from warchain.odds.census.state_table import mirror_images


def mirror_ids(
    keys: Array, periods: list[int], variant: Variant, max_rounds: int, mode: Mode
) -> Iterator[str | None]:
    """For the cycle of each state, the id of its mirror image, or None if that is no cycle.

    Playing the swapped states as a batch settles nearly all. `max_rounds` bounds only that.
    """
    player = BatchPlayer(variant, max_rounds, CYCLES, mode)
    halt = np.zeros(1, np.uint8)
    try:
        games = interruptibly(
            player.play, mirror_images(keys), np.zeros(len(keys), np.uint64), halt
        )
    finally:
        halt[0] = 1
    always_mirrored = _plays_on_alike(variant.rules)
    endings = games.endings[["outcome", "entry", "period"]].tolist()
    for row, (ending, period) in enumerate(zip(endings, periods, strict=True)):
        comes_round = ending == (LOOP, 0, period)
        if comes_round and always_mirrored:
            yield cycle_id(State.from_key(games.cycles[row].tolist()))
        elif comes_round or ending[0] == UNDECIDED:
            yield mirror_id(State.from_key(keys[row].tolist()), period, variant)
        else:
            yield None


def mirror_id(start: State, period: int, variant: Variant) -> str | None:
    """The same for one cycle, by playing it and its image side by side."""
    least = start.mirrored()
    own = rounds_of(start, variant, Stream(0))
    swapped = rounds_of(start.mirrored(), variant, Stream(0))
    for played, image in zip(islice(own, period), swapped, strict=False):
        if image.outcome or image.after != played.after.mirrored():
            return None
        least = min(least, image.after, key=State.key)
    return cycle_id(least)


def _plays_on_alike(rules: Rules) -> bool:
    """Whether the seats are treated alike, but for who wins a game that ends."""
    fault = "none" if rules.fault == "draw-to-p2" else rules.fault
    return treats_seats_alike(Rules(rules, both_short="draw", fault=fault))

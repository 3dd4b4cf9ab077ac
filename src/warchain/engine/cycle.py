"""Facts about the cycle that a game has been found on.

Its *least state* is the one with the least key, and names the cycle. A game's *entry* is the number
of rounds before it reaches the cycle: states A B C D E C D E ... have entry 2 and period 3.
"""

from warchain.engine.states import copy_game, precedes, repeats, store_key
from warchain.engine.whole_game import advance
from warchain.support.arrays import Array, Record
from warchain.support.jit import hot

_STRIDE = 64


@hot
def find_least(game: Record, rules: Record, period: int, least: Array, halt: Array) -> None:
    """Go once round the cycle, and store its least state."""
    store_key(game, least)
    for _ in range(period - 1):
        advance(game, rules, game.rounds + 1, halt)
        if precedes(game, least):
            store_key(game, least)
        if halt[0]:
            return


@hot
def find_entry(
    start: Record, ahead: Record, behind: Record, rules: Record, period: int, halt: Array
) -> int:
    """Two copies of the game, a period apart, first meet at the entry: stride, then step."""
    passed = start.rounds
    for stride in (_STRIDE, 1):
        copy_game(start, behind)
        advance(behind, rules, passed, halt)
        copy_game(behind, ahead)
        advance(ahead, rules, passed + period, halt)
        while not (repeats(ahead, behind) or halt[0]):
            passed = behind.rounds
            advance(behind, rules, passed + stride, halt)
            advance(ahead, rules, passed + stride + period, halt)
    return behind.rounds

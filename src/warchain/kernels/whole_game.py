"""The compiled twin of `game.whole_game`, in constant memory.

`halt` is a flag that another thread raises to abandon the work; results then mean nothing.
"""

from warchain.kernels.jit import pasted
from warchain.kernels.player import held
from warchain.kernels.quick import play_quickly
from warchain.kernels.records import LOOP, PLAYING, UNDECIDED, Array, Record
from warchain.kernels.round import play_round
from warchain.kernels.states import (
    NO_HASH,
    copy_game,
    hash_game,
    precedes,
    repeats,
    store_key,
)

_HEED_HALT = 1 << 20  # rounds between two looks at the flag
_STRIDE = 64


@pasted
def find_ending(
    game: Record, saved: Record, rules: Record, max_rounds: int, pause: int, halt: Array
) -> int:
    """Play on, looking for a repeat by Brent's method. After a loop, `saved` is one period back.

    A state that recurs within `max_rounds` is always found. That can take up to twice as many
    rounds, so the caller must judge an outcome that comes late. At the first save from round
    `pause` on it returns PLAYING, and can be called again.
    """
    # Most games that end at all do so within about (cards / 2) ** 2 rounds: look only after that.
    save_at = max(min(((held(game, 0) + held(game, 1)) // 2) ** 2, max_rounds), game.rounds)
    watched = NO_HASH
    while True:
        stop = min(save_at, game.rounds + _HEED_HALT)
        outcome = play_quickly(game, rules, stop, watched)
        if outcome != PLAYING:
            return outcome
        if hash_game(game) == watched and repeats(game, saved):
            return LOOP
        if halt[0] or (game.rounds > max_rounds and game.events != saved.events):
            return UNDECIDED
        if game.rounds == save_at:
            if save_at > max_rounds:
                return UNDECIDED
            if save_at >= pause:
                return PLAYING
            save_at = 2 * save_at if save_at == max_rounds else min(2 * save_at, max_rounds)
            copy_game(game, saved)
            watched = hash_game(game)
        outcome = play_round(game, rules)
        if outcome != PLAYING:
            return outcome


@pasted
def find_least(
    game: Record, rules: Record, period: int, least: Array, swapped: bool, halt: Array
) -> None:
    """Go once round the cycle that the game is on, and store its least state."""
    store_key(game, least, swapped)
    for _ in range(period - 1):
        advance(game, rules, game.rounds + 1, halt)
        if precedes(game, least, swapped):
            store_key(game, least, swapped)
        if halt[0]:
            return


@pasted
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


@pasted
def advance(game: Record, rules: Record, stop: int, halt: Array) -> None:
    """Play up to round `stop` of a game that is known to last that long."""
    while game.rounds < stop and not halt[0]:
        play_quickly(game, rules, min(stop, game.rounds + _HEED_HALT), NO_HASH)
        if game.rounds < stop:
            play_round(game, rules)

"""The compiled twin of `game.whole_game`, in constant memory.

`halt` is a flag that another thread raises to abandon the work; results then mean nothing.
"""

import numpy as np

from warchain.engine.fast.battles import play_battles
from warchain.engine.fast.windows import fly, step
from warchain.engine.layout import FLIGHT, LOOP, P1, P2, PAUSED, PLAYING, RUNWAY, TRUE, UNDECIDED
from warchain.engine.player import held, in_hand, make_ready
from warchain.engine.round import play_round
from warchain.engine.states import copy_game, is_watched, repeats, run_until, watch
from warchain.support.arrays import Array, Record
from warchain.support.jit import helper, hot, pasted


@hot
def take_off(game: Record, number: int, max_rounds: int, pause: int) -> None:
    """Ready a fresh game for `next_ending`."""
    # Most games that end at all do so within about (cards / 2) ** 2 rounds: look only after that.
    run_until(game, min(((held(game, 0) + held(game, 1)) // 2) ** 2, max_rounds))
    game.number, game.pause, game.boarded = number, pause, 0


@hot
def ground(flying: Array, count: int, turn: int) -> int:
    """Take a game out of flight. Returns how many are left."""
    flying[turn], flying[count - 1] = flying[count - 1], flying[turn]
    return count - 1


@pasted
def next_ending(
    games: Array, flying: Array, count: int, turn: int, rules: Record, max_rounds: int, halt: Array
) -> tuple[int, int]:
    """Play the games in flight until one ends or is PAUSED: its turn, and its outcome.

    Each looks for a repeat by Brent's method, with its saved state `FLIGHT` places on. After a
    loop that state is one period back. A state that recurs within `max_rounds` is always found.
    That can take up to twice as many rounds, so the caller must judge an outcome that comes late.
    """
    while True:
        turn = fly(games, flying, count, turn, rules)
        game = games[flying[turn]]
        outcome = _tend(game, games[FLIGHT + np.int64(flying[turn])], rules, max_rounds)
        if outcome != PLAYING or halt[0]:
            return turn, UNDECIDED if halt[0] else outcome
        _board(game)
        turn = turn + 1 if turn + 1 < count else 0


@pasted
def _tend(game: Record, saved: Record, rules: Record, max_rounds: int) -> int:
    """Do for a game whatever its next window cannot."""
    if not rules.windows:
        play_battles(game, rules)
    game.flips += game.head[0] - game.boarded
    game.boarded = game.head[0]
    if not (in_hand(game, 0) and in_hand(game, 1)):
        if not (held(game, 0) and held(game, 1)):
            return P1 if held(game, 0) else P2
        make_ready(game, rules)
        return PLAYING
    if is_watched(game) and repeats(game, saved):
        return LOOP
    if game.rounds > max_rounds and game.events != saved.events:
        return UNDECIDED
    if game.rounds == game.stop:
        if game.rounds > max_rounds:
            return UNDECIDED
        if game.rounds >= game.pause:
            return PAUSED
        game.stop = 2 * game.stop if game.stop == max_rounds else min(2 * game.stop, max_rounds)
        copy_game(game, saved)
        if rules.may_loop:
            watch(game)
        else:
            run_until(game, game.stop)
    return play_round(game, rules)


@hot
def _board(game: Record) -> None:
    """Vectors cannot wrap round the ring, so keep the cards well clear of its end."""
    if max(game.head[0], game.head[1]) >= RUNWAY:
        copy_game(game, game)
    game.boarded = game.head[0]


@helper
def advance(game: Record, rules: Record, stop: int, halt: Array) -> None:
    """Play up to round `stop` of a game that is known to last that long."""
    run_until(game, stop)
    while game.rounds < stop and not halt[0]:
        _board(game)
        if not rules.windows:
            play_battles(game, rules)
        while rules.windows and step(game, rules, rules.coins != 0, TRUE):
            pass
        game.flips += game.head[0] - game.boarded
        make_ready(game, rules)
        if game.rounds < stop:
            play_round(game, rules)

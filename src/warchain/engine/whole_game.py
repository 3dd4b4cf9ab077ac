"""The compiled twin of `game.whole_game`. This is where a repeated state proves a loop.

Remembering every state would take too much memory, so this uses Brent's method: keep one *saved*
state, replace it whenever the number of rounds doubles, and compare each later state with it. Say
that a game enters a cycle of period 6 after 3 rounds, and is saved after rounds 4, 8, 16 and so on.
The state of round 4 would recur in round 10, but is replaced first. That of round 8 recurs in 14.

Comparing whole states is slow, so a game *watches* for the saved state's hash, and only a match is
compared card for card. Under random rules a repeat proves a loop only if the game's count of random
`events` has not changed in between.

`INTERLEAVED` games are played at once; `slots` lists which records hold those under way, and then
the free ones. `halt` is a flag that another thread raises to abandon the work, after which the
results mean nothing.
"""

import numpy as np

from warchain.engine.fast.battles import play_battles
from warchain.engine.fast.draws import play_draws
from warchain.engine.fast.windows import refill, step, step_all
from warchain.engine.layout import INTERLEAVED, LOOP, MAX_HEAD, PAUSED, PLAIN, PLAYING, UNDECIDED
from warchain.engine.player import held, in_hand
from warchain.engine.round import more_cards, play_round
from warchain.engine.states import copy_game, is_watched, repeats, run_until, watch
from warchain.jobs.arrays import Array, Record
from warchain.jobs.compiling.jit import helper, hot

SAVED, EARLIER = INTERLEAVED, 2 * INTERLEAVED


@hot
def start_game(game: Record, saved: Record, number: int, max_rounds: int, pause: int) -> None:
    """Ready a fresh game for `next_ending`."""
    # Most games that end at all do so within about (cards / 2) ** 2 rounds: look only after that.
    saved.rounds = 0
    half = (held(game, 0) + held(game, 1)) // 2
    run_until(game, min(half * half, max_rounds))
    game.number = number
    game.pause = pause
    game.counted_head = 0


@hot
def retire(slots: Array, count: int, turn: int) -> int:
    """Free the slot of the game whose turn this is. Returns how many games are left."""
    slots[turn], slots[count - 1] = slots[count - 1], slots[turn]
    return count - 1


@hot
def next_ending(
    games: Array,
    slots: Array,
    count: int,
    turn: int,
    rules: Record,
    max_rounds: int,
    windowless: bool | None,
    halt: Array,
) -> tuple[int, int]:
    """Play the games under way until one ends or is PAUSED: its turn, and its outcome.

    A game's saved state is `SAVED` records further on; after a loop it is one period back. The
    state that it replaced is `EARLIER` records on.

    A state that recurs within `max_rounds` is always found. That can take up to twice as many
    rounds, so the caller must judge an outcome that comes late.

    `windowless` is None under rules that have windows. numba then leaves out the other shortcuts,
    which shortens the first wait for the compiler.
    """
    while True:
        turn = step_all(games, slots, count, turn, rules)
        game = games[slots[turn]]
        saved = games[SAVED + np.int64(slots[turn])]
        earlier = games[EARLIER + np.int64(slots[turn])]
        outcome = _general_step(game, saved, earlier, rules, max_rounds, windowless)
        if outcome != PLAYING or halt[0]:
            return turn, UNDECIDED if halt[0] else outcome
        _compact(game)
        turn = turn + 1 if turn + 1 < count else 0


@hot
def _general_step(
    game: Record,
    saved: Record,
    earlier: Record,
    rules: Record,
    max_rounds: int,
    windowless: bool | None,
) -> int:
    """Do what a window cannot: end the game, refill a hand, save a state or play a hard round."""
    if windowless is not None:
        if rules.battles:
            play_battles(game, rules)
        elif rules.most_drawn:
            play_draws(game, rules)
    game.flips += game.head[0] - game.counted_head
    game.counted_head = game.head[0]
    if not (in_hand(game, 0) and in_hand(game, 1)):
        if not (held(game, 0) and held(game, 1)):
            return more_cards(game, rules)
        refill(game, rules)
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
        copy_game(saved, earlier)
        copy_game(game, saved)
        if rules.may_loop:
            watch(game)
        else:
            run_until(game, game.stop)
    return play_round(game, rules)


@hot
def _compact(game: Record) -> None:
    """Vectors cannot wrap round the ring, so keep the cards well clear of its end."""
    if max(game.head[0], game.head[1]) >= MAX_HEAD:
        copy_game(game, game)
    game.counted_head = game.head[0]


@helper
def advance(game: Record, rules: Record, stop: int, halt: Array) -> bool:
    """Play one game up to round `stop`. Returns whether it goes on."""
    run_until(game, stop)
    return play_on(game, rules, halt)


@helper
def play_on(game: Record, rules: Record, halt: Array) -> bool:
    """Play one game up to its `stop` or its watched hash. Returns whether it goes on."""
    while not halt[0]:
        _compact(game)
        if rules.battles:
            play_battles(game, rules)
        if rules.windows == PLAIN:
            while in_hand(game, 0) and in_hand(game, 1) and step(game, rules, False, False, True):
                pass
        elif rules.windows:
            while step(game, rules, rules.coins != 0, True, True):
                pass
        game.flips += game.head[0] - game.counted_head
        if not (in_hand(game, 0) and in_hand(game, 1)):
            if not (held(game, 0) and held(game, 1)):
                return False
            refill(game, rules)
        elif game.rounds >= game.stop or is_watched(game):
            return True
        elif play_round(game, rules) != PLAYING:
            return False
    return False

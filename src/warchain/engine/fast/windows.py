"""The main shortcut: several rounds a step, wars included.

A *window* is the next eight cards of both hands, and a *lane* is one pair of them. A *step*
compares all the lanes at once. Which lanes P1 wins, P2 wins or tie selects a row of a table, and
the row says which cards go where. With four lanes and one card face down:

    P1   9 4 2 3        Lane 0 is P1's round. Lane 1 ties, so lane 2 lies face down and lane 3
    P2   5 4 8 6        decides for P2. One step plays both rounds.

A round that does not finish within the window is left for the next step, or the general round.
Each step must wait for its game's last one, so several games are stepped in turn to keep the
processor busy.
"""

import numpy as np

from warchain.engine.fast.window_simd import (
    TURNED,
    add_counts,
    below,
    compared,
    gather,
    gather_sorted,
    lowest_bit,
    reverse_pile,
    showing,
)
from warchain.engine.layout import (
    COINS,
    COMPARISONS,
    GENERAL,
    HEAD,
    LANES,
    MASK,
    MAX_HEAD,
    PLAIN,
    RING,
    ROUNDS,
    TAIL,
)
from warchain.engine.pickup import HIGH, SHUFFLING, SORTING, order_pot
from warchain.engine.player import NO_STRATEGY, REVERSE_PILE, held, in_hand, make_ready
from warchain.engine.stream import GAMMA, next_tosses, stock_coins, take_coins
from warchain.jobs.arrays import Array, Record
from warchain.jobs.compiling.jit import helper, hot

_COUNTS, _ORDERS = 8, 2 * LANES  # the widths of two rows


@helper
def step_all(games: Array, slots: Array, count: int, turn: int, rules: Record) -> int:
    """Step the games that `slots` lists, from this turn on. Returns the turn that cannot step."""
    at, last = np.uint64(turn), np.uint64(count - 1)
    # A loop for each kind of window, so that the compiler drops what that kind does not need.
    if rules.windows == PLAIN:
        while step(games[slots[at]], rules, False, False, False):
            at = np.uint64(0) if at == last else at + np.uint64(1)
    elif rules.windows == COINS:
        while step(games[slots[at]], rules, True, False, False):
            at = np.uint64(0) if at == last else at + np.uint64(1)
    elif rules.windows == GENERAL:
        while step(games[slots[at]], rules, rules.coins != 0, True, False):
            at = np.uint64(0) if at == last else at + np.uint64(1)
    return int(np.int64(at))


@hot
def step(game: Record, rules: Record, coins: bool, general: bool, alone: bool) -> bool:
    """Play a window, if a round can finish in it. It never passes `stop` or the watched state.

    If the game is played `alone`, the step tests for the usual case where it could do without. The
    processor then guesses, and starts on the next step before this one is done.
    """
    # A war's pot is sorted or shuffled one step late. By then the processor knows which way this
    # test goes, and loses little time if it guessed wrongly.
    if (coins or general) and (game.pot != 0) | (coins & (game.coins_left < LANES)):
        if game.pot:
            winner = game.pot & 1
            size = game.pot >> 1
            game.pot = 0
            if rules.counts_losses:
                _lose_pot(game, rules, 1 - winner, size >> 1)
            if rules.pickup[winner] & (SORTING | SHUFFLING):
                order_pot(game, rules, rules.pickup[winner], winner, game.tail[winner] - size)
        stock_coins(game)

    # A lane is barred if it must not be played. The window stops short of the first such lane.
    lanes = min(in_hand(game, 0), in_hand(game, 1), LANES)
    if game.rounds >= game.check_from:
        same_tops = showing(game, game.watched[0], game.watched[1])
        barred = same_tops & ~np.int64(held(game, 0) != game.watched[2])
        if not alone or barred or game.stop - game.rounds < LANES:
            lanes = min(lanes, lowest_bit(barred), game.stop - game.rounds)
    if general and rules.low_end:
        lowest, highest = below(game, rules.low_end), ~below(game, rules.high_start)
        lanes = min(lanes, lowest_bit((lowest & highest >> LANES) | (highest & lowest >> LANES)))
    if general and rules.reserve:
        spare = min(held(game, 0), held(game, 1)) - rules.reserve
        lanes = min(lanes, max(spare, 0))
    if general and rules.tosses:
        lanes = min(lanes, lowest_bit(next_tosses(game, rules)))  # round n ends in lane n or later
    row = row_of(rules, compared(game), lanes)
    if not row or game.head[0] >= MAX_HEAD:
        return False

    counts, orders = row * np.uint64(_COUNTS), row * np.uint64(_ORDERS)
    rounds = int(np.int64(rules.counts[counts + np.uint64(ROUNDS)]))
    pot = int(np.int64(rules.pots[row])) if coins or general else 0
    if general and rules.sorts:
        gather_sorted(game, rules.orders, orders, rules.pickup[0] == HIGH, rules.pickup[1] == HIGH)
    elif coins:
        gather(game, rules.orders, orders, take_coins(game, rounds - int(pot > 0)))
    else:
        gather(game, rules.orders, orders, 0)
    if alone and rules.counts[counts + np.uint64(HEAD)] == lanes:
        _add_whole_window(game, rules, counts, lanes)
    else:
        add_counts(game, rules.counts, counts)
    if general and rules.tosses:
        game.stream += GAMMA * np.uint64(rounds)
        game.events += rounds
    if coins or general:
        game.pot = pot
    return True


@hot
def _add_whole_window(game: Record, rules: Record, counts: np.uint64, lanes: int) -> None:
    """As `add_counts`, but the next window need not wait for the table to know where it starts."""
    game.rounds += rules.counts[counts + np.uint64(ROUNDS)]
    game.comparisons += rules.counts[counts + np.uint64(COMPARISONS)]
    for seat in (0, 1):
        won = rules.counts[counts + np.uint64(TAIL + seat)]
        game.head[seat] += lanes
        game.tail[seat] += won
        if not rules.piles:
            game.split[seat] += won


@hot
def refill(game: Record, rules: Record) -> None:
    """As `make_ready`, but quicker where a pile is just turned over."""
    if rules.discard == REVERSE_PILE and rules.strategy[0] == NO_STRATEGY and rules.windows:
        seat = int(in_hand(game, 0) != 0)
        start, count = game.head[seat] & MASK, held(game, seat)
        if not in_hand(game, seat) and count <= TURNED and start + TURNED <= RING:
            reverse_pile(game, seat, start, start + count)
            game.split[seat] = game.tail[seat]
    make_ready(game, rules)


@hot
def row_of(rules: Record, code: int, lanes: int) -> np.uint64:
    """The row in the table for the first so many lanes of a window. They must be fewer than 32."""
    return np.uint64(rules.rows[np.uint64(code & (1 << 2 * lanes) - 1)])


@helper
def _lose_pot(game: Record, rules: Record, loser: int, flips: int) -> None:
    """Count the face-down cards of a window's last round, which still lie just behind the head."""
    start = game.head[loser] - flips
    for stage in range(start + 1, start + flips, rules.face_down + 1):
        for place in range(stage, stage + rules.face_down):
            game.lost[loser, 0] += 1
            game.lost[loser, 1] += rules.ranks[game.cards[loser, place & MASK]]

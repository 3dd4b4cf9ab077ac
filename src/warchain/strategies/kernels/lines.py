"""Searching for a way to win from a position in which every card is known.

A *line* is P1's choice for each round, which matters if P1 wins that round. Each trial follows the
best line so far up to a random round, and chooses at random from there. The best line is the
shortest win or, until there is one, the line in which P1 came to hold the most cards.
"""

import numpy as np

from warchain.engine.layout import DRAW, P1, PLAYING
from warchain.engine.player import held
from warchain.engine.round import play_round
from warchain.engine.states import copy_game, load_key
from warchain.engine.stream import GAMMA, mix
from warchain.jobs.arrays import Array
from warchain.jobs.compiling.jit import hot, kernel


@kernel
def search_lines(
    rule_records: Array,
    games: Array,
    key: Array,
    stream: np.uint64,
    trials: int,
    most_rounds: int,
    shortening: int,
    lines: Array,
) -> tuple[bool, int]:
    """Leave the line to play in the first row of `lines`. Returns whether it wins, and its length.

    Failing a win, it is a draw, or else a line that was still going at the end of the row. The
    other two rows are working room. The search stops after so many trials or rounds, or once it has
    played `shortening` rounds for each round of its shortest win.
    """
    rules, game, start = rule_records[0], games[0], games[1]
    kept, best, trial = lines[0], lines[1], lines[2]
    load_key(start, key, stream)
    won, length, merit = False, len(trial), -1  # of the line that is kept
    peak = reach = spent = 0  # the most cards in the best line, and the rounds that led to them
    for _ in range(trials):
        stream += GAMMA
        cut = np.int64(mix(stream) % np.uint64(reach + 1))
        copy_game(start, game)
        outcome, rounds = PLAYING, 0
        most_cards = most_at = 0
        while outcome == PLAYING and rounds < (length - 1 if won else len(trial)):
            stream += GAMMA
            trial[rounds] = best[rounds] if rounds < cut else np.uint8(mix(stream) & np.uint64(1))
            game.branchings = game.choices = 0
            game.taken[0] = trial[rounds]
            outcome = play_round(game, rules)
            rounds += 1
            if held(game, 0) > most_cards:
                most_cards, most_at = held(game, 0), rounds
        if outcome == P1 or (not won and most_cards >= peak):
            peak, reach = most_cards, rounds if outcome == P1 else most_at
            _copy(trial, best, reach)
        if outcome == P1 or _merit(outcome) > merit:
            won, length, merit = outcome == P1, rounds, _merit(outcome)
            _copy(trial, kept, rounds)
        spent += rounds
        if spent >= (min(shortening * length, most_rounds) if won else most_rounds):
            break
    return won, length


@hot
def _merit(outcome: int) -> int:
    if outcome == P1:
        return 3
    return 2 if outcome == DRAW else int(outcome == PLAYING)


@hot
def _copy(line: Array, copy: Array, rounds: int) -> None:
    for at in range(rounds):
        copy[at] = line[at]

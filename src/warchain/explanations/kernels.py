"""How often the players win in turn, pass by pass.

A round is *in turn* if its winner lost the round before, and a *pass* is a fixed number of rounds.
Winners P1 P2 P2 P1 make two rounds in turn.
"""

from warchain.engine.layout import NOBODY, PLAYING
from warchain.engine.round import play_round
from warchain.engine.states import load_key
from warchain.support.arrays import Array
from warchain.support.jit import kernel


@kernel
def count_turns(
    rule_records: Array, games: Array, deals: Array, seeds: Array, length: int, turns: Array
) -> None:
    """For each game and each pass of so many rounds, count the winners who lost the round before.

    A pass that the game does not outlast is left as it was.
    """
    rules, game = rule_records[0], games[0]
    for i in range(len(deals)):
        load_key(game, deals[i], seeds[i])
        count, last = 0, NOBODY
        while game.rounds < length * turns.shape[1] and play_round(game, rules) == PLAYING:
            count += last != NOBODY and game.winner == 1 - last
            last = game.winner
            if game.rounds % length == 0:
                turns[i, game.rounds // length - 1], count = count, 0

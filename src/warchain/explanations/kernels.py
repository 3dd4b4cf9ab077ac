"""How often the players win in turn, pass by pass."""

from warchain.engine.layout import PLAYING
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
        count, p1_won_last = 0, False
        while game.rounds < length * turns.shape[1]:
            tail = game.tail[0]
            if play_round(game, rules) != PLAYING:
                break
            count += game.rounds > 1 and (game.tail[0] > tail) != p1_won_last
            p1_won_last = game.tail[0] > tail
            if game.rounds % length == 0:
                turns[i, game.rounds // length - 1], count = count, 0

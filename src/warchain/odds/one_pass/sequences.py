"""The sequences of wins, losses and ties that are whole games of one pass.

The *margin* is P1's won cards less P2's. With four cards each and one face down, "tie, win, loss"
is a whole game: P1 wins six cards in a war and then loses two, so the margin is 4.
"""

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

from warchain import limits
from warchain.game.chance import Stream
from warchain.game.pickup import Laid, pick_up
from warchain.game.rules import Rules


class Games(NamedTuple):
    """The whole games that have one record. They all have the same number of rounds."""

    record: tuple[int, int, int]  # wins, losses and ties
    rounds: int
    by_margin: list[tuple[int, int]]  # a margin, and how many sequences give it


def whole_games(rules: Rules, flips: int) -> Iterator[Games]:
    """`flips` is the size of the smaller hand. A record may come up more than once.

    >>> [games for games in whole_games(Rules(one_pass=True), 4) if games.record == (1, 1, 1)]
    [Games(record=(1, 1, 1), rounds=3, by_margin=[(0, 2)]), \
Games(record=(1, 1, 1), rounds=2, by_margin=[(-4, 2), (4, 2)])]
    """
    return _with_wars(rules, flips) if rules.on_tie == "war" else _without_wars(rules, flips)


def _without_wars(rules: Rules, flips: int) -> Iterator[Games]:
    for_a_tie = {"p1": 2, "p2": -2}.get(rules.on_tie, 0)
    for ties in range(flips + 1):
        for wins in range(flips - ties + 1):
            losses = flips - ties - wins
            sequences = comb(flips, ties) * comb(flips - ties, wins)
            margin = 2 * (wins - losses) + for_a_tie * ties
            yield Games((wins, losses, ties), flips, [(margin, sequences)])


def _with_wars(rules: Rules, flips: int) -> Iterator[Games]:
    """A finished round is some ties and then a win or a loss. An unfinished one is only ties."""
    stage, stake = rules.face_down + 1, _stake(rules)
    # In how many ways so many rounds can share so many ties.
    shares = [[1] + [0] * flips] + [
        [comb(rounds + ties - 1, ties) for ties in range(flips + 1)]
        for rounds in range(1, flips + 1)
    ]
    for finished in range(flips + 1):
        for ties in range((flips - finished) // stage + 1):
            left = flips - finished - stage * ties
            unsettled = -(-left // stage)  # the ties of an unfinished round that meets these cards
            for wins in range(finished + 1):
                losses, orders = finished - wins, comb(finished, wins)
                by_margin = [
                    (2 * (wins - losses) + stake * (2 * won - ties), orders * ways)
                    for won in range(ties + 1)  # the ties in rounds that P1 wins
                    if (ways := shares[wins][won] * shares[losses][ties - won])
                ]
                yield Games((wins, losses, ties + unsettled), finished + (left > 0), by_margin)


def _stake(rules: Rules) -> int:
    """How many cards each tie adds to the two that a round's winner gets, after any fault."""
    first, later = Laid((), (0,)), Laid((0,) * min(rules.face_down, limits.CARDS), (0,))
    return len(pick_up([(first, first), (later, later)], 0, rules, Stream(0))) - 2

"""The sequences of wins, losses and ties that are whole games of one pass.

The *margin* is P1's won cards less P2's. With four cards each and one face down, "tie, win, loss"
is a whole game: P1 wins six cards in a war and then loses two, so the margin is 4.
"""

from collections import Counter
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
    capped: bool  # whether they would go on but for a cap
    wars: dict[int, int]  # by depth, over all the sequences, if they are counted


def whole_games(rules: Rules, flips: int, cap: int, wars: bool) -> Iterator[Games]:
    """`flips` is the size of the smaller hand. No game has more than `cap` rounds.

    A record may come up more than once:

    >>> for games in whole_games(Rules(one_pass=True), flips=4, cap=4, wars=True):
    ...     if games.record == (1, 1, 1):
    ...         print(games.rounds, games.by_margin, games.wars)
    3 [(0, 2)] {1: 2}
    2 [(-4, 2), (4, 2)] {1: 4}
    """
    if rules.on_tie == "war":
        return _with_wars(rules, flips, cap, wars)
    return _without_wars(rules, min(flips, cap), capped=cap < flips)


def _without_wars(rules: Rules, flips: int, capped: bool) -> Iterator[Games]:
    for_a_tie = {"p1": 2, "p2": -2}.get(rules.on_tie, 0)
    for ties in range(flips + 1):
        for wins in range(flips - ties + 1):
            losses = flips - ties - wins
            sequences = comb(flips, ties) * comb(flips - ties, wins)
            margin = 2 * (wins - losses) + for_a_tie * ties
            yield Games(
                (wins, losses, ties), flips, [(margin, sequences)], capped, {1: ties * sequences}
            )


def _with_wars(rules: Rules, flips: int, cap: int, wars: bool) -> Iterator[Games]:
    """A finished round is some ties and then a win or a loss. An unfinished one is only ties."""
    stage, stake = rules.face_down + 1, _stake(rules)
    # In how many ways so many rounds can share so many ties.
    shares = [[1] + [0] * flips] + [
        [comb(rounds + ties - 1, ties) for ties in range(flips + 1)]
        for rounds in range(1, flips + 1)
    ]
    for finished in range(min(flips, cap) + 1):
        for ties in range((flips - finished) // stage + 1):
            left = flips - finished - stage * ties
            capped = finished == cap and left > 0
            # The ties of an unfinished round that meets the cards left.
            unsettled = 0 if capped else -(-left // stage)
            depths: Counter[int] = Counter()  # over all the ways to share the ties
            if wars:
                for depth in range(1, ties + 1):
                    depths[depth] = finished * shares[finished - 1][ties - depth]
                depths[unsettled] += shares[finished][ties]
                del depths[0]
            for wins in range(finished + 1):
                losses, orders = finished - wins, comb(finished, wins)
                by_margin = [
                    (2 * (wins - losses) + stake * (2 * won - ties), orders * ways)
                    for won in range(ties + 1)  # the ties in rounds that P1 wins
                    if (ways := shares[wins][won] * shares[losses][ties - won])
                ]
                record, rounds = (wins, losses, ties + unsettled), finished + (unsettled > 0)
                by_depth = {depth: orders * count for depth, count in depths.items()}
                yield Games(record, rounds, by_margin, capped, by_depth)


def _stake(rules: Rules) -> int:
    """How many cards each tie adds to the two that a round's winner gets, after any fault."""
    first, later = Laid((), (0,)), Laid((0,) * min(rules.face_down, limits.CARDS), (0,))
    return len(pick_up([(first, first), (later, later)], 0, rules, Stream(0))) - 2

"""The sequences of wins, losses and matches that are whole games of one pass.

The *margin* is P1's won cards less P2's. With four cards each and one face down, "match, win,
loss" is a whole game: P1 wins six cards in a war and then loses two, so the margin is 4.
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

    record: tuple[int, int, int]  # wins, losses and matches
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
    for_a_match = {"p1": 2, "p2": -2}.get(rules.on_tie, 0)
    for matches in range(flips + 1):
        for wins in range(flips - matches + 1):
            losses = flips - matches - wins
            sequences = comb(flips, matches) * comb(flips - matches, wins)
            margin = 2 * (wins - losses) + for_a_match * matches
            yield Games(
                (wins, losses, matches),
                flips,
                [(margin, sequences)],
                capped,
                {1: matches * sequences},
            )


def _with_wars(rules: Rules, flips: int, cap: int, wars: bool) -> Iterator[Games]:
    """A round is some matches and then, unless it is unfinished, a win or a loss."""
    stage, stake = rules.face_down + 1, _stake(rules)
    # In how many ways so many rounds can share so many matches.
    shares = [[1] + [0] * flips] + [
        [comb(rounds + matches - 1, matches) for matches in range(flips + 1)]
        for rounds in range(1, flips + 1)
    ]
    for finished in range(min(flips, cap) + 1):
        for matches in range((flips - finished) // stage + 1):
            left = flips - finished - stage * matches
            capped = finished == cap and left > 0
            # The matches of an unfinished round that meets the cards left.
            unsettled = 0 if capped else -(-left // stage)
            depths: Counter[int] = Counter()  # over all the ways to share the matches
            if wars:
                for depth in range(1, matches + 1):
                    depths[depth] = finished * shares[finished - 1][matches - depth]
                depths[unsettled] += shares[finished][matches]
                del depths[0]
            for wins in range(finished + 1):
                losses, orders = finished - wins, comb(finished, wins)
                by_margin = [
                    (2 * (wins - losses) + stake * (2 * won - matches), orders * ways)
                    for won in range(matches + 1)  # the matches in rounds that P1 wins
                    if (ways := shares[wins][won] * shares[losses][matches - won])
                ]
                record, rounds = (wins, losses, matches + unsettled), finished + (unsettled > 0)
                by_depth = {depth: orders * count for depth, count in depths.items()}
                yield Games(record, rounds, by_margin, capped, by_depth)


def _stake(rules: Rules) -> int:
    """How many cards each match adds to the two that a round's winner gets, after any fault."""
    first, later = Laid((), (0,)), Laid((0,) * min(rules.face_down, limits.CARDS), (0,))
    return len(pick_up([(first, first), (later, later)], 0, rules, Stream(0))) - 2

"""The odds, lengths and margins of one pass."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from math import factorial, perm

from flint import fmpz_poly

from warchain.game.setup import Setup
from warchain.game.state import State
from warchain.odds.by_census import from_counts
from warchain.odds.one_pass.records import deals_by_record
from warchain.odds.one_pass.sequences import whole_games
from warchain.odds.result import ExactResult
from warchain.result import DECIDED
from warchain.support.quantity import exactly


def solve_one_pass(setup: Setup, last: int | None) -> ExactResult:
    """All that a census would find, and the margins. `last` is the last round to list."""
    rules, deck = setup.variant.rules, setup.variant.deck
    level = "p2" if rules.fault == "draw-to-p2" else "draw"
    by_outcome = dict.fromkeys(DECIDED, fmpz_poly())
    margins: Counter[int] = Counter()
    lengths: Counter[int] = Counter()
    by_record = deals_by_record(setup)
    for games in whole_games(rules, flips=min(map(len, setup.start.hands))):
        if by_tops := by_record[games.record]:
            deals, sequences = int(by_tops(1)), Counter[str]()
            for margin, count in games.by_margin:
                margins[margin] += deals * count
                sequences["p1" if margin > 0 else "p2" if margin < 0 else level] += count
            lengths[games.rounds] += deals * sequences.total()
            for outcome, count in sequences.items():
                by_outcome[outcome] += by_tops * count

    # So far, equal cards have been told apart.
    held = len(setup.held)
    total = perm(len(setup.start.hands[0]), held) * factorial(deck.cards - held)
    if lengths.total() != total:
        raise ArithmeticError("the games that were counted do not add up to all the deals")
    alike = total // setup.deals
    rows = [
        [int(by_outcome[outcome][tops]) // alike for outcome in DECIDED]
        for tops in range(deck.counts[-1] + 1)
    ]
    lengths = Counter({rounds: deals // alike for rounds, deals in lengths.items() if deals})
    longest_deal = setup.variant.deal(_longest(setup.start))
    return replace(
        from_counts(setup, rows, lengths, longest_deal=longest_deal, cycles=0, last=last),
        method="one-pass",
        margins={lead: exactly(Fraction(margins[lead], total)) for lead in sorted(margins)},
    )


def _longest(start: State) -> State:
    """These hands, ordered to put off the first tie for as long as possible.

    Only the commonest kind of card can force a tie, so each pair uses up the commonest that differ.
    That makes as many pairs as any deal has, however the cards are shared out.
    """
    left1, left2 = map(Counter, start.hands)
    p1, p2 = [], []
    while pairs := [(a, b) for a in +left1 for b in +left2 if a != b]:
        copies = left1 + left2
        first, second = max(pairs, key=lambda pair: copies[pair[0]] + copies[pair[1]])
        p1.append(first)
        p2.append(second)
        left1[first] -= 1
        left2[second] -= 1
    return State(((*p1, *left1.elements()), (*p2, *left2.elements())))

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
from warchain.reports.quantity import exactly


def solve_one_pass(setup: Setup, last: int | None) -> ExactResult:
    """All that a census would find, and the margins. `last` is the last round to list."""
    rules, deck = setup.variant.rules, setup.variant.deck
    level = "p2" if rules.fault == "draw-to-p2" else "draw"
    by_outcome = dict.fromkeys(("p1", "p2", "draw", "undecided"), fmpz_poly())
    margins: Counter[int] = Counter()
    lengths: Counter[int] = Counter()
    wars: Counter[int] = Counter()
    by_record, cap, capped = deals_by_record(setup), setup.cap, 0
    size1, size2 = map(len, setup.start.hands)
    for games in whole_games(rules, min(size1, size2), cap.rounds if cap else size1, setup.wars):
        if by_tops := by_record[games.record]:
            deals, sequences = int(by_tops(1)), Counter[str]()
            for margin, count in games.by_margin:
                margins[margin] += deals * count
                outcome = "p1" if margin > 0 else "p2" if margin < 0 else level
                if cap and games.capped:  # the leader has more cards, those in the hand too
                    outcome = cap.outcome(margin + size1 - size2, rules)
                sequences[outcome] += count
            capped += games.capped * deals * sequences.total()
            if "undecided" not in sequences:
                lengths[games.rounds] += deals * sequences.total()
                wars.update({depth: deals * count for depth, count in games.wars.items()})
            for outcome, count in sequences.items():
                by_outcome[outcome] += by_tops * count

    # So far, equal cards have been told apart.
    held = len(setup.held)
    total = perm(len(setup.start.hands[0]), held) * factorial(deck.cards - held)
    if margins.total() != total:
        raise ArithmeticError("the games that were counted do not add up to all the deals")
    alike = total // setup.deals
    rows = [
        [int(by_tops[tops]) // alike for by_tops in by_outcome.values()]
        for tops in range(deck.counts[-1] + 1)
    ]
    lengths = Counter({rounds: deals // alike for rounds, deals in lengths.items() if deals})
    wars = Counter({depth: count // alike for depth, count in wars.items()})
    undecided = cap and capped and not cap.decides  # as the longest game then is
    longest_deal = None if undecided else setup.variant.deal(_longest(setup.start))
    return replace(
        from_counts(setup, rows, lengths, longest_deal, 0, last, wars=wars, capped=capped // alike),
        method="one-pass",
        margins={lead: exactly(Fraction(margins[lead], total)) for lead in sorted(margins)},
    )


def _longest(start: State) -> State:
    """These hands, ordered to put off the first match for as long as possible.

    Only the commonest kind of card can force one, so each pair uses up the commonest that differ.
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

"""Proved odds under `--shuffle-hands`, from the solver that stores no chain."""

from collections import Counter
from fractions import Fraction

from warchain.game.setup import Setup
from warchain.markov.bounds import Bounds
from warchain.odds.by_chain import bounded
from warchain.odds.result import ExactResult, OutcomeFields, TopCardOdds, outcome_fields
from warchain.odds.shuffled_hands.choosing import game_of, in_play
from warchain.odds.shuffled_hands.rounds import Game
from warchain.odds.shuffled_hands.solve import Solution, SplitOdds, solve
from warchain.odds.shuffled_hands.starts import by_top_cards, dealt
from warchain.reports.quantity import exactly
from warchain.result import answering

_latest: dict[Game, Solution] = {}


def _solution(setup: Setup, jobs: int | None) -> Solution:
    """One solution answers every way of dealing, and may take minutes, so the latest is kept."""
    game = game_of(setup)
    solution = _latest.get(game)
    if solution is None:
        _latest.clear()
        _latest[game] = solution = solve(game, jobs)
    return solution


def by_splits(setup: Setup, jobs: int | None) -> ExactResult:
    solution, cards = _solution(setup, jobs), in_play(setup)
    counts, hand = solution.game.counts, setup.start.hands[0]
    known = Counter(hand if setup.shuffled == "nothing" else setup.held)
    held = [known[card] for card in cards]

    def outcomes(odds: SplitOdds[Bounds]) -> OutcomeFields:
        p1, p2, draw = map(bounded, (odds.p1, odds.p2, odds.draw))
        return outcome_fields(setup, p1, p2, draw, no_result=exactly(Fraction(0)))

    # With suits ranked, the top rank has several kinds of card.
    top_kinds = sum(card >= setup.variant.lowest_of_top(1) for card in cards)
    by_top: list[TopCardOdds | None] = [None] * (setup.variant.deck.counts[-1] + 1)
    for tops, group in enumerate(by_top_cards(counts, len(hand), held, top_kinds)):
        if group:
            share, starts = group
            odds = outcomes(solution.odds(starts))
            by_top[tops] = TopCardOdds(cards=tops, share=exactly(share), **odds)
    overall = solution.odds(dealt(counts, len(hand), held))
    return ExactResult(
        **answering(setup.question),
        **outcomes(overall),
        method="certified",
        tie=bounded(overall.draw),
        mean_rounds=bounded(overall.mean_rounds),
        variance_rounds=None,
        by_top_cards=tuple(by_top),
        states=solution.game.splits - 2,
        closed_class_count=0,
        closed_classes=(),
    )

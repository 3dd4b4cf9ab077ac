"""Exact odds under fixed rules, from the census."""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from warchain import limits
from warchain.engine.playing.play import play_one, replay_one
from warchain.errors import LimitError
from warchain.game.deal import Deal
from warchain.game.setup import Setup
from warchain.game.state import State
from warchain.game.whole_game import cards_won
from warchain.jobs.workers import Jobs
from warchain.odds.lengths import counted_distribution
from warchain.odds.result import ExactResult, OutcomeFields, TopCardOdds, outcome_fields
from warchain.reports.quantity import exactly
from warchain.result import DECIDED, answering, cap_fields, with_ties


def by_census(
    setup: Setup,
    *,
    jobs: Jobs,
    last: int | None,
    checkpoint: str | os.PathLike[str] | None,
    cycles: bool,
) -> ExactResult:
    """Count the outcome of every deal. `last` is the last round whose chance is listed."""
    if setup.deal is not None:
        result = _one_deal(setup, last)
        return result if cycles else replace(result, cycles=None)
    from warchain.odds.census.total import whole_census  # it loads numba, which the rest do without

    total, cycle_count = whole_census(setup, jobs, checkpoint, cycles)
    longest_deal = setup.variant.deal(State.from_key(total.longest_deal)) if total.lengths else None
    rows = total.counts[:, : len(DECIDED)].tolist()
    return from_counts(
        setup,
        rows,
        total.lengths,
        longest_deal,
        cycle_count,
        last,
        wars=total.wars,
        capped=total.capped,
    )


def _one_deal(setup: Setup, last: int | None) -> ExactResult:
    """A census of one deal is one game."""
    if setup.cap or setup.wars:
        ending, capped, wars = replay_one(setup, seed=0, max_rounds=limits.DEFAULT_MAX_ROUNDS)
    else:
        ending, capped, wars = play_one(setup, 0, limits.DEFAULT_MAX_ROUNDS), False, Counter()
    if ending.outcome == "undecided" and not capped:
        raise LimitError(
            f"the game is undecided after {limits.DEFAULT_MAX_ROUNDS:,} rounds; "
            "use `warchain play` with a larger --max-rounds"
        )
    rows = [[0] * len(DECIDED) for _ in range(setup.variant.deck.counts[-1] + 1)]
    ended = ending.outcome in DECIDED[:-1]
    rows[setup.top_cards(setup.start)][DECIDED.index(ending.outcome) if ended else -1] = 1
    lengths, deal = Counter([ending.rounds or 0] if ended else []), setup.deal if ended else None
    result = from_counts(setup, rows, lengths, deal, int(not ended), last, wars=wars, capped=capped)
    if ending.rounds is None or not setup.variant.rules.one_pass:
        return result
    p1, p2 = cards_won(setup.start, setup.variant, ending.rounds)
    return replace(result, margins={p1 - p2: exactly(Fraction(1))})


def from_counts(
    setup: Setup,
    rows: list[list[int]],
    lengths: Counter[int],
    longest_deal: Deal | None,
    cycles: int | None,
    last: int | None,
    *,
    wars: Mapping[int, int],
    capped: int,
) -> ExactResult:
    """`rows[n]` counts by outcome the deals in which P1 has n cards of the top rank.

    A row's last count is of loops, or under a cap of undecided games. `wars` counts those of each
    depth, over all the deals whose games end. `capped` counts the deals that a cap stops.
    """
    totals = [sum(column) for column in zip(*rows, strict=True)]
    counts = dict(zip(DECIDED, totals, strict=True))
    if setup.cap:
        counts |= {"loop": 0, "undecided": counts["loop"]}
    mean = variance = mean_wars = by_depth = None
    if ended := lengths.total():
        first, second = (
            Fraction(sum(rounds**power * deals for rounds, deals in lengths.items()), ended)
            for power in (1, 2)
        )
        mean, variance = exactly(first), exactly(second - first**2)
    if ended and setup.wars:
        mean_wars = exactly(Fraction(sum(wars.values()), ended))
        by_depth = {n: exactly(Fraction(wars[n], ended)) for n in sorted(wars) if wars[n]}
    return ExactResult(
        **answering(setup.question),
        **cap_fields(setup.question),
        **_odds(setup, totals),
        **counted_distribution(lengths, setup.deals, last),
        method="census",
        tie=exactly(Fraction(with_ties(counts)["tie"], setup.deals)),
        mean_rounds=mean,
        variance_rounds=variance,
        by_top_cards=tuple(
            TopCardOdds(
                cards=cards, share=exactly(Fraction(sum(row), setup.deals)), **_odds(setup, row)
            )
            if any(row)
            else None
            for cards, row in enumerate(rows)
        ),
        deals=setup.deals,
        counts=counts,
        longest=max(lengths, default=None),
        longest_deal=longest_deal,
        cycles=cycles,
        finished=exactly(1 - Fraction(capped, setup.deals)) if setup.cap else None,
        cut_off=exactly(Fraction(capped, setup.deals)) if setup.cap else None,
        mean_wars=mean_wars,
        wars_by_depth=by_depth,
    )


def _odds(setup: Setup, counts: list[int]) -> OutcomeFields:
    return outcome_fields(setup, *(exactly(Fraction(count, sum(counts))) for count in counts))

"""Setting each figure of a run against a reference."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from warchain.support import intervals
from warchain.support.digits import known_text, value_text
from warchain.support.quantity import Quantity
from warchain.validation.evidence.counting import (
    DRAW,
    ENDED,
    LOOP,
    P1,
    P2,
    TIE,
    UNDECIDED,
    Counting,
)
from warchain.validation.evidence.figures import Figure
from warchain.validation.evidence.runs import Lengths, Rate, Run
from warchain.validation.judging import significance
from warchain.validation.judging.reference import Reference, measured, spots_loops
from warchain.validation.judging.significance import Distribution
from warchain.validation.validate_result import Check

_NAMES = {P1: "P1 wins", P2: "P2 wins", DRAW: "draws", LOOP: "loops", UNDECIDED: "undecided"}
_FEWEST_ENDED = 10  # below these, the curve that a mean is tested on cannot be trusted
_FEWEST_IN_REFERENCE = 50


class Tested(NamedTuple):
    """A check, and what limits it. Its `adjusted_p_value` and `passed` are not yet set."""

    check: Check
    slack: float = 0  # how far the figure could be off unseen, however many games there were
    doubt: str | None = None  # why the reference cannot settle it
    undecided: bool = False  # the doubt is that some of its games were too long


def rate_name(label: int, top: int | None = None) -> str:
    if top is not None:
        return f"P1 wins with {top} top card{'s' * (top != 1)}"
    parts = [name for bit, name in _NAMES.items() if label & bit]
    return "ties" if label == TIE else " + ".join(parts)


def check_run(run: Run, counting: Counting, reference: Reference, level: float) -> list[Tested]:
    """A unit that was not stated is taken as the first that passes at this level."""
    tests = [_rate(rate, reference) for rate in _rates(run, counting)]
    for lengths in run.lengths:
        units = [counting.unit] if counting.unit else lengths.units
        tried = [list(_lengths(run, counting, lengths, unit, reference)) for unit in units]
        least = [min((test.check.p_value for test in each), default=1) for each in tried]
        passing = (
            at for at, p_value in enumerate(least) if p_value > level or p_value == max(least)
        )
        tests += tried[next(passing) if max(least) > significance.LEAST else 0]
    return [
        test._replace(
            check=replace(test.check, run=run.name or None),
            undecided=bool(test.doubt and reference.unknown),
        )
        for test in tests
    ]


def check_shuffle(run: Run) -> list[Tested]:
    if run.places is None or not (found := significance.shuffle_test(run.places)):
        return []
    p_value, statistic, freedom = found
    check = Check(
        run=run.name or None,
        name="shuffle (chi-square)",
        claimed=statistic,
        claimed_text=f"{statistic:,.0f}",
        expected=Quantity(freedom, freedom, freedom, Fraction(freedom)),
        expected_text=f"{freedom:,} on average",
        p_value=p_value,
        method="exact",
    )
    return [Tested(check)]


def overall_p_value(tests: Sequence[Tested]) -> float:
    """The p-value of all the checks together, by Bonferroni's correction."""
    return min((check.adjusted_p_value for check in corrected(tests, 0)), default=1)


def corrected(tests: Sequence[Tested], level: float) -> tuple[Check, ...]:
    chances = sum(test.check.method != "replay" for test in tests)
    adjusted = (min(test.check.p_value * max(chances, 1), 1) for test in tests)
    return tuple(
        replace(test.check, adjusted_p_value=p_value, passed=p_value > level)
        for test, p_value in zip(tests, adjusted, strict=True)
    )


def _rates(run: Run, counting: Counting) -> list[Rate]:
    """Outcomes that a cap blurs can each only be bounded, so their sum is tested as well."""
    blurred = counting.capped | LOOP * spots_loops(run) if counting.cap else 0
    parts = [rate for rate in run.rates if rate.top is None and rate.label & blurred]
    complete = len(parts) > 1 and sum(rate.label for rate in parts) == blurred
    # If every outcome is blurred, the sum is all the games and could not fail.
    if counting.spots_every_loop or not complete or counting.capped == ENDED:
        return list(run.rates)
    low, high = sum(rate.low for rate in parts), sum(rate.high for rate in parts)
    text = " + ".join(rate.text for rate in parts)
    merged = Rate(blurred, low, min(high, run.games), run.games, text)
    if low == high:
        merged = Rate.counted(blurred, low, run.games)
    return [*run.rates, merged]


def _rate(rate: Rate, reference: Reference) -> Tested:
    share = reference.share(rate.label, rate.top)
    open_share = (share.high - share.low) / (share.games or 1)
    check = _check(
        rate_name(rate.label, rate.top),
        (rate.low + rate.high) / 2 / rate.games,
        rate.text,
        share.quantity,
        significance.rate_test(rate.low, rate.high, rate.games, share),
        reference,
        percent=True,
    )
    if share.quantity and open_share > 1e-6:
        check = replace(check, expected_text=_range(share.quantity))
    doubt = _undecided(reference) if reference.unknown > (reference.games or 0) / 100 else None
    return Tested(check, open_share + (rate.high - rate.low) / rate.games / 2, doubt)


def _lengths(
    run: Run, counting: Counting, lengths: Lengths, unit: str, reference: Reference
) -> Iterator[Tested]:
    over = measured(run, counting)
    spread = reference.distribution(unit, over)
    mean, longest, games = lengths.mean, lengths.longest, run.games * reference.ended(over)
    doubt = _undecided(reference) if spread.unknown else None
    if lengths.seen is not None:
        seen = sum((c for label, c in lengths.seen.items() if not label & ~over), Counter[int]())
        if not seen or not len(spread.values):  # the rates tell if just one side has none
            return
        yield Tested(_distribution(seen, unit, spread, reference), doubt=doubt)
        longest, games = max(seen), seen.total()
        if games >= 3 * _FEWEST_ENDED:
            total = sum(length * count for length, count in seen.items())
            mean = Figure(Fraction(total, seen.total()), Fraction(0))
    if mean is not None:
        yield _mean(mean, games, unit, spread, reference, doubt)
    # A longest game that is as long as the cap may well be one that was cut off.
    if longest is not None and (lengths.seen or longest != counting.cap):
        yield _longest(longest, games, unit, spread, reference, doubt)


def _mean(
    mean: Figure,
    games: float,
    unit: str,
    spread: Distribution,
    reference: Reference,
    doubt: str | None,
) -> Tested:
    if spread.mean is None and not spread.sampled:
        p_value = 0.0
    elif games < _FEWEST_ENDED or (spread.sampled and spread.weights.sum() < _FEWEST_IN_REFERENCE):
        p_value, doubt = 1, doubt or "too few games end for their mean length to be tested"
    else:
        low, high = float(mean.value - mean.margin), float(mean.value + mean.margin)
        p_value = significance.mean_test(low, high, games, spread)
    places = len(str((mean.margin * 2).denominator)) - 1 if mean.margin else 2
    text = f"{float(mean.value):,.{min(places, 4)}f}"
    check = _check(f"mean {unit}", float(mean.value), text, spread.mean, p_value, reference)
    return Tested(check, float(mean.margin) / max(float(mean.value), 1), doubt)


def _longest(
    longest: int,
    games: float,
    unit: str,
    spread: Distribution,
    reference: Reference,
    doubt: str | None,
) -> Tested:
    name, text = f"longest, in {unit}", f"{longest:,}"
    if not len(spread.values):
        check = _check(name, longest, text, None, float(spread.sampled), reference)
        return Tested(check, doubt=doubt or "no game of the reference ended")
    # The longest of so many games: its median, and where it falls 95 times in 100.
    below = (spread.weights.cumsum() / spread.weights.sum()).clip(0, 1) ** max(games, 1)
    places = [min(int((below < share).sum()), len(below) - 1) for share in (0.5, 0.025, 0.975)]
    last = len(below) - 1
    open_ended = spread.sampled or spread.values[last] > 10**18
    median, low, high = (None if open_ended and at == last else spread.values[at] for at in places)
    if median is None:
        reach = int(spread.values[last if spread.sampled else last - 1])
        usual, expected = f"about {reach:,} or more", Quantity(reach, None, None)
    else:
        usual = f"usually {low:,}" + (f" to {high:,}" if high else " or more") * bool(low != high)
        expected = Quantity(float(median), low and float(low), high and float(high))
    p_value = significance.longest_test(longest, games, spread)
    check = _check(name, longest, text, expected, p_value, reference)
    return Tested(replace(check, expected_text=usual), doubt=doubt)


def _distribution(
    seen: Counter[int], unit: str, spread: Distribution, reference: Reference
) -> Check:
    values, counts = np.array(sorted(seen.items()), np.int64).T
    p_value, point, reached = significance.distribution_test(values, counts, spread)
    share = float(counts[values <= point].sum() / counts.sum())
    expected: Quantity | None = Quantity(reached, max(reached - 1e-8, 0), min(reached + 1e-8, 1))
    if spread.sampled:
        expected = intervals.rate(round(reached), int(spread.weights.sum()))
    name = f"distribution of {unit}"
    check = _check(name, share, f"{100 * share:.4g}%", expected, p_value, reference, percent=True)
    shown = check.expected_text if spread.sampled else f"{100 * reached:.4g}%"
    return replace(check, claimed_text=f"{check.claimed_text} by {point:,}", expected_text=shown)


def _check(
    name: str,
    claimed: float,
    text: str,
    expected: Quantity | None,
    p_value: float,
    reference: Reference,
    percent: bool = False,
) -> Check:
    shown = "no such game" if expected is None else value_text(expected, percent)
    if expected is not None and reference.games:
        shown += f" ({known_text(expected, percent)})"
    return Check(
        name=name,
        claimed=claimed,
        claimed_text=text,
        expected=expected,
        expected_text=shown,
        p_value=p_value,
        method=reference.method,
        reference_games=reference.games,
    )


def _range(share: Quantity) -> str:
    return f"from {known_text(share, percent=True)}"


def _undecided(reference: Reference) -> str:
    return (
        f"{reference.unknown:,} of the reference's {reference.games:,} games were undecided; "
        "give the simulator's --cap, or raise --max-rounds"
    )

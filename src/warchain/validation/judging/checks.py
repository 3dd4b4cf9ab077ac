"""Setting each figure of a run against a reference."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy import special

from warchain.reports import intervals
from warchain.reports.digits import known_text, value_text
from warchain.reports.quantity import Quantity
from warchain.result import counted
from warchain.validation.evidence.counting import Counting
from warchain.validation.evidence.labels import DRAW, ENDED, LOOP, P1, P2, TIE, UNDECIDED
from warchain.validation.evidence.numbers import Figure
from warchain.validation.evidence.runs import MEDIAN, OPEN, WAR_UNITS, Lengths, Rate, Run
from warchain.validation.judging import significance
from warchain.validation.judging.reference import (
    Reference,
    Sampled,
    cut_short,
    measured,
    spots_loops,
)
from warchain.validation.validate_result import Check, TieRate

RATE_NAMES = {P1: "P1 wins", P2: "P2 wins", DRAW: "draws", LOOP: "loops", UNDECIDED: "undecided"}
_FEWEST_ENDED = 10  # with fewer games than these two, `mean_test` cannot be trusted
_FEWEST_IN_REFERENCE = 50


class Tested(NamedTuple):
    """A check before the correction for multiple tests, with what limits its power."""

    check: Check
    slack: float = 0  # how far the figure could be off unseen, however many games there were
    doubt: str | None = None  # why the reference cannot settle it
    undecided: bool = False  # whether the doubt is that reference games were too long


def rate_name(label: int, top: int | None = None, rank: str | None = None) -> str:
    if top is not None:
        cards = f"{top} of rank {rank}" if rank else counted(top, "top card")
        return f"{rate_name(label)} {'with' if label == P1 else 'when P1 has'} {cards}"
    parts = [name for bit, name in RATE_NAMES.items() if label & bit]
    return "ties" if label == TIE else " + ".join(parts)


def check_run(run: Run, counting: Counting, reference: Reference, level: float) -> list[Tested]:
    """Test every figure of a run.

    Wars, and the wins of the stronger hand, are counted in several ways that no name tells apart.
    The first that passes at `level` is taken and named, or else the one that comes closest.
    """
    tests = [
        _rate(rate, rate_name(*key), reference.share(*key), reference)
        for rate in _rates(run, counting)
        for key in [(rate.label, rate.top, rate.rank)]
    ]
    for lengths in run.lengths:
        unit = counting.unit or lengths.units[0]
        tests += _LengthChecks(run, counting, reference, unit).of(lengths)
    if wars := run.wars:
        tried = (list(_LengthChecks(run, counting, reference, u).of(wars)) for u in wars.units)
        tests += _first_to_pass(tried, level)
    if run.stronger:
        assert isinstance(reference, Sampled)
        tests += _first_to_pass([[test] for test in _stronger(run.stronger, reference)], level)
    return [
        test._replace(
            check=replace(test.check, run=run.name or None),
            undecided=bool(test.doubt and reference.unknown),
        )
        for test in tests
    ]


def _first_to_pass(readings: Iterable[list[Tested]], level: float) -> list[Tested]:
    """If none passes, the nearest. Later ones may take long to work out."""
    tried = []
    for tests in readings:
        least = min((test.check.p_value for test in tests), default=1)
        if least > level:
            return tests
        tried.append((max(least, significance.LEAST), tests))
    return max(tried, key=lambda each: each[0])[1]


def _stronger(rate: Rate, reference: Sampled) -> Iterator[Tested]:
    """A count is of all games. A percentage may leave out equal hands, or games that nobody won."""
    shares = reference.stronger()
    for among, share in shares.items():
        part = (share.games or 0) / (shares["all games"].games or 1)
        if among != "all games" and not (part and rate.text.endswith("%")):
            continue
        games = max(round(rate.games * part), 1)
        low, high = rate.low * games // rate.games, -(-rate.high * games // rate.games)
        scaled = rate._replace(low=low, high=high, games=games)
        yield _rate(scaled, f"stronger hand wins, of {among}", share, reference)


def tie_rate(run: Run, reference: Reference | None) -> TieRate | None:
    """The games with no winner, however the simulator calls them, if the run shows them all."""
    rates = {rate.label: rate for rate in run.rates if rate.top is None}
    share = reference.share(TIE | UNDECIDED).quantity if reference else None
    middle = {label: (rate.low + rate.high) / 2 / rate.games for label, rate in rates.items()}
    claimed = None
    if TIE in rates:
        claimed = middle[TIE] + middle.get(UNDECIDED, 0)
    elif P1 in rates and P2 in rates:
        claimed = max(0, round(1 - middle[P1] - middle[P2], 12))
    elif DRAW in rates and LOOP in rates:
        claimed = middle[DRAW] + middle[LOOP] + middle.get(UNDECIDED, 0)
    if claimed is None and share is None:
        return None
    return TieRate(run=run.name or None, claimed=claimed, expected=share)


def check_shuffle(run: Run) -> list[Tested]:
    if run.places is None or not (found := significance.shuffle_test(run.places)):
        return []
    p_value, statistic, freedom = found
    check = Check(
        run=run.name or None,
        name="shuffle (chi-square)",
        claimed=statistic,
        claimed_text=f"{statistic:,.0f}",
        expected=Quantity(freedom, low=freedom, high=freedom, exact=Fraction(freedom)),
        expected_text=f"{freedom:,} on average",
        p_value=p_value,
        method="exact",
    )
    return [Tested(check)]


def overall_p_value(tests: Sequence[Tested]) -> float:
    """The p-value of all the checks together, by Bonferroni's correction."""
    return min((check.adjusted_p_value for check in corrected(tests, 0)), default=1)


def corrected(tests: Sequence[Tested], level: float) -> tuple[Check, ...]:
    """The checks with Bonferroni's correction. A replay has no false alarms, so is not counted."""
    chances = sum(test.check.method != "replay" for test in tests)
    adjusted = (min(test.check.p_value * max(chances, 1), 1) for test in tests)
    return tuple(
        replace(test.check, adjusted_p_value=p_value, passed=p_value > level)
        for test, p_value in zip(tests, adjusted, strict=True)
    )


def _rates(run: Run, counting: Counting) -> list[Rate]:
    """The rates to test.

    If a cap leaves it open which of some outcomes a game is counted as, each of their rates can
    only be bounded. Their sum is known, so it is tested as well.
    """
    ambiguous = counting.endless(spots_loops(run)) if counting.cap else 0
    parts = [rate for rate in run.rates if rate.top is None and rate.label & ambiguous]
    complete = len(parts) > 1 and sum(rate.label for rate in parts) == ambiguous
    # If every outcome is ambiguous, the sum is all the games and could not fail.
    if counting.spots_every_loop or not complete or counting.capped == ENDED:
        return list(run.rates)
    low, high = sum(rate.low for rate in parts), sum(rate.high for rate in parts)
    text = " + ".join(rate.text for rate in parts)
    merged = Rate(ambiguous, low=low, high=min(high, run.games), games=run.games, text=text)
    if low == high:
        merged = Rate.counted(ambiguous, low, run.games)
    return [*run.rates, merged]


def _rate(rate: Rate, name: str, share: significance.Share, reference: Reference) -> Tested:
    open_share = (share.high - share.low) / (share.games or 1)
    claimed = (rate.low + rate.high) / 2 / rate.games
    p_value = significance.rate_test(rate.low, rate.high, rate.games, share)
    check = _check(name, claimed, reference, expected=share.quantity, p_value=p_value, percent=True)
    if share.quantity and open_share > 1e-6:
        check = replace(check, expected_text=f"from {known_text(share.quantity, percent=True)}")
    doubt = _undecided(reference) if reference.unknown > (reference.games or 0) / 100 else None
    slack = open_share + (rate.high - rate.low) / rate.games / 2
    return Tested(replace(check, claimed_text=rate.text), slack=slack, doubt=doubt)


class _LengthChecks:
    """The checks of a run's lengths, if they are in this unit."""

    def __init__(self, run: Run, counting: Counting, reference: Reference, unit: str) -> None:
        self._run, self._cap, self._reference, self._unit = run, counting.cap, reference, unit
        self._is_cut = cut_short(run, counting)
        # A program may call a loop a tie as soon as it sees one, so that has no length to test.
        self._included = measured(run, bool(counting.cap or reference.share(LOOP).high))
        if self._is_cut and unit in WAR_UNITS:
            self._included &= ~counting.capped if counting.capped != ENDED else 0
        self._expected = reference.distribution(unit, self._included)
        self._ended = run.games * reference.ended(self._included)
        self._doubt = _undecided(reference) if self._expected.unknown else None

    def of(self, lengths: Lengths) -> Iterator[Tested]:
        mean, longest, games = lengths.mean, lengths.longest, self._ended
        seen, bins = Counter[int](), list(lengths.bins)
        for label, each in (lengths.seen or {}).items():
            if label & self._included:
                seen += each
        if self._is_cut and isinstance(self._reference, Sampled) and self._unit not in WAR_UNITS:
            edge = min(
                [(self._cap or 0) - 1, *(a for a, b, _ in bins if b >= (self._cap or 0) - 1)]
            )
            seen = Counter({length: n for length, n in seen.items() if length < edge})
            bins = [each for each in bins if each[1] < edge]
            yield from self._before(
                edge, seen.total() + sum(n for _, _, n in bins), self._reference
            )
        if lengths.seen is not None and not lengths.bins:
            if not seen or not len(self._expected.values):
                return  # if games end on one side only, the checks of the rates will show it
            yield self._distribution([(length, length, n) for length, n in sorted(seen.items())])
            longest, games = max(seen), seen.total()
            if games >= 3 * _FEWEST_ENDED:
                total = sum(length * count for length, count in seen.items())
                mean = Figure(Fraction(total, seen.total()), Fraction(0))
        if mean is not None:
            yield self._mean(mean, games)
        if bins and len(self._expected.values):
            yield self._distribution(bins)
        for share, figure in lengths.quantiles:
            yield self._quantile(share, figure, games)
        # A longest game that is as long as the cap may well be one that was cut off.
        if longest is not None and (lengths.seen or longest - (self._cap or -2) not in (0, 1)):
            yield self._longest(longest, lengths.longest_to or longest, games)

    def _before(self, edge: int, games: int, reference: Sampled) -> Iterator[Tested]:
        """A game at the cap may have been cut off. So count those before it, and compare them."""
        self._expected = reference.distribution(self._unit, self._included, edge)
        if self._run.rates or games < self._run.games:  # or it may list just the games that ended
            share = reference.shorter(self._unit, self._included, edge)
            rate = Rate.counted(self._included, games, self._run.games)
            yield _rate(rate, f"ended in under {edge:,} {self._unit}", share, reference)

    def _mean(self, mean: Figure, games: float) -> Tested:
        expected, doubt, value = self._expected, self._doubt, float(mean.value)
        small_sample = expected.sampled and expected.weights.sum() < _FEWEST_IN_REFERENCE
        if expected.mean is None and not expected.sampled:
            p_value = 0.0
        elif games < _FEWEST_ENDED or small_sample:
            p_value, doubt = 1, doubt or "too few games end for their mean length to be tested"
        else:
            low, high = float(mean.value - mean.margin), float(mean.value + mean.margin)
            p_value = significance.mean_test(low, high, games, expected)
        places = len(str((mean.margin * 2).denominator)) - 1 if mean.margin else 2
        name, text = f"mean {self._unit}", mean.text or f"{value:,.{min(places, 4)}f}"
        check = _check(name, value, self._reference, expected=expected.mean, p_value=p_value)
        return Tested(replace(check, claimed_text=text), float(mean.margin) / max(value, 1), doubt)

    def _quantile(self, share: Fraction, figure: Figure, games: float) -> Tested:
        named = {0: "shortest, in", MEDIAN: "median"}.get(share)
        name = f"{named or f'{float(100 * share):g}% quantile of'} {self._unit}"
        expected, value = self._expected, float(figure.value)
        text = figure.text or f"{value:,.10g}"
        if not len(expected.values):
            p_value = float(expected.sampled)
            check = _check(name, value, self._reference, expected=None, p_value=p_value)
            return Tested(check, doubt=self._doubt or "no game of the reference ended")
        # Where that game of so many falls: half the time, and 95 times in 100.
        size, inverse = max(games, 1), expected.inverse_size
        place = min(max(float(share) * (size + 1), 1), size)
        shares = special.betaincinv(place, size + 1 - place, [0.5, 0.025, 0.975])
        below = expected.weights.cumsum() / expected.weights.sum()
        places = np.searchsorted(below, shares).clip(max=len(below) - 1)
        last = expected.values[expected.values < OPEN].max(initial=0)
        median, low, high = np.minimum(expected.values[places], last).tolist()
        shown = f"usually {low:,}" + (f" to {high:,}" if high > low else "")
        shown += " or less" * bool(shares[1] < inverse) + " or more" * bool(high == last > low)
        claim = float(figure.low), float(figure.high)
        p_value = significance.quantile_test(share, *claim, games, expected)
        usual = Quantity(median, low, high)
        check = _check(name, value, self._reference, expected=usual, p_value=p_value)
        # The slack is the share of games that the figure's margin covers.
        inside = (expected.values > claim[0] + 1) & (expected.values < claim[1])
        slack = float(expected.weights[inside].sum() / expected.weights.sum()) / 2
        slack = slack if 0 < share < 1 else 1  # one extreme game says little of any rate
        return Tested(replace(check, claimed_text=text, expected_text=shown), slack, self._doubt)

    def _longest(self, longest: int, up_to: int, games: float) -> Tested:
        name, expected = f"longest, in {self._unit}", self._expected
        values, weights, sampled = expected.values, expected.weights, expected.sampled
        if not len(values):
            check = _check(name, longest, self._reference, expected=None, p_value=float(sampled))
            return Tested(check, doubt=self._doubt or "no game of the reference ended")
        # The longest of so many games: its median, and where it falls 95 times in 100.
        below = (weights.cumsum() / weights.sum()).clip(0, 1) ** max(games, 1)
        last = len(values) - 1
        places = [min(int((below < share).sum()), last) for share in (0.5, 0.025, 0.975)]
        open_ended = sampled or values[last] > 10**18
        median, low, high = (None if open_ended and at == last else values[at] for at in places)
        if median is None:
            reach = int(values[last if sampled else last - 1])
            text, usual = f"about {reach:,} or more", Quantity(reach, None, None)
        else:
            upto = "" if low == high else f" to {high:,}" if high else " or more"
            text = f"usually {low:,}{upto}"
            usual = Quantity(float(median), low and float(low), high and float(high))
        p_value = significance.longest_test(longest, games, expected, up_to)
        check = _check(name, longest, self._reference, expected=usual, p_value=p_value)
        if up_to > longest:
            check = replace(check, claimed_text=f"{longest:,} to {up_to:,}")
        return Tested(replace(check, expected_text=text), doubt=self._doubt)

    def _distribution(self, bins: Sequence[tuple[int, int, int]]) -> Tested:
        """The figure shown is the share of games ended by the length where the two differ most."""
        name, expected = f"distribution of {self._unit}", self._expected
        values, ends, counts = np.array(bins, np.int64).T
        found = significance.distribution_test(values, counts, expected, ends)
        p_value, point, share, reached = found
        right: Quantity | None = Quantity(reached, max(reached - 1e-8, 0), min(reached + 1e-8, 1))
        if expected.sampled:
            right = intervals.rate(round(reached), int(expected.weights.sum()))
        check = _check(name, share, self._reference, expected=right, p_value=p_value, percent=True)
        shown = check.expected_text if expected.sampled else f"{100 * reached:.4g}%"
        check = replace(check, claimed_text=f"{100 * share:.4g}% by {point:,}", expected_text=shown)
        blurred = len(bins) < 2 < ends[0] - values[0] or (ends[:-1] > values[1:]).any()
        return Tested(check, slack=float(blurred), doubt=self._doubt)


def _check(
    name: str,
    claimed: float,
    reference: Reference,
    expected: Quantity | None,
    p_value: float,
    percent: bool = False,
) -> Check:
    shown = "no such game" if expected is None else value_text(expected, percent)
    if expected is not None and reference.games:
        shown += f" ({known_text(expected, percent)})"
    return Check(
        name=name,
        claimed=claimed,
        claimed_text=f"{claimed:,}",
        expected=expected,
        expected_text=shown,
        p_value=p_value,
        method=reference.method,
        reference_games=reference.games,
    )


def _undecided(reference: Reference) -> str:
    return (
        f"{reference.unknown:,} of the reference's {reference.games:,} games were undecided; "
        "give the simulator's --cap, or raise --max-rounds"
    )

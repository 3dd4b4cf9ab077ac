"""Telling apart candidates that both fit."""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from warchain import limits
from warchain.errors import InputError
from warchain.game.round import OUTCOMES
from warchain.game.rules import Rules
from warchain.game.variant import Variant
from warchain.jobs.progress import unshown
from warchain.validation.diagnosis.search import Trial
from warchain.validation.evidence.counting import Counting, base_unit
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.games import Hands
from warchain.validation.evidence.labels import DRAW, ENDED, LOOP, P1, P2, TIE
from warchain.validation.evidence.runs import Run
from warchain.validation.judging.checks import rate_name
from warchain.validation.judging.reference import Sampled, spots_loops
from warchain.validation.judging.sample import Sample, Sampling, TimeUp
from warchain.validation.judging.significance import games_to_show, round_up
from warchain.validation.programs.probes import after_one_round, play_deals, wars
from warchain.validation.programs.program import deal_line

_GAMES = 30_000
_RUNS_COMPARED = 3
_CLEAR = 4  # standard errors by which two samples must differ


class Estimate(NamedTuple):
    """A figure under one candidate, estimated from a sample of `games` games."""

    value: float
    variance: float  # per game: divide by `games` for the squared standard error
    games: int
    text: str


Estimates = dict[tuple[int, str], Estimate]  # by run and figure


class Rivals:
    """Compares candidates that fit, by sampling the figures that each would give."""

    def __init__(self, evidence: Evidence, level: float, sampling: Sampling) -> None:
        self._evidence, self._level, self._sampling = evidence, level, sampling
        self.timed_out = False
        self._known: dict[Trial, Estimates] = {}

    def compared(
        self, fits: Sequence[Trial], after_others: bool
    ) -> Iterator[tuple[Trial, int, str | None]]:
        """Each fit with its group, and what would tell it from the first.

        The data cannot tell a fit from its group's first. `after_others` says that fixed rules fit
        too, and take group 1.
        """
        firsts: list[Trial] = []
        for fit in fits:
            advice: str | None = "the same deal played twice" if after_others else None
            try:
                alike = (at for at, one in enumerate(firsts) if self._alike(one, fit))
                if (group := next(alike, len(firsts))) == len(firsts):
                    firsts.append(fit)
                advice = advice or (None if fit is fits[0] else self.advice(fits[0], fit))
            except TimeUp:
                self.timed_out, group = True, 0
                advice = advice or "not worked out before the time limit"
            yield fit, group + 1 + after_others, advice

    def advice(self, first: Trial, other: Trial) -> str:
        """What would tell the other from the first."""
        gaps = sorted(self._gaps(first, other))
        if gaps:
            games, (at, name), one, two = gaps[0]
            run = self._evidence.runs[at]
            where = f" in {run.name}" if run.name else ""
            return (
                f"{name}{where}, over about {round_up(max(games, 30)):,} games: roughly "
                f"{two.text} against the first's {one.text}"
            )
        return self._deal(first, other) or "no figure or deal that was tried"

    def _alike(self, one: Trial, other: Trial) -> bool:
        if one is other:
            return True
        given = {test.check.name for test in one.tests}
        return not any(
            name in given and games <= self._evidence.runs[at].games
            for games, (at, name), *_ in self._gaps(one, other)
        )

    def _gaps(
        self, one: Trial, other: Trial
    ) -> Iterator[tuple[float, tuple[int, str], Estimate, Estimate]]:
        """The figures on which two clearly differ, each with the games that would show it."""
        ones, others = self._estimates(one), self._estimates(other)
        for key in ones.keys() & others.keys():
            a, b = ones[key], others[key]
            gap = abs(a.value - b.value)
            if gap > _CLEAR * math.sqrt(a.variance / a.games + b.variance / b.games):
                yield games_to_show(gap, max(a.variance, b.variance), self._level), key, a, b

    def _estimates(self, trial: Trial) -> Estimates:
        if trial not in self._known:
            self._known[trial] = {}
            for at, run in enumerate(self._evidence.runs[:_RUNS_COMPARED]):
                with unshown():
                    games = int(_GAMES * min(4_000 / trial.rounds[at], 1)) + 100
                    sample = Sample.play(trial.setups[at], games, self._sampling)
                for name, estimate in _figures(run, trial.candidate.counting(run.counting), sample):
                    self._known[trial][at, name] = estimate
        return self._known[trial]

    def _deal(self, first: Trial, other: Trial) -> str | None:
        """A small deal that the two play differently."""
        one, two = (trial.candidate.counting(self._evidence.counting) for trial in (first, other))
        if first.key == other.key:
            if one.cap != two.cap or one.capped != two.capped:
                return "the simulator's own cap, and what it calls a game that reaches it"
            return "the unit in which the simulator counts a game's length"
        pair, one_round = (first.rules, other.rules), first.rules.random or other.rules.random
        deals = {deal_line(d): d for rules in pair for d in wars(rules, None, random.Random(0))}
        varied = sorted((d for d in deals.values() if len({*d[0], *d[1]}) > 2), key=_cards)
        for _, group in groupby(varied, _cards):  # the smallest first, as one is enough
            batch = [deal for deal in group if all(_playable(deal, rules) for rules in pair)]
            endings = (_endings(batch, rules, one_round) for rules in pair)
            for deal, ones, others in zip(batch, *endings, strict=True):
                if ones and others and ones != others:
                    return f'the deal "{deal_line(deal)}": {others} against the first\'s {ones}'
        return None


def _cards(deal: Hands) -> int:
    return len(deal[0]) + len(deal[1])


def _endings(deals: list[Hands], rules: Rules, one_round: bool) -> list[str | None]:
    """In words, or None where chance has a part."""
    if one_round:
        outcomes = (after_one_round(deal, rules) for deal in deals)
        return [outcome and _ending(outcome, 1) for outcome in outcomes]
    endings = play_deals(deals, rules, limits.PROBE_ROUNDS)
    return [_ending(OUTCOMES[each["outcome"]], each["rounds"]) for each in endings]


def _ending(outcome: str, rounds: int) -> str:
    if outcome == "undecided":
        return f"play beyond round {rounds:,}"
    return outcome if outcome == "loop" else f"{outcome} in round {rounds:,}"


def _playable(deal: Hands, rules: Rules) -> bool:
    try:
        Variant.of_cards((*deal[0], *deal[1]), rules)
    except InputError:  # as when only one of two rule sets takes suits
        return False
    return True


def _figures(run: Run, counting: Counting, sample: Sample) -> Iterator[tuple[str, Estimate]]:
    reference = Sampled(sample, counting, spots_loops(run))
    rates = [(label, None) for label in (P1, P2, DRAW, LOOP, TIE)]
    for label, top in [*rates, *((rate.label, rate.top) for rate in run.rates)]:
        share = reference.share(label, top)
        if share.games and share.low == share.high:
            rate, part = share.low / share.games, share.games / sample.games
            variance = max(rate * (1 - rate), 1 / share.games) / part
            text = f"{100 * rate:.3g}%"
            yield rate_name(label, top), Estimate(rate, variance, games=sample.games, text=text)
    stated = run.lengths[0].units[0] if run.lengths else "rounds"
    lengths = reference.distribution(counting.unit or stated, ENDED)
    if lengths.mean and not lengths.unknown:
        mean, variance = lengths.mean.value, lengths.variance / reference.ended(ENDED)
        text = f"{float(f'{mean:.3g}'):,g}"
        name = f"mean {base_unit(stated)[0]}"
        yield name, Estimate(mean, variance, games=sample.games, text=text)

"""Testing candidates against figures, in stages: each gets more games only while it still fits.

A candidate is screened on samples of growing size, and if it survives, it gets a final test on a
large one.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import Any

import joblib

from warchain import limits
from warchain.engine.layout import UNDECIDED
from warchain.errors import InputError
from warchain.game.rules import Rules
from warchain.game.setup import Setup
from warchain.jobs.progress import progress, unshown
from warchain.result import counted
from warchain.validation.diagnosis.candidates import Candidate, Changes, Departures, in_effect
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.labels import DRAW, LOOP, TIE
from warchain.validation.evidence.runs import Run
from warchain.validation.judging.checks import Tested, check_run
from warchain.validation.judging.choosing import exact_reference, rounds_needed
from warchain.validation.judging.reference import Sampled, spots_loops
from warchain.validation.judging.sample import Sample, Sampling, TimeUp

# The games in each screening sample, and the most rounds that each is played for.
_SCREENS = ((120, 10_000), (1_000, limits.SEARCH_ROUNDS), (8_000, limits.SEARCH_ROUNDS))
_LATE_SCREENS = (32_000, 160_000)  # more screens, if the final sample is far larger
_ROUNDS_A_GAME, _FEWEST_GAMES = 2_000, 30  # rules with longer games get fewer of them
_SCREEN_MARGIN = 100  # a screen rejects at the level over this, so it seldom loses the true rules
_FULL_SIZE_RUNS = 4  # with more runs than this, each gets a smaller final sample
_BATCH = 300  # rule sets that are taken to the end before the next, so a search cut short has fits


@dataclass(eq=False)
class Trial:
    """A candidate, and how it has done so far."""

    candidate: Candidate
    rules: Rules
    setups: list[Setup]
    key: tuple[Any, ...]  # the same for candidates that play the same games
    tests: list[Tested] = field(default_factory=list)
    fit: float = 1  # the corrected p-value, not yet cut off at 1, so that it ranks good fits too
    rounds: dict[int, float] = field(default_factory=dict)  # likely rounds a game, by run


class Search:
    """Its counts `tried`, `unjudged` and `unfinished` are those of `DiagnoseResult`."""

    def __init__(self, evidence: Evidence, level: float, sampling: Sampling) -> None:
        self.tried = self.unjudged = self.unfinished = self.depth = 0
        self._evidence, self._level, self._sampling = evidence, level, sampling
        self._screened_runs = list(map(_with_implied_rates, evidence.runs))
        self._departures = Departures(evidence)
        self._fits: list[Trial] = []
        self._finals, self.timed_out = 0, False

    def fits(self, depth: int, only_random: bool) -> list[Trial]:
        """Try candidates with no change, then one, and so on, until some fit or the time is up.

        After a fit with 0 or 1, those with one more are tried too, as they may fit equally well.
        """
        fits, seen = self._fits, set[tuple[Any, ...]]()
        try:
            for size in range(depth + 1):
                if fits and size > min(len(fits[0].candidate.changes) + 1, 2):
                    break
                self.depth, self._finals = size, 0
                changes = self._departures.of_size(size)
                if size == depth and not fits:
                    changes = chain(
                        (c for c in self._departures.presets() if len(c) > size), changes
                    )
                # Adding to a change that fits explains nothing more.
                found = [set(fit.candidate.changes) for fit in fits if fit.candidate.changes]
                fresh = [each for each in changes if not any(f.issubset(each) for f in found)]
                with progress(f"candidates with {counted(size, 'change')}", len(fresh)) as task:
                    trials = self._trials(task.through(fresh), seen, only_random)
                    while len(fits) < limits.SEARCH_FITS and (batch := _batch(trials)):
                        self.tried += len(batch)
                        with unshown():
                            self._test_all(batch)
                if len(fits) >= limits.SEARCH_FITS:
                    break
        except TimeUp:
            self.timed_out = True
        self.unfinished += len(fits[limits.SEARCH_FITS :])
        fits.sort(key=lambda fit: (len(fit.candidate.changes), -fit.fit))
        return fits[: limits.SEARCH_FITS]

    def _trials(
        self, changes: Iterable[Changes], seen: set[Any], only_random: bool
    ) -> Iterator[Trial]:
        """A trial for each candidate that is valid, and not the same as one `seen`."""
        known: dict[Changes, Trial | None] = {}  # by the changes to the rules alone
        for candidate in map(Candidate, changes):
            played = tuple(c for c in candidate.changes if c not in candidate.counting_changes)
            if played not in known:
                known[played] = self._trial(candidate, only_random)
            if (like := known[played]) and (like.key, candidate.counting_changes) not in seen:
                seen.add((like.key, candidate.counting_changes))
                yield Trial(candidate, rules=like.rules, setups=like.setups, key=like.key)

    def _trial(self, candidate: Candidate, only_random: bool) -> Trial | None:
        try:
            rules = Rules(options := candidate.options(self._evidence.rules))
            if only_random and not rules.random:
                return None
            setups = [run.setup(options) for run in self._evidence.runs]
        except InputError:  # options that exclude each other, or the deck
            return None
        key = tuple(in_effect(setup.variant.rules) for setup in setups)
        return Trial(candidate, rules=rules, setups=setups, key=key)

    def _test_all(self, trials: list[Trial]) -> None:
        """Screen them all, then give final samples of `last` games to the best, in turn."""
        runs = self._evidence.runs
        last = min(max(4 * max(run.games for run in runs), 20_000), limits.SEARCH_GAMES)
        last = max(last * _FULL_SIZE_RUNS // max(len(runs), _FULL_SIZE_RUNS), 20_000)
        for games, rounds in _SCREENS:
            sampling = self._sampling._replace(max_rounds=rounds, jobs=1)
            screen = partial(self._judge, games=games, sampling=sampling, final=False)
            parallel = joblib.Parallel(self._sampling.jobs or -1, require="sharedmem")
            parallel(map(joblib.delayed(screen), _by_rules(trials)))
            trials = [trial for trial in trials if trial.fit > self._level / _SCREEN_MARGIN]
            if rounds == limits.SEARCH_ROUNDS:
                trials = self._judgeable(trials, games)
        sampling = self._sampling
        self.unfinished += len(trials)
        for group in _by_rules(sorted(trials, key=lambda trial: -trial.fit)):
            if len(self._fits) >= limits.SEARCH_FITS or self._finals == limits.SEARCH_FINALS:
                break
            judged = len(group)
            for games in (games for games in _LATE_SCREENS if last > 4 * games):
                if group:
                    self._judge(group, games, sampling, final=False)
                group = [trial for trial in group if trial.fit > self._level / _SCREEN_MARGIN]
            if group:
                self._finals += 1
                self._judge(group, last, sampling, final=True)
                # A near miss may be the sample's own error, which a larger one cuts down.
                near = [t for t in group if self._level / _SCREEN_MARGIN < t.fit <= self._level]
                if near and last == limits.SEARCH_GAMES:
                    self._judge(near, limits.REFERENCE_GAMES[1], sampling, final=True)
                self._fits += self._judgeable([t for t in group if t.fit > self._level], last)
            self.unfinished -= judged

    def _judgeable(self, trials: list[Trial], games: int) -> list[Trial]:
        """Without those whose games are so long that the search cannot settle their figures."""

        def is_open(trial: Trial) -> bool:
            # A cap can leave so few games that any length would pass.
            strict = trial.candidate.adds_cap and games >= _SCREENS[-1][0]
            return any(test.undecided or (strict and test.doubt) for test in trial.tests)

        kept = [trial for trial in trials if not is_open(trial)]
        self.unjudged += len(trials) - len(kept)
        return kept

    def _judge(self, group: Sequence[Trial], games: int, sampling: Sampling, final: bool) -> None:
        """Test candidates that differ only in how they count, on one sample for each run."""
        runs = self._evidence.runs if final else self._screened_runs
        left = list(group)
        cap_matters = dict.fromkeys(group, False)
        for trial in group:
            trial.tests = []
        for at, run in enumerate(runs):
            countings = [trial.candidate.counting(run.counting) for trial in left]
            rounds = max(rounds_needed(run, each, sampling.max_rounds) for each in countings)
            cost, setup = max(t.rounds.get(at, 1) for t in left), group[0].setups[at]
            size = max(int(games * min(_ROUNDS_A_GAME / cost, 1)), _FEWEST_GAMES)
            sample = Sample.play(setup, size, sampling._replace(max_rounds=rounds))
            for trial, counting in zip(left, countings, strict=True):
                sampled = Sampled(sample, counting, spots_loops(run))
                cap_matters[trial] |= sampled.changed
                most = limits.QUICK_CHAIN_DEALS
                exact = final and exact_reference(run, setup, counting, sampling.jobs, most)
                trial.tests += check_run(run, counting, exact or sampled, self._level)
                p_values = [test.check.p_value for test in trial.tests]
                trial.fit = min(p_values, default=1) * max(len(p_values), 1)
            if not (left := [t for t in left if t.fit > self._level / _SCREEN_MARGIN / len(runs)]):
                return
            going = float((sample.outcomes == UNDECIDED).mean())
            for trial in left:  # the games that are still going may take all the rounds allowed
                counting = trial.candidate.counting(run.counting)
                most = rounds_needed(run, counting, limits.SEARCH_ROUNDS)
                trial.rounds[at] = sample.mean_rounds + going * max(most - rounds, 0)
        if games >= _SCREENS[-1][0]:  # a cap that changes no game is no departure
            for trial in left:
                if trial.candidate.adds_cap and not cap_matters[trial]:
                    trial.fit = 0


def _with_implied_rates(run: Run) -> Run:
    """Ties less loops are draws, a small rate that rules out candidates in far fewer games."""
    rates = {r.label: r for r in run.rates if r.top is None and r.games == run.games}
    ties, parts = rates.get(TIE), [rates[label] for label in (DRAW, LOOP) if label in rates]
    if ties is None or len(parts) != 1:
        return run
    low, high = max(ties.low - parts[0].high, 0), max(ties.high - parts[0].low, 0)
    implied = ties._replace(label=TIE & ~parts[0].label, low=low, high=high)
    return replace(run, rates=(*run.rates, implied))


def _batch(trials: Iterator[Trial]) -> list[Trial]:
    batch, keys = [], set()
    for trial in trials:
        batch.append(trial)
        keys.add(trial.key)
        if len(keys) == _BATCH:
            break
    return batch


def _by_rules(trials: Iterable[Trial]) -> list[list[Trial]]:
    """Groups that play the same games, and differ only in how they count them."""
    groups = defaultdict(list)
    for trial in trials:
        groups[trial.key].append(trial)
    return list(groups.values())

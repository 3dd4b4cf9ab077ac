"""Testing candidates in stages: each gets more games only while it still fits.

Against recorded deals, a candidate is replayed until a deal differs. Against figures, it is
screened on samples of growing size, and those that survive get a final test on a large one.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import joblib

from warchain import limits
from warchain.errors import InputError
from warchain.game.rules import Rules
from warchain.game.setup import Setup
from warchain.support.progress import progress, stages, unshown
from warchain.validation.describing import flag
from warchain.validation.diagnosis.candidates import Candidate, Changes, Departures, in_effect
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.games import Games
from warchain.validation.judging.checks import Tested, check_run
from warchain.validation.judging.choosing import exact_reference, rounds_needed
from warchain.validation.judging.reference import Sampled, spots_loops
from warchain.validation.judging.replay import (
    Replayed,
    differences,
    pieces,
    replay_check,
    unit_choices,
)
from warchain.validation.judging.sample import Sample, Sampling

Item = TypeVar("Item")
Answer = TypeVar("Answer")

# The games in each screening sample, and the most rounds that each is played for.
_SCREENS = ((120, 10_000), (1_000, limits.SEARCH_ROUNDS), (8_000, limits.SEARCH_ROUNDS))
_LAST_SCREEN_GAMES = 64_000  # one more screen, if the final sample is far larger
_ROUNDS_A_GAME = 4_000  # rules with longer games get fewer of them
_SCREEN_MARGIN = 100  # a screen rejects at the level over this, so it seldom loses the true rules
_FULL_SIZE_RUNS = 4  # with more runs than this, each gets a smaller final sample
_NEAREST_DEALS = 200  # `nearest` replays at least so many, if there are so many


@dataclass(eq=False)
class Trial:
    """A candidate, and sampling it has done so far."""

    candidate: Candidate
    rules: Rules
    setups: list[Setup]
    key: tuple[Any, ...]  # the same for candidates that play the same games
    tests: list[Tested] = field(default_factory=list)
    fit: float = 1  # the corrected p-value, not yet cut off at 1, so that it ranks good fits too
    rounds: dict[int, float] = field(default_factory=dict)  # mean rounds a game, by run


class Search:
    """Its counts `tried`, `unjudged` and `unfinished` are those of `DiagnoseResult`."""

    def __init__(self, evidence: Evidence, level: float, sampling: Sampling) -> None:
        self.tried = self.unjudged = self.unfinished = self.depth = 0
        self._evidence, self._level, self._sampling = evidence, level, sampling
        self._departures = Departures(evidence)

    def by_replay(self, depth: int) -> list[Trial]:
        """Fixed rules that give every one of the games."""
        return self._by_departures(depth, _is_fixed, self._replay_all)

    def by_figures(self, depth: int, only_random: bool) -> list[Trial]:
        """Rules under which the figures of every run pass their tests."""
        return self._by_departures(depth, lambda r: r.random or not only_random, self._test_all)

    def nearest(self, games: Games) -> str | None:
        """For when nothing fits: a note on the one departure that agrees with the most deals."""
        parts, deals, most = [], 0, limits.PROBE_ROUNDS
        for rows in pieces(games, _NEAREST_DEALS):
            parts.append(rows)
            if (deals := deals + len(rows.lines)) >= _NEAREST_DEALS:
                break
        scores: Counter[Candidate] = Counter({Candidate(()): 0})
        for trial in self._trials([(), *self._departures.of_size(1)], set(), _is_fixed):
            counting = trial.candidate.counting(self._evidence.counting)
            with suppress(InputError):  # these rules cannot be played with these cards
                found = [differences(games, rows, trial.rules, counting, most) for rows in parts]
                agreeing = [[(~(differs | unknown)).sum() for differs, unknown in f] for f in found]
                scores[trial.candidate] = int(max(map(sum, zip(*agreeing, strict=True))))
        stated, (best, score) = scores[Candidate(())], scores.most_common(1)[0]
        # A change that mends under half of the wrong games is more likely chance than a clue.
        if 2 * (score - stated) <= deals - stated:
            return None
        flags = " ".join(flag(*change) for change in best.options({}).items())
        return (
            f"The nearest single change is {flags or best.counting(self._evidence.counting)}: it "
            f"agrees on {score:,} of {deals:,} deals tried, and the stated rules on {stated:,}."
        )

    def _by_departures(
        self,
        depth: int,
        wanted: Callable[[Rules], bool],
        judge: Callable[[list[Trial], int], list[Trial]],
    ) -> list[Trial]:
        """Try candidates with no departure, then one, and so on, until some fit.

        After a fit with 0 or 1, those with one more are tried too, as they may fit equally well.
        """
        fits: list[Trial] = []
        seen: set[tuple[Any, ...]] = set()
        for size in range(depth + 1):
            if fits and size > min(len(fits[0].candidate.changes) + 1, 2):
                break
            self.depth = max(self.depth, size)
            changes = list(self._departures.of_size(size))
            if size == depth and not fits:
                changes += [each for each in self._departures.presets() if len(each) > size]
            # Adding to a departure that fits explains nothing more.
            found = [set(fit.candidate.changes) for fit in fits if fit.candidate.changes]
            fresh = (each for each in changes if not any(f.issubset(each) for f in found))
            trials = list(self._trials(fresh, seen, wanted))
            self.tried += len(trials)
            with stages(None):  # what is left to try depends on what is found
                fits += judge(trials, limits.SEARCH_FITS - len(fits))
            if len(fits) >= limits.SEARCH_FITS:
                break
        return fits

    def _trials(
        self, changes: Iterable[Changes], seen: set[Any], wanted: Callable[[Rules], bool]
    ) -> Iterator[Trial]:
        """A trial for each candidate that is valid, `wanted`, and not the same as one `seen`."""
        known: dict[Changes, Trial | None] = {}  # by the changes to the rules alone
        for candidate in map(Candidate, changes):
            played = tuple(c for c in candidate.changes if c not in candidate.counting_changes)
            if played not in known:
                known[played] = self._trial(candidate, wanted)
            if (like := known[played]) and (like.key, candidate.counting_changes) not in seen:
                seen.add((like.key, candidate.counting_changes))
                yield Trial(candidate, rules=like.rules, setups=like.setups, key=like.key)

    def _trial(self, candidate: Candidate, wanted: Callable[[Rules], bool]) -> Trial | None:
        try:
            rules = Rules(options := candidate.options(self._evidence.rules))
            if not wanted(rules):
                return None
            replayed = self._evidence.games and not rules.random
            setups = [] if replayed else [run.setup(options) for run in self._evidence.runs]
        except InputError:  # options that exclude each other, or the deck
            return None
        key = tuple(in_effect(setup.variant.rules) for setup in setups) or in_effect(rules)
        return Trial(candidate, rules=rules, setups=setups, key=key)

    def _in_parallel(self, work: Callable[[Item], Answer], items: Sequence[Item]) -> list[Answer]:
        parallel = joblib.Parallel(
            self._sampling.jobs or -1, require="sharedmem", return_as="generator"
        )
        with progress("candidates", len(items)) as task, unshown():
            return list(task.through(parallel(map(joblib.delayed(work), items))))

    def _replay_all(self, trials: list[Trial], most_fits: int) -> list[Trial]:
        kept = self._in_parallel(self._replays, trials)
        fits = [trial for trial, keep in zip(trials, kept, strict=True) if keep]
        self.unjudged += kept.count(None)
        self.unfinished += len(fits[most_fits:])
        return fits[:most_fits]

    def _replays(self, trial: Trial) -> bool | None:
        """Whether every deal agrees. None if none differs but some are too long to judge."""
        games = self._evidence.games
        assert games is not None
        counting = trial.candidate.counting(self._evidence.counting)
        choices = unit_choices(games, counting)
        left, unknown, cap_matters = set(range(len(choices))), False, False
        for rows in pieces(games, 1024):
            # No game that ended can have had more rounds than its length in any unit.
            most = max(int(rows.lengths.max(initial=0)), limits.SEARCH_ROUNDS)
            try:
                found = differences(games, rows, trial.rules, counting, most)
            except InputError:  # these rules cannot be played with these cards
                return False
            left -= {at for at, (differs, _) in enumerate(found) if differs.any()}
            if not left:
                return False
            unknown |= bool(found[min(left)][1].any())
            if trial.candidate.adds_cap and not cap_matters:
                uncapped = Candidate(tuple(c for c in trial.candidate.changes if c[0] != "cap"))
                plain = uncapped.counting(self._evidence.counting)
                differs, _ = differences(games, rows, trial.rules, plain, most)[min(left)]
                cap_matters = bool(differs.any())
        if trial.candidate.adds_cap and not cap_matters:
            return False
        trial.tests = [replay_check(Replayed(choices[min(left)]), games.count)]
        return None if unknown else True

    def _test_all(self, trials: list[Trial], most_fits: int) -> list[Trial]:
        """Screen them all, then give final samples of `last` games to the best, in turn."""
        runs = self._evidence.runs
        last = min(max(4 * max(run.games for run in runs), 20_000), limits.SEARCH_GAMES)
        last = max(last * _FULL_SIZE_RUNS // max(len(runs), _FULL_SIZE_RUNS), 20_000)
        for games, rounds in _SCREENS:
            sampling = self._sampling._replace(max_rounds=rounds, jobs=1)
            screen = partial(self._judge, games=games, sampling=sampling, final=False)
            self._in_parallel(screen, _by_rules(trials))
            trials = [trial for trial in trials if trial.fit > self._level / _SCREEN_MARGIN]
            if rounds == limits.SEARCH_ROUNDS:
                trials = self._judgeable(trials)
        sampling = self._sampling
        waiting = iter(_by_rules(sorted(trials, key=lambda trial: -trial.fit)))
        fits: list[Trial] = []
        finals = 0
        for group in islice(waiting, 10 * limits.SEARCH_FINALS):
            if last > 2 * _LAST_SCREEN_GAMES:
                self._judge(group, _LAST_SCREEN_GAMES, sampling, final=False)
                group = [trial for trial in group if trial.fit > self._level / _SCREEN_MARGIN]
            if group:
                finals += 1
                self._judge(group, last, sampling, final=True)
                # A near miss may be the sample's own error, which a larger one cuts down.
                near = [t for t in group if self._level / _SCREEN_MARGIN < t.fit <= self._level]
                if near and last == limits.SEARCH_GAMES:
                    self._judge(near, limits.REFERENCE_GAMES[1], sampling, final=True)
                fits += self._judgeable([trial for trial in group if trial.fit > self._level])
            if len(fits) >= most_fits or finals == limits.SEARCH_FINALS:
                break
        self.unfinished += sum(map(len, waiting)) + len(fits[most_fits:])
        return sorted(fits, key=lambda trial: -trial.fit)[:most_fits]

    def _judgeable(self, trials: list[Trial]) -> list[Trial]:
        """Without those whose games are so long that the search cannot settle their figures."""
        kept = [t for t in trials if not any(test.undecided for test in t.tests)]
        self.unjudged += len(trials) - len(kept)
        return kept

    def _judge(self, group: Sequence[Trial], games: int, sampling: Sampling, final: bool) -> None:
        """Test candidates that differ only in sampling they count, on one sample for each run."""
        runs, left = self._evidence.runs, list(group)
        cap_matters = dict.fromkeys(group, False)
        for trial in group:
            trial.tests = []
        for at, run in enumerate(runs):
            countings = [trial.candidate.counting(run.counting) for trial in left]
            rounds = max(rounds_needed(run, each, sampling.max_rounds) for each in countings)
            cost, setup = max(t.rounds.get(at, 1) for t in left), group[0].setups[at]
            size = max(int(games * min(_ROUNDS_A_GAME / cost, 1)), _SCREENS[0][0])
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
            for trial in left:
                trial.rounds[at] = sample.mean_rounds
        if games >= _SCREENS[-1][0]:  # a cap that changes no game is no departure
            for trial in left:
                if trial.candidate.adds_cap and not cap_matters[trial]:
                    trial.fit = 0


def _is_fixed(rules: Rules) -> bool:
    return not rules.random


def _by_rules(trials: Iterable[Trial]) -> list[list[Trial]]:
    """Groups that play the same games, and differ only in sampling they count them."""
    groups = defaultdict(list)
    for trial in trials:
        groups[trial.key].append(trial)
    return list(groups.values())

"""Sifting candidates: each gets more games only while it still fits."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import joblib

from warchain import limits
from warchain.errors import InputError
from warchain.game.rules import Rules
from warchain.game.setup import Setup
from warchain.support.progress import progress, unshown
from warchain.validation.diagnosis.candidates import Candidate, Changes, Departures, in_effect
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.judging.checks import Tested, check_run
from warchain.validation.judging.choosing import exact_reference, rounds_needed
from warchain.validation.judging.reference import Reference, Sampled, spots_loops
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

_SIEVES = ((120, 10_000), (1_000, limits.SEARCH_ROUNDS), (8_000, limits.SEARCH_ROUNDS))
_SEMIFINAL = 64_000
_ROUNDS_A_GAME = 4_000  # rules with longer games get fewer of them
_CAUTION = 100  # a sieve drops at this fraction of the level, so it seldom drops the truth
_FINALS_A_RUN = 4  # with more runs than this, the last samples share their games


@dataclass(eq=False)
class Trial:
    """A candidate, and how it has done so far."""

    candidate: Candidate
    rules: Rules
    setups: list[Setup]
    key: tuple[Any, ...]  # the same for candidates that play the same games
    tests: list[Tested] = field(default_factory=list)
    fit: float = 1  # the corrected p-value, not yet cut off at 1, so that it ranks good fits too
    rounds: dict[int, float] = field(default_factory=dict)  # played a game, by run


class Search:
    """`tried` counts candidates. `unjudged` and `unfinished` count those left open."""

    def __init__(self, evidence: Evidence, level: float, how: Sampling) -> None:
        self.tried = self.unjudged = self.unfinished = self.depth = 0
        self._evidence, self._level, self._how = evidence, level, how
        self._departures = Departures(evidence)

    def by_replay(self, depth: int) -> list[Trial]:
        """Fixed rules that give every one of the games."""
        return self._by_levels(depth, lambda rules: not rules.random, self._replay_all)

    def by_figures(self, depth: int, only_random: bool) -> list[Trial]:
        return self._by_levels(depth, lambda rules: rules.random or not only_random, self._sift)

    def _by_levels(
        self,
        depth: int,
        wanted: Callable[[Rules], bool],
        judge: Callable[[list[Trial], int], list[Trial]],
    ) -> list[Trial]:
        """Fewest departures first. After a fit with under two, one more level brings its rivals."""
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
            with progress(f"candidates with {size} departures", None), unshown():
                fits += judge(trials, limits.SEARCH_FITS - len(fits))
            if len(fits) >= limits.SEARCH_FITS:
                break
        return fits

    def _trials(
        self, changes: Iterable[Changes], seen: set[Any], wanted: Callable[[Rules], bool]
    ) -> Iterator[Trial]:
        evidence, known = self._evidence, dict[Changes, Any]()
        for each in changes:
            candidate = Candidate(each)
            played = tuple(change for change in each if change not in candidate.counting_changes)
            if played not in known:
                known[played] = self._played(candidate.options(evidence.rules), wanted)
            if known[played] is None:
                continue
            rules, setups, key = known[played]
            if (key, candidate.counting_changes) not in seen:
                seen.add((key, candidate.counting_changes))
                yield Trial(candidate, rules, setups, key)

    def _played(self, options: dict[str, Any], wanted: Callable[[Rules], bool]) -> Any:
        try:
            rules = Rules(options)
            if not wanted(rules):
                return None
            replayed = self._evidence.games and not rules.random
            setups = [] if replayed else [run.setup(options) for run in self._evidence.runs]
        except InputError:  # options that exclude each other, or the deck
            return None
        return rules, setups, tuple(in_effect(s.variant.rules) for s in setups) or in_effect(rules)

    def _in_parallel(self, work: Callable[[Item], Answer], items: Iterable[Item]) -> list[Answer]:
        parallel = joblib.Parallel(self._how.jobs or -1, require="sharedmem")
        return list(parallel(map(joblib.delayed(work), items)))

    def _replay_all(self, trials: list[Trial], room: int) -> list[Trial]:
        kept = self._in_parallel(self._replays, trials)
        fits = [trial for trial, keep in zip(trials, kept, strict=True) if keep]
        self.unjudged += kept.count(None)
        self.unfinished += len(fits[room:])
        return fits[:room]

    def _replays(self, trial: Trial) -> bool | None:
        """None if nothing differs but some games are too long to judge."""
        games = self._evidence.games
        assert games is not None
        counting = trial.candidate.counting(self._evidence.counting)
        choices = unit_choices(games, counting)
        alive, unknown, bites = set(range(len(choices))), False, False
        for rows in pieces(games, 1024):
            # No game that ended can have had more rounds than its length in any unit.
            most = max(int(rows.lengths.max(initial=0)), limits.SEARCH_ROUNDS)
            try:
                found = differences(games, rows, trial.rules, counting, most)
            except InputError:  # these rules cannot be played with these cards
                return False
            alive -= {at for at, (differs, _) in enumerate(found) if differs.any()}
            if not alive:
                return False
            unknown |= bool(found[min(alive)][1].any())
            if trial.candidate.adds_cap and not bites:
                uncapped = Candidate(tuple(c for c in trial.candidate.changes if c[0] != "cap"))
                plain = uncapped.counting(self._evidence.counting)
                differs, _ = differences(games, rows, trial.rules, plain, most)[min(alive)]
                bites = bool(differs.any())
        if trial.candidate.adds_cap and not bites:
            return False
        trial.tests = [replay_check(Replayed(choices[min(alive)], 0, 0), games.count)]
        return None if unknown else True

    def _sift(self, trials: list[Trial], room: int) -> list[Trial]:
        runs = self._evidence.runs
        last = min(max(4 * max(run.games for run in runs), 20_000), limits.SEARCH_GAMES)
        last = max(last * _FINALS_A_RUN // max(len(runs), _FINALS_A_RUN), 20_000)
        for games, rounds in _SIEVES:
            how = self._how._replace(max_rounds=rounds, jobs=1)
            sieve = partial(self._judge, games=games, how=how, final=False)
            self._in_parallel(sieve, _by_games(trials))
            trials = [trial for trial in trials if trial.fit > self._level / _CAUTION]
            if rounds == limits.SEARCH_ROUNDS:
                trials = self._judgeable(trials)
        how = self._how
        waiting = iter(_by_games(sorted(trials, key=lambda trial: -trial.fit)))
        fits: list[Trial] = []
        finals = 0
        for group in islice(waiting, 10 * limits.SEARCH_FINALS):
            if last > 2 * _SEMIFINAL:
                self._judge(group, _SEMIFINAL, how, False)
                group = [trial for trial in group if trial.fit > self._level / _CAUTION]
            if group:
                finals += 1
                self._judge(group, last, how, True)
                # A near miss may be the sample's own error, which a larger one cuts down.
                near = [t for t in group if self._level / _CAUTION < t.fit <= self._level]
                if near and last == limits.SEARCH_GAMES:
                    self._judge(near, limits.REFERENCE_GAMES[1], how, True)
                fits += self._judgeable([trial for trial in group if trial.fit > self._level])
            if len(fits) >= room or finals == limits.SEARCH_FINALS:
                break
        self.unfinished += sum(map(len, waiting)) + len(fits[room:])
        return sorted(fits, key=lambda trial: -trial.fit)[:room]

    def _judgeable(self, trials: list[Trial]) -> list[Trial]:
        """Without those whose games are so long that the search cannot settle their figures."""
        kept = [t for t in trials if not any(test.undecided for test in t.tests)]
        self.unjudged += len(trials) - len(kept)
        return kept

    def _judge(self, group: Sequence[Trial], games: int, how: Sampling, final: bool) -> None:
        """Test candidates that differ only in how they count, on one sample for each run."""
        runs, alive = self._evidence.runs, list(group)
        bites = dict.fromkeys(group, False)
        for trial in group:
            trial.tests = []
        for at, run in enumerate(runs):
            countings = [trial.candidate.counting(run.counting) for trial in alive]
            rounds = max(rounds_needed(run, counting, how.max_rounds) for counting in countings)
            pace, setup = max(t.rounds.get(at, 1) for t in alive), group[0].setups[at]
            size = max(int(games * min(_ROUNDS_A_GAME / pace, 1)), _SIEVES[0][0])
            sample = Sample.play(setup, size, how._replace(max_rounds=rounds))
            for trial, counting in zip(alive, countings, strict=True):
                sampled = Sampled(sample, counting, spots_loops(run))
                bites[trial] |= sampled.changed
                reference: Reference | None = None
                if final:
                    reference = exact_reference(
                        run, setup, counting, how.jobs, limits.QUICK_CHAIN_DEALS
                    )
                trial.tests += check_run(run, counting, reference or sampled, self._level)
                trial.fit = min(
                    (t.check.p_value * len(trial.tests) for t in trial.tests), default=1
                )
            if not (alive := [t for t in alive if t.fit > self._level / _CAUTION / len(runs)]):
                return
            for trial in alive:
                trial.rounds[at] = sample.mean_rounds
        if games >= _SIEVES[-1][0]:  # a cap that changes no game is no departure
            for trial in alive:
                trial.fit *= bites[trial] or not trial.candidate.adds_cap


def _by_games(trials: Iterable[Trial]) -> list[list[Trial]]:
    groups = defaultdict(list)
    for trial in trials:
        groups[trial.key].append(trial)
    return list(groups.values())

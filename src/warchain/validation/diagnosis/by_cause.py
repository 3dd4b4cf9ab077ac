"""Finding the fixed rules that give a simulator's games, one kind of game after another.

Games without a war depend on few options, so those are settled first. Each later kind then opens
the options that it is the first to depend on, for the candidates that are left. So the costs of the
kinds add up, where trying every mixture of options would multiply them.
"""

import random
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np

from warchain import limits
from warchain.errors import InputError
from warchain.game.effect import options_in_effect
from warchain.game.options import OPTIONS, read_option
from warchain.game.rules import Rules, value_of
from warchain.jobs.arrays import Array
from warchain.jobs.progress import progress
from warchain.validation.diagnosis.candidates import Candidate, Changes
from warchain.validation.diagnosis.unstated_cap import Cap, Span, unstated_caps
from warchain.validation.evidence.counting import Counting
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.games import Games, Rows
from warchain.validation.judging.following import LONG, Follower
from warchain.validation.judging.kinds import KINDS
from warchain.validation.judging.replay import (
    ENOUGH,
    Answers,
    Compared,
    Replayed,
    batches,
    compare,
    may_be_capped,
    replay,
    unit_choices,
)
from warchain.validation.judging.sample import Sampling
from warchain.validation.programs.probes import as_deals, mixed_deals

_LAST = len(KINDS) - 1
_DEALS = 2_048  # that the search works on; a candidate that passes is replayed on all
_FIRST_DEALS = 64  # on which most candidates fail
_ROUNDS = 1_000  # for which a game is followed if the simulator gave no length
_TOGETHER = 128  # candidates whose games are compared at once
_KEPT = 300  # candidates that go on to the next kind, simplest first
_KEPT_NEAR, _SCORED_IN_FULL = 6, 60  # if none fits
_CHANGE_COST = 2  # deals that a change must mend to be worth making


class Fit(NamedTuple):
    """A candidate, with every game replayed under it."""

    candidate: Candidate
    rules: Rules
    counting: Counting
    replayed: Replayed
    caps: Span | None = None  # those that would do as well as the one that was found


class CauseSearch:
    """`tried` and `unfinished` are the counts of `DiagnoseResult`."""

    def __init__(self, evidence: Evidence, games: Games, most: int | None, sampling: Sampling):
        self.tried = self.unfinished = 0
        self.left: list[Changes] = []  # the candidates that fit the kinds done so far
        self._evidence, self._games, self._sampling = evidence, games, sampling
        self._most = len(OPTIONS) + 2 if most is None else most
        self._stated = {name: value_of(Rules(evidence.rules), name) for name in OPTIONS}
        self._units = unit_choices(games, evidence.counting)
        self._parts: list[Rows] = next(batches(games))
        self._follower, self._answers = Follower(), cache(self._read)
        self._passed: list[list[Changes]] = []  # by kind
        self._furthest: Changes = ()

    def fits(self) -> Iterator[Fit]:
        """Those that give every game, with the fewest changes first."""
        for per_player in (False, True):
            self.left, passed = [()], []
            for kind in range(_LAST):
                # Telling the players apart is slow, unless games without a war narrow it down.
                if per_player and kind == 1 and len(self.left) > _SCORED_IN_FULL:
                    return
                wider = self._widened(self.left, kind, per_player)
                self.left = self._agreeing(wider, kind, self._evidence.counting)
                self.unfinished += len(self.left[_KEPT:])
                passed.append(self.left[:_KEPT])
                self.left = passed[-1]
                self._furthest = self.left[0] if self.left else self._furthest
            self._passed = self._passed or passed
            if self.left:
                yield from self._with_long_games()
                return

    def nearest(self) -> Fit | None:
        """If none fits: the one that agrees on the most, less any change that explains little."""
        best: list[Changes] = [()]
        for kind, passed in enumerate(self._passed):
            wider = self._widened(best, kind, per_player=False)
            few = self._ranked(wider, kind, 2 * _FIRST_DEALS)[:_SCORED_IN_FULL]
            ranked = self._ranked(few, kind, _DEALS)
            best = list(dict.fromkeys([*ranked[:_KEPT_NEAR], *best[:1], *passed[:_SCORED_IN_FULL]]))
        changes = self._simplified(self._pruned(best[0]))
        return self.replayed(changes, self._evidence.counting, until_wrong=False)

    def so_far(self, sampling: Sampling) -> Fit | None:
        """The simplest that fits the kinds done, replayed with the time that `sampling` allows."""
        self._sampling = sampling
        return self.replayed(self._furthest, self._evidence.counting, until_wrong=False)

    def replayed(self, changes: Changes, counting: Counting, until_wrong: bool) -> Fit | None:
        if not (rules := self._rules(changes)):
            return None
        longest = max(limits.SEARCH_ROUNDS, int(self._answers_for(rules).lengths.max(initial=0)))
        sampling = self._sampling._replace(max_rounds=longest + 2)
        found = replay(self._games, rules, counting, sampling, until_wrong, in_search=True)
        if counting != self._evidence.counting:
            changes += (("cap", counting),)
        for units, usual in zip(found.units, self._games.units, strict=True):
            if units not in usual and not counting.unit:
                changes += (("unit", units),)
        return Fit(Candidate(changes), rules, counting, found)

    def _with_long_games(self) -> Iterator[Fit]:
        stated, found = self._evidence.counting, False
        uncapped = ((c, Cap(stated, None)) for c in self._agreeing(self.left, _LAST, stated))
        for tries in (uncapped, self._capped()):
            for changes, cap in tries:
                fit = self.replayed(changes, cap.counting, until_wrong=True)
                if fit and not fit.replayed.differing and len(fit.candidate.changes) <= self._most:
                    found = True
                    yield fit._replace(caps=cap.span)
            if found or stated.cap:
                return

    def _capped(self) -> Iterator[tuple[Changes, Cap]]:
        self.unfinished += len(self.left[_SCORED_IN_FULL:])
        for changes in self.left[:_SCORED_IN_FULL]:
            self._sampling.check_time()
            if rules := self._rules(changes):
                answers, stated = self._answers_for(rules), self._evidence.counting
                for cap in unstated_caps(answers, rules, stated, self._units):
                    yield changes, cap

    def _widened(self, left: Sequence[Changes], kind: int, per_player: bool) -> list[Changes]:
        """Each with every mixture of this kind's options. Of those that play alike, one stays."""
        opened = [name for name in OPTIONS if _first_kinds()[name] == kind]
        distinct: dict[tuple[Any, ...], Changes] = {}
        for parent in left:
            self._sampling.check_time()
            before = options_in_effect(self._stated | dict(parent)).keys()
            for child in self._mixtures(parent, opened, per_player):
                # An earlier option may have had no effect until now.
                woken = options_in_effect(self._stated | dict(child)).keys() - before
                again = [n for n in OPTIONS if n in woken and _first_kinds()[n] < kind]
                for changes in self._mixtures(child, again, per_player):
                    key = tuple(options_in_effect(self._stated | dict(changes)).items())
                    distinct[key] = min(distinct.get(key, changes), changes, key=len)
        return sorted(filter(self._rules, distinct.values()), key=len)

    def _mixtures(self, base: Changes, names: list[str], per_player: bool) -> Iterator[Changes]:
        choices = (_fixed_values(name, self._stated[name], per_player) for name in names)
        for values in product(*choices):
            chosen = dict(base) | dict(zip(names, values, strict=True))
            changes = tuple(each for each in chosen.items() if each[1] != self._stated[each[0]])
            if len(changes) <= self._most:
                yield changes

    def _agreeing(self, left: list[Changes], kind: int, counting: Counting) -> list[Changes]:
        """Those under which, in some unit, no game of this kind or an earlier one differs."""
        self.tried += len(left)
        kept = []
        with progress(f"candidates for {KINDS[kind]}", len(left)) as task:
            for start in range(0, len(left), _TOGETHER):
                some = left[start : start + _TOGETHER]
                for deals in (_FIRST_DEALS, _DEALS):
                    some = [
                        changes
                        for changes, found in self._compared(some, deals, counting)
                        if not (found.differs & (found.events < 1 << kind)).any(axis=1).all()
                    ]
                kept += some
                task(len(left[start : start + _TOGETHER]))
        return kept

    def _ranked(self, left: list[Changes], kind: int, deals: int) -> list[Changes]:
        scores = {}
        with progress(f"near fits for {KINDS[kind]}", len(left)) as task:
            for changes, found in task.through(self._compared(left, deals)):
                agreeing = (~found.differs & ~found.unknown).sum(axis=1).max()
                scores[changes] = agreeing - _CHANGE_COST * len(changes) * deals / _DEALS
        return sorted(scores, key=lambda changes: -scores[changes])

    def _pruned(self, changes: Changes) -> Changes:
        """Without the changes that explain little, and with any that those kept out."""
        for change in reversed(changes):
            fewer = tuple(each for each in changes if each != change)
            if self._rules(fewer) and not self._explains_more(changes, fewer):
                changes = fewer
        for name in (name for name in OPTIONS if name not in dict(changes)):
            others = filter(self._rules, self._mixtures(changes, [name], per_player=False))
            better = (each for each in others if self._explains_more(each, changes))
            changes = next(better, changes)
        return changes

    def _simplified(self, changes: Changes) -> Changes:
        """With one change in place of two, if that agrees as well."""
        simpler = [
            each
            for pair in combinations(dict(changes), 2)
            for name in pair
            for each in self._mixtures(tuple(c for c in changes if c[0] not in pair), [name], False)
        ]
        scores = {
            each: ((~found.differs & ~found.unknown).sum(axis=1).max(), -len(each))
            for each, found in self._compared([changes, *simpler], _DEALS)
        }
        return max(scores, key=scores.__getitem__, default=changes)

    def _explains_more(self, changes: Changes, fewer: Changes) -> bool:
        """Whether it mends half of the games that differ, or all those of some kind."""
        (_, one), (_, other) = self._compared([changes, fewer], _DEALS)
        ours, theirs = (each.differs[each.differs.sum(axis=1).argmin()] for each in (one, other))
        ours = ours | (theirs & one.unknown.any(axis=0))  # a game left unjudged is not mended
        kinds = np.frexp(one.events)[1]  # the length in bits
        groups = (kinds == kind for kind in range(len(KINDS)))
        mends_kind = any(not ours[each].any() and theirs[each].sum() >= ENOUGH for each in groups)
        return bool(ours.sum() < theirs.sum() * (1 if mends_kind else 0.5))

    def _compared(
        self, left: Sequence[Changes], deals: int, counting: Counting | None = None
    ) -> Iterator[tuple[Changes, Compared]]:
        """Each with its games on the first so many deals."""
        counting = counting or self._evidence.counting
        by_reading: dict[tuple[bool, bool], list[tuple[Changes, Rules]]] = {}
        for changes in left:
            if rules := self._rules(changes):
                by_reading.setdefault(_reading(rules), []).append((changes, rules))
        results = {}
        for reading, group in by_reading.items():
            whole = self._answers(reading)
            assert whole is not None
            answers = whole.part(slice(deals))
            claimed = answers.lengths.max(axis=1, initial=0)
            stops = answers.stops(counting, limits.SEARCH_ROUNDS)
            stops = np.where(stops > claimed + 2, np.minimum(stops, _ROUNDS), stops)
            for start in range(0, len(group), _TOGETHER):
                self._sampling.check_time()
                some = group[start : start + _TOGETHER]
                found = np.stack([self._follower.follow(answers.deals, r, stops) for _, r in some])
                differs, unknown, events = compare(answers, found, stops, counting, self._units)
                events |= LONG * may_be_capped(answers, found, int(whole.lengths.max(initial=0)))
                for at, (changes, rules) in enumerate(some):
                    playable = answers.deals.playable(rules)
                    results[changes] = Compared(
                        differs[:, at] & playable, unknown[:, at] | ~playable, events[at]
                    )
        return ((changes, results[changes]) for changes in left if changes in results)

    def _rules(self, changes: Changes) -> Rules | None:
        """None unless they are fixed, and can be played with these cards."""
        rules = _fixed_rules(tuple((self._stated | dict(changes)).items()))
        return rules if rules and self._answers(_reading(rules)) else None

    def _answers_for(self, rules: Rules) -> Answers:
        answers = self._answers(_reading(rules))
        assert answers is not None
        return answers

    def _read(self, reading: tuple[bool, bool]) -> Answers | None:
        """The deals in a random order, so that the first few have some of each kind."""
        ace_low, suits_ranked = reading
        has_aces = any(name.startswith("A") for name in self._games.names)
        if ace_low != self._stated["ace-low"] and not has_aces:
            return None
        try:
            rules = Rules(ace_low=ace_low, suits_ranked=suits_ranked)
            answers = Answers.of(self._games, self._parts, rules)
        except InputError:
            return None
        return answers.part(np.random.default_rng(0).permutation(len(answers.labels))[:_DEALS])


def _reading(rules: Rules) -> tuple[bool, bool]:
    """The options that decide which number a written card gets."""
    return rules.ace_low, rules.suits_ranked


@lru_cache(20_000)
def _fixed_rules(values: Changes) -> Rules | None:
    try:
        rules = Rules(dict(values))
    except InputError:
        return None
    return None if rules.random else rules


@lru_cache(256)
def _fixed_values(name: str, stated: Any, per_player: bool) -> list[Any]:
    """The checked values of an option that leave nothing to chance, the stated one first."""
    option = OPTIONS[name]
    values: list[Any] = [read_option(name, value)[1] for value in option.diagnosed or option.values]
    if per_player and isinstance(stated, tuple):
        values += product([pair[0] for pair in values], repeat=2)
    return [value for value in dict.fromkeys([stated, *values]) if _fixed_rules(((name, value),))]


@cache
def _first_kinds() -> dict[str, int]:
    """For each option, the first kind of game that it changes, found by trying it."""
    usual, follower = Rules(), Follower()
    deals = as_deals(mixed_deals(usual, random.Random(0)), usual)
    stops = np.full(len(deals.keys), _ROUNDS)
    before = follower.follow(deals, usual, stops)
    kinds = {}
    for name in OPTIONS:
        events: list[int] = []
        for value in _fixed_values(name, value_of(usual, name), per_player=False):
            changed: Array = follower.follow(deals, Rules({name: value}), stops) != before
            events += before["events"][changed].tolist()
        kinds[name] = min(events, default=0).bit_length()
    return kinds

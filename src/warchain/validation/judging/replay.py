"""Playing a simulator's deals again, and finding those that end otherwise."""

from collections import Counter
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice
from operator import contains
from typing import NamedTuple

import joblib
import numpy as np

from warchain.game.rules import Rules
from warchain.jobs.arrays import Array
from warchain.jobs.progress import progress
from warchain.reports.quantity import exactly
from warchain.result import counted
from warchain.validation.evidence.counting import UNITS, Counting, base_unit
from warchain.validation.evidence.games import NO_LENGTH, Games, Rows
from warchain.validation.evidence.labels import ANY, ENDED, LOOP, UNDECIDED
from warchain.validation.judging.checks import Tested
from warchain.validation.judging.following import LONG, Deals, Follower, decide, leaders_at_cap
from warchain.validation.judging.kinds import KINDS, kind_of, wrong_events
from warchain.validation.judging.sample import Sampling
from warchain.validation.validate_result import Check

LEAST_CAP = 100  # rounds; a simulator is not taken to give up sooner, unless it is said to
LONGEST_WAR = {"rounds": 0, "comparisons": 4, "flips": 20}  # about what one can add to a length
_BATCH = 2_048
_ROUNDS_FOR_BLAME = 2_000
ENOUGH = 3  # deals of a kind, for their agreeing to count

Units = tuple[str, ...]  # one for each column of lengths


class Answers(NamedTuple):
    """Deals with what the simulator said of them. Each array has a row for each deal."""

    deals: Deals
    labels: Array
    lengths: Array

    @classmethod
    def of(cls, games: Games, parts: Sequence[Rows], rules: Rules) -> "Answers":
        return cls(
            Deals.of([(*games.numbered(rows, rules), rows.split) for rows in parts]),
            labels=games.meanings[np.concatenate([rows.labels for rows in parts])],
            lengths=np.concatenate([rows.lengths for rows in parts]),
        )

    def part(self, which: slice | Array) -> "Answers":
        return Answers(self.deals.part(which), self.labels[which], self.lengths[which])

    def stops(self, counting: Counting, max_rounds: int) -> Array:
        """How far each game must be played. One that outlasts its claim differs."""
        most = min(counting.cap or max_rounds, max_rounds)
        claimed = self.lengths.max(axis=1, initial=NO_LENGTH)
        is_bounded = (claimed != NO_LENGTH) & ((self.labels & ~ENDED) == 0)
        if counting.cap:  # the length given for a game that was cut off could be anything
            is_bounded &= (self.labels & counting.capped) == 0
        return np.where(is_bounded, np.minimum(claimed, most - 2) + 2, most)


class Compared(NamedTuple):
    """For each game. `differs` and `unknown` have a first axis more, for the choice of units."""

    differs: Array
    unknown: Array  # too long to judge
    events: Array


class Example(NamedTuple):
    """One game that differs. Smaller ones sort first."""

    cards: int
    rounds: int
    line: int
    row: Rows
    games: Games


@dataclass
class Replayed:
    """The games that differ from the rules, with lengths read in `units`, by their events."""

    units: Units
    deals: Counter[int] = field(default_factory=Counter)
    differ: Counter[int] = field(default_factory=Counter)
    smallest: dict[int, Example] = field(default_factory=dict)
    first: Example | None = None  # on the earliest line
    undecided: int = 0
    longest: int = 0  # in rounds, of the games that end

    @property
    def differing(self) -> int:
        return self.differ.total()

    @property
    def wrong(self) -> int:
        return wrong_events(self.differ)

    def mends_a_kind(self, other: "Replayed") -> bool:
        """Whether some kind of game agrees here that clearly differs in the other."""
        kinds = zip(self.by_kind(self.differ), other.by_kind(other.differ), strict=True)
        return any(not ours and theirs >= ENOUGH for ours, theirs in kinds)

    def by_kind(self, counts: Counter[int]) -> list[int]:
        totals, wrong = [0] * len(KINDS), self.wrong
        for events, count in counts.items():
            totals[kind_of(events, wrong)] += count
        return totals

    def example(self, kind: int, wrong: int, alone: bool) -> Example | None:
        """The smallest that counts under this kind. If `alone`, with no other wrong event."""
        chosen = (
            each
            for events, each in self.smallest.items()
            if kind_of(events, wrong) == kind and not (alone and (events & wrong).bit_count() > 1)
        )
        return min(chosen, key=lambda each: each[:3], default=None)


def unit_choices(games: Games, counting: Counting) -> list[Units]:
    """The ways to give each column of lengths a unit, likeliest first.

    People count rounds in several ways, so a lone column may be in any unit, and beside others a
    column of rounds may be in any that counts rounds.
    """
    if counting.unit:
        return [(counting.unit,) * len(games.units)]
    columns = list(games.units)
    for at, units in enumerate(columns):
        if len(columns) == 1:
            columns[at] = tuple(dict.fromkeys((*units, *UNITS)))
        elif units == ("rounds",) and max(map(len, columns)) == 1:
            columns[at] = tuple(u for u in UNITS if base_unit(u)[0] in ("rounds", "completed"))
    return [
        tuple(units[min(at, len(units) - 1)] for units in columns)
        for at in range(max(map(len, columns), default=1))
    ]


def compare(
    answers: Answers, found: Array, stops: Array, counting: Counting, choices: Sequence[Units]
) -> Compared:
    """Set the answers against the games `found`, whose last axis is the deal."""
    labels, allowed = answers.labels, 1 << found["outcome"]
    ended, unknown = (allowed & ENDED) > 0, allowed == UNDECIDED
    claims_end = (labels & ~ENDED) == 0
    long = (allowed == LOOP) | (~claims_end & (found["rounds"] > LEAST_CAP))
    if counting.cap:
        length = found[counting.cap_unit]
        cut = np.where(ended, length > counting.cap, ~unknown | (counting.cap <= stops))
        capped = np.where(found["leaders"], found["leaders"], counting.capped)
        allowed = np.where(cut, capped | np.where(ended, 0, LOOP), allowed)
        # A game that ends in the round in which it meets the cap may be counted either way.
        meets = (length >= counting.cap) & (
            surely_reached(found, counting.cap_unit) <= counting.cap
        )
        allowed = np.where(ended & meets, 1 << found["outcome"] | counting.capped, allowed)
        ended, unknown, long = ended & (length < counting.cap), unknown & ~cut, long | cut
    wrong_outcome = (labels & np.where(unknown, ANY, allowed)) == 0
    differs = np.repeat(wrong_outcome[np.newaxis], len(choices), axis=0)
    for each, units in zip(differs, choices, strict=True):
        for claimed, (base, offset) in zip(answers.lengths.T, map(base_unit, units), strict=True):
            known = claimed != NO_LENGTH
            each |= known & ended & (claimed != found[base] + offset)
            # A game that is still going at its stop is at least that long in every unit.
            each |= known & unknown & claims_end & (claimed - offset < stops)
    return Compared(differs, unknown & ~differs, found["events"] | LONG * long)


def surely_reached(found: Array, unit: str) -> Array:
    """Each game's length, less what a war in its last round may have added."""
    length: Array = np.maximum(found[unit] - LONGEST_WAR[unit], found["rounds"])
    return length


def may_be_capped(answers: Answers, found: Array, longest: int) -> Array:
    """The games that a cap which nobody mentioned may have cut off.

    They are those that the simulator calls its `longest`, and all long ones if most are short.
    """
    at_longest = answers.lengths.max(axis=1, initial=0) >= max(longest - 1, LEAST_CAP // 2)
    long = found["flips"] > LEAST_CAP
    suspect: Array = at_longest | long & (long.mean(axis=-1, keepdims=True) < 0.5)
    return suspect


def replay(
    games: Games,
    rules: Rules,
    counting: Counting,
    sampling: Sampling,
    until_wrong: bool = False,
    in_search: bool = False,
) -> Replayed:
    """Every game, with lengths in whichever of their possible units agrees best.

    `in_search` is for a candidate, which passes over deals that its rules cannot be played with.
    """
    choices = unit_choices(games, counting)
    reading = Rules(rules, low_beats_high=False) if in_search else rules

    def work(parts: list[Rows]) -> tuple[list[Rows], Answers, Array, Compared]:
        answers = Answers.of(games, parts, reading)
        stops = answers.stops(counting, sampling.max_rounds)
        found = decide(answers.deals, rules, stops)
        if counting.capped_as == "leader":
            unended = (1 << found["outcome"] & ENDED == 0) & answers.deals.playable(rules)
            found["leaders"][unended] = leaders_at_cap(answers.deals.part(unended), rules, counting)
        compared = compare(answers, found, stops, counting, choices)
        # Of a game that does not end, only the start was followed. The blame may lie further on.
        again = compared.differs.any(axis=0) & (1 << found["outcome"] & ENDED == 0)
        claimed = answers.lengths[again].max(axis=1, initial=_ROUNDS_FOR_BLAME)
        further = np.minimum(stops[again], claimed)
        later = Follower().follow(answers.deals.part(again), rules, further)
        compared.events[again] |= later["events"]
        if not counting.cap:
            suspect = may_be_capped(answers, found, int(answers.lengths.max(initial=0)))
            suspect &= (answers.lengths != found["rounds"][:, np.newaxis]).all(axis=1)
            compared.events[suspect & compared.differs.all(axis=0)] |= LONG
        return parts, answers, found, compared

    totals = [Replayed(units) for units in choices]
    threads = (sampling.jobs or -1) if games.count > _BATCH else 1
    parallel = joblib.Parallel(threads, require="sharedmem")
    with progress("deals", games.count) as advance, parallel, closing(batches(games)) as left:
        # joblib would read ahead without bound. A wrong candidate seldom needs a second batch.
        while some := list(islice(left, 16 if totals[0].deals else 1)):
            sampling.check_time()
            for parts, answers, found, compared in parallel(map(joblib.delayed(work), some)):
                playable = answers.deals.playable(rules)
                longest = int(found["rounds"][1 << found["outcome"] & ENDED > 0].max(initial=0))
                for total, differs, unknown in zip(totals, *compared[:2], strict=True):
                    total.longest = max(total.longest, longest)
                    total.deals.update(_counts(compared.events[playable]))
                    total.undecided += int((unknown & playable).sum())
                    places = np.flatnonzero(differs & playable)
                    _add(total, games, parts, answers.deals, places, found, compared.events)
                advance(len(found))
            if until_wrong and all(total.differing for total in totals):
                break
    if totals[0].differing < ENOUGH and not (counting.unit or in_search):
        # One or two lengths that are off by one are as likely to be wrong as to be another unit.
        totals = [each for each in totals if all(map(contains, games.units, each.units))]
    usual, best = totals[0], min(totals, key=lambda total: total.differing)
    # Beside a real difference, some other unit will mend a few games by luck.
    return best if 2 * best.differing < usual.differing or best.mends_a_kind(usual) else usual


def batches(games: Iterable[Rows]) -> Generator[list[Rows], None, None]:
    """The games, with large groups cut up and small ones put together."""
    batch: list[Rows] = []
    size = 0
    for rows in games:
        for start in range(0, len(rows.lines), _BATCH):
            batch.append(rows.part(slice(start, start + _BATCH)))
            if (size := size + len(batch[-1].lines)) >= _BATCH:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


def _counts(events: Array) -> dict[int, int]:
    return {each: count for each, count in enumerate(np.bincount(events).tolist()) if count}


def _add(
    total: Replayed,
    games: Games,
    parts: list[Rows],
    deals: Deals,
    places: Array,
    found: Array,
    events: Array,
) -> None:
    """Count the games at `places` as differing, and keep the first and the smallest."""
    if not len(places):
        return
    total.differ.update(_counts(events[places]))
    lines, cards = np.concatenate([rows.lines for rows in parts]), deals.cards

    def example(at: int) -> Example:
        rows = parts[deals.variant[at]]
        row = rows.part(np.flatnonzero(rows.lines == lines[at])[:1])
        return Example(int(cards[at]), int(found["rounds"][at]), int(lines[at]), row, games)

    first = example(places[lines[places].argmin()])
    total.first = min(total.first or first, first, key=lambda each: each.line)
    places = places[np.lexsort((lines[places], found["rounds"][places], cards[places]))]
    for at in places[np.unique(events[places], return_index=True)[1]]:
        new, key = example(at), int(events[at])
        total.smallest[key] = min(total.smallest.get(key, new), new, key=lambda each: each[:3])


def replay_check(found: Replayed) -> Tested:
    judged = found.deals.total() - found.undecided
    check = Check(
        name=f"deals that agree in {', '.join(found.units)}" if found.units else "deals that agree",
        claimed=(agree := judged - found.differing),
        claimed_text=f"{agree:,}",
        expected=exactly(Fraction(judged)),
        expected_text=f"all {judged:,}",
        p_value=float(not found.differing),
        method="replay",
    )
    doubt = f"{counted(found.undecided, 'deal')} could not be decided; raise --max-rounds"
    return Tested(check, doubt=doubt if found.undecided else None)

"""Working out a cap that nobody mentioned, from the games that it cut off.

A cap lies between the longest game that the simulator played out and the shortest that it did not.
If it gives the length of a game that it cuts off, that says which it is. Otherwise the roundest
number between the two is taken.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from warchain import limits
from warchain.engine.layout import LOOP
from warchain.game.rules import Rules
from warchain.jobs.arrays import Array
from warchain.validation.diagnosis.candidates import CAPS
from warchain.validation.evidence.counting import BASE_UNITS, CAPPED_AS, Counting, base_unit
from warchain.validation.evidence.games import NO_LENGTH
from warchain.validation.judging.following import decide
from warchain.validation.judging.replay import LONGEST_WAR, Answers, Units, compare, surely_reached

_WAYS = ("loop", "draw", "p1", "p2", "undecided", "leader")  # each allows what none before it does
_STEPS = [digit * 10**power for power in range(5, -1, -1) for digit in (5, 1)]
_LEAST = 20  # a game that stops sooner was not cut off for taking too long

Span = tuple[int, int | None]  # the least and the greatest, if there is one


class Cap(NamedTuple):
    """`span` has the caps that would do as well, or is None if the lengths give this one."""

    counting: Counting
    span: Span | None


def unstated_caps(
    answers: Answers, rules: Rules, stated: Counting, choices: Sequence[Units]
) -> list[Cap]:
    """For each unit that a cap may be in, one that mends every game. The roundest is first."""
    answers = answers.part(answers.deals.playable(rules))
    stops = np.full(len(answers.labels), limits.SEARCH_ROUNDS)
    found = decide(answers.deals, rules, stops)
    differs = compare(answers, found, stops, stated, choices).differs
    best = int(differs.sum(axis=1).argmin())
    cut, ended = differs[best], found["outcome"] < LOOP
    has_length = (answers.lengths != NO_LENGTH).any(axis=1)
    if 2 * has_length[ended].sum() > ended.sum():  # it gives the length of a game that it finishes
        cut = cut | (ended & ~has_length)
    caps: dict[str, Cap] = {}
    for unit, way in product(BASE_UNITS, _WAYS):
        played_out = ended & ~cut & (has_length | (answers.labels & CAPPED_AS[way] == 0))
        least = int(surely_reached(found, unit)[played_out].max(initial=_LEAST))
        most = int(found[unit][ended & cut].min()) if (ended & cut).any() else None
        given = _given_length(answers.lengths[cut], choices[best], unit)
        exact = given and _roundest(max(given - 2, least), min(given, most or given))
        if unit in caps or not (size := exact or _roundest(least, most)):
            continue
        counting = replace(stated, cap=size, capped_as=way, cap_unit=unit, spots_every_loop=True)
        if not compare(answers, found, stops, counting, choices).differs.any(axis=1).all():
            if exact:
                return [Cap(counting, None)]
            if most or unit == "rounds":  # if only loops were cut off, any unit would do
                caps[unit] = Cap(counting, (least, most))
    return sorted(caps.values(), key=lambda cap: _roughness(cap.counting.cap or 0))


def _given_length(lengths: Array, units: Units, unit: str) -> int | None:
    """The length in this unit at which these games stopped, give or take a round."""
    for claimed, (base, offset) in zip(lengths.T, map(base_unit, units), strict=True):
        known = claimed[claimed != NO_LENGTH]
        if base.replace("completed", "rounds") == unit and len(known):
            least = int(known.min())
            if known.max() <= least + 1 + LONGEST_WAR[unit]:
                return least - offset
    return None


def _roundest(least: int, most: int | None) -> int | None:
    """
    >>> _roundest(733, 760), _roundest(3_100, None), _roundest(12, 11)
    (750, 5000, None)
    """
    if most is None:
        return next((cap for cap in CAPS if cap >= least), least)
    return next((size for step in _STEPS if (size := most - most % step) >= least), None)


def _roughness(size: int) -> int:
    return next(at for at, step in enumerate(_STEPS) if size % step == 0)

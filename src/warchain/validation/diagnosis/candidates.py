"""The ways in which a simulator may depart from the rules stated for it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product
from typing import Any, NamedTuple

from warchain.game.effect import options_in_effect
from warchain.game.options import OPTIONS, PRESETS
from warchain.game.rules import Rules, value_of
from warchain.validation.evidence.counting import CAPPED_AS, UNITS, Counting
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.labels import LOOP, TIE
from warchain.validation.evidence.runs import Options

Change = tuple[str, Any]  # an option and its value; that of "cap" is a Counting
Changes = tuple[Change, ...]

CAPS = (1_000, 2_000, 5_000, 10_000, 100_000)
_SMALL = 24  # cards
_DEFAULTS = Rules()


class Departures:
    """Lists the changes worth trying on some evidence."""

    def __init__(self, evidence: Evidence) -> None:
        self._stated = Rules(evidence.rules).to_dict()
        self._choices: dict[str, list[Any]] = {
            name: [
                v for v in option.diagnosed or option.values if str(v) != str(self._stated[name])
            ]
            for name, option in OPTIONS.items()
            if not evidence.runs or not all(name in run.own for run in evidence.runs)
        }
        if not (evidence.games and any(name.startswith("A") for name in evidence.games.names)):
            self._choices.pop("ace-low", None)  # it changes only what a written A is worth
        countings = [run.counting for run in evidence.runs] or [evidence.counting]
        columns = [[each.units for each in run.lengths] for run in evidence.runs]
        columns += [list(evidence.games.units)] if evidence.games else []
        if not any(counting.cap for counting in countings):
            self._choices["cap"] = list(_caps(evidence))
        elif len(set(countings)) == 1 and not evidence.games:
            self._choices["cap"] = list(_other_ways(countings[0], evidence))
        if max(map(len, columns)) == 1:
            taken = {countings[0].unit} if countings[0].unit else {max(columns, key=len)[0][0]}
            # Completed rounds are slow to count, and only short games tell them from rounds.
            setup = evidence.runs[0].setup(evidence.rules) if evidence.runs else None
            short = setup and (setup.variant.rules.one_pass or setup.variant.deck.cards <= _SMALL)
            units = [unit for unit in UNITS if short or "completed" not in unit]
            self._choices["unit"] = [unit for unit in units if unit not in taken]

    def of_size(self, size: int) -> Iterator[Changes]:
        for names in combinations(self._choices, size):
            for values in product(*(self._choices[name] for name in names)):
                yield tuple(zip(names, values, strict=True))

    def presets(self) -> Iterator[Changes]:
        """Well-known rule sets, which are worth a try however far off they are."""
        for name in PRESETS:
            values = Rules(name).to_dict().items()
            yield tuple(
                (key, value) for key, value in values if value in self._choices.get(key, ())
            )


class Candidate(NamedTuple):
    """The stated rules and way of counting, with some changes."""

    changes: Changes

    def options(self, stated: Options) -> Options:
        return stated | {key: value for key, value in self.changes if key not in ("cap", "unit")}

    def counting(self, stated: Counting) -> Counting:
        changes = dict(self.changes)
        if "cap" in changes:
            stated = replace(changes["cap"], unit=stated.unit)
        return replace(stated, unit=changes.get("unit", stated.unit))

    @property
    def adds_cap(self) -> bool:
        return "cap" in dict(self.changes)

    @property
    def counting_changes(self) -> Changes:
        return tuple(change for change in self.changes if change[0] in ("cap", "unit"))


def in_effect(rules: Rules) -> tuple[Any, ...]:
    """The same for rule sets that differ only in options which change no game's odds."""
    values = options_in_effect({name: value_of(rules, name) for name in OPTIONS})
    return tuple(values.get(name, value_of(_DEFAULTS, name)) for name in OPTIONS)


def _caps(evidence: Evidence) -> Iterator[Counting]:
    """The usual caps, and any that the longest game points to."""
    lengths = [each for run in evidence.runs for each in run.lengths]
    seen = [each.longest or 0 for each in lengths]
    seen += [max(counts, default=0) for each in lengths for counts in (each.seen or {}).values()]
    if evidence.games and not (evidence.same_games and evidence.runs):
        seen += [int(rows.lengths.max(initial=0)) for rows in evidence.games]
    longest = max(seen, default=0)
    sizes = {cap for cap in CAPS if 2 * cap > longest}  # lengths may be in a smaller unit
    if longest >= 50 and longest % 50 in (0, 1):
        sizes.add(longest - longest % 50)
    labels = {rate.label for run in evidence.runs for rate in run.rates}
    ways = ["tie"] if TIE in labels and LOOP not in labels else ["loop", "draw"]
    has_mean = any(e.mean and e.units == ("rounds",) for e in lengths)
    in_mean = [False, True] if has_mean else [False]
    usual = product([*ways, "p1", "p2"], in_mean)
    for cap, (way, counted) in product(sorted(sizes), [*usual, ("dropped", False)]):
        if way != "dropped" or not evidence.games:
            yield Counting(cap, way, capped_in_mean=counted, spots_every_loop=True)


def _other_ways(stated: Counting, evidence: Evidence) -> Iterator[Counting]:
    """The stated cap, with the games that reach it counted otherwise."""
    for way in [way for way in CAPPED_AS if way not in (stated.capped_as, "tie", "undecided")]:
        yield replace(stated, capped_as=way)
    if any(each.mean for run in evidence.runs for each in run.lengths):
        yield replace(stated, capped_in_mean=not stated.capped_in_mean)

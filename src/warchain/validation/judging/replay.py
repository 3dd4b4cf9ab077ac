"""Playing a simulator's deals again, and finding those that end otherwise."""

from collections.abc import Generator
from contextlib import closing
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

import joblib
import numpy as np

from warchain.engine.batches import BatchPlayer
from warchain.engine.encode import blank_keys
from warchain.engine.endings import COUNTS
from warchain.engine.layout import KEY_HEAD
from warchain.game.rules import Rules
from warchain.game.variant import Variant
from warchain.result import counted
from warchain.support.arrays import Array
from warchain.support.progress import progress
from warchain.support.quantity import exactly
from warchain.support.waiting import interruptibly
from warchain.validation.evidence.counting import Counting, base_unit
from warchain.validation.evidence.games import NO_LENGTH, Games, Rows
from warchain.validation.evidence.labels import ANY, ENDED, LOOP, UNDECIDED
from warchain.validation.judging.checks import Tested
from warchain.validation.judging.sample import Sampling
from warchain.validation.validate_result import Check


class Replayed(NamedTuple):
    """How many games differ from the rules or stay undecided, with lengths read in `units`.

    Of those that differ, `first` is on the earliest line, and `shortest` is claimed shortest.
    """

    units: tuple[str, ...]
    differing: int = 0
    undecided: int = 0
    first: Rows | None = None
    shortest: Rows | None = None


def endings_of(
    variant: Variant, cards: Array, split: Array, max_rounds: int, detail: int = COUNTS
) -> Array:
    """Play deals: each row of `cards` is one, and its first `split` cards are P1's."""
    keys = blank_keys(len(cards), variant)
    keys[:, :2], keys[:, 2], keys[:, 3] = 0, split, cards.shape[1] - split
    keys[:, KEY_HEAD:] = cards
    seeds, halt = np.zeros(len(keys), np.uint64), np.zeros(1, np.uint8)
    try:
        return interruptibly(
            BatchPlayer(variant, max_rounds, detail).play, keys, seeds, halt
        ).endings
    finally:
        halt[0] = 1


def unit_choices(games: Games, counting: Counting) -> list[tuple[str, ...]]:
    """The ways to give each column of lengths a unit. At most one column is in doubt."""
    columns = [(counting.unit,)] * len(games.units) if counting.unit else games.units
    return [
        tuple(units[min(at, len(units) - 1)] for units in columns)
        for at in range(max(map(len, columns), default=1))
    ]


def differences(
    games: Games, rows: Rows, rules: Rules, counting: Counting, max_rounds: int
) -> list[tuple[Array, Array]]:
    """Replay rows. For each of `unit_choices`: which differ, and which are too long to judge."""
    variant, cards = games.numbered(rows, rules)
    labels, most = games.meanings[rows.labels], min(counting.cap or max_rounds, max_rounds)
    claims_end = (labels & ~ENDED) == 0
    if rows.lengths.size and rows.lengths.min() != NO_LENGTH and claims_end.all():
        most = min(most, int(rows.lengths.max()) + 1)  # a game that outlasts its claim differs
    endings = endings_of(variant, cards, rows.split, most)
    allowed, rounds = 1 << endings["outcome"], endings["rounds"]
    ended, unknown = (allowed & ENDED) > 0, allowed == UNDECIDED
    if counting.cap:
        cut = np.where(ended, rounds > counting.cap, ~unknown | (counting.cap <= most))
        allowed = np.where(cut, counting.capped | np.where(ended, 0, LOOP), allowed)
        # A game that ends on the cap's last round may be counted either way.
        allowed = np.where(ended & (rounds == counting.cap), allowed | counting.capped, allowed)
        ended, unknown = ended & (rounds < counting.cap), unknown & ~cut
    found = []
    for units in unit_choices(games, counting):
        differs = (labels & np.where(unknown, ANY, allowed)) == 0
        for claimed, (base, offset) in zip(rows.lengths.T, map(base_unit, units), strict=True):
            known = claimed != NO_LENGTH
            differs |= known & ended & (claimed != endings[base] + offset)
            # A game still going after `most` rounds is longer than that in every unit.
            differs |= known & unknown & claims_end & (claimed - offset <= most)
        found.append((differs, unknown & ~differs))
    return found


def replay(games: Games, rules: Rules, counting: Counting, sampling: Sampling) -> Replayed:
    """Every game, with lengths in whichever of their possible units agrees best."""

    def work(rows: Rows) -> tuple[Rows, list[tuple[Array, Array]]]:
        return rows, differences(games, rows, rules, counting, sampling.max_rounds)

    totals = [Replayed(units) for units in unit_choices(games, counting)]
    parallel = joblib.Parallel(sampling.jobs or -1, require="sharedmem")
    with progress("deals", games.count) as advance, parallel, closing(pieces(games, 1024)) as parts:
        while batch := list(islice(parts, 64)):  # joblib would read ahead without bound
            for rows, found in parallel(map(joblib.delayed(work), batch)):
                totals = [_added(t, rows, *each) for t, each in zip(totals, found, strict=True)]
                advance(len(rows.lines))
    return min(totals, key=lambda total: total.differing)


def pieces(games: Games, largest: int) -> Generator[Rows, None, None]:
    """The games in batches that start small, so that wrong rules are rejected cheaply."""
    size = 8
    for rows in games:
        start = 0
        while start < len(rows.lines):
            yield rows.part(slice(start, start + size))
            start, size = start + size, min(size * 4, largest)


def _added(total: Replayed, rows: Rows, differs: Array, unknown: Array) -> Replayed:
    first, shortest = total.first, total.shortest
    if differs.any() and (first is None or rows.lines[differs][0] < first.lines[0]):
        first = rows.part(np.flatnonzero(differs)[:1])
    if rows.lengths.size and (timed := differs & (rows.lengths[:, 0] != NO_LENGTH)).any():
        at = np.flatnonzero(timed)[[rows.lengths[timed, 0].argmin()]]
        if shortest is None or rows.lengths[at[0], 0] < shortest.lengths[0, 0]:
            shortest = rows.part(at)
    differing, undecided = total.differing + differs.sum(), total.undecided + unknown.sum()
    return Replayed(total.units, int(differing), int(undecided), first=first, shortest=shortest)


def replay_check(found: Replayed, games: int) -> Tested:
    check = Check(
        name=f"deals that agree in {', '.join(found.units)}" if found.units else "deals that agree",
        claimed=(agree := games - found.differing - found.undecided),
        claimed_text=f"{agree:,}",
        expected=exactly(Fraction(games - found.undecided)),
        expected_text=f"all {games - found.undecided:,}",
        p_value=float(not found.differing),
        method="replay",
    )
    doubt = f"{counted(found.undecided, 'deal')} could not be decided; raise --max-rounds"
    return Tested(check, doubt=doubt if found.undecided else None)

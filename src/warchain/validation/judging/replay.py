"""Playing a simulator's deals again, and finding those that end otherwise."""

from collections.abc import Generator, Sequence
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
from warchain.playing.play import play
from warchain.result import counted
from warchain.support.arrays import Array
from warchain.support.progress import progress
from warchain.support.quantity import exactly
from warchain.support.waiting import interruptibly
from warchain.validation.evidence.counting import (
    ANY,
    ENDED,
    LOOP,
    UNDECIDED,
    Counting,
    base_unit,
    label_text,
)
from warchain.validation.evidence.games import NO_LENGTH, Games, Rows
from warchain.validation.judging.checks import Tested
from warchain.validation.validate_result import Check, Disagreement

TRACED_ROUNDS = 30


class Replayed(NamedTuple):
    """Lengths were taken in `units`.

    Of the games that differ, `first` is on the earliest line, and `shortest` is claimed shortest.
    """

    units: tuple[str, ...]
    differing: int
    undecided: int
    first: Rows | None = None
    shortest: Rows | None = None


def endings_of(
    variant: Variant, cards: Array, split: Array, max_rounds: int, detail: int = COUNTS
) -> Array:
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


def compare(
    labels: Array,
    lengths: Array,
    endings: Array,
    counting: Counting,
    units: Sequence[str],
    most: int,
) -> tuple[Array, Array]:
    """Which games differ, and which cannot be judged within `most` rounds."""
    given, rounds = 1 << endings["outcome"], endings["rounds"]
    ended, undecided = (given & ENDED) > 0, given == UNDECIDED
    cut = np.zeros(len(given), bool)
    if counting.cap:
        cut = np.where(ended, rounds > counting.cap, ~undecided | (counting.cap <= most))
        given = np.where(cut, counting.capped | np.where(ended, 0, LOOP), given)
        # A game that ends on the cap's last round may be counted either way.
        cut |= (last := ended & (rounds == counting.cap))
        given = np.where(last, given | counting.capped, given)
    unknown = undecided & ~cut
    differs = (labels & np.where(unknown, ANY, given)) == 0
    for claimed, unit in zip(lengths.T, units, strict=True):
        base, offset = base_unit(unit)
        known = claimed != NO_LENGTH
        differs |= known & ended & ~cut & (claimed != endings[base] + offset)
        # No unit is smaller than the rounds.
        differs |= known & unknown & ((labels & ~ENDED) == 0) & (claimed - offset <= most)
    return differs, unknown & ~differs


def differences(
    games: Games, rows: Rows, rules: Rules, counting: Counting, max_rounds: int
) -> list[tuple[Array, Array]]:
    """What `compare` says of some rows, for each of `unit_choices`."""
    variant, cards = games.numbered(rows, rules)
    labels, most = games.meanings[rows.labels], min(counting.cap or max_rounds, max_rounds)
    if rows.lengths.size and rows.lengths.min() != NO_LENGTH and not (labels & ~ENDED).any():
        most = min(most, int(rows.lengths.max()) + 1)  # a game that outlasts its claim differs
    endings = endings_of(variant, cards, rows.split, most)
    return [
        compare(labels, rows.lengths, endings, counting, units, most)
        for units in unit_choices(games, counting)
    ]


def replay(
    games: Games, rules: Rules, counting: Counting, max_rounds: int, jobs: int | None
) -> Replayed:
    """Every game, with lengths in whichever of their possible units agrees best."""

    def work(rows: Rows) -> tuple[Rows, list[tuple[Array, Array]]]:
        return rows, differences(games, rows, rules, counting, max_rounds)

    totals = [Replayed(units, 0, 0) for units in unit_choices(games, counting)]
    parallel = joblib.Parallel(jobs or -1, require="sharedmem")
    with progress("deals", games.count) as advance, parallel, closing(pieces(games, 1024)) as parts:
        while wave := list(islice(parts, 64)):  # joblib would read ahead without bound
            for rows, found in parallel(map(joblib.delayed(work), wave)):
                totals = [_added(t, rows, *each) for t, each in zip(totals, found, strict=True)]
                advance(len(rows.lines))
    return min(totals, key=lambda total: total.differing)


def pieces(games: Games, largest: int) -> Generator[Rows, None, None]:
    """Small at first, so that rules which differ are found out cheaply."""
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
    return Replayed(total.units, int(differing), int(undecided), first, shortest)


def replay_check(found: Replayed, games: int) -> Tested:
    check = Check(
        name="deals that agree" + f" in {', '.join(found.units)}" * bool(found.units),
        claimed=(agree := games - found.differing - found.undecided),
        claimed_text=f"{agree:,}",
        expected=exactly(Fraction(games - found.undecided)),
        expected_text=f"all {games - found.undecided:,}",
        p_value=float(not found.differing),
        method="replay",
    )
    doubt = f"{counted(found.undecided, 'deal')} could not be decided; raise --max-rounds"
    return Tested(check, doubt=doubt if found.undecided else None)


def disagreement(
    games: Games,
    row: Rows,
    units: Sequence[str],
    rules: Rules,
    max_rounds: int,
    how_found: str,
    line: int | None,
) -> Disagreement:
    claimed = label_text(int(games.meanings[row.labels[0]]))
    for length, unit in zip(row.lengths[0].tolist(), units, strict=True):
        claimed += f", {unit} {length:,}" * (length != NO_LENGTH)
    deal = games.deal(row)
    game = play(deal, rules, max_rounds=max_rounds, rng=0)
    trace = tuple(islice(game.trace(), TRACED_ROUNDS))
    return Disagreement(
        deal=deal, line=line, claimed=claimed, how_found=how_found, game=game, trace=trace
    )

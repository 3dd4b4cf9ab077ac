"""Rows of looping deals and of cycles, from the census or from a sample."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import lru_cache

import numpy as np

from warchain import limits
from warchain.census.backend import merging_of
from warchain.census.cycle_table import CycleTable
from warchain.census.kernels.merging import list_members
from warchain.census.run import Census
from warchain.cycles.loop import Loop
from warchain.cycles.search import Search
from warchain.engine.batches import Batch, BatchPlayer, sample
from warchain.engine.encode import blank_keys, encode_rules
from warchain.engine.endings import CYCLES
from warchain.engine.layout import LOOP, SPAN, UNDECIDED
from warchain.errors import LimitError
from warchain.game.setup import Setup
from warchain.game.state import State, cycle_id
from warchain.support.arrays import Array
from warchain.support.waiting import interruptibly

_ROWS = 4_096  # made at a time

Rows = Generator[Iterator[Loop], None, None]


class DealSearch(Search):
    """A search that plays deals: all of them in a census, or a sample."""

    def _rows(self) -> Rows:
        if self.by_period:
            return _list_periods(self)
        return _list_cycles(self) if self.cycles else list_deals(self)


def list_deals(search: Search) -> Rows:
    as_deal = search.setup.variant.deal
    name = lru_cache(1 << 16)(lambda key: cycle_id(State.from_key(key)))
    with closing(_sampled(search) if search.games else _census_members(search)) as batches:
        for batch in batches:
            endings, kept = batch.endings, _wanted(search, batch.endings["period"])
            columns = [
                c[kept] for c in (batch.deals, endings["entry"], endings["period"], batch.cycles)
            ]
            yield (
                search.row(as_deal(State.from_key(deal)), entry, period, cycle=name(tuple(least)))
                for deal, entry, period, least in zip(*(c.tolist() for c in columns), strict=True)
            )


def _wanted(search: Search, periods: Array) -> Array | slice:
    return slice(None) if search.period is None else periods == search.period


def _cycles(search: Search) -> tuple[Array, Array, Array]:
    """Each cycle's least state, deals and period, most deals first."""
    table = CycleTable(search.setup.variant)
    with closing(_basins(search)) as basins:
        for found in basins:
            table.add(*(column[_wanted(search, found[2])] for column in found))
            if table.overfull:
                raise LimitError(
                    f"there are over {limits.CYCLES:,} cycles, too many to tell apart; "
                    "list the deals without --cycles or --by-period, or sample fewer --games"
                )
    return table.largest_first()


def _list_periods(search: Search) -> Rows:
    keys, deals, periods = _cycles(search)
    distinct, largest, which, cycles = np.unique(
        periods, return_index=True, return_inverse=True, return_counts=True
    )
    totals = np.zeros(len(distinct), np.int64)
    np.add.at(totals, which, deals)
    columns = keys[largest].tolist(), distinct.tolist(), totals.tolist(), cycles.tolist()
    as_deal = search.setup.variant.deal

    def row(key: list[int], period: int, total: int, count: int) -> Loop:
        least = State.from_key(key)
        first = search.row(as_deal(least), entry=0, period=period, cycle=cycle_id(least))
        return replace(first, deals=total, cycles=count)

    yield map(row, *columns)


def _list_cycles(search: Search) -> Rows:
    columns, as_deal = _cycles(search), search.setup.variant.deal
    for start in range(0, len(columns[0]), _ROWS):
        keys, deals, periods = (column[start : start + _ROWS].tolist() for column in columns)
        yield (
            search.row(as_deal(least), entry=0, period=period, cycle=cycle_id(least), deals=count)
            for least, count, period in zip(map(State.from_key, keys), deals, periods, strict=True)
        )


def _basins(search: Search) -> Generator[tuple[Array, Array, Array], None, None]:
    """Least states, each with a number of deals and its period."""
    if search.games:
        for batch in _sampled(search):
            yield batch.cycles, np.ones(len(batch.cycles), np.int64), batch.endings["period"]
    else:
        for part, _ in Census(search.setup, search.jobs, "cycles").parts():
            yield from ((keys, facts[:, 0], facts[:, 1]) for keys, facts in part.loops)


def _sampled(search: Search) -> Generator[Batch, None, None]:
    def looping(batch: Batch) -> tuple[Batch, int]:
        outcomes = batch.endings["outcome"]
        kept = Batch(*(column[outcomes == LOOP] for column in batch if column is not None))
        return kept, int((outcomes == UNDECIDED).sum())

    games, seed = search.games or 0, search.seed or 0
    for batch, undecided in sample(
        search.setup, games, seed, search.max_rounds, CYCLES, search.jobs, looping
    ):
        search.undecided += undecided
        yield batch


def _census_members(search: Search) -> Generator[Batch, None, None]:
    """Every deal of every looping class, each played for its own entry."""
    setup, halt = search.setup, np.zeros(1, np.uint8)
    seeds = np.zeros(_ROWS, np.uint64)
    # The census may find a loop as late as this.
    player = BatchPlayer(setup.variant, 2 * limits.DEFAULT_MAX_ROUNDS, CYCLES)
    try:
        parts = Census(setup, search.jobs, "deals").parts()
        for classes in (keys for part, _ in parts for keys, _ in part.loops):
            for deals in _members(classes, setup):
                batch = interruptibly(player.play, deals, seeds, halt)
                if (batch.endings["outcome"] != LOOP).any():
                    raise ArithmeticError("a deal does not loop as the rest of its class does")
                yield batch
    finally:
        halt[0] = 1


def _members(classes: Array, setup: Setup) -> Iterator[Array]:
    rules, merging = encode_rules(setup.variant), merging_of(setup)
    cursor, rounds = np.zeros(2, np.int64), np.empty((2, SPAN, 2), np.int64)
    while cursor[0] < len(classes):
        members = blank_keys(_ROWS, setup.variant)
        lister = list_members.unless_small(python_seconds=2e-5 * min(_ROWS, 20 * len(classes)))
        yield members[: lister(rules, merging, classes, cursor, rounds, members)]

"""Rows of looping deals and of cycles, from the census or from a sample."""

from collections.abc import Generator, Iterator
from contextlib import closing
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from warchain import limits
from warchain.cycles.mirrors import mirror_ids
from warchain.cycles.search import Loop, Search
from warchain.engine.batches import Batch, BatchPlayer, are_stalemates, sample, sample_mode
from warchain.engine.encode import blank_keys, encode_rules
from warchain.engine.endings import CYCLES
from warchain.engine.layout import LOOP, SPAN, UNDECIDED
from warchain.errors import LimitError
from warchain.game.setup import Setup
from warchain.game.state import State, cycle_id
from warchain.jobs.arrays import Array
from warchain.jobs.compiling.modes import Mode
from warchain.jobs.waiting import interruptibly
from warchain.odds.census.backend import merging_of
from warchain.odds.census.kernels.merging import list_members
from warchain.odds.census.run import Census, census_mode
from warchain.odds.census.state_table import CycleTable

_ROWS = 4_096  # made at a time

Rows = Generator[Iterator[Loop], None, None]


class DealSearch(Search):
    """A search that plays deals: all of them in a census, or a sample."""

    def _rows(self) -> Rows:
        if self.by_period:
            return _list_periods(self)
        return _list_cycles(self) if self.cycles else list_deals(self)


class _Cycles(NamedTuple):
    """A row for each cycle."""

    least: Array  # its least state
    deals: Array  # that fall into it
    periods: Array


def list_deals(search: Search) -> Rows:
    @lru_cache(1 << 16)
    def name(least: tuple[int, ...]) -> str:
        return cycle_id(State.from_key(least))

    def row(key: list[int], entry: int, period: int, least: list[int]) -> Loop:
        deal = search.setup.variant.deal(State.from_key(key))
        return search.row(deal, entry=entry, period=period, cycle=name(tuple(least)))

    source = _sampled if search.games else _census_members
    with closing(source(search, _mode(search))) as batches:
        for batch in batches:
            wanted = _wanted(search, batch.endings["period"])
            columns = batch.deals, batch.endings["entry"], batch.endings["period"], batch.cycles
            yield map(row, *(column[wanted].tolist() for column in columns))


def _list_cycles(search: Search) -> Rows:
    def row(key: list[int], deals: int, period: int, mirror: str | None) -> Loop:
        return _cycle_row(search, key, period=period, deals=deals, mirror=mirror)

    mode = _mode(search)
    cycles = _Cycles(*(column[: search.limit] for column in _cycles(search, mode)))
    for start in range(0, len(cycles.least), _ROWS):
        least, deals, periods = (column[start : start + _ROWS] for column in cycles)
        mirrors = mirror_ids(least, periods.tolist(), search.setup.variant, search.max_rounds, mode)
        yield map(row, least.tolist(), deals.tolist(), periods.tolist(), mirrors)


def _list_periods(search: Search) -> Rows:
    def row(key: list[int], period: int, deals: int, cycles: int) -> Loop:
        return _cycle_row(search, key, period=period, deals=deals, cycles=cycles)

    cycles = _cycles(search, _mode(search))
    periods, largest, which, counts = np.unique(
        cycles.periods, return_index=True, return_inverse=True, return_counts=True
    )
    totals = np.zeros(len(periods), np.int64)
    np.add.at(totals, which, cycles.deals)
    yield map(
        row, cycles.least[largest].tolist(), periods.tolist(), totals.tolist(), counts.tolist()
    )


def _cycle_row(search: Search, key: list[int], **fields: int | str | None) -> Loop:
    least = State.from_key(key)
    return search.row(search.setup.variant.deal(least), entry=0, cycle=cycle_id(least), **fields)


def _mode(search: Search) -> Mode:
    if search.games:
        return sample_mode(search.setup, search.games)
    return census_mode(search.setup, search.jobs)


def _wanted(search: Search, periods: Array) -> Array | slice:
    return slice(None) if search.period is None else periods == search.period


def _cycles(search: Search, mode: Mode) -> _Cycles:
    """Each cycle once, most deals first."""
    table = CycleTable(search.setup.variant, mode)
    with closing(_basins(search, mode)) as basins:
        for least, deals, periods in basins:
            wanted = _wanted(search, periods)
            table.add(least[wanted], deals[wanted], periods[wanted])
            if table.overfull:
                raise LimitError(
                    f"there are over {limits.CYCLES:,} cycles, too many to tell apart; "
                    "list the deals without --cycles or --by-period, or sample fewer --games"
                )
    return _Cycles(*table.largest_first())


def _basins(search: Search, mode: Mode) -> Generator[tuple[Array, Array, Array], None, None]:
    """Least states, each with a number of deals and its period."""
    if search.games:
        for batch in _sampled(search, mode):
            yield batch.cycles, np.ones(len(batch.cycles), np.int64), batch.endings["period"]
    else:
        for part, _ in Census(search.setup, search.jobs, "basins", mode).parts():
            yield from ((keys, facts[:, 0], facts[:, 1]) for keys, facts in part.loops)


def _sampled(search: Search, mode: Mode) -> Generator[Batch, None, None]:
    def looping(batch: Batch) -> tuple[Batch, int]:
        outcomes = batch.endings["outcome"]
        kept = Batch(*(column[outcomes == LOOP] for column in batch if column is not None))
        return kept, int((outcomes == UNDECIDED).sum())

    games, seed = search.games or 0, search.seed or 0
    for batch, undecided in sample(
        search.setup, games, seed, search.max_rounds, CYCLES, search.jobs, looping, mode=mode
    ):
        search.undecided += undecided
        yield batch


def _census_members(search: Search, mode: Mode) -> Generator[Batch, None, None]:
    """Every deal of every looping class, each played for its own entry."""
    setup, halt = search.setup, np.zeros(1, np.uint8)
    seeds = np.zeros(_ROWS, np.uint64)
    max_rounds = 2 * limits.DEFAULT_MAX_ROUNDS  # the census may find a loop as late as this
    player = BatchPlayer(setup.variant, max_rounds, CYCLES, mode)
    try:
        parts = Census(setup, search.jobs, "deals", mode).parts()
        for classes in (keys for part, _ in parts for keys, _ in part.loops):
            for deals in _members(classes, setup, mode):
                batch = interruptibly(player.play, deals, seeds, halt)
                undecided = deals[batch.endings["outcome"] == UNDECIDED]
                if are_stalemates(undecided, setup.variant).any():  # the census needed no period
                    raise LimitError(
                        f"a stalemate showed no period within {max_rounds:,} rounds, so it cannot "
                        "be listed; `warchain exact --no-cycles` still counts it"
                    )
                if (batch.endings["outcome"] != LOOP).any():
                    raise ArithmeticError("a deal does not loop as the rest of its class does")
                yield batch
    finally:
        halt[0] = 1


def _members(classes: Array, setup: Setup, mode: Mode) -> Iterator[Array]:
    rules, merging = encode_rules(setup.variant), merging_of(setup)
    cursor, rounds = np.zeros(2, np.int64), np.empty((2, SPAN, 2), np.int64)
    while cursor[0] < len(classes):
        members = blank_keys(_ROWS, setup.variant)
        lister = mode.runner(list_members)
        yield members[: lister(rules, merging, classes, cursor, rounds, members)]

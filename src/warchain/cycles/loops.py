"""Listing looping deals: checking the request and choosing where the deals come from."""

import os
from collections.abc import Iterator
from typing import Any

from warchain import limits
from warchain.cycles.loop import Loop
from warchain.cycles.search import Search
from warchain.engine.shortcuts import BACKWARD_PLAY, PATTERN_PROOF, PATTERN_SEARCH
from warchain.engine.sizes import check_census, fits_census, is_small
from warchain.errors import InputError, LimitError
from warchain.game.chance import draw_seed
from warchain.game.notation import Cards
from warchain.game.rules import RulesLike
from warchain.game.setup import DeckLike, set_up
from warchain.support.parsing import read_count, read_jobs, read_seconds

_CONSTRUCT_GAMES = 20_000  # sampled first


def loops(
    deck: DeckLike | None = None,
    rules: RulesLike = "standard",
    *,
    games: int | str | None = None,
    holding: Cards | None = None,
    limit: int | str | None = None,
    cycles: bool = False,
    construct: bool = False,
    time_limit: float | str | None = None,
    max_flips: int | str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    max_rounds: int | str = limits.DEFAULT_MAX_ROUNDS,
    rng: Any = None,
    jobs: int | str | None = None,
) -> "Loops":
    """Every looping deal of a reduced deck, or those among so many sampled `games`.

    With `cycles`, each cycle once, with the number of deals that fall into it, most first.
    A deck too large for a census is sampled if a `limit` is given. With `construct`, deals are
    built from patterns of up to `max_flips`, for `time_limit` seconds; `limit` defaults to 1.

    >>> sum(1 for _ in loops("3x4"))
    2407
    >>> [cycle.deals for cycle in loops("5x1", "--pickup winner", cycles=True)]
    [8, 8, 7, 7]
    """
    search = plan_search(
        *(deck, rules, games, holding, limit, cycles, max_rounds, rng, jobs),
        *(construct, time_limit, max_flips, checkpoint),
    )
    return Loops(search)


class Loops(Iterator[Loop]):
    """Rows as they are found."""

    def __init__(self, search: Search) -> None:
        self._search, self._rows = search, _rows(search)

    def __next__(self) -> Loop:
        return next(self._rows)

    @property
    def searched_flips(self) -> int | None:
        """In a construction, the length up to which every pattern has been searched so far."""
        return self._search.searched


def _rows(search: Search) -> Iterator[Loop]:
    for batch in search.batches():
        yield from batch


def plan_search(
    deck: DeckLike | None = None,
    rules: RulesLike = "standard",
    games: int | str | None = None,
    holding: Cards | None = None,
    limit: int | str | None = None,
    cycles: bool = False,
    max_rounds: int | str = limits.DEFAULT_MAX_ROUNDS,
    rng: Any = None,
    jobs: int | str | None = None,
    construct: bool = False,
    time_limit: float | str | None = None,
    max_flips: int | str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
) -> Search:
    setup = set_up(deck, rules, None, holding)
    if setup.variant.rules.random:
        raise InputError(
            f"loops needs fixed rules, and these are random ({setup.variant.rules.flags}); "
            "`warchain exact` or `warchain simulate` gives the chance of never ending"
        )
    most = None if limit is None else read_count(limit, "limit")
    sampled = None if games is None else read_count(games, "games")
    budget, seed, threads = read_count(max_rounds, "max-rounds"), draw_seed(rng), read_jobs(jobs)
    if construct:
        if cycles or holding is not None:
            raise InputError(
                "--construct builds one fair deal a cycle; leave out --cycles and --holding"
            )
        for shortcut in (PATTERN_SEARCH, PATTERN_PROOF, BACKWARD_PLAY):
            shortcut.require(setup.variant.rules)
        flips = read_count(limits.PATTERN_FLIPS if max_flips is None else max_flips, "max-flips")
        if flips > limits.PATTERN_FLIPS:
            raise LimitError(f"--max-flips {flips:,} is beyond the limit of {limits.PATTERN_FLIPS}")
        usual = limits.SMALL_DECK_SECONDS if is_small(setup) else limits.CONSTRUCT_SECONDS
        seconds = usual if time_limit is None else read_seconds(time_limit, "time-limit")
        from warchain.cycles.construction.construct import Construction

        return Construction(
            *(setup, sampled or _CONSTRUCT_GAMES, seed, budget, threads, False, most or 1),
            seconds=seconds,
            most_flips=flips,
            checkpoint=checkpoint,
        )
    if (time_limit, max_flips, checkpoint) != (None, None, None):
        raise InputError("--time-limit, --max-flips and --checkpoint need --construct")
    if sampled is None and most is not None and not fits_census(setup):
        sampled = limits.DEFAULT_GAMES
    if sampled is None:
        check_census(setup, instead="`warchain loops --games 100k`")
    from warchain.cycles.listing import DealSearch  # kernels load once the job is known to fit

    return DealSearch(setup, sampled, seed if sampled else None, budget, threads, cycles, most)

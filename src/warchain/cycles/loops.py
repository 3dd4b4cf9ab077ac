"""Listing looping deals: checking the request and choosing where the deals come from."""

import logging
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Any

from warchain import limits
from warchain.analysis.sizes import check_census, fits_census
from warchain.errors import InputError
from warchain.game.chance import draw_seed
from warchain.game.notation import Cards
from warchain.game.reading import read_count, read_jobs
from warchain.game.rules import RulesLike
from warchain.game.setup import DeckLike, Setup, set_up
from warchain.results.loop import Loop

_log = logging.getLogger(__name__)


@dataclass
class Search:
    """A request for loops. Without `games` it is for all the deals."""

    setup: Setup
    games: int | None
    seed: int | None
    max_rounds: int
    jobs: int | None
    cycles: bool
    limit: int | None
    undecided: int = 0  # sampled games so far that could be neither listed nor ruled out

    def batches(self) -> Generator[list[Loop], None, None]:
        """The rows, as they are found."""
        from warchain.cycles.listing import list_cycles, list_deals

        left = self.limit
        with closing(list_cycles(self) if self.cycles else list_deals(self)) as found:
            for rows in found:
                batch = list(islice(rows, left))
                yield batch
                if left is not None and not (left := left - len(batch)):
                    break
        if self.undecided:
            _log.warning(
                "%s games were undecided after %s rounds; they may loop, and are not listed",
                f"{self.undecided:,}",
                f"{self.max_rounds:,}",
            )


def loops(
    deck: DeckLike | None = None,
    rules: RulesLike = "standard",
    *,
    games: int | str | None = None,
    holding: Cards | None = None,
    limit: int | str | None = None,
    cycles: bool = False,
    max_rounds: int | str = limits.DEFAULT_MAX_ROUNDS,
    rng: Any = None,
    jobs: int | str | None = None,
) -> Iterator[Loop]:
    """Every looping deal of a reduced deck, or those among so many sampled `games`.

    With `cycles`, each cycle once, with the number of deals that fall into it, most first.
    A deck too large for a census is sampled if a `limit` is given.

    >>> sum(1 for _ in loops("3x4"))
    2407
    >>> [cycle.deals for cycle in loops("5x1", "--pickup winner", cycles=True)]
    [8, 8, 7, 7]
    """
    search = plan_search(deck, rules, games, holding, limit, cycles, max_rounds, rng, jobs)
    return (row for batch in search.batches() for row in batch)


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
) -> Search:
    setup = set_up(deck, rules, None, holding)
    if setup.pack.rules.random:
        raise InputError(
            f"loops needs fixed rules, and these are random ({setup.pack.rules.flags}); "
            "`warchain exact` or `warchain simulate` gives the chance of never ending"
        )
    most = None if limit is None else read_count(limit, "limit")
    sampled = None if games is None else read_count(games, "games")
    budget, seed, threads = read_count(max_rounds, "max-rounds"), draw_seed(rng), read_jobs(jobs)
    if sampled is None and most is not None and not fits_census(setup):
        sampled = limits.DEFAULT_GAMES
    if sampled is None:
        check_census(setup, instead="`warchain loops --games 100k`")
    return Search(setup, sampled, seed if sampled else None, budget, threads, cycles, most)

"""Listing looping deals: checking the request and choosing where the deals come from."""

import os
from collections.abc import Iterator
from typing import Any, Unpack

from warchain import limits
from warchain.cycles.search import Loop, Search
from warchain.engine.shortcuts import BACKWARD_PLAY, PATTERN_PROOF, PATTERN_SEARCH
from warchain.engine.sizes import check_census, fits_census, is_small
from warchain.errors import InputError, LimitError
from warchain.game.chance import draw_seed
from warchain.game.keywords import check_keywords, rng_or_seed
from warchain.game.question import DealingOptions, DeckLike
from warchain.game.rules import RulesLike
from warchain.game.setup import Setup, set_up
from warchain.jobs.notices import reported, reported_each
from warchain.parsing import read_count, read_jobs, read_seconds

_CONSTRUCT_GAMES = 20_000  # sampled first


class Loops(Iterator[Loop]):
    """Rows as they are found."""

    def __init__(self, search: Search) -> None:
        self.search = search
        self._rows = (row for batch in reported_each(search.batches()) for row in batch)

    def __next__(self) -> Loop:
        return next(self._rows)

    @property
    def searched_flips(self) -> int | None:
        """In a construction, the length up to which every pattern has been searched so far."""
        return self.search.searched


@reported
def loops(
    deck: DeckLike | None = None,
    rules: RulesLike = "standard",
    *,
    games: int | str | None = None,
    limit: int | str | None = None,
    cycles: bool = False,
    period: int | str | None = None,
    by_period: bool = False,
    construct: bool = False,
    time_limit: float | str | None = None,
    max_flips: int | str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    max_rounds: int | str = limits.DEFAULT_MAX_ROUNDS,
    rng: Any = None,
    seed: Any = None,
    jobs: int | str | None = None,
    **options: Unpack[DealingOptions],
) -> Loops:
    """List deals that never end: all those of a small deck, or those in a sample.

    Parameters
    ----------
    deck : Deck or str, optional
        Such as ``"3x4"``, for three ranks of four cards. The default is the usual 52 cards.
    rules : Rules or str, default "standard"
        A preset's name, flags such as ``"--pickup winner"``, or a `Rules`. They must not be random.
    games : int or str, optional
        Sample so many deals instead of trying them all.
    limit : int or str, optional
        Stop after so many rows. With a limit, a deck too large to try whole is sampled.
    cycles : bool, default False
        List each cycle once, with the number of deals that fall into it, most first, and with its
        mirror image.
    period : int or str, optional
        Keep only the loops whose cycle has so many rounds.
    by_period : bool, default False
        Give one row for each period, shortest first, with its numbers of deals and of cycles.
    construct : bool, default False
        Build deals from repeating patterns, one for each cycle. `limit` then defaults to 1.
    time_limit : float or str, optional
        With `construct`, how long to search: seconds, or such as ``"10min"``.
    max_flips : int or str, optional
        With `construct`, the longest pattern to try. In a flip, each player lays one card.
    checkpoint : str or path, optional
        With `construct`, a file in which to save the search, and from which to resume it.
    max_rounds : int or str, optional
        A game that has neither ended nor been proved to loop after so many rounds is undecided.
    rng : int or numpy.random.Generator, optional
        The seed, or a generator to draw it from. By default it is fresh.
    seed : int, optional
        Another name for `rng`.
    jobs : int or str, optional
        How many threads to use. It does not change what a census or a sample finds.
    **options
        How the cards are dealt, such as ``holding="A A"``, as `Question` describes it. Also any
        option of `Rules`, such as ``pickup="winner"``, which changes `rules`.

    Returns
    -------
    iterator of Loop
        The rows, as they are found. With `construct`, its `searched_flips` is the length up to
        which every pattern has been searched so far.

    Examples
    --------
    >>> sum(1 for _ in loops("3x4"))
    2407
    >>> [cycle.deals for cycle in loops("5x1", "--pickup winner", cycles=True)]
    [8, 8, 7, 7]
    >>> [(row.period, row.deals) for row in loops("5x1", "--pickup winner", by_period=True)]
    [(6, 30)]
    """
    check_keywords(loops, options, DealingOptions)
    seed = draw_seed(rng_or_seed(rng, seed))
    setup = set_up(deck, rules, **options)
    if setup.variant.rules.random:
        raise InputError(
            f"loops needs fixed rules, with no shuffling, and these are random "
            f"({setup.variant.rules.flags}); "
            "`warchain exact` or `warchain simulate` gives the chance of never ending"
        )
    most = None if limit is None else read_count(limit, "limit")
    sampled = None if games is None else read_count(games, "games")
    budget = read_count(max_rounds, "max-rounds")
    threads = read_jobs(jobs)
    only = None if period is None else read_count(period, "period")
    if construct:
        if cycles or by_period or only or setup.question.dealing:
            raise InputError(
                "--construct builds one fair deal a cycle; "
                "leave out --cycles, --period, --by-period, --holding and --hand-size"
            )
        flips, seconds = _construction_limits(setup, max_flips, time_limit)
        from warchain.cycles.construction.construct import Construction

        construction = Construction(
            setup,
            games=sampled or _CONSTRUCT_GAMES,
            seed=seed,
            max_rounds=budget,
            jobs=threads,
            limit=most or 1,
            seconds=seconds,
            most_flips=flips,
            checkpoint=checkpoint,
        )
        return Loops(construction)
    if (time_limit, max_flips, checkpoint) != (None, None, None):
        raise InputError("--time-limit, --max-flips and --checkpoint need --construct")
    if setup.variant.rules.one_pass and not is_small(setup):
        raise InputError("no game can loop under --one-pass, since won cards are never played")
    if sampled is None and most is not None and not fits_census(setup):
        sampled = limits.DEFAULT_GAMES
    if sampled is None:
        check_census(setup, instead="`warchain loops --games 100k`")
    from warchain.cycles.listing import DealSearch  # kernels load once the job is known to fit

    used = seed if sampled else None
    return Loops(
        DealSearch(
            setup,
            sampled,
            used,
            max_rounds=budget,
            jobs=threads,
            cycles=cycles or by_period,
            by_period=by_period,
            period=only,
            limit=most,
        )
    )


def _construction_limits(
    setup: Setup, max_flips: int | str | None, time_limit: float | str | None
) -> tuple[int, float]:
    """The longest pattern to try and the seconds to take, if these rules can be searched."""
    for shortcut in (PATTERN_SEARCH, PATTERN_PROOF, BACKWARD_PLAY):
        shortcut.require(setup.variant.rules)
    flips = read_count(limits.PATTERN_FLIPS if max_flips is None else max_flips, "max-flips")
    if flips > limits.PATTERN_FLIPS:
        raise LimitError(f"--max-flips {flips:,} is beyond the limit of {limits.PATTERN_FLIPS}")
    if time_limit is not None:
        return flips, read_seconds(time_limit, "time-limit")
    return flips, limits.SMALL_DECK_SECONDS if is_small(setup) else limits.CONSTRUCT_SECONDS

"""Listing looping deals: checking the request and choosing where the deals come from."""

import os
from collections.abc import Iterator
from typing import Any, Unpack

from warchain import limits
from warchain.cycles.loop import Loop
from warchain.cycles.search import Search
from warchain.engine.shortcuts import BACKWARD_PLAY, PATTERN_PROOF, PATTERN_SEARCH
from warchain.engine.sizes import check_census, fits_census, is_small
from warchain.errors import InputError, LimitError
from warchain.game.chance import draw_seed
from warchain.game.keywords import RuleOptionsAndSeed, keywords
from warchain.game.notation import Cards
from warchain.game.rules import RulesLike
from warchain.game.setup import DeckLike, set_up
from warchain.support.parsing import read_count, read_jobs, read_seconds

_CONSTRUCT_GAMES = 20_000  # sampled first


class Loops(Iterator[Loop]):
    """Rows as they are found."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self._rows = (row for batch in search.batches() for row in batch)

    def __next__(self) -> Loop:
        return next(self._rows)

    @property
    def searched_flips(self) -> int | None:
        """In a construction, the length up to which every pattern has been searched so far."""
        return self._search.searched


@keywords
def loops(
    deck: DeckLike | None = None,
    rules: RulesLike = "standard",
    *,
    games: int | str | None = None,
    holding: Cards | None = None,
    hand_size: int | str | None = None,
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
    jobs: int | str | None = None,
    **options: Unpack[RuleOptionsAndSeed],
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
    holding : str or sequence, optional
        Use only the deals in which P1 holds these cards.
    hand_size : int or str, optional
        Deal P1 so many cards, and P2 the rest. With `holding`, P1's other cards are random.
    limit : int or str, optional
        Stop after so many rows. With a limit, a deck too large to try whole is sampled.
    cycles : bool, default False
        List each cycle once, with the number of deals that fall into it, most first.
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
    jobs : int or str, optional
        How many threads to use. It does not change what a census or a sample finds.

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
    setup = set_up(deck, rules, None, holding, hand_size)
    if setup.variant.rules.random:
        raise InputError(
            f"loops needs fixed rules, with no shuffling, and these are random "
            f"({setup.variant.rules.flags}); "
            "`warchain exact` or `warchain simulate` gives the chance of never ending"
        )
    most = None if limit is None else read_count(limit, "limit")
    sampled = None if games is None else read_count(games, "games")
    budget, seed, threads = read_count(max_rounds, "max-rounds"), draw_seed(rng), read_jobs(jobs)
    only = None if period is None else read_count(period, "period")
    if construct:
        if cycles or by_period or only or setup.holding or setup.hand_size:
            raise InputError(
                "--construct builds one fair deal a cycle; "
                "leave out --cycles, --period, --by-period, --holding and --hand-size"
            )
        for shortcut in (PATTERN_SEARCH, PATTERN_PROOF, BACKWARD_PLAY):
            shortcut.require(setup.variant.rules)
        flips = read_count(limits.PATTERN_FLIPS if max_flips is None else max_flips, "max-flips")
        if flips > limits.PATTERN_FLIPS:
            raise LimitError(f"--max-flips {flips:,} is beyond the limit of {limits.PATTERN_FLIPS}")
        usual = limits.SMALL_DECK_SECONDS if is_small(setup) else limits.CONSTRUCT_SECONDS
        seconds = usual if time_limit is None else read_seconds(time_limit, "time-limit")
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

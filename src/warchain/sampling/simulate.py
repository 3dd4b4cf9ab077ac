"""Sampling games."""

import os
from collections.abc import Generator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

from warchain import limits
from warchain.engine.batches import Batch, batch_size, play_start, sample
from warchain.engine.endings import COUNTS, ENTRIES
from warchain.engine.jobs import job_of
from warchain.engine.layout import P1, UNDECIDED
from warchain.errors import InputError, Interrupted
from warchain.game.chance import draw_seed
from warchain.game.deal import Deal
from warchain.game.notation import Cards
from warchain.game.round import OUTCOMES
from warchain.game.rules import RulesLike
from warchain.game.setup import DeckLike, Setup, set_up
from warchain.result import RATES, question, with_ties
from warchain.sampling.game_rows import game_rows
from warchain.sampling.result import SimulateResult
from warchain.sampling.tally import UNITS, Tally, card_groups, empty_tally, tally_batch
from warchain.support import intervals
from warchain.support.checkpoint import Checkpoint
from warchain.support.parsing import read_count
from warchain.support.progress import progress
from warchain.support.quantity import QUANTILES
from warchain.support.waiting import uninterrupted
from warchain.support.workers import read_workers


def simulate(
    deck: DeckLike | None = None,
    rules: RulesLike = "standard",
    *,
    games: int | str = limits.DEFAULT_GAMES,
    deal: Deal | str | None = None,
    holding: Cards | None = None,
    hand_size: int | str | None = None,
    max_rounds: int | str = limits.DEFAULT_MAX_ROUNDS,
    out: str | os.PathLike[str] | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    rng: Any = None,
    jobs: int | str | None = None,
    scheduler: str | None = None,
) -> SimulateResult:
    """Estimate the odds and lengths of War on any deck, by playing random deals.

    A game counts as a loop only when it is proved never to end.

    Parameters
    ----------
    deck : Deck, str or iterable of int, optional
        Ranks x cards of each, such as "3x4", or the count of each rank. The default is "13x4", or
        the cards of `deal`.
    rules : Rules, str, path or mapping, default "standard"
        A preset's name, flags such as "--pickup shuffled", or anything else that `Rules` takes.
    games : int or str, default 100,000
        How many games to play. Text such as "20k" or "1M" will do.
    deal : Deal or str, optional
        Start from just this deal, such as "A K 3 / 2 5 9". Under fixed rules it is played once,
        and counted `games` times.
    holding : str or sequence of cards, optional
        Give P1 just these cards and P2 the rest, with both hands shuffled. Not with `deal`.
    hand_size : int or str, optional
        Deal P1 so many cards, and P2 the rest. With `holding`, P1's other cards are random.
    max_rounds : int or str, default 10,000,000
        A game that has neither ended nor been proved to loop by this round is undecided.
    out : str or path, optional
        A .csv, .tsv or .jsonl file to write, with a row for each game. Not with `checkpoint`.
    checkpoint : str or path, optional
        A file in which to save progress. If it exists, the same call goes on from it.
    rng : int or numpy.random.Generator, optional
        The seed, or a generator to draw one from. The default is a fresh seed. Either way,
        `rng=result.seed` repeats the run.
    jobs : int or str, optional
        How many threads to use. The default is one for each core. It never changes a result.
    scheduler : str, optional
        A dask cluster to run the games on, such as "tcp://HOST:8786". Not with `jobs`.

    Returns
    -------
    SimulateResult
        Rates and lengths, with 95% intervals.

    Raises
    ------
    Interrupted
        On Ctrl-C. It carries the result of the games played so far, and `out` is left as it was.

    Examples
    --------
    The interval holds the exact rate of ties, which `exact("3x4")` gives.

    >>> tie = simulate("3x4", games="20k", rng=1).tie
    >>> tie.low < (917 + 2407) / 34650 < tie.high
    True
    """
    setup = set_up(deck, rules, deal, holding, hand_size)
    wanted, budget = read_count(games, "games"), read_count(max_rounds, "max-rounds")
    seed, workers = draw_seed(rng), read_workers(jobs, scheduler)
    total, store = empty_tally(setup.variant), None
    if checkpoint is not None:
        if out is not None:
            raise InputError("a checkpoint keeps counts, not rows; leave out --out or --checkpoint")
        job = {"games": wanted, "max-rounds": budget, "seed": None if rng is None else seed}
        store = Checkpoint(checkpoint, job_of("simulate", setup) | job)
        if store.saved:
            with store.checked():
                total.add(Tally.from_state(store.saved))
                seed = store.job["seed"]
        store.job["seed"] = seed

    def summarise(batch: Batch) -> tuple[Tally, Batch | None]:
        return tally_batch(batch, setup.variant), None if out is None else batch

    try:
        with ExitStack() as stack:
            write_rows = None
            if out is not None:
                write_rows = stack.enter_context(game_rows(Path(out), setup))
            save_if_due = None
            if store:
                keeping = store.keeping(total.state, lambda: total.games / wanted)
                save_if_due = stack.enter_context(keeping)
            detail = ENTRIES if write_rows else COUNTS
            play = partial(sample, setup, games=wanted, first=total.games, max_rounds=budget)
            if setup.deal is not None and not setup.variant.rules.random:
                batches = _copies(setup, wanted - total.games, budget, with_rows=bool(write_rows))
            else:
                batches = play(seed=seed, detail=detail, jobs=workers, summarise=summarise)
            for tally, batch in stack.enter_context(closing(batches)):
                if write_rows and batch:
                    write_rows(batch)
                with uninterrupted():
                    total.add(tally)
                if save_if_due:
                    save_if_due()
    except KeyboardInterrupt:
        raise Interrupted(result_of(setup, total, seed, budget, partial=True)) from None
    return result_of(setup, total, seed, budget, partial=False)


def _copies(
    setup: Setup, games: int, max_rounds: int, with_rows: bool
) -> Generator[tuple[Tally, Batch | None], None, None]:
    """One deal under fixed rules always goes the same way, so it is played only once."""
    game = play_start(setup, 0, max_rounds, ENTRIES if with_rows else COUNTS)
    tally = tally_batch(game, setup.variant)
    if not with_rows:
        yield tally.times(games), None
        return
    with progress("games", games) as advance:
        for first in range(0, games, batch_size(setup)):
            size = min(batch_size(setup), games - first)
            columns = (each.repeat(size, axis=0) for each in game if each is not None)
            yield tally.times(size), Batch(*columns)
            advance(size)


def result_of(setup: Setup, tally: Tally, seed: int, budget: int, partial: bool) -> SimulateResult:
    """Turn counts into estimates with intervals. `budget` is the `max_rounds` of each game."""
    counts = dict(zip(OUTCOMES, tally.dealt[0].sum(axis=0).tolist(), strict=True))
    games, ended = sum(counts.values()), tally.lengths.total()
    hits, undecided = with_ties(counts), counts["undecided"]
    rates = {name: intervals.rate(hits[name], games, undecided) for name in RATES}
    sums = tally.sums
    means = {unit: intervals.mean(ended, sums[unit, 1], sums[unit, 2]) for unit in UNITS}
    top, bottom, top_three = (
        tuple(
            intervals.rate(row[P1], sum(row), row[UNDECIDED])
            for row in table[: sum(setup.variant.copies[low:high]) + 1].tolist()
        )
        for table, (low, high) in zip(tally.dealt, card_groups(setup.variant), strict=True)
    )
    return SimulateResult(
        **question(setup),
        seed=seed,
        partial=partial,
        games=games,
        max_rounds=budget,
        counts=counts,
        p1=rates["p1"],
        p2=rates["p2"],
        draw=rates["draw"],
        loop=rates["loop"],
        tie=rates["tie"],
        mean_rounds=means["rounds"],
        mean_comparisons=means["comparisons"],
        mean_flips=means["flips"],
        variance_rounds=intervals.variance(tally.lengths),
        longest=max(tally.lengths, default=None),
        quantiles=intervals.quantiles(tally.lengths, QUANTILES),
        lengths=dict(sorted(tally.lengths.items())),
        periods=dict(sorted(tally.periods.items())),
        p1_by_top_cards=top,
        p1_by_bottom_cards=bottom,
        p1_by_top_three_ranks=top_three,
    )

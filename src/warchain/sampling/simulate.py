"""Sampling games."""

import os
from collections.abc import Generator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from warchain import limits
from warchain.engine.batches import Batch, batch_size, play_start, sample
from warchain.engine.endings import COUNTS, ENTRIES
from warchain.engine.jobs import job_of
from warchain.engine.layout import P1, UNDECIDED
from warchain.errors import InputError, Interrupted
from warchain.game.cap import read_cap
from warchain.game.chance import draw_seed
from warchain.game.deal import Deal
from warchain.game.keywords import RuleOptionsAndSeed, keywords
from warchain.game.notation import Cards
from warchain.game.round import OUTCOMES
from warchain.game.rules import RulesLike
from warchain.game.setup import DeckLike, Setup, set_up
from warchain.game.state import State
from warchain.result import RATES, cap_fields, question, with_ties
from warchain.sampling.game_rows import game_rows
from warchain.sampling.result import SimulateResult
from warchain.sampling.tally import UNITS, Tally, card_groups, empty_tally, tally_batch
from warchain.support import intervals
from warchain.support.checkpoint import Checkpoint
from warchain.support.minutes import in_minutes, read_seconds_a_round
from warchain.support.parsing import read_count
from warchain.support.progress import progress
from warchain.support.quantity import QUANTILES
from warchain.support.waiting import uninterrupted
from warchain.support.workers import read_workers


@keywords
def simulate(
    deck: DeckLike | None = None,
    rules: RulesLike = "standard",
    *,
    games: int | str = limits.DEFAULT_GAMES,
    deal: Deal | str | None = None,
    holding: Cards | None = None,
    hand_size: int | str | None = None,
    cap: int | str | None = None,
    capped_as: str | None = None,
    wars: bool = False,
    seconds_a_round: float | str | None = None,
    max_rounds: int | str = limits.DEFAULT_MAX_ROUNDS,
    out: str | os.PathLike[str] | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    rng: Any = None,
    jobs: int | str | None = None,
    scheduler: str | None = None,
    **options: Unpack[RuleOptionsAndSeed],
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
    cap : int or str, optional
        Stop a game that is still going after so many rounds, even one that would loop.
    capped_as : {"undecided", "leader", "draw", "p1", "p2"}, optional
        What a capped game counts as. The leader is the player with more cards, and equal numbers
        draw. Unless it is undecided, which is the default, the game counts as `cap` rounds long.
    wars : bool, default False
        Whether to count the wars in the games that end, which takes longer.
    seconds_a_round : float or str, optional
        How long a round takes at the table. The result then has the mean length in minutes.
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
    setup = replace(setup, cap=read_cap(cap, capped_as), wars=bool(wars))
    seconds = read_seconds_a_round(seconds_a_round)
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
        raise Interrupted(
            result_of(setup, total, seed, budget, partial=True, seconds=seconds)
        ) from None
    return result_of(setup, total, seed, budget, partial=False, seconds=seconds)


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
            columns = (each.repeat(size, axis=0) for each in game[:4] if each is not None)
            yield tally.times(size), Batch(*columns)
            advance(size)


def result_of(
    setup: Setup, tally: Tally, seed: int, budget: int, partial: bool, seconds: float | None = None
) -> SimulateResult:
    """Turn counts into estimates with intervals. `budget` is the `max_rounds` of each game."""
    counts = dict(zip(OUTCOMES, tally.dealt[0].sum(axis=0).tolist(), strict=True))
    games, ended = sum(counts.values()), tally.lengths.total()
    # Intervals allow for games that might have gone either way. A capped game could not have.
    is_open = not setup.cap or setup.cap.rounds > budget
    hits, undecided = with_ties(counts), counts["undecided"] * is_open
    rates = {name: intervals.rate(hits[name], games, undecided) for name in RATES}
    sums = tally.sums
    depths = sorted({unit for unit, _ in sums if isinstance(unit, int)})
    units: list[str | int] = [*UNITS, "wars", *depths]
    means = {unit: intervals.mean(ended, sums[unit, 1], sums[unit, 2]) for unit in units}
    by_depth = {depth: mean for depth in depths if (mean := means[depth])}
    longest = tally.longest
    if longest and longest.rounds < max(tally.lengths):  # the longest of all came without its deal
        longest = None
    top, bottom, top_three = (
        tuple(
            intervals.rate(row[P1], sum(row), row[UNDECIDED] * is_open)
            for row in table[: sum(setup.variant.copies[low:high]) + 1].tolist()
        )
        for table, (low, high) in zip(tally.dealt, card_groups(setup.variant), strict=True)
    )
    return SimulateResult(
        **question(setup),
        **cap_fields(setup),
        capped=sums["capped", 1] if setup.cap else None,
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
        shortest=min(tally.lengths, default=None),
        longest_deal=setup.variant.deal(State.from_key(longest.key)) if longest else None,
        longest_seed=longest.seed if longest and setup.variant.rules.random else None,
        mean_wars=means["wars"] if setup.wars else None,
        wars_by_depth=by_depth if setup.wars and ended else None,
        seconds_a_round=seconds,
        mean_minutes=in_minutes(means["rounds"], seconds),
        quantiles=intervals.quantiles(tally.lengths, QUANTILES),
        lengths=dict(sorted(tally.lengths.items())),
        periods=dict(sorted(tally.periods.items())),
        p1_by_top_cards=top,
        p1_by_bottom_cards=bottom,
        p1_by_top_three_ranks=top_three,
    )

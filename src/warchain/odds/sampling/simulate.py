"""Sampling games."""

import os
from collections.abc import Generator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from warchain.engine.batches import Batch, batch_size, play_start, sample, sample_mode
from warchain.engine.endings import COUNTS, ENTRIES
from warchain.engine.jobs import job_of
from warchain.engine.layout import P1, UNDECIDED
from warchain.errors import InputError, Interrupted
from warchain.game.chance import draw_seed
from warchain.game.deal import Deal
from warchain.game.keywords import check_keywords, rng_or_seed
from warchain.game.question import DeckLike, OddsOptions, Question, read_games, read_max_rounds
from warchain.game.round import OUTCOMES
from warchain.game.rules import RulesLike
from warchain.game.seating import refuse_for_many
from warchain.game.setup import Setup
from warchain.game.state import State
from warchain.jobs.checkpoint import Checkpoint
from warchain.jobs.compiling.modes import Mode
from warchain.jobs.notices import reported
from warchain.jobs.progress import progress
from warchain.jobs.waiting import uninterrupted
from warchain.jobs.workers import note_one_core, read_workers
from warchain.odds.sampling.game_rows import game_rows
from warchain.odds.sampling.result import SimulateResult
from warchain.odds.sampling.tally import UNITS, Tally, card_groups, empty_tally, tally_batch
from warchain.parsing import read_count
from warchain.reports import intervals
from warchain.reports.quantity import QUANTILES
from warchain.result import RATES, answering, cap_fields, with_ties


@reported
def simulate(
    deck: DeckLike | None = None,
    rules: RulesLike = "standard",
    *,
    games: int | str | None = None,
    deal: Deal | str | None = None,
    max_rounds: int | str | None = None,
    out: str | os.PathLike[str] | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    rng: Any = None,
    seed: Any = None,
    jobs: int | str | None = None,
    scheduler: str | None = None,
    **options: Unpack[OddsOptions],
) -> SimulateResult | Any:  # so that callers with two players need not rule out a `PlayersResult`
    """Estimate the odds and lengths of War on any deck, by playing random deals.

    A game counts as a loop only when it is proved never to end.

    Parameters
    ----------
    deck : Deck, str or iterable of int, optional
        Ranks x cards of each, such as "3x4", or the count of each rank. The default is "13x4", or
        the cards of `deal`.
    rules : Rules, str, path or mapping, default "standard"
        A preset's name, flags such as "--pickup shuffled", or anything else that `Rules` takes.
    games : int or str, default 100,000, or 10,000 with more than two players
        How many games to play. Text such as "20k" or "1M" will do.
    deal : Deal or str, optional
        Start from just this deal, such as "A K 3 / 2 5 9". Under fixed rules it is played once,
        and counted `games` times.
    max_rounds : int or str, default 10,000,000, or 100,000 with more than two players
        A game that has neither ended nor been proved to loop by this round is undecided.
    out : str or path, optional
        A .csv, .tsv or .jsonl file to write, with a row for each game. Not with `checkpoint`.
    checkpoint : str or path, optional
        A file in which to save progress. If it exists, the same call goes on from it.
    rng : int or numpy.random.Generator, optional
        The seed, or a generator to draw one from. The default is a fresh seed. Either way,
        `rng=result.seed` repeats the run.
    seed : int, optional
        Another name for `rng`.
    jobs : int or str, optional
        How many threads to use. The default is one for each core. It never changes a result.
    scheduler : str, optional
        A dask cluster to run the games on, such as "tcp://HOST:8786". Not with `jobs`.
    **options
        How the cards are dealt, such as ``holding="A A"``, and `players`, `cap`, `capped_as`,
        `wars` and `seconds_a_round`, as `Question` describes them. Also any option of `Rules`, such
        as ``pickup="winner"``, which changes `rules`.

    Returns
    -------
    SimulateResult
        Rates and lengths, with 95% intervals.
    PlayersResult
        In its place, with more than two players.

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
    check_keywords(simulate, options, OddsOptions)
    rng = rng_or_seed(rng, seed)
    question = Question(deck, rules, deal, **options)
    games, max_rounds = read_games(games, question), read_max_rounds(max_rounds, question)
    if question.players > 2:
        refuse_for_many({"out": out, "checkpoint": checkpoint, "scheduler": scheduler})
        note_one_core(jobs)
        from warchain.odds.steps.sampling import sample_steps  # it loads scipy, which is slow
        from warchain.odds.steps.war import WarOfMany

        return sample_steps(WarOfMany(question, merged=False), games, max_rounds, draw_seed(rng))
    return sample_odds(
        question,
        games=games,
        max_rounds=max_rounds,
        out=out,
        checkpoint=checkpoint,
        rng=rng,
        jobs=jobs,
        scheduler=scheduler,
    )


def sample_odds(
    question: Question,
    *,
    games: int | str,
    max_rounds: int | str,
    rng: Any,
    jobs: int | str | None,
    out: str | os.PathLike[str] | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
) -> SimulateResult:
    """`simulate`, for a question that has been read."""
    setup = Setup.of(question)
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

    is_one_game = setup.deal is not None and not setup.variant.rules.random
    mode = sample_mode(setup, 1 if is_one_game else wanted - total.games, workers)

    def summarise(batch: Batch) -> tuple[Tally, Batch | None]:
        return tally_batch(batch, setup.variant, mode), None if out is None else batch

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
            if is_one_game:
                batches = _copies(setup, wanted - total.games, budget, bool(write_rows), mode)
            else:
                batches = play(
                    seed=seed, detail=detail, jobs=workers, summarise=summarise, mode=mode
                )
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
    setup: Setup, games: int, max_rounds: int, with_rows: bool, mode: Mode
) -> Generator[tuple[Tally, Batch | None], None, None]:
    """One deal under fixed rules always goes the same way, so it is played only once."""
    game = play_start(setup, 0, max_rounds, ENTRIES if with_rows else COUNTS, mode)
    tally = tally_batch(game, setup.variant, mode)
    if not with_rows:
        yield tally.times(games), None
        return
    with progress("games", games) as advance:
        for first in range(0, games, batch_size(setup)):
            size = min(batch_size(setup), games - first)
            columns = (each.repeat(size, axis=0) for each in game[:4] if each is not None)
            yield tally.times(size), Batch(*columns)
            advance(size)


def result_of(setup: Setup, tally: Tally, seed: int, budget: int, partial: bool) -> SimulateResult:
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
    variance = intervals.variance(tally.lengths)
    if setup.deal is None or setup.variant.rules.random:  # or else every game is certain
        means = {unit: intervals.unless_flat(mean) for unit, mean in means.items()}
        variance = intervals.unless_flat(variance)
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
    finished = None
    if setup.cap:
        capped = sums["capped", 1]
        in_time = ended - capped * setup.cap.decides
        finished = intervals.rate(in_time, games, undecided=games - in_time - capped)
    result = SimulateResult(
        **answering(setup.question),
        **cap_fields(setup.question),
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
        variance_rounds=variance,
        longest=max(tally.lengths, default=None),
        shortest=min(tally.lengths, default=None),
        longest_deal=setup.variant.deal(State.from_key(longest.key)) if longest else None,
        longest_seed=longest.seed if longest and setup.variant.rules.random else None,
        mean_wars=means["wars"] if setup.wars else None,
        wars_by_depth=by_depth if setup.wars and ended else None,
        finished=finished,
        quantiles=intervals.quantiles(tally.lengths, QUANTILES),
        lengths=dict(sorted(tally.lengths.items())),
        periods=dict(sorted(tally.periods.items())),
        p1_by_top_cards=top,
        p1_by_bottom_cards=bottom,
        p1_by_top_three_ranks=top_three,
    )
    return result.at_pace(setup.question.seconds_a_round)

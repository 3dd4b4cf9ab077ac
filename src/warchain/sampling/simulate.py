"""Sampling games."""

import os
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from warchain import limits
from warchain.engine.batches import Batch, sample
from warchain.engine.endings import COUNTS, ENTRIES
from warchain.engine.jobs import announce, job_of
from warchain.engine.layout import P1, UNDECIDED
from warchain.errors import InputError, Interrupted
from warchain.game.chance import draw_seed
from warchain.game.deal import Deal
from warchain.game.notation import Cards
from warchain.game.round import OUTCOMES
from warchain.game.rules import RulesLike
from warchain.game.setup import DeckLike, Setup, set_up
from warchain.result import question
from warchain.sampling.game_rows import GameRows, separator_for
from warchain.sampling.result import SimulateResult
from warchain.sampling.tally import Tally, card_groups, empty_tally, tally_batch
from warchain.support import intervals
from warchain.support.checkpoint import Checkpoint
from warchain.support.files import whole_file
from warchain.support.parsing import read_count
from warchain.support.progress import unshown
from warchain.support.quantity import QUANTILES
from warchain.support.waiting import uninterrupted, working_clock
from warchain.support.workers import read_workers

_TRIAL_SECONDS = 0.3


def simulate(
    deck: DeckLike | None = None,
    rules: RulesLike = "standard",
    *,
    games: int | str = limits.DEFAULT_GAMES,
    deal: Deal | str | None = None,
    holding: Cards | None = None,
    max_rounds: int | str = limits.DEFAULT_MAX_ROUNDS,
    out: str | os.PathLike[str] | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    rng: Any = None,
    jobs: int | str | None = None,
    scheduler: str | None = None,
) -> SimulateResult:
    """Play random deals of a deck, 13x4 unless given. `out` names a file for a row a game.

    One seed gives one result, whatever `jobs` is. Ctrl-C raises `Interrupted`, which carries
    the result of the games played so far, and leaves `out` as it was. With a `checkpoint` file
    the same call goes on from there. `scheduler` is the address of a dask cluster to run on.

    >>> tie = simulate("3x4", games="20k", rng=1).tie
    >>> tie.low < (917 + 2407) / 34650 < tie.high
    True
    """
    setup = set_up(deck, rules, deal, holding)
    wanted, budget = read_count(games, "games"), read_count(max_rounds, "max-rounds")
    seed, threads = draw_seed(rng), read_workers(jobs, scheduler)
    total, kept = empty_tally(setup.variant), None
    if checkpoint is not None:
        if out is not None:
            raise InputError("a checkpoint keeps counts, not rows; leave out --out or --checkpoint")
        job = {"games": wanted, "max-rounds": budget, "seed": None if rng is None else seed}
        kept = Checkpoint(checkpoint, job_of("simulate", setup) | job)
        if kept.saved:
            with kept.checked():
                total.add(Tally.from_state(kept.saved))
                seed = kept.job["seed"]
        kept.job["seed"] = seed

    def summarise(batch: Batch) -> tuple[Tally, Batch | None]:
        return tally_batch(batch, setup.variant), None if out is None else batch

    try:
        with ExitStack() as stack:
            rows = None
            if out is not None:
                separator = separator_for(Path(out))
                rows = GameRows(
                    stack.enter_context(whole_file(Path(out))), separator, setup.variant
                )
            save_if_due = None
            if kept:
                if left := wanted - total.games:
                    announce("games", left, wanted, _seconds_a_game(setup, budget), threads)
                keeping = kept.keeping(total.state, lambda: total.games / wanted)
                save_if_due = stack.enter_context(keeping)
            detail = ENTRIES if rows else COUNTS
            batches = sample(setup, wanted, seed, budget, detail, threads, summarise, total.games)
            for tally, batch in stack.enter_context(closing(batches)):
                if rows and batch:
                    rows.write(batch)
                with uninterrupted():
                    total.add(tally)
                if save_if_due:
                    save_if_due()
    except KeyboardInterrupt:
        raise Interrupted(result_of(setup, total, seed, budget, partial=True)) from None
    return result_of(setup, total, seed, budget, partial=False)


def _seconds_a_game(setup: Setup, budget: int) -> float:
    """On one core, from a short trial. The clock starts after the first game, which may compile."""
    trial = sample(setup, limits.COUNT, 0, budget, COUNTS, 1, lambda batch: len(batch.deals))
    with unshown(), closing(trial):
        next(trial)
        began, games = working_clock(), 0
        while not games or working_clock() - began < _TRIAL_SECONDS:
            games += next(trial)
    return (working_clock() - began) / games


def result_of(setup: Setup, tally: Tally, seed: int, budget: int, partial: bool) -> SimulateResult:
    counts = dict(zip(OUTCOMES, tally.dealt[0].sum(axis=0).tolist(), strict=True))
    games, ended = sum(counts.values()), tally.lengths.total()
    hits = counts | {"tie": counts["draw"] + counts["loop"]}
    rates: dict[str, Any] = {
        name: intervals.rate(hits[name], games, counts["undecided"])
        for name in ("p1", "p2", "draw", "loop", "tie")
    }
    means: dict[str, Any] = {
        f"mean_{unit}": intervals.mean(ended, tally.sums[unit, 1], tally.sums[unit, 2])
        for unit in ("rounds", "comparisons", "flips")
    }
    top, bottom, top_three = (
        tuple(
            intervals.rate(row[P1], sum(row), row[UNDECIDED])
            for row in table[: sum(setup.variant.copies[low:high]) + 1].tolist()
        )
        for table, (low, high) in zip(tally.dealt, card_groups(setup.variant), strict=True)
    )
    return SimulateResult(
        **question(setup),
        **rates,
        **means,
        seed=seed,
        partial=partial,
        games=games,
        max_rounds=budget,
        counts=counts,
        variance_rounds=intervals.variance(tally.lengths),
        longest=max(tally.lengths, default=None),
        quantiles=intervals.quantiles(tally.lengths, QUANTILES),
        lengths=dict(sorted(tally.lengths.items())),
        periods=dict(sorted(tally.periods.items())),
        p1_by_top_cards=top,
        p1_by_bottom_cards=bottom,
        p1_by_top_three_ranks=top_three,
    )

"""A blog's 18 runs, played as it describes them and with a war's cards lost."""

from collections.abc import Iterator
from typing import Any

import warchain
from studies.eighteen_runs import pictures
from studies.eighteen_runs.conclusions import judge
from studies.eighteen_runs.runs import CURVES, FAULT, RUNS, Runs, flags, histogram, label
from studies.harness import OUTCOMES, Build, Table, interval, origin, shown

Row = dict[str, Any]


def play(build: Build, *more_flags: str) -> Runs:
    """Each run has its number as its seed, so that different runs are independent."""
    games = build.size(1_000_000, 2_000)
    return {
        run: build.compute(warchain.simulate, "13x4", flags(run, *more_flags), games=games, rng=run)
        for run in RUNS
    }


def summary(described: Runs, faulty: Runs) -> Table:
    def cells(result: warchain.SimulateResult) -> list[str]:
        ties = shown(result.tie, 2) if result.tie.value else "none seen"
        return [ties, shown(result.mean_rounds, 1, 1), f"{result.longest:,}"]

    headings = ["Run", "Rules", "Ties, %", "Mean rounds", "Longest"]
    table = [[*headings, "With the fault: ties, %", "Mean rounds", "Longest"]]
    return table + [[run, label(run), *cells(described[run]), *cells(faulty[run])] for run in RUNS]


def totals(result: warchain.SimulateResult) -> Iterator[Row]:
    row = {outcome: result.counts[outcome] for outcome in OUTCOMES}
    yield row | interval("mean_rounds", result.mean_rounds, 3) | {"longest": result.longest}


def lengths(result: warchain.SimulateResult) -> Iterator[Row]:
    width, games = histogram(result)
    for place, ended in enumerate(games):
        if ended:
            yield {"first": place * width + 1, "last": (place + 1) * width, "ended": ended}


def win_rates(result: warchain.SimulateResult) -> Iterator[Row]:
    for cards, key in CURVES.items():
        for dealt, rate in enumerate(getattr(result, key)):
            yield {"cards": cards, "dealt": dealt} | interval("p1", rate)


def run(build: Build) -> None:
    described, faulty = play(build), play(build, FAULT)
    results = [(run, runs[run]) for run in RUNS for runs in (described, faulty)]
    for suffix, rows in {"": totals, "_lengths": lengths, "_win_rates": win_rates}.items():
        build.csv(
            f"studies/eighteen_runs{suffix}.csv",
            [{"run": run} | origin(each) | row for run, each in results for row in rows(each)],
        )
    build.verdicts(judge(described, faulty))
    build.table(summary(described, faulty), names=2)
    pictures.draw(build, described, faulty)
    undecided = sum(result.counts["undecided"] for _, result in results)
    build.quotes(f"{undecided or 'No'} game was undecided")

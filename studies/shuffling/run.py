"""When to shuffle: the published claims, their explanation, and a better strategy."""

import csv
from typing import Any

import warchain
from studies.harness import OUTCOMES, ROOT, Build, Table, interval, shown
from studies.shuffling import skill
from studies.shuffling.claims import judge
from studies.shuffling.experiments import COUNTERS, HIGH_LOW, WARS, Results, pairing, play


def samples(result: Any) -> list[warchain.SimulateResult]:
    if isinstance(result, dict):
        return list(result.values())
    return list(getattr(result, "pairs", [result]))


def record(experiment: str, sample: warchain.SimulateResult) -> dict[str, Any]:
    row = {"experiment": experiment, "flags": sample.rules.flags, "games": sample.games}
    row |= {"seed": sample.seed, "max_rounds": sample.max_rounds}
    row |= {outcome: sample.counts[outcome] for outcome in OUTCOMES}
    p1, p2 = getattr(sample, "face_down_lost", (None, None))
    row |= interval("comparisons", sample.mean_comparisons, 4)
    return row | interval("p1_lost", p1, 4) | interval("p2_lost", p2, 4)


def published_table(best: warchain.TournamentResult) -> Table:
    with (ROOT / "data/published/shuffling.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    theirs = {(int(row["p1_strategy"]), int(row["p2_strategy"])): row for row in rows}
    table = [["P1, P2", "P1 wins, %", "Published", "Comparisons", "Published", "P1 lost"]]
    table[0].append("Published")
    for p1, p2 in (2, 2), (3, 2), (7, 2), (5, 2), (3, 3):
        pair, row = pairing(best, p1, p2), theirs[p1, p2]
        games = int(row["games"])
        cells = [shown(pair.p1, 2), f"{100 * int(row['p1_wins']) / games:.2f}"]
        cells += [shown(pair.mean_comparisons, 1, 1), f"{int(row['comparisons']) / games:.1f}"]
        table.append([f"{p1}, {p2}", *cells, shown(pair.face_down_lost[0], 3, 1), row["p1_lost"]])
    return table


def wars_table(results: Results) -> Table:
    table = [["Wars", *(f"`{name}` wins, %" for name in COUNTERS)]]
    for war in WARS:
        table.append([f"`{war}`", *(shown(results["wars"][war, name].p1, 2) for name in COUNTERS)])
    return table


def orders_table(results: Results) -> Table:
    table = [["Rules", "`high` wins as P1, %", "`low` wins as P2, %", "Loops, %", "Undecided"]]
    for rules in HIGH_LOW:
        sample = results["high-low"][rules]
        rates = (shown(rate, 1) for rate in (sample.p1, sample.p2, sample.loop))
        table.append([f"`{rules}`", *rates, f"{sample.counts['undecided']:,} of {sample.games:,}"])
    return table


def run(build: Build) -> None:
    results = play(build)
    rows = [record(name, sample) for name, result in results.items() for sample in samples(result)]
    build.csv("studies/shuffling.csv", rows)
    build.verdicts(judge(results))
    build.table(published_table(results["best"]))
    build.table(wars_table(results))
    build.table(orders_table(results))
    reply = results["reply"]
    found = [f"`{reply.strategy}`", f"{reply.games:,}", shown(reply.score, 2)]
    build.table([["Best reply found", "Fresh games", "Score against `strong-mean`, %"], found])
    build.plot(results["all"], "strategies.png")
    build.plot(results["pickups"], "pickups.png")
    build.quotes(
        f"by about {100 * pairing(results['best'], 3, 2).p1.value - 50:.1f} points",
        f"{reply.score.value:.2%} of the time",
        f"{reply.candidates} sets of weights",
        f"about {pairing(results['all'], 4, 4).mean_comparisons.value:.0f} comparisons",
        f"{shown(results['whole-sets'].mean_comparisons, 1, 1)} comparisons",
    )
    skill.run(build)

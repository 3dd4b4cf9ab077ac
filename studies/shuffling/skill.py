"""How much skill can matter: best play on small decks, and perfect memory on 52 cards."""

from itertools import product
from typing import Any

import warchain
from studies.harness import Build, Table, interval, shown
from studies.shuffling.experiments import DECK, SEED

PUBLISHED = ("strong-mean", "strong-faces", "strong-aces")  # the three that the post ranks best
OPPONENTS = ("high", "low", "p1")


def shuffling_table(results: dict[tuple[str, str], warchain.BestPlayResult]) -> Table:
    table = [["Against `never`", *(f"`{name}`" for name in PUBLISHED), "Best play", "Share"]]
    for (rules, deck), result in results.items():
        scores = [result.habits[name].value for name in PUBLISHED]
        never = result.habits["never"].value
        share = (max(scores) - never) / (result.score.value - never)
        cells = [f"{100 * score:.2f}" for score in (*scores, result.score.value)]
        table.append([f"`{deck}`, `{rules}`", *cells, f"{share:.0%}"])
    return table


def pickup_table(results: list[warchain.BestPlayResult]) -> Table:
    table = [["Against `high`", "Best habit", "Its score", "Best play"]]
    for result in results:
        habit, score = next(iter(result.habits.items()))
        cells = [f"{100 * each.value:.2f}" for each in (score, result.score)]
        table.append([f"`{result.deck}`", f"`{habit}`", *cells])
    return table


def memory_table(results: list[warchain.MemoryResult], habits: dict[Any, Any]) -> Table:
    table = [["Opponent", "Always `high` wins", "Always `low` wins", "Memory wins", "Its score"]]
    for result in results:
        fixed = [shown(habits[own, result.opponent].p1, 1) for own in ("high", "low")]
        won = f"{result.counts['p1']:,} of {result.games:,}"
        table.append([f"`{result.opponent}`", *fixed, won, shown(result.score, 1)])
    return table


def record(result: Any, player: str, score: warchain.Quantity) -> dict[str, Any]:
    row = {"deck": result.deck, "flags": result.rules.flags, "opponent": result.opponent}
    method = result.method if result.method == "sampled" else "certified"
    row |= {"player": player, "method": "rational" if score.exact is not None else method}
    row |= {"games": getattr(result, "games", None), "seed": result.seed}
    return row | interval("score", score, 10)


def run(build: Build) -> None:
    decks = build.size(("4x2", "5x2", "2x6", "3x4"), ("3x2",))
    shuffles = {
        (rules, deck): build.compute(warchain.reply, "never", deck, rules, exact=True)
        for rules, deck in product(("maskset", "casual"), decks)
    }
    pickups = [
        build.compute(warchain.reply, "high", deck, exact=True)
        for deck in build.size(("4x2", "3x4", "4x3"), ("3x2",))
    ]
    games = build.size(2_000, 10)
    memory = [
        build.compute(warchain.reply, opponent, DECK, memory=True, games=games, rng=SEED)
        for opponent in OPPONENTS
    ]
    sample = {"games": build.size(20_000, 100), "rng": SEED}
    habits = {
        pair: build.compute(warchain.simulate, DECK, pickup=pair, **sample)
        for pair in product(("high", "low"), OPPONENTS)
    }

    rows = [
        record(result, player, score)
        for result in (*shuffles.values(), *pickups)
        for player, score in {"best play": result.score, **result.habits}.items()
    ]
    rows += [record(result, "perfect memory", result.score) for result in memory]
    build.csv("studies/shuffling_skill.csv", rows)
    build.table(shuffling_table(shuffles))
    build.table(pickup_table(pickups), names=2)
    build.table(memory_table(memory, habits))
    build.quotes(f"wins {memory[0].counts['p1'] / games:.1%} of games")

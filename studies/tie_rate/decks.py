"""The tie rate from 8 cards to 52, under four rule sets."""

from typing import Any

from matplotlib.ticker import PercentFormatter

import warchain
from studies.harness import Build, Table

SEED = 1
SERIES = ("", "--fault war-cards-lost", "--pickup winner", "--pickup shuffled")

Result = warchain.ExactResult | warchain.SimulateResult
Results = dict[str, list[Result]]


def measure(build: Build) -> Results:
    decks, games = build.size(("2..13x4", 1_000_000), ("2x4 11..13x4", 500))
    compared = build.compute(warchain.compare, decks, SERIES, games=games, rng=SEED)
    return {flags: [each for each in compared if each.rules.flags == flags] for flags in SERIES}


def record(result: Result) -> dict[str, Any]:
    sampled = result.method == "sampled"
    return {
        "deck": result.deck,
        "cards": result.deck.cards,
        "flags": result.rules.flags,
        "method": result.method,
        "games": result.games if sampled else "",
        "seed": result.seed,
        "undecided": result.counts["undecided"] if sampled else "",
        "draw": result.draw.value,
        "loop": result.loop.value,
        "tie": result.tie.value,
        "tie_low": result.tie.low,
        "tie_high": result.tie.high,
    }


def cell(result: Result) -> str:
    tie = result.tie.value
    text = f"{tie:.1%}" if tie >= 0.01 else f"{100 * tie:.2g}%"
    if result.method != "sampled":
        return f"**{text}**"
    seen = result.counts["draw"] + result.counts["loop"]
    return text if seen >= 1000 else f"{seen or 'none'} seen"


def table(results: Results) -> Table:
    headings = ["Deck", *(f"`{flags or 'standard'}`" for flags in results)]
    by_deck = zip(*results.values(), strict=True)
    return [headings, *([f"`{row[0].deck}`", *map(cell, row)] for row in by_deck)]


def draw(build: Build, results: Results) -> None:
    with build.figure("tie_rate.png") as axes:
        for flags, series in results.items():
            cards, ties = [each.deck.cards for each in series], [each.tie.value for each in series]
            (line,) = axes.plot(cards, ties, "o-", mfc="white", label=flags or "standard")
            exact = sum(each.method != "sampled" for each in series)
            axes.plot(cards[:exact], ties[:exact], "o", color=line.get_color())
        axes.set(xlabel="cards (four suits)", ylabel="ties: draws and loops", xticks=cards)
        axes.set_title("Filled points are exact; open points are a million games each")
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.legend()

"""Why the loop rate zigzags from deck to deck, and how well a model predicts it up to 100 cards."""

import math
from collections import Counter

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

import warchain
from studies.harness import Build, Table, interval, origin, shown
from studies.tie_rate import walk

SEED = 1
FITTED = range(5, 13)  # ranks. Smaller decks have many loops that are not locks
NEIGHBOURS = (11, 12, 13)

Samples = dict[int, warchain.SimulateResult]  # by number of ranks


def by_smaller_hand(shares: dict[int, float], cards: int) -> Counter[int]:
    folded: Counter[int] = Counter()
    for hand, share in shares.items():
        folded[min(hand, cards - hand)] += share
    return folded


def seen(sample: warchain.SimulateResult) -> dict[int, float]:
    """The share of games with each lock's period, by the smaller hand, which the period tells."""
    cards = sample.deck.cards
    hands = [hand for hand in walk.groups(sample.deck.ranks) if 2 * hand <= cards]
    periods = {hand: math.lcm(hand, cards - hand, cards) for hand in hands}
    assert len(set(periods.values())) == len(hands)
    return {hand: sample.periods.get(period, 0) / sample.games for hand, period in periods.items()}


def neighbours(samples: Samples) -> Table:
    table = [["Cards", "Even hand sizes that can lock", "Those with 3 groups or more"]]
    table[0] += ["Games that lock with equal hands", "With unequal hands"]
    for ranks in NEIGHBOURS:
        groups, shares = walk.groups(ranks), seen(samples[ranks])
        equal = shares.pop(2 * ranks)
        many = sum(count >= 3 for count in groups.values())
        sizes = f"{len(groups)} of {2 * ranks - 1}"
        table.append([4 * ranks, sizes, many, f"{equal:.1%}", f"{sum(shares.values()):.1%}"])
    return table


def draw_hands(axes: Axes, sample: warchain.SimulateResult, model: walk.Model) -> None:
    ranks, cards = sample.deck.ranks, sample.deck.cards
    shares, modelled = seen(sample), by_smaller_hand(model.locks(ranks), cards)
    axes.bar(list(shares), list(shares.values()), width=1.5, label="sampled")
    axes.plot(*zip(*modelled.items(), strict=True), "_", color="C1", mew=2, ms=9, label="model")
    for hand, share in shares.items():
        top = max(share, modelled[hand]) + 0.008
        axes.text(hand, top, str(walk.groups(ranks)[hand]), ha="center", size="small")
    impossible = [hand for hand in range(2, cards // 2, 2) if hand not in shares]
    axes.plot(impossible, [0.008] * len(impossible), "x", color="0.4", ms=5, label="cannot lock")
    axes.set(title=f"{cards} cards: {sample.loop.value:.0%} loop", xticks=range(2, 28, 4))
    axes.set(xlabel="cards in the smaller hand", xlim=(0, cards // 2 + 2))
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))


def draw_curve(axes: Axes, samples: Samples, model: walk.Model) -> None:
    cards = [4 * ranks for ranks in samples]
    axes.axvspan(4 * FITTED[0] - 2, 4 * FITTED[-1] + 2, color="0.93")
    axes.text(2 * (FITTED[0] + FITTED[-1]), 0.93, "fitted on these", ha="center")
    axes.plot(cards, [sample.loop.value for sample in samples.values()], "o-", label="sampled")
    axes.plot(cards, [model.rate(ranks) for ranks in samples], "x--", label="model")
    axes.set(xlabel="cards (four suits)", ylabel="games that never end", ylim=(0, 1))
    axes.set_xticks(cards[::2])
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.legend(loc="lower right")


def explain(build: Build, smaller: Samples) -> None:
    """Add larger decks to these samples, and test the model on all that it was not fitted to."""
    decks, games = build.size(("14..25x4", 100_000), ("14x4", 200))
    larger = build.compute(warchain.compare, decks, games=games, rng=SEED)
    samples = {ranks: smaller[ranks] for ranks in smaller if ranks >= FITTED[0]}
    samples |= {sample.deck.ranks: sample for sample in larger}
    model = walk.fit({ranks: samples[ranks].loop.value for ranks in samples if ranks in FITTED})
    errors = {ranks: 100 * (model.rate(ranks) - samples[ranks].loop.value) for ranks in samples}

    build.table(neighbours(samples), names=0)
    with build.figure("hands.png", (7.5, 3.4), ncols=3, sharey=True) as panels:
        for axes, ranks in zip(panels, NEIGHBOURS, strict=True):
            draw_hands(axes, samples[ranks], model)
        panels[0].set(ylabel="games that lock there", ylim=(0, 0.42))
        panels[0].legend(loc="upper left", fontsize="small")
    with build.figure("model.png") as axes:
        draw_curve(axes, samples, model)

    table, rows = [["Test deck", "Cards", "Loops, %", "Model, %", "Error, points"]], []
    for ranks, sample in samples.items():
        rate = model.rate(ranks)
        row = origin(sample) | {"undecided": sample.counts["undecided"]}
        row |= interval("loop", sample.loop) | {"model": f"{rate:.4f}", "fitted": ranks in FITTED}
        rows.append(row)
        if ranks not in FITTED:
            error = round(errors[ranks], 1) + 0.0  # adding zero drops the sign of -0.0
            cells = shown(sample.loop, 1), f"{100 * rate:.1f}", f"{error:+.1f}"
            table.append([f"`{sample.deck}`", sample.deck.cards, *cells])
    build.table(table)
    build.csv("studies/tie_rate_model.csv", rows)

    def worst(decks: range) -> str:
        return f"{max(abs(errors[ranks]) for ranks in errors if ranks in decks):.1f} points"

    build.quotes(
        f"c = {model.c:.4f} and d = {model.d:.3f}",
        f"within {worst(FITTED)} of those eight",
        f"largest error is {worst(range(13, 23))} from 52 to 88 cards",
        f"{worst(range(13, 26))} up to 100",
        f"{samples[max(samples)].loop.value:.0%} with 100",
        f"{sum(row['undecided'] for row in rows) or 'No'} game of these was undecided",
    )

"""The build-your-own-deck game: the margin's distribution, and a strategy's cards."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from warchain.pictures.canvas import COLOURS, label, new_figure, shortened
from warchain.points.decks import Cards, deck_text
from warchain.points.result import GOALS, RespondResult, ScoreResult, SolveResult
from warchain.reports.digits import value_text
from warchain.result import counted

_TITLE_LETTERS = 80
_VISIBLE = 1e-4  # of the tallest bar


def margin_figure(result: ScoreResult | RespondResult) -> Figure:
    if isinstance(result, ScoreResult):
        ours, theirs = map(_short, result.decks)
        how = "in the order given" if result.in_order else "over all shuffles"
    else:
        ours, theirs = _short(result.deck), _short(result.against[0].deck)
        how = "over all shuffles"
        if len(result.against) > 1:
            theirs = f"a mixture of {len(result.against):,} decks"
    figure = new_figure(8, 4.4, f"{ours}\nagainst {theirs}")
    axes = figure.subplots()
    floor = _VISIBLE * max(chance.value for chance in result.margins.values())
    bars = {margin: q.value for margin, q in result.margins.items() if q.value >= floor}
    for name, side, colour in (("lose", -1, "p2"), ("draw", 0, "draw"), ("win", 1, "p1")):
        if margins := [margin for margin in bars if np.sign(margin) == side]:
            text = f"{name} {value_text(getattr(result, name), percent=True)}"
            axes.bar(margins, [bars[m] for m in margins], color=COLOURS[colour], label=text)
    axes.set_xlim(min(*bars, 0) - 2, max(*bars, 0) + 2)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False, fontsize="small")
    label(axes, f"Exact, {how}", "margin: points won less points lost", "chance")
    return figure


def strategy_figure(result: SolveResult) -> Figure:
    standing = "optimal" if result.proved_optimal else "not proved optimal"
    game = f"{counted(result.cards, 'card')}, total {result.total:,}"
    figure = new_figure(10, 4.2, f"{game}, for {GOALS[result.objective]}: {standing}")
    shapes, values = figure.subplots(1, 2)
    weights = np.array([part.weight.value for part in result.strategy])
    decks = np.array([part.deck for part in result.strategy])
    places = np.arange(result.cards + 1) + 0.5
    for deck, weight in zip(decks, weights, strict=True):
        shade = max(0.03, weight / weights.max() / min(len(decks), 9) ** 0.5)
        shapes.step(places, [*deck, deck[-1]], where="post", color=COLOURS["p1"], alpha=shade)
    label(shapes, f"{counted(len(decks), 'deck')}; darker is likelier", "card", "value")
    copies = np.bincount(decks.ravel(), np.repeat(weights, result.cards))
    values.stairs(copies, np.arange(len(copies) + 1) - 0.5, fill=True, color=COLOURS["p1"])
    label(values, "The mean deck", "value", "cards")
    for axis in (shapes.xaxis, shapes.yaxis, values.xaxis):
        axis.set_major_locator(MaxNLocator(integer=True))
    return figure


def _short(deck: Cards) -> str:
    return shortened(deck_text(deck), _TITLE_LETTERS)

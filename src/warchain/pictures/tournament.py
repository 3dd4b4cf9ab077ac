"""A tournament's win rates as a heat map."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.figure import Figure

from warchain.pictures.canvas import label, new_figure
from warchain.strategies.tournament_result import (
    TournamentResult,
    heading_without,
    how_known,
    labels,
)
from warchain.support.digits import margin_text
from warchain.support.quantity import Quantity

Rates = dict[tuple[str, str], Quantity | None]


def tournament_figure(result: TournamentResult) -> Figure:
    """Entrants are in the order of the ranking. Loops get a map of their own, if there are any."""
    short = labels(result)
    names = {name: short[name] for name in result.ranking or result.entrants}
    wins: Rates = {pair.strategies: pair.p1 for pair in result.pairs}
    loops: Rates = {pair.strategies: pair.loop for pair in result.pairs}
    most = max((rate.value for rate in loops.values() if rate), default=0)
    side, panels = 0.62 * max(len(names), 5), 2 if most else 1
    title = f"{heading_without(result, result.option)}\n{how_known(result)}"
    figure = new_figure(max(panels * (side + 2.4), 7), side + 2.3, title)
    axes = figure.subplots(1, panels, squeeze=False)[0]

    # Ties lower both players' win rates, so the colour is of the difference between them.
    leads = {
        pair.strategies: 100 * (pair.p1.value - pair.p2.value)
        for pair in result.pairs
        if pair.p1 and pair.p2
    }
    norm = CenteredNorm(0, max(map(abs, leads.values()), default=0) or 1)
    known = " (± covers the 95% interval)" if result.method == "sampled" else ""
    _heat_map(axes[0], names, wins, leads, norm, "RdBu", "P1's wins less P2's, points")
    label(axes[0], f"P1 wins, %{known}", "P2", "P1")
    if most:
        shares = {pair: 100 * rate.value for pair, rate in loops.items() if rate}
        _heat_map(axes[1], names, loops, shares, Normalize(0, 100 * most), "Purples", "loops, %")
        label(axes[1], f"Loops, %{known}", "P2", "P1")
    return figure


def _heat_map(
    axes: Axes,
    names: dict[str, str],
    rates: Rates,
    shades: dict[tuple[str, str], float],
    norm: Normalize,
    colours: str,
    legend: str,
) -> None:
    grid = np.array([[shades.get((p1, p2), np.nan) for p2 in names] for p1 in names])
    image = axes.imshow(grid, cmap=colours, norm=norm)
    axes.figure.colorbar(image, ax=axes, shrink=0.7, label=legend)
    for row, p1 in enumerate(names):
        for column, p2 in enumerate(names):
            if rate := rates.get((p1, p2)):
                dark = np.mean(image.cmap(norm(grid[row, column]))[:3]) < 0.5
                style = {"color": "white" if dark else "black", "size": "small"}
                axes.text(column, row, _cell(rate), style, ha="center", va="center")
    places = range(len(names))
    axes.set_xticks(places, names.values(), rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(places, names.values())


def _cell(rate: Quantity) -> str:
    if (rate.high or 0) - (rate.low or 0) < 1e-8:  # solved
        return f"{100 * rate.value:.4g}"
    return margin_text(rate, percent=True).replace("±", "\n±")

"""A tournament's win rates as a heat map."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.figure import Figure

from warchain.pictures.canvas import label, new_figure
from warchain.reports.digits import value_and_margin
from warchain.reports.quantity import Quantity
from warchain.strategies.tournament_result import TournamentResult, figures, labels, title

Names = dict[str, str]  # each entrant's short name
Rates = dict[tuple[str, str], Quantity]
Shades = dict[tuple[str, str], float]


def tournament_figure(result: TournamentResult) -> Figure:
    """Entrants are in the order of the ranking. Loops get a map of their own, if there are any."""
    short = labels(result)
    names = {name: short[name] for name in result.ranking or result.entrants}
    wins, losses, loops = figures(result, "p1"), figures(result, "p2"), figures(result, "loop")
    most = max((rate.value for rate in loops.values()), default=0)
    side, panels = 0.62 * max(len(names), 5), 2 if most else 1
    figure = new_figure(max(panels * (side + 2.4), 7), side + 2.3, title(result))
    axes = figure.subplots(1, panels, squeeze=False)[0]

    # Ties lower both players' win rates, so the colour is of the difference between them.
    leads = {pair: 100 * (wins[pair].value - losses[pair].value) for pair in wins}
    norm = CenteredNorm(0, max(map(abs, leads.values()), default=0) or 1)
    known = " (± covers the 95% interval)" if result.method == "sampled" else ""
    _heat_map(axes[0], names, wins, leads, norm, cmap="RdBu", legend="P1's wins less P2's, points")
    label(axes[0], f"P1 wins, %{known}", "P2", "P1")
    if most:
        shares = {pair: 100 * rate.value for pair, rate in loops.items()}
        up_to_most = Normalize(0, 100 * most)
        _heat_map(axes[1], names, loops, shares, norm=up_to_most, cmap="Purples", legend="loops, %")
        label(axes[1], f"Loops, %{known}", "P2", "P1")
    return figure


def _heat_map(
    axes: Axes, names: Names, rates: Rates, shades: Shades, norm: Normalize, cmap: str, legend: str
) -> None:
    """Each cell prints one of `rates`, on the colour that `norm` and `cmap` give its shade."""
    grid = np.array([[shades.get((p1, p2), np.nan) for p2 in names] for p1 in names])
    image = axes.imshow(grid, cmap=cmap, norm=norm)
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
    value, margin = value_and_margin(rate, percent=True)
    return f"{value}\n±{margin}"

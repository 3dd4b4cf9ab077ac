"""Rule sets by decks: a panel for each figure, and a line for each rule set."""

import textwrap
from itertools import cycle

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from warchain.comparisons.result import CompareResult, notes
from warchain.pictures.canvas import COLOURS, label, new_figure

_PANELS = {
    "p1": "P1 wins",
    "p2": "P2 wins",
    "tie": "Ties: draws and loops",
    "mean_rounds": "Mean rounds",
}
_MARKERS = "osD^v"  # five, against six colours, so that thirty rule sets all differ
_COLOURS = (*COLOURS.values(), "#D55E00")
_TICKS = 14


def comparison_figure(compared: CompareResult) -> Figure:
    labels = list(dict.fromkeys(compared.labels))
    key = "Filled points are exact or within proved bounds, and open points are sampled."
    title = textwrap.fill(f"{key} {notes(compared)}", 120, max_lines=4)
    figure = new_figure(10, 7 + 0.11 * len(labels), title)
    styles = {
        text: (colour, marker)
        for text, colour, marker in zip(labels, cycle(_COLOURS), cycle(_MARKERS))
    }
    for axes, name in zip(figure.subplots(2, 2).flat, _PANELS, strict=True):
        _draw_panel(axes, compared, name, styles)
    handles = [Line2D([], [], color=colour, marker=marker) for colour, marker in styles.values()]
    # Long paths differ at their ends, and long flags anywhere, so labels are wrapped and not cut.
    texts = [textwrap.fill(text, 55, break_on_hyphens=False) for text in labels]
    legend = figure.legend(handles, [" "] * len(texts), loc="outside lower center", ncols=2)
    legend.set_frame_on(False)
    for entry, text in zip(legend.get_texts(), texts, strict=True):
        entry.set(text=text, parse_math=False)
    return figure


def _draw_panel(
    axes: Axes, compared: CompareResult, name: str, styles: dict[str, tuple[str, str]]
) -> None:
    decks = list(dict.fromkeys(str(result.deck) for result in compared))
    for number, (text, (colour, marker)) in enumerate(styles.items()):
        # Each rule set is shifted a little, so that equal figures do not hide each other.
        shift = 0.4 * ((number + 0.5) / len(styles) - 0.5)
        places, values = [], []
        for own, result in zip(compared.labels, compared.results, strict=True):
            if own != text:
                continue
            quantity = getattr(result, name)
            places.append(decks.index(str(result.deck)) + shift)
            values.append(float("nan") if quantity is None else quantity.value)
            if quantity is not None and quantity.low is not None:
                axes.vlines(places[-1], quantity.low, quantity.high, color=colour, linewidth=1)
            fill = "white" if result.method == "sampled" else colour
            axes.plot(places[-1], values[-1], marker, color=colour, mfc=fill, ms=5, zorder=3)
        axes.plot(places, values, color=colour, linewidth=1)
    step = len(decks) // _TICKS + 1
    shown = [textwrap.shorten(deck.replace(",", ", "), 20, placeholder="...") for deck in decks]
    crowded = sum(map(len, shown[::step])) > 45
    axes.set_xticks(range(0, len(decks), step), [deck.replace(" ", "") for deck in shown[::step]])
    axes.tick_params("x", labelsize="small", labelrotation=45 * crowded)
    axes.set_xlim(-0.5, len(decks) - 0.5)
    if name != "mean_rounds":
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    label(axes, _PANELS[name], "deck", "")

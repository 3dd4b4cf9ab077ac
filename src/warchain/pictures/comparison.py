"""Rule sets by decks: a panel for each figure and a line for each rule set, or changes as bars."""

import math
import textwrap
from itertools import cycle

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from warchain.errors import InputError
from warchain.odds.compare_result import (
    NOTABLE_SHARE,
    CompareResult,
    notes,
    share_not_ended,
    which_ended,
)
from warchain.odds.steps.war import PlayersResult
from warchain.odds.table import Answer
from warchain.pictures.canvas import COLOURS, label, new_figure, shortened
from warchain.reports.quantity import Quantity

_PANELS = {
    "p1": "P1 wins",
    "p2": "P2 wins",
    "tie": "Ties: draws and loops",
    "finished": "Games finished in time",
    "mean_rounds": "Mean rounds of games that end",
    "mean_minutes": "Mean minutes of games that end",
}
_MARKERS = "osD^v"  # five, against six colours, so that thirty rule sets all differ
_COLOURS = (*COLOURS.values(), "#D55E00")
_TICKS = 14
_NAME_LETTERS = 16


def comparison_figure(compared: CompareResult) -> Figure:
    labels = list(dict.fromkeys(compared.labels))
    key = "Filled points are exact or within proved bounds, and open points are sampled."
    title = textwrap.fill(f"{key} {notes(compared)}", 120, max_lines=4)
    figure = new_figure(10, 7 + 0.11 * len(labels), title)
    styles = {
        text: (colour, marker)
        for text, colour, marker in zip(labels, cycle(_COLOURS), cycle(_MARKERS))
    }
    names = [name for name in _PANELS if any(_figure_of(each, name) for each in compared)]
    rows = math.ceil(len(names) / 2)
    for place, name in enumerate(names, 1):
        last = 2 * rows if place == len(names) else place  # an odd one fills its row
        _draw_panel(figure.add_subplot(rows, 2, (place, last)), compared, name, styles)
    handles = [Line2D([], [], color=colour, marker=marker) for colour, marker in styles.values()]
    # Long paths differ at their ends, and long flags anywhere, so labels are wrapped and not cut.
    texts = [textwrap.fill(text, 55, break_on_hyphens=False) for text in labels]
    legend = figure.legend(handles, [" "] * len(texts), loc="outside lower center", ncols=2)
    legend.set_frame_on(False)
    for entry, text in zip(legend.get_texts(), texts, strict=True):
        entry.set(text=text, parse_math=False)
    return figure


def changes_figure(compared: CompareResult) -> Figure:
    """A bar for each row in which a game ends, shortest first."""
    in_minutes = any(result.seconds_a_round for result in compared)
    key = (
        f"Orange bars are for no change, and pale ones leave out over {NOTABLE_SHARE:.0%} of games."
    )
    title = textwrap.fill(f"{key} {notes(compared)}", 120, max_lines=4)
    figure = new_figure(10, 2 + 0.22 * len(compared.results), title)
    axes, names = figure.subplots(), list[str]()
    for text, result, change in zip(
        compared.labels, compared.results, compared.changes or (), strict=True
    ):
        mean = result.mean_minutes if in_minutes else result.mean_rounds
        if mean is not None:
            colour = COLOURS["p1" if change else "p2"]
            shade = 0.35 if share_not_ended(result) > NOTABLE_SHARE else 1
            axes.barh(len(names), mean.value, color=colour, alpha=shade)
            axes.hlines(len(names), mean.low or mean.value, mean.high or mean.value, color="black")
            names.append(f"{text[-60:]}, deck {result.deck}")
    if not names:
        raise InputError("no game ends under any of these changes, so there is nothing to draw")
    axes.set_yticks(range(len(names)), names, fontsize="small", parse_math=False)
    axes.set_ylim(len(names) - 0.4, -0.6)
    heading = f"Mean length of games that end{which_ended(compared)}"
    label(axes, heading, "minutes" if in_minutes else "rounds", "")
    return figure


def _figure_of(result: Answer, name: str) -> Quantity | None:
    if name == "mean_rounds" and result.seconds_a_round:
        return None  # the minutes take its place
    if isinstance(result, PlayersResult) and name in result.outcomes:
        return result.outcomes[name]
    return getattr(result, name, None)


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
            quantity = _figure_of(result, name)
            places.append(decks.index(str(result.deck)) + shift)
            values.append(float("nan") if quantity is None else quantity.value)
            if quantity is not None and quantity.low is not None and quantity.high is not None:
                axes.vlines(places[-1], quantity.low, quantity.high, color=colour, linewidth=1)
            fill = "white" if result.method == "sampled" else colour
            axes.plot(places[-1], values[-1], marker, color=colour, mfc=fill, ms=5, zorder=3)
        axes.plot(places, values, color=colour, linewidth=1)
    step = len(decks) // _TICKS + 1
    names = [shortened(deck, _NAME_LETTERS) for deck in decks[::step]]
    crowded = sum(map(len, names)) > 45
    axes.set_xticks(range(0, len(decks), step), names)
    axes.tick_params("x", labelsize="small", labelrotation=45 if crowded else 0)
    axes.set_xlim(-0.5, len(decks) - 0.5)
    if not name.startswith("mean"):
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    ended = which_ended(compared) if name.startswith("mean") else ""
    label(axes, _PANELS[name] + ended, "deck", "")

"""What all pictures share: colours, axes, and rendering."""

import io
from collections.abc import Callable, Mapping
from typing import IO, Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from warchain.reports.quantity import Quantity

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = {
    "p1": "#0072B2",
    "p2": "#E69F00",
    "draw": "#009E73",
    "loop": "#CC79A7",
    "undecided": "#999999",
}
# Only a picture with this stamp may be replaced by a later one.
_METADATA: dict[str, dict[str, str | None]] = {
    "png": {"Software": "warchain"},
    "svg": {"Creator": "warchain", "Date": None},
    "pdf": {"Creator": "warchain", "CreationDate": None},
}

Panel = Callable[[Axes], None]  # draws one part of a figure


class _NotebookFigure(Figure):
    """A notebook shows a plain `Figure` only once pyplot has drawn something."""

    def _repr_png_(self) -> bytes:
        png = io.BytesIO()
        self.savefig(png, format="png")
        return png.getvalue()


def new_figure(width: float, height: float, title: str = "") -> Figure:
    """A figure of so many inches. It needs no screen, and leaves pyplot's state alone."""
    figure = _NotebookFigure(figsize=(width, height), layout="constrained")
    if title:
        figure.suptitle(title, fontsize="medium", parse_math=False, wrap=True)
    return figure


def label(axes: Axes, title: str, x: str, y: str) -> None:
    axes.set_title(title, fontsize="medium", loc="left", parse_math=False)
    axes.set(xlabel=x, ylabel=y)
    axes.spines[["top", "right"]].set_visible(False)


def shortened(deck: str, letters: int) -> str:
    """A deck that is written with commas, cut at one of them if it is too long.

    >>> shortened("10,20,30,40", 9), shortened("10,20,30", 9)
    ('10,20,...', '10,20,30')
    """
    if len(deck) <= letters:
        return deck
    return deck[: deck.rfind(",", 0, letters - 3) + 1] + "..."


def draw_rates(
    axes: Axes, rates: Mapping[int, Quantity | None], colour: str, name: str | None = None
) -> None:
    """A line through the rates, with their intervals."""
    known = {x: rate for x, rate in rates.items() if rate}
    values = [rate.value for rate in known.values()]
    axes.plot(list(known), values, "o-", color=colour, markersize=4, label=name)
    lows, highs = [r.low or 0 for r in known.values()], [r.high or 0 for r in known.values()]
    axes.vlines(list(known), lows, highs, color=colour, linewidth=1)
    axes.set_ylim(-0.02, 1.02)
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def render(figure: Figure, file: IO[Any], kind: str) -> None:
    """Write the same bytes for the same figure: no date, and no random ids."""
    with matplotlib.rc_context({"svg.hashsalt": "warchain"}):
        figure.savefig(file, format=kind, dpi=130, metadata=_METADATA[kind])

"""A textbook chain as a diagram: a walk between the two wins, by how many cards P1 has."""

from collections import defaultdict
from fractions import Fraction
from statistics import fmean
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from matplotlib.text import Text

from warchain import limits
from warchain.errors import LimitError
from warchain.game.deal import Deal
from warchain.pictures.canvas import COLOURS, new_figure
from warchain.results.chain import ABSORBING, ChainResult, reached
from warchain.results.quantity import short_fraction
from warchain.results.result import OUTCOME_LABELS, heading

Edges = dict[tuple[int, int], Fraction]  # nodes are the states, then the absorbing states
Point = tuple[float, float]  # in inches

_ROW = 0.52
_ARROW = 1.7  # the gap between two columns
_LETTER = 0.07
_SWEEPS = 20
_BEND = 0.07  # keeps an arrow apart from the one that comes back
_KEY = "Bold states can be dealt. An arrow is one round; one without a number is certain."


def chain_figure(result: ChainResult) -> Figure:
    size = len(result.states)
    if size > limits.DRAWN_STATES:
        raise LimitError(
            f"a chain of {size:,} states is too large to draw: the limit is "
            f"{limits.DRAWN_STATES}.\nTry a smaller --deck such as 2x2 or 4x1, "
            "or `warchain export war.dot` for Graphviz"
        )
    edges = {
        (node, target): probability
        for node, (q, r) in enumerate(zip(result.q, result.r, strict=True))
        for target, probability in enumerate(q + r)
        if probability
    }
    held = [len(deal.p1 + deal.piles[0]) for deal in map(Deal, result.states)]
    counts = sorted(set(held))
    stacks = [[node for node in range(size) if held[node] == count] for count in counts]
    step = _ARROW + _LETTER * (5 + max(map(len, result.states), default=0))
    tall = _ROW * max([3, *map(len, stacks)])
    places = _untangled(stacks, edges, step, tall) | _absorbing_places(result, stacks, step, tall)

    left, right = -0.8, step * (len(stacks) + 1) + 0.8
    bottom, top = min(-tall / 2, *(y for _, y in places.values())) - 0.4, tall / 2 + 0.4
    title = heading(result.deck, result.rules, result.deal, result.holding)
    figure = new_figure(max(right - left, 7), top - bottom + 1, title)
    figure.supxlabel(_KEY, fontsize="small", color="0.35")
    axes = figure.add_subplot(xlim=(left, right), ylim=(bottom, top))
    axes.set_axis_off()
    for column, count in enumerate(counts, 1):
        axes.text(column * step, top - 0.2, f"P1 has {count}", ha="center", color="0.35")
    boxes = {node: _box(axes, result, node, place) for node, place in places.items()}
    for (node, target), probability in edges.items():
        if target >= size:
            colour = COLOURS[ABSORBING[target - size]]
        else:
            gain = held[target] - held[node]
            colour = COLOURS["p1" if gain > 0 else "p2" if gain < 0 else "undecided"]
        _arrow(axes, boxes[node], boxes[target], probability, colour)
    return figure


def _untangled(stacks: list[list[int]], edges: Edges, step: float, tall: float) -> dict[int, Point]:
    """Sort each column by its neighbours' mean height, so that fewer arrows cross."""
    neighbours = defaultdict(list)
    for node, target in edges:
        neighbours[node].append(target)
        neighbours[target].append(node)
    places: dict[int, Point] = {}

    def pull(node: int) -> float:
        return fmean([places[other][1] for other in neighbours[node] if other in places] or [0])

    for _ in range(_SWEEPS):
        for column, stack in enumerate(stacks, 1):
            for at, node in enumerate(sorted(stack, key=pull, reverse=True)):
                places[node] = column * step, tall * (0.5 - (at + 0.5) / len(stack))
    return places


def _absorbing_places(
    result: ChainResult, stacks: list[list[int]], step: float, tall: float
) -> dict[int, Point]:
    wide = step * (len(stacks) + 1)
    # Between two columns, so that arrows to them do not run down a column.
    below = -tall / 2 - 0.6
    places = [(wide, 0.0), (0.0, 0.0), (wide / 2 - step / 2, below), (wide / 2 + step / 2, below)]
    if len(stacks) % 2 == 0:
        places[2:] = (wide / 2, below), (wide / 2 + step, below)
    return {len(result.states) + end: places[end] for end in reached(result)}


def _box(axes: Axes, result: ChainResult, node: int, place: Point) -> Text:
    if node < len(result.states):
        text, dealt = f"s{node + 1}:  {result.states[node]}", bool(result.start[node])
        font: dict[str, Any] = {"fontsize": 9, "weight": "bold" if dealt else "normal"}
        frame = {"facecolor": "white", "edgecolor": "0.25", "linewidth": 1.5 if dealt else 0.6}
    else:
        ending = ABSORBING[node - len(result.states)]
        text, font = OUTCOME_LABELS[ending], {"fontsize": 11, "weight": "bold", "color": "white"}
        frame = {"facecolor": COLOURS[ending], "edgecolor": "none"}
    box = {"boxstyle": "round,pad=0.35", **frame}
    drawn = axes.text(*place, text, ha="center", va="center", bbox=box, zorder=4, **font)
    drawn.set_in_layout(False)
    return drawn


def _arrow(axes: Axes, source: Text, target: Text, probability: Fraction, colour: str) -> None:
    (x, y), (to_x, to_y) = source.get_position(), target.get_position()
    if x == to_x:  # round the right-hand side of the column
        x, to_x = x + _half_width(source), x + _half_width(target)
        if source is target:
            y, to_y = y - 0.08, y + 0.08
        bend = 0.7 / (to_y - y)
    else:
        side = 1 if to_x > x else -1
        x, to_x = x + side * _half_width(source), to_x - side * _half_width(target)
        y, to_y = y - side * 0.04, to_y - side * 0.04
        bend = _BEND
    style: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 11, "shrinkA": 0, "shrinkB": 1}
    curve = f"arc3,rad={bend}"
    axes.add_patch(
        FancyArrowPatch((x, y), (to_x, to_y), connectionstyle=curve, color=colour, **style)
    )
    if probability != 1:
        along = 0.3  # near the tail, where it is plain which arrow is meant
        bulge = 2 * along * (1 - along) * bend
        axes.text(
            x + along * (to_x - x) + bulge * (to_y - y),
            y + along * (to_y - y) - bulge * (to_x - x),
            short_fraction(probability),
            fontsize=7,
            ha="center",
            va="center",
            bbox={"facecolor": "white", "edgecolor": "none", "pad": 0.5},
        )


def _half_width(box: Text) -> float:
    """In inches, frame included."""
    return box.get_window_extent().width / box.figure.dpi / 2 + 0.07

"""A textbook chain as a diagram: a walk between the two wins, by how many cards P1 has."""

from collections import defaultdict
from fractions import Fraction
from statistics import fmean, median_low
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from matplotlib.text import Text

from warchain import limits
from warchain.errors import LimitError
from warchain.game.deal import Deal
from warchain.odds.chains.export import export_chain
from warchain.odds.chains.export_result import ENDINGS
from warchain.odds.chains.textbook_result import ChainResult, closed_states
from warchain.pictures.canvas import COLOURS, new_figure
from warchain.reports.quantity import short_fraction
from warchain.result import OUTCOME_LABELS, asked

Edges = dict[tuple[int, int], Fraction]  # by (source, target), numbered as in an export
Point = tuple[float, float]  # in inches
Places = dict[int, Point]  # by node

_ROW = 0.52  # this and the next two are in inches
_ARROW = 1.7  # the gap between two columns
_LETTER = 0.07  # the width of one character
_SWEEPS = 20  # how often each column is sorted
_BEND = 0.07  # keeps an arrow apart from the one that comes back
_NUMBERED = 40  # with more uncertain arrows than this, numbers would hide one another
_CLOSED_FILL = "#F6E4EE"


def chain_figure(result: ChainResult) -> Figure:
    """Unlike the matrices, the diagram shows closed classes state by state."""
    _check_size(result)
    chain = export_chain(result.question)
    states = range(len(ENDINGS), len(chain.labels))
    edges = {(node, target): p for node in states for target, p in chain.rows[node]}
    held = {node: _p1_cards(chain.labels[node]) for node in states}
    counts = sorted(set(held.values()))
    columns = [[node for node in states if held[node] == count] for count in counts]
    step = _ARROW + _LETTER * (5 + max(map(len, chain.labels)))
    height = _ROW * max(3, *map(len, columns))
    places = _untangled(columns, edges, step, height)
    places |= _ending_places(places, edges, step, height)

    left, right = -0.8, step * (len(columns) + 1) + 0.8
    bottom, top = min(-height / 2, *(y for _, y in places.values())) - 0.4, height / 2 + 0.4
    fields = asked(result.question)
    title = "\n".join(f"{label}: {text}" for label, text in fields.items() if label != "Rules")
    figure = new_figure(right - left, top - bottom + 1.2, title)
    axes = figure.add_subplot(xlim=(left, right), ylim=(bottom, top))
    axes.set_axis_off()
    for column, count in enumerate(counts, 1):
        axes.text(column * step, top - 0.2, f"P1 has {count}", ha="center", color="0.35")
    boxes = {
        node: _box(axes, result, chain.labels[node], dealt=bool(chain.start[node]), place=place)
        for node, place in places.items()
    }
    crowded = sum(p != 1 for p in edges.values()) > _NUMBERED
    for (node, target), p in edges.items():
        if target in held:
            gain = held[target] - held[node]
            colour = COLOURS["p1" if gain > 0 else "p2" if gain < 0 else "undecided"]
        else:
            colour = COLOURS[ENDINGS[target]]
        even = all(other == p for _, other in chain.rows[node])
        number = "" if p == 1 or (crowded and even) else short_fraction(p)
        _arrow(axes, source=boxes[node], target=boxes[target], number=number, colour=colour)
    figure.supxlabel(_key(result, crowded), fontsize="small", color="0.35")
    return figure


def _check_size(result: ChainResult) -> None:
    states = len(result.states) + len(closed_states(result))
    sizes = (
        ("states", states, limits.DRAWN_STATES),
        ("cards", result.deck.cards, limits.DRAWN_CARDS),
    )
    for unit, size, limit in sizes:
        if size > limit:
            raise LimitError(
                f"a chain of {size:,} {unit} is too large to draw: the limit is {limit}.\n"
                "Try fewer cards, such as --deck 2x2 or 4x1, or `warchain export war.dot`"
            )


def _p1_cards(label: str) -> int:
    deal = Deal(label)
    return len(deal.p1 + deal.piles[0])


def _key(result: ChainResult, crowded: bool) -> str:
    states = "Bold states can be dealt."
    if result.closed_classes:
        states += " Pink states are in a closed class: the game never ends."
    plain = "those of a state are equally likely" if crowded else "it is certain"
    return f"{states}\nAn arrow is one round. Without a number, {plain}."


def _untangled(columns: list[list[int]], edges: Edges, step: float, height: float) -> Places:
    """Sort each column by its neighbours' mean height, so that fewer arrows cross."""
    neighbours = defaultdict(list)
    for node, target in edges:
        neighbours[node].append(target)
        neighbours[target].append(node)
    places: Places = {}

    def neighbours_height(node: int) -> float:
        return fmean([places[other][1] for other in neighbours[node] if other in places] or [0])

    for _ in range(_SWEEPS):
        for column, nodes in enumerate(columns, 1):
            for at, node in enumerate(sorted(nodes, key=neighbours_height, reverse=True)):
                places[node] = column * step, height * (0.5 - (at + 0.5) / len(nodes))
    return places


def _ending_places(places: Places, edges: Edges, step: float, height: float) -> Places:
    p1, p2, draw = range(len(ENDINGS))
    endings = {p1: (max(x for x, _ in places.values()) + step, 0.0), p2: (0.0, 0.0)}
    if drawing := [places[node][0] for node, target in edges if target == draw]:
        # Under a gap, so that arrows to it do not run down a column.
        endings[draw] = median_low(drawing) + step / 2, -height / 2 - 0.5
    return endings


def _box(axes: Axes, result: ChainResult, label: str, dealt: bool, place: Point) -> Text:
    font: dict[str, Any] = {"fontsize": 9, "weight": "bold" if dealt else "normal"}
    frame = {"facecolor": "white", "edgecolor": "0.25", "linewidth": 1.5 if dealt else 0.6}
    if label in ENDINGS:
        text, font = OUTCOME_LABELS[label], {"fontsize": 11, "weight": "bold", "color": "white"}
        frame = {"facecolor": COLOURS[label], "edgecolor": "none"}
    elif label in result.states:
        text = f"s{result.states.index(label) + 1}:  {label}"
    else:
        text = label
        frame |= {"facecolor": _CLOSED_FILL, "edgecolor": COLOURS["loop"]}
    box = {"boxstyle": "round,pad=0.35", **frame}
    drawn = axes.text(*place, text, ha="center", va="center", bbox=box, zorder=4, **font)
    drawn.set_in_layout(False)
    return drawn


def _arrow(axes: Axes, source: Text, target: Text, number: str, colour: str) -> None:
    (x, y), (to_x, to_y) = source.get_position(), target.get_position()
    side = 1 if to_x > x else -1
    if x == to_x:  # round the right-hand side of the column
        x, to_x = x + _half_width(source), x + _half_width(target)
        if source is target:
            y, to_y = y - 0.08, y + 0.08
        bend = 0.7 / (to_y - y)
    elif target.get_text() == OUTCOME_LABELS["draw"]:  # from above
        x, to_y, bend = x + side * _half_width(source), to_y + 0.14, -side * _BEND
    else:
        x, to_x = x + side * _half_width(source), to_x - side * _half_width(target)
        y, to_y = y - side * 0.04, to_y - side * 0.04
        bend = _BEND
    style: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 11, "shrinkA": 0, "shrinkB": 1}
    curve = f"arc3,rad={bend}"
    axes.add_patch(
        FancyArrowPatch((x, y), (to_x, to_y), connectionstyle=curve, color=colour, **style)
    )
    if number:
        along = 0.3  # near the tail, where it is plain which arrow is meant
        bulge = 2 * along * (1 - along) * bend
        axes.text(
            x + along * (to_x - x) + bulge * (to_y - y),
            y + along * (to_y - y) - bulge * (to_x - x),
            number,
            fontsize=7,
            ha="center",
            va="center",
            bbox={"facecolor": "white", "edgecolor": "none", "pad": 0.5},
        )


def _half_width(box: Text) -> float:
    """In inches, frame included."""
    return box.get_window_extent().width / box.figure.dpi / 2 + 0.07

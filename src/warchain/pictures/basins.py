"""The state graph under fixed rules: the trees of states that flow into each ending and cycle.

A *basin* is all the states that lead to one ending or one cycle, which is its *core*.
"""

import cmath
import math
from collections import Counter
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Circle

from warchain import limits
from warchain.errors import LimitError
from warchain.game.setup import Setup
from warchain.odds.chains.export_result import ENDINGS
from warchain.odds.chains.ordered_chain import Limit, OrderedChain, build_ordered_chain
from warchain.pictures.canvas import COLOURS
from warchain.result import OUTCOME_LABELS, counted

_LIMIT = Limit("draw", limits.BASIN_DEALS, limits.BASIN_STATES, limits.BASIN_STATES, instead="")
_GAP = 1.06  # of a basin's radius, kept clear around it
_WIDE = 1.5  # the whole picture's preferred width, for a height of 1


class _Basin(NamedTuple):
    outcome: str
    core: list[int]  # an ending, or a cycle in the order played
    places: dict[int, complex]  # within the unit circle

    @property
    def radius(self) -> float:
        """Area goes by states, with a little extra so that the smallest can be seen."""
        return math.sqrt(len(self.places) + 4)


def drawable_chain(setup: Setup) -> OrderedChain | None:
    """The chain for `draw_basins`, or None if the rules are random or it is too large."""
    if setup.variant.rules.random:
        return None
    try:
        return build_ordered_chain(setup, _LIMIT)
    except LimitError:
        return None


def draw_basins(axes: Axes, chain: OrderedChain) -> None:
    """One disc a basin. Each state is a dot, one ring further out than the state it leads to."""
    basins = sorted(_basins(chain), key=lambda basin: -len(basin.places))
    centres = _packed([basin.radius * _GAP for basin in basins])
    dot = min(12.0, 4_000 / len(chain.nodes))
    for basin, centre in zip(basins, centres, strict=True):
        _draw(axes, chain, basin, centre=centre, dot=dot)
    axes.set_title(
        f"Where each of {counted(len(chain.nodes) - len(ENDINGS), 'state')} leads: "
        "a step inward is a round",
        fontsize="medium",
        loc="left",
    )
    axes.margins(0.02)
    axes.set_aspect("equal", adjustable="datalim")
    axes.set_axis_off()
    axes.legend(
        handles=_key(chain, basins),
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=2,
        frameon=False,
        fontsize="small",
    )


def _basins(chain: OrderedChain) -> list[_Basin]:
    graph = nx.DiGraph((node, row[0][0]) for node, row in enumerate(chain.rows))
    basins = []
    for members in nx.attracting_components(graph):
        core = [node for node, _ in nx.find_cycle(graph, min(members))]
        outcome = ENDINGS[core[0]] if core[0] < len(ENDINGS) else "loop"
        places = _radial(graph, core, ring=outcome == "loop")
        if outcome == "loop" or len(places) > 1:  # an ending may never happen
            basins.append(_Basin(outcome, core, places))
    return sorted(basins, key=lambda basin: basin.core)


def _radial(graph: Any, core: list[int], ring: bool) -> dict[int, complex]:
    """Give each leaf an equal angle, and each other state the middle of its leaves' wedge."""
    layers = list(nx.bfs_layers(graph.reverse(copy=False), core))
    inner = set(core)
    children = {
        node: [other for other in graph.predecessors(node) if other not in inner]
        for layer in layers
        for node in layer
    }
    leaves: dict[int, int] = {}
    for layer in reversed(layers):
        for node in layer:
            leaves[node] = sum(leaves[other] for other in children[node]) or 1

    first: dict[int, int] = {}  # the leaf at which a state's wedge begins

    def share_out(nodes: list[int], leaf: int) -> int:
        for node in nodes:
            first[node] = leaf
            leaf += leaves[node]
        return leaf

    turn = math.tau / share_out(core, 0)
    # A cycle takes more of its disc the more of the basin it is.
    hole = max(0.35, 0.9 * len(core) / len(leaves)) if ring else 0.0
    # Most states are near the core, so those rings get the most room.
    within = np.cumsum([0, *(math.sqrt(len(layer)) for layer in layers[1:])])
    places = {}
    for depth, layer in enumerate(layers):
        radius = hole + (1 - hole) * within[depth] / max(within[-1], 1)
        for node in layer:
            share_out(children[node], first[node])
            places[node] = cmath.rect(radius, turn * (first[node] + leaves[node] / 2))
    return places


def _packed(radii: list[float]) -> list[complex]:
    """Centres for discs, largest first: each touches an earlier one, as near the middle as fits."""
    centres, sizes = np.zeros(1, complex), np.array(radii)
    around = np.exp(1j * np.linspace(0, math.tau, 36, endpoint=False))
    for count, radius in enumerate(radii[1:], 1):
        reach = sizes[:count] + radius
        middle = np.average(centres, weights=sizes[:count] ** 2)
        spots = (centres[:, None] + reach[:, None] * around).ravel()
        offsets = spots - middle
        spots = spots[np.argsort(np.hypot(offsets.real / _WIDE, offsets.imag), kind="stable")]
        for batch in np.array_split(spots, count):
            free = (abs(batch[:, None] - centres) > reach * 0.999).all(axis=1)
            if free.any():
                centres = np.append(centres, batch[free][0])
                break
    return list(centres)


def _draw(axes: Axes, chain: OrderedChain, basin: _Basin, centre: complex, dot: float) -> None:
    spots = {node: centre + basin.radius * place for node, place in basin.places.items()}
    points = {node: (spot.real, spot.imag) for node, spot in spots.items()}
    core = set(basin.core)
    lines = [(points[node], points[chain.rows[node][0][0]]) for node in points if node not in core]
    colour, width = COLOURS[basin.outcome], 0.2 + math.sqrt(dot) / 6
    axes.add_collection(LineCollection(lines, colors=colour, linewidths=width, alpha=0.7))
    xs, ys = zip(*points.values(), strict=True)
    axes.scatter(xs, ys, s=dot, color=colour, linewidths=0, zorder=2)
    if basin.outcome == "loop":
        # A circle through its states, since straight lines would flatten a short cycle.
        middle, radius = (centre.real, centre.imag), abs(spots[basin.core[0]] - centre)
        axes.add_patch(Circle(middle, radius, fill=False, color="0.15", linewidth=width * 1.6))
    else:
        x, y = points[basin.core[0]]
        axes.scatter(x, y, s=20 + 3 * dot, color=colour, edgecolors="0.15", zorder=3)


def _key(chain: OrderedChain, basins: list[_Basin]) -> list[Line2D]:
    deals: Counter[str] = Counter()
    for basin in basins:
        deals[basin.outcome] += sum(chain.weights.get(node, 0) for node in basin.places)
    cycles = counted(sum(basin.outcome == "loop" for basin in basins), "cycle")
    names = OUTCOME_LABELS | {"loop": f"loop ({cycles}, in black)"}
    return [
        Line2D([], [], marker="o", color=colour, label=f"{names[name]}: {counted(count, 'deal')}")
        for name, colour in COLOURS.items()
        if (count := deals[name])
    ]

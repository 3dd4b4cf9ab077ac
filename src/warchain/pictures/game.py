"""One game: the hands over time, the cards round by round, and a small loop as a ring."""

from itertools import chain, islice

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyBboxPatch, Polygon
from matplotlib.ticker import MaxNLocator

from warchain import limits
from warchain.cycles.explanations.endings import cards_held, outcome_text
from warchain.engine.playing.result import PlayResult, traced_rounds
from warchain.errors import LimitError
from warchain.game.chance import Stream
from warchain.game.setup import set_up
from warchain.game.state import State
from warchain.game.variant import Variant
from warchain.game.whole_game import rounds_of
from warchain.pictures.canvas import COLOURS, label, new_figure
from warchain.pictures.ring import Ring, ring_of
from warchain.result import counted

_COLUMNS = 160  # rounds in the picture of the cards
_AFTER_ENTRY = 80
_RING_POINTS = 340  # the room for a ring, each way
_NAMED_COLUMNS, _NAMED_ROWS = 41, 24  # the most cells in which a rank can still be read


def game_figure(result: PlayResult) -> Figure:
    """P1's share of the cards over time, above every card in the last rounds drawn."""
    setup = set_up(None, result.rules, result.deal)
    entry, period = result.entry or 0, result.period or 0
    after_entry = max(entry // 3, min(3 * period, _AFTER_ENTRY))
    rounds = entry + after_entry if period else traced_rounds(result)
    if rounds > limits.DRAWN_ROUNDS:
        raise LimitError(
            f"a picture takes at most {limits.DRAWN_ROUNDS:,} rounds, and this game needs "
            f"{rounds:,}; draw its start with --max-rounds {limits.DRAWN_ROUNDS // 2}"
        )
    last = min(rounds, entry + _AFTER_ENTRY) if period else rounds
    columns = range(max(0, last - _COLUMNS), last + 1)
    played = islice(rounds_of(setup.start, setup.variant, Stream(result.seed or 0)), rounds)
    counts, states = [], []
    for number, state in enumerate(chain([setup.start], (each.after for each in played))):
        if result.rules.one_pass:
            counts.append([len(pile) for pile in state.piles])
            state = State(state.hands)  # won cards are out of play
        else:
            counts.append(cards_held(state))
        if number in columns:
            states.append(state)

    ring = ring_of(result)
    figure = new_figure(
        12 if ring else 9, 6 if ring else 7, f"{result.rules}\n{outcome_text(result)}"
    )
    grid = figure.add_gridspec(2, 2 if ring else 1, height_ratios=(1, 2.2))
    above, below = figure.add_subplot(grid[0, 0]), figure.add_subplot(grid[1, 0])
    if ring:
        _draw_ring(figure.add_subplot(grid[:, 1]), ring, period)
    _draw_counts(above, counts, result)
    _draw_cards(below, states, columns[0], setup.variant)
    # Below, the line is at the edge of a column, to keep its cells clear.
    for axes, edge in ((above, entry), (below, entry - 0.5)):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        if period:
            axes.axvline(edge, color=COLOURS["loop"], linewidth=2, label="the loop begins")
    if period or result.rules.one_pass:
        above.legend(frameon=False, loc="best")
    return figure


def _draw_counts(axes: Axes, counts: list[list[int]], result: PlayResult) -> None:
    """`counts` has both players' cards after each round or, in one pass, the cards won."""
    p1, p2 = zip(*counts, strict=True)
    if result.rules.one_pass:
        axes.plot(p1, color=COLOURS["p1"], label="P1")
        axes.plot(p2, color=COLOURS["p2"], label="P2")
        label(axes, "Cards won", "round", "cards")
    else:
        axes.plot(p1, color=COLOURS["p1"], linewidth=1)
        label(axes, "P1's share of the cards", "round", "cards")
    axes.axhline(result.deck.cards / 2, color="0.8", linewidth=0.8, zorder=0)
    axes.set(xlim=(0, len(counts) - 1), ylim=(0, result.deck.cards))


def _draw_cards(axes: Axes, states: list[State], first: int, variant: Variant) -> None:
    """A column a round. The two top cards meet at the middle line."""
    hands = [[state.hands[seat] + state.piles[seat] for state in states] for seat in (0, 1)]
    up, down = (max(1, *map(len, columns)) for columns in hands)
    grid = np.full((down + up, len(states)), np.nan)
    for column, (p1, p2) in enumerate(zip(*hands, strict=True)):
        grid[down - len(p2) : down + len(p1), column] = p2[::-1] + p1
    top = len(variant.names) - 1
    picture = axes.imshow(
        grid,
        origin="lower",
        extent=(first - 0.5, first + len(states) - 0.5, -down, up),
        aspect="auto",
        interpolation="none",
        vmin=0,
        vmax=max(top, 1),
    )
    if len(states) <= _NAMED_COLUMNS and down + up <= _NAMED_ROWS:
        size = min(10.0, 330 / len(states) / max(map(len, variant.names)), 170 / (down + up))
        for row, column in np.argwhere(~np.isnan(grid)):
            card = int(grid[row, column])
            ink = "black" if card > top / 2 else "white"  # the colours run from dark to light
            place = first + column, row - down + 0.5
            axes.text(*place, variant.names[card], color=ink, size=size, ha="center", va="center")
    axes.axhline(0, color="white", linewidth=1.5)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(lambda depth, _: f"{abs(depth):.0f}")
    label(axes, "Every card: P1's above the line, P2's below", "round", "depth in the hand")
    cards = range(0, top + 1, top // 13 + 1)
    bar = axes.figure.colorbar(picture, ax=axes, label="card", pad=0.01, aspect=30)
    bar.set_ticks(cards, labels=variant.write(cards))


def _draw_ring(axes: Axes, ring: Ring, period: int) -> None:
    start, end = ring.corners
    axes.set(xlim=(start.real, end.real), ylim=(end.imag, start.imag), aspect="equal")
    axes.set_axis_off()
    label(axes, ring.caption, "", "")
    size = 14 * _RING_POINTS / max((end - start).real, (end - start).imag)
    axes.plot(np.real(ring.tail), np.imag(ring.tail), color="0.6", linewidth=2, zorder=0)
    axes.add_patch(Circle((0, 0), ring.radius, fill=False, color=COLOURS["loop"], linewidth=3))
    axes.text(0, 0, f"a loop of\n{counted(period, 'round')}", size=size, ha="center", va="center")
    for arrow in ring.arrows:
        axes.add_patch(Polygon([(point.real, point.imag) for point in arrow], color="0.35"))
    for box in ring.boxes:
        corner = box.place - ring.size / 2
        shape = (corner.real, corner.imag), ring.size.real, ring.size.imag
        axes.add_patch(FancyBboxPatch(*shape, "round,pad=0,rounding_size=7", fc="white", ec="0.6"))
        for line in box.lines:
            axes.text(
                box.place.real,
                box.place.imag + line.down,
                line.text,
                color=COLOURS.get(line.kind, "0.35"),
                size=size * (1 if line.kind in COLOURS else 0.8),
                ha="center",
                va="center",
            )

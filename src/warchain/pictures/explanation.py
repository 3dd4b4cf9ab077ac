"""Why a rule set ties: alternation, changed rules and smaller decks."""

from collections.abc import Sequence
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from warchain.cycles.explanations.figures import TieRate, fewest_ties_first
from warchain.cycles.explanations.rules_result import RulesExplanation, own_rate
from warchain.pictures.canvas import COLOURS, Panel, draw_rates, label, new_figure
from warchain.pictures.odds import draw_periods, sample_title


def rules_figure(result: RulesExplanation) -> Figure:
    left: list[Panel] = []
    if any(each.looping or each.ending for each in result.passes):
        left.append(partial(draw_alternation, result=result))
    if result.periods:
        but = ", stalemates aside" * bool(result.stalemate)
        left.append(partial(draw_periods, periods=result.periods, but=but))
    left.append(partial(draw_decks, result=result))
    figure = new_figure(11, 9, sample_title(result, result.games))
    grid = figure.add_gridspec(len(left), 2)
    for row, panel in enumerate(left):
        panel(figure.add_subplot(grid[row, 0]))
    draw_changes(figure.add_subplot(grid[:, 1]), result)
    return figure


def draw_alternation(axes: Axes, result: RulesExplanation) -> None:
    for fate, colour, name in (("looping", "loop", "that loop"), ("ending", "p1", "that end")):
        rates = {each.number: getattr(each, fate) for each in result.passes}
        if any(rates.values()):
            draw_rates(axes, rates, COLOURS[colour], f"games {name}")
    axes.axhline(0.5, color="0.6", linewidth=0.8, linestyle="--", label="a tossed coin")
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.legend(frameon=False, fontsize="small", loc="lower right")
    label(axes, "Rounds won by the last round's loser", f"pass of {result.pass_rounds} rounds", "")


def draw_changes(axes: Axes, result: RulesExplanation) -> None:
    _draw_ties(axes, fewest_ties_first(result.changes))
    axes.axvline(own_rate(result).tie.value, color="0.3", linewidth=1, linestyle="--")
    label(axes, "Ties with one rule changed", "the dashed line is for no change", "")


def draw_decks(axes: Axes, result: RulesExplanation) -> None:
    _draw_ties(axes, [*result.decks, own_rate(result)])
    label(axes, "Ties by deck", "" if result.solved else "the last is sampled", "")


def _draw_ties(axes: Axes, rates: Sequence[TieRate]) -> None:
    rows, loops = range(len(rates)), [rate.loop.value for rate in rates]
    draws, ties = [rate.draw.value for rate in rates], [rate.tie.value for rate in rates]
    axes.barh(rows, loops, color=COLOURS["loop"], label="loops")
    axes.barh(rows, draws, left=loops, color=COLOURS["draw"], label="draws")
    if any(undecided := [rate.undecided_share for rate in rates]):
        axes.barh(rows, undecided, left=ties, color=COLOURS["undecided"], label="undecided")
    lows, highs = [rate.tie.low or 0 for rate in rates], [rate.tie.high or 0 for rate in rates]
    axes.hlines(rows, lows, highs, color="black", linewidth=1)
    axes.set_yticks(rows, [rate.label for rate in rates], fontsize="small")
    axes.set(xlim=(0, 1), ylim=(len(rates) - 0.4, -0.6))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False, fontsize="small", loc="upper right")

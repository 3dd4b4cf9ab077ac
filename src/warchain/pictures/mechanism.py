"""Why a rule set ties: alternation, changed rules and smaller decks."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from warchain.explanations.result import RulesExplanation, TieRate, own_rate
from warchain.pictures.canvas import COLOURS, draw_rates, label, new_figure
from warchain.pictures.odds import draw_periods, sample_title


def rules_figure(result: RulesExplanation) -> Figure:
    figure = new_figure(11, 9, sample_title(result, result.games))
    axes = figure.subplot_mosaic("ac;pc;dc")
    draw_alternation(axes["a"], result)
    draw_periods(axes["p"], result.periods)
    draw_decks(axes["d"], result)
    draw_changes(axes["c"], result)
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
    _draw_ties(axes, sorted(result.changes, key=lambda change: change.tie.value))
    axes.axvline(result.tie.value, color="0.3", linewidth=1, linestyle="--")
    label(axes, "Ties with one rule changed", "the dashed line is for no change", "")


def draw_decks(axes: Axes, result: RulesExplanation) -> None:
    _draw_ties(axes, [*result.decks, own_rate(result)])
    label(axes, "Ties by deck", "the last is sampled", "")


def _draw_ties(axes: Axes, rates: Sequence[TieRate]) -> None:
    rows, loops = range(len(rates)), [rate.loop.value for rate in rates]
    draws = [rate.tie.value - rate.loop.value for rate in rates]
    axes.barh(rows, loops, color=COLOURS["loop"], label="loops")
    axes.barh(rows, draws, left=loops, color=COLOURS["draw"], label="draws")
    lows, highs = [rate.tie.low or 0 for rate in rates], [rate.tie.high or 0 for rate in rates]
    axes.hlines(rows, lows, highs, color="black", linewidth=1)
    axes.set_yticks(rows, [rate.label for rate in rates], fontsize="small")
    axes.set(xlim=(0, 1), ylim=(len(rates) - 0.4, -0.6))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False, fontsize="small", loc="upper right")

"""Exact and sampled results: lengths, periods, and win rates by the cards dealt."""

import textwrap
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from warchain.game.setup import set_up
from warchain.odds.result import ExactResult
from warchain.odds.symbolic import SymbolicResult, forms
from warchain.pictures.basins import draw_basins, drawable_chain
from warchain.pictures.canvas import COLOURS, draw_rates, label, new_figure
from warchain.result import OUTCOME_LABELS, Result, cap_text, counted, p1_holds, ranks_named
from warchain.sampling.result import SimulateResult
from warchain.support.quantity import Quantity

_BINS = 70
_PERIODS = 12
_SHOWN_SHARE = 0.995  # of the games that end

Panel = Callable[[Axes], None]


def sample_figure(result: SimulateResult) -> Figure:
    shares = {rounds: games / result.games for rounds, games in result.lengths.items()}
    panels: list[Panel] = [
        partial(_draw_lengths, shares=shares, later=0),
        partial(draw_periods, periods=result.periods),
    ]
    for group, rates in (
        ("top rank", result.p1_by_top_cards),
        ("bottom rank", result.p1_by_bottom_cards),
        ("top three ranks", result.p1_by_top_three_ranks),
    ):
        if sum(map(bool, rates)) > 1:
            cards = ranks_named(result.deck, result.rules, group)
            panels.append(partial(_draw_wins, cards=cards, rates=rates))
    return _panels(sample_title(result, result.games), panels)


def exact_figure(result: ExactResult) -> Figure:
    panels: list[Panel]
    if isinstance(result, SymbolicResult):
        panels = [partial(_draw_odds_by_chance, result=result)]
        if result.mean_rounds:
            panels.append(partial(_draw_mean_by_chance, result=result))
        return _panels(_title(result, "Exact, for 0 < p < 1"), panels)
    shares = {rounds: chance.value for rounds, chance in (result.lengths or {}).items()}
    later = result.left_over.value if result.left_over else 0
    panels = [
        partial(_draw_lengths, shares=shares, later=later),
        partial(_draw_outcomes, result=result),
    ]
    if result.margins:
        panels.append(partial(_draw_margins, margins=result.margins))
    exact = f"Exact, by the {result.method} method"
    title = _title(result, "Within proved bounds" if result.method == "certified" else exact)
    setup = set_up(result.deck, result.rules, result.deal, result.holding, result.hand_size)
    chain = None if result.cap else drawable_chain(setup)  # basins are of games played out
    if chain is None:
        return _panels(title, panels)
    figure = new_figure(10, 11, title)
    above = "abc"[: len(panels)]
    axes = figure.subplot_mosaic([[*above], ["z"] * len(above)], height_ratios=(1, 2.2))
    panels.append(partial(draw_basins, chain=chain))
    for name, panel in zip(above + "z", panels, strict=True):
        panel(axes[name])
    return figure


def sample_title(result: Result, games: int) -> str:
    how = f"{counted(games, 'sampled game')}, seed {result.seed}; bars are 95% intervals"
    return _title(result, how)


def _title(result: Result, how: str) -> str:
    lines = [f"Deck {result.deck}, {result.rules}"]
    if result.deal is not None:
        lines.append(f"The deal {textwrap.shorten(str(result.deal), 150, placeholder=' ...')}")
    if held := p1_holds(result.holding, result.hand_size):
        lines.append(f"P1 holds {textwrap.shorten(held, 150, placeholder=' ...')}")
    if isinstance(result, ExactResult | SimulateResult) and result.cap:
        lines.append(f"A {cap_text(result.cap, result.capped_as)}")
    return "\n".join([*lines, how])


def _panels(title: str, panels: Sequence[Panel]) -> Figure:
    """Two in the first row, and the rest in a second."""
    rows = list(filter(None, (panels[:2], panels[2:])))
    figure = new_figure(10, 0.5 + 3.4 * len(rows), title)
    grid = figure.add_gridspec(len(rows), 1)
    for place, row in enumerate(rows):
        columns = grid[place].subgridspec(1, len(row))
        for number, panel in enumerate(row):
            panel(figure.add_subplot(columns[number]))
    return figure


def _draw_lengths(axes: Axes, shares: Mapping[int, float], later: float) -> None:
    """`later` is the share of games that end after the lengths listed."""
    if not shares:
        return _draw_message(axes, "Lengths", "No game ends so soon" if later else "No game ended")
    rounds, weights = np.array(list(shares)), np.array(list(shares.values()))
    reach = rounds[np.searchsorted(np.cumsum(weights), _SHOWN_SHARE * weights.sum())]
    width = 1 if reach <= _BINS else 2 * -(-reach // (2 * _BINS))  # even, as lengths often are
    edges = np.arange(0, reach + width, width) + 0.5
    axes.hist(rounds, edges.tolist(), weights=weights, color=COLOURS["p1"])
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    left_out = (weights[rounds > edges[-1]].sum() + later) / (weights.sum() + later)
    rounded_up = np.ceil(1000 * left_out) / 1000
    cut = f" (the longest {rounded_up:.1%} or less left out)" if left_out else ""
    label(axes, "Lengths of games that end", f"rounds{cut}", "share of all games")


def _draw_margins(axes: Axes, margins: Mapping[int, Quantity]) -> None:
    colours = [COLOURS["p1" if lead > 0 else "p2" if lead < 0 else "draw"] for lead in margins]
    axes.bar(list(margins), [chance.value for chance in margins.values()], 1.6, color=colours)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    label(axes, "Margins", "P1's won cards less P2's", "share of all games")


def draw_periods(axes: Axes, periods: Mapping[int, int]) -> None:
    if not periods:
        return _draw_message(axes, "Periods", "No game looped")
    commonest = Counter(periods).most_common()
    bars = {f"{period:,}": games for period, games in sorted(commonest[:_PERIODS])}
    if rest := commonest[_PERIODS:]:
        bars[f"{len(rest):,} more"] = sum(games for _, games in rest)
    drawn = axes.barh(list(bars), list(bars.values()), color=COLOURS["loop"], log=True)
    axes.bar_label(drawn, fmt="{:,.0f}", padding=2, fontsize="small")
    axes.set_xlim(0.5, 5 * max(bars.values()))
    axes.invert_yaxis()
    label(axes, "Periods of games that loop", "games", "period")


def _draw_wins(axes: Axes, cards: str, rates: Sequence[Quantity | None]) -> None:
    draw_rates(axes, dict(enumerate(rates)), COLOURS["p1"])
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    label(axes, "P1's wins, by the hand dealt", f"{cards} dealt to P1", "")


def _draw_outcomes(axes: Axes, result: ExactResult) -> None:
    rows = list(filter(None, result.by_top_cards))
    cards, floor = [odds.cards for odds in rows], np.zeros(len(rows))
    for name in ("p1", "draw", "loop", "undecided", "p2"):
        heights = [getattr(odds, name).value for odds in rows]
        if any(heights):
            axes.bar(cards, heights, bottom=floor, color=COLOURS[name], label=OUTCOME_LABELS[name])
        floor = floor + heights
    axes.set(xticks=cards, ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False, fontsize="small", loc="center left", bbox_to_anchor=(1, 0.5))
    top = ranks_named(result.deck, result.rules, "top rank")
    label(axes, "Outcomes, by the hand dealt", f"{top} dealt to P1", "")


def _draw_odds_by_chance(axes: Axes, result: SymbolicResult) -> None:
    chances = [Fraction(step, 200) for step in range(1, 200)]
    for name, form in forms(result).items():
        if name in COLOURS:
            values = [float(form.at(chance)) for chance in chances]
            axes.plot(np.array(chances, float), values, c=COLOURS[name], label=OUTCOME_LABELS[name])
            axes.plot(0, getattr(result.at_zero, name).value, "o", c=COLOURS[name])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False, fontsize="small", loc="center left", bbox_to_anchor=(1, 0.5))
    label(axes, "Outcomes; the dots are for p = 0", "shuffle chance p", "")


def _draw_mean_by_chance(axes: Axes, result: SymbolicResult) -> None:
    chances = np.geomspace(0.001, 0.999, 60).round(6)
    means = [float(forms(result)["mean_rounds"].at(float(chance))) for chance in chances]
    axes.plot(chances, means, color="0.2")
    axes.set(xscale="log", yscale="log" if max(means) > 10 * min(means) else "linear")
    label(axes, "Mean length of games that end", "shuffle chance p", "rounds")


def _draw_message(axes: Axes, title: str, text: str) -> None:
    label(axes, title, "", "")
    axes.text(0.5, 0.5, text, ha="center", color="0.4", transform=axes.transAxes)
    axes.set(xticks=[], yticks=[])

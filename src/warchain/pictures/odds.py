"""Exact and sampled results: lengths, outcomes, periods, and win rates by the cards dealt."""

import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from warchain.game.setup import Setup
from warchain.odds.result import ExactResult
from warchain.odds.sampling.result import SimulateResult
from warchain.odds.steps.result import CustomResult
from warchain.odds.steps.war import PlayersResult
from warchain.odds.symbolic import SymbolicResult, forms
from warchain.pictures.basins import draw_basins, drawable_chain
from warchain.pictures.canvas import COLOURS, Panel, draw_rates, label, new_figure
from warchain.pictures.lengths import length_panels
from warchain.reports.quantity import Quantity
from warchain.result import (
    OUTCOME_LABELS,
    Result,
    cap_text,
    counted,
    outcome_label,
    p1_holds,
    ranks_named,
)

_PERIODS = _OUTCOMES = 12


def sample_figure(result: SimulateResult) -> Figure:
    panels = length_panels(result, result.lengths, games=result.games)
    if result.periods:
        panels.append(partial(draw_periods, periods=result.periods))
    for group, rates in (
        ("top rank", result.p1_by_top_cards),
        ("bottom rank", result.p1_by_bottom_cards),
        ("top three ranks", result.p1_by_top_three_ranks),
    ):
        if sum(map(bool, rates)) > 1:
            cards = ranks_named(result.deck, result.rules, group)
            panels.append(partial(_draw_wins, cards=cards, rates=rates))
    if not panels:
        chances = {OUTCOME_LABELS[name]: result.rate_seen(name) for name in result.counts}
        panels.append(partial(_draw_chances, chances=chances))
    return _panels(sample_title(result, result.games), panels)


def steps_figure(result: CustomResult) -> Figure:
    """For more than two players, or a user's own game."""
    panels = length_panels(result, result.lengths, result.left_over, result.games or 1)
    chances = result.outcomes
    how = "Within proved bounds" if result.method == "certified" else "Exact"
    if result.is_sampled:
        how = _sampled(result.games or 0, result.seed)
    title = f"Deck {result.deck}, {result.players} players\n{how}"
    if isinstance(result, PlayersResult):
        chances = {outcome_label(name): chance for name, chance in chances.items()}
        title = _title(result, how)
    return _panels(title, [*panels, partial(_draw_chances, chances=chances)])


def exact_figure(result: ExactResult) -> Figure:
    panels: list[Panel]
    if isinstance(result, SymbolicResult):
        panels = [partial(_draw_odds_by_chance, result=result)]
        if result.mean_rounds:
            panels.append(partial(_draw_mean_by_chance, result=result))
        return _panels(_title(result, "Exact, for 0 < p < 1"), panels)
    panels = length_panels(result, result.lengths or {}, result.left_over)
    panels.append(partial(_draw_outcomes, result=result))
    if result.margins:
        panels.append(partial(_draw_margins, margins=result.margins))
    exact = f"Exact, by the {result.method} method"
    title = _title(result, "Within proved bounds" if result.method == "certified" else exact)
    setup = Setup.of(result.question)
    chain = None if result.cap else drawable_chain(setup)  # basins are of games played out
    if chain is None:
        return _panels(title, panels)
    figure = new_figure(10, 11, title)
    above = "abcd"[: len(panels)]
    axes = figure.subplot_mosaic([[*above], ["z"] * len(above)], height_ratios=(1, 2.2))
    panels.append(partial(draw_basins, chain=chain))
    for name, panel in zip(above + "z", panels, strict=True):
        panel(axes[name])
    return figure


def sample_title(result: Result, games: int) -> str:
    return _title(result, _sampled(games, result.seed))


def _sampled(games: int, seed: int | None) -> str:
    return f"{counted(games, 'sampled game')}, seed {seed}; bars are 95% intervals"


def _title(result: Result, how: str) -> str:
    players = result.question.players
    lines = [f"Deck {result.deck}, {result.rules}" + f", {players} players" * (players > 2)]
    if result.deal is not None:
        lines.append(f"The deal {textwrap.shorten(str(result.deal), 150, placeholder=' ...')}")
    if held := p1_holds(result.question):
        lines.append(f"P1 holds {textwrap.shorten(held, 150, placeholder=' ...')}")
    if result.question.cap:
        lines.append(f"A {cap_text(result.question)}")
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


def _draw_chances(axes: Axes, chances: Mapping[str, Quantity | None]) -> None:
    """The likeliest outcomes, in the order given."""
    seen = {name: chance for name, chance in chances.items() if chance and chance.value}
    likeliest = sorted(seen, key=lambda name: -seen[name].value)[:_OUTCOMES]
    shown = {name: chance for name, chance in seen.items() if name in likeliest}
    rows = range(len(shown))
    axes.barh(rows, [chance.value for chance in shown.values()], color=COLOURS["p1"])
    lows = [chance.low or 0 for chance in shown.values()]
    highs = [chance.high or 0 for chance in shown.values()]
    axes.hlines(rows, lows, highs, color="black", linewidth=1)
    axes.set_yticks(rows, [name[:30] for name in shown], parse_math=False)
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    title = "Outcomes" if shown == seen else f"The {len(shown)} likeliest outcomes"
    label(axes, title, "share of all games", "")


def _draw_margins(axes: Axes, margins: Mapping[int, Quantity]) -> None:
    colours = [COLOURS["p1" if lead > 0 else "p2" if lead < 0 else "draw"] for lead in margins]
    axes.bar(list(margins), [chance.value for chance in margins.values()], 1.6, color=colours)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    label(axes, "Margins", "P1's won cards less P2's", "share of all games")


def draw_periods(axes: Axes, periods: Mapping[int, int], but: str = "") -> None:
    """`but` says which loops are not among them."""
    commonest = Counter(periods).most_common()
    bars = {f"{period:,}": games for period, games in sorted(commonest[:_PERIODS])}
    if rest := commonest[_PERIODS:]:
        bars[f"{len(rest):,} more"] = sum(games for _, games in rest)
    drawn = axes.barh(list(bars), list(bars.values()), color=COLOURS["loop"], log=True)
    axes.bar_label(drawn, fmt="{:,.0f}", padding=2, fontsize="small")
    axes.set_xlim(0.5, 5 * max(bars.values()))
    axes.invert_yaxis()
    label(axes, f"Periods of games that loop{but}", "games", "period")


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

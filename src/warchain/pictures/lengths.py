"""How long games last: in minutes if a round has a length, and otherwise in rounds."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from warchain.jobs.arrays import Array
from warchain.odds.base import OddsResult
from warchain.pictures.canvas import COLOURS, Panel, label
from warchain.reports.quantity import Quantity

_BINS = 70
_DRAWN_SHARE = 0.995  # of the games that end


def length_panels(
    odds: OddsResult,
    lengths: Mapping[int, int] | Mapping[int, Quantity],
    left_over: Quantity | None = None,
    games: int = 1,
) -> list[Panel]:
    """Empty if no game ends. `lengths` has chances, or else counts out of so many `games`."""
    if not lengths:
        return []
    rounds = np.array(list(lengths))
    shares = np.array([float(each) / games for each in lengths.values()])
    later = float(left_over or 0)
    panels: list[Panel] = [
        partial(_draw_lengths, odds=odds, rounds=rounds, shares=shares, later=later)
    ]
    if odds.seconds_a_round or odds.finished:
        panels.insert(0, partial(_draw_finished, odds=odds, rounds=rounds, shares=shares))
    return panels


def _draw_lengths(axes: Axes, odds: OddsResult, rounds: Array, shares: Array, later: float) -> None:
    """`later` is the share of games that end after the lengths listed."""
    reach, (unit, scale) = _reach(rounds, shares), _unit(odds)
    width = 1 if reach <= _BINS else 2 * -(-reach // (2 * _BINS))  # even, as lengths often are
    edges = np.arange(0, reach + width, width) + 0.5
    axes.hist(rounds * scale, (edges * scale).tolist(), weights=shares, color=COLOURS["p1"])
    left_out = (shares[rounds > edges[-1]].sum() + later) / (shares.sum() + later)
    rounded_up = np.ceil(1000 * left_out) / 1000
    cut = f" (the longest {rounded_up:.1%} or less left out)" if left_out else ""
    _label(axes, odds, f"Lengths of games that end{odds.which_ended}", f"{unit}s{cut}")


def _draw_finished(axes: Axes, odds: OddsResult, rounds: Array, shares: Array) -> None:
    # A game that the cap stops may count as one that ended there, but it did not finish.
    finished = np.minimum(np.cumsum(shares), odds.finished.value if odds.finished else 1)
    unit, scale = _unit(odds)
    axes.step([0, *rounds * scale], [0, *finished], where="post", color=COLOURS["p1"])
    last = rounds[-1] if odds.finished else _reach(rounds, shares)
    axes.set(xlim=(0, 1.02 * last * scale), ylim=(0, 1))
    axes.grid(color="0.9")
    pace = f", at {odds.seconds_a_round:g} s a round" if odds.seconds_a_round else ""
    _label(axes, odds, f"Games finished by each {unit}", f"{unit}s{pace}")


def _reach(rounds: Array, shares: Array) -> int:
    return int(rounds[np.searchsorted(np.cumsum(shares), _DRAWN_SHARE * shares.sum())])


def _unit(odds: OddsResult) -> tuple[str, float]:
    """Its name, and how many make a round."""
    return ("minute", odds.seconds_a_round / 60) if odds.seconds_a_round else ("round", 1)


def _label(axes: Axes, odds: OddsResult, title: str, x: str) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5], integer=not odds.seconds_a_round))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    label(axes, title, x, "share of all games")

"""Choosing the picture for a result."""

import os

from matplotlib.figure import Figure

from warchain.comparisons.result import CompareResult
from warchain.errors import InputError
from warchain.explanations.result import RulesExplanation
from warchain.graphs.chain_result import ChainResult
from warchain.odds.result import ExactResult
from warchain.pictures.canvas import render
from warchain.pictures.chain import chain_figure
from warchain.pictures.comparison import comparison_figure
from warchain.pictures.formats import picture_format
from warchain.pictures.game import game_figure
from warchain.pictures.mechanism import rules_figure
from warchain.pictures.odds import exact_figure, sample_figure
from warchain.pictures.points import margin_figure, strategy_figure
from warchain.pictures.tournament import tournament_figure
from warchain.playing.result import PlayResult
from warchain.points.result import RespondResult, ScoreResult
from warchain.points.solve_result import SolveResult
from warchain.result import Result
from warchain.sampling.result import SimulateResult
from warchain.strategies.tournament_result import TournamentResult
from warchain.support.files import whole_file
from warchain.support.parsing import file_path


def plot(result: Result | CompareResult, file: str | os.PathLike[str] | None = None) -> Figure:
    """Draw a result as a matplotlib figure. This needs no screen.

    Parameters
    ----------
    result : Result
        What `play`, `exact`, `simulate`, `compare`, `explain`, `chain`, `tournament`,
        `points.score`, `points.respond` or `points.solve` returned.
    file : str or path, optional
        Also save the figure here. The name must end in .png, .svg or .pdf.

    Returns
    -------
    matplotlib.figure.Figure
        The figure. pyplot does not know of it.

    Raises
    ------
    InputError
        If there is no picture of this kind of result.

    Examples
    --------
    >>> import warchain
    >>> figure = warchain.plot(warchain.points.score("0,3,3", "1,1,4"))
    >>> figure.axes[0].get_xlabel()
    'margin: points won less points lost'
    """
    figure = _figure(result)
    if file is not None:
        path = file_path(file)
        kind = picture_format(path)
        with whole_file(path, binary=True) as opened:
            render(figure, opened, kind)
    return figure


def _figure(result: Result | CompareResult) -> Figure:
    match result:
        case PlayResult():
            return game_figure(result)
        case ExactResult():
            return exact_figure(result)
        case SimulateResult():
            return sample_figure(result)
        case CompareResult():
            return comparison_figure(result)
        case RulesExplanation():
            return rules_figure(result)
        case ChainResult():
            return chain_figure(result)
        case ScoreResult() | RespondResult():
            return margin_figure(result)
        case SolveResult():
            return strategy_figure(result)
        case TournamentResult():
            return tournament_figure(result)
    raise InputError(f"there is no picture of a {type(result).__name__}")

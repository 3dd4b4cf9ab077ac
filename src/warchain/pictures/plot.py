"""Choosing the picture for a result."""

import os

from matplotlib.figure import Figure

from warchain.cycles.explanations.rules_result import RulesExplanation
from warchain.engine.playing.result import PlayResult
from warchain.errors import InputError
from warchain.game.seating import refuse_for_many
from warchain.jobs.notices import reported
from warchain.odds.chains.textbook_result import ChainResult
from warchain.odds.compare_result import CompareResult
from warchain.odds.result import ExactResult
from warchain.odds.sampling.result import SimulateResult
from warchain.odds.steps.result import CustomResult
from warchain.parsing import file_path
from warchain.pictures.canvas import render
from warchain.pictures.chain import chain_figure
from warchain.pictures.comparison import changes_figure, comparison_figure
from warchain.pictures.explanation import rules_figure
from warchain.pictures.formats import check_picture
from warchain.pictures.game import game_figure
from warchain.pictures.odds import exact_figure, sample_figure, steps_figure
from warchain.pictures.points import margin_figure, strategy_figure
from warchain.pictures.tournament import tournament_figure
from warchain.points.result import RespondResult, ScoreResult, SolveResult
from warchain.reports.files import whole_file
from warchain.result import Result
from warchain.strategies.tournament_result import TournamentResult


@reported
def plot(
    result: Result | CompareResult | CustomResult, file: str | os.PathLike[str] | None = None
) -> Figure:
    """Draw a result as a matplotlib figure. This needs no screen.

    Parameters
    ----------
    result : Result
        What `play`, `exact`, `simulate`, `compare`, `explain`, `chain`, `tournament`,
        `custom.exact`, `custom.simulate`, `points.score`, `points.respond` or `points.solve`
        returned.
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
    if file is None:
        return _figure(result)
    path = file_path(file)
    with whole_file(path, check_picture(path), binary=True) as opened:
        figure = _figure(result)
        render(figure, opened, path.suffix.lower().removeprefix("."))
    return figure


def _figure(result: Result | CompareResult | CustomResult) -> Figure:
    match result:
        case PlayResult():
            refuse_for_many({"plot": result.players > 2})
            return game_figure(result)
        case ExactResult():
            return exact_figure(result)
        case SimulateResult():
            return sample_figure(result)
        case CustomResult():
            return steps_figure(result)
        case CompareResult() if result.changes:
            return changes_figure(result)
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

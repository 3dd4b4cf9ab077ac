"""Choosing the picture for a result."""

import os

from matplotlib.figure import Figure

from warchain.errors import InputError
from warchain.explanations.result import RulesExplanation
from warchain.graphs.chain_result import ChainResult
from warchain.odds.result import ExactResult
from warchain.pictures.canvas import save_figure
from warchain.pictures.chain import chain_figure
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
from warchain.support.parsing import file_path


def plot(result: Result, file: str | os.PathLike[str] | None = None) -> Figure:
    """A matplotlib figure of a result, also saved if `file` names a PNG, SVG or PDF."""
    figure = _figure(result)
    if file is not None:
        save_figure(figure, file_path(file))
    return figure


def _figure(result: Result) -> Figure:
    match result:
        case PlayResult():
            return game_figure(result)
        case ExactResult():
            return exact_figure(result)
        case SimulateResult():
            return sample_figure(result)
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

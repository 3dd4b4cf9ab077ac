"""Choosing the picture for a result."""

import os

from matplotlib.figure import Figure

from warchain.errors import InputError
from warchain.game.reading import file_path
from warchain.pictures.canvas import save_figure
from warchain.pictures.chain import chain_figure
from warchain.pictures.game import game_figure
from warchain.pictures.mechanism import rules_figure
from warchain.pictures.odds import exact_figure, sample_figure
from warchain.pictures.points import margin_figure, strategy_figure
from warchain.pictures.tournament import tournament_figure
from warchain.results.chain import ChainResult
from warchain.results.exact import ExactResult
from warchain.results.play import PlayResult
from warchain.results.points import RespondResult, ScoreResult
from warchain.results.points_solve import SolveResult
from warchain.results.result import Result
from warchain.results.rules_explanation import RulesExplanation
from warchain.results.simulate import SimulateResult
from warchain.results.tournament import TournamentResult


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

"""Exact odds, looping deals and fast sampling for the card game War.

Only the names in `__all__` are public. They load on first use, so importing is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from warchain.version import __version__

if TYPE_CHECKING:
    from warchain import points
    from warchain.analysis.exact import exact
    from warchain.analysis.play import play
    from warchain.analysis.simulate import simulate
    from warchain.analysis.sweep import sweep
    from warchain.cycles.certificate import check
    from warchain.cycles.construction.backward import basin, predecessors
    from warchain.cycles.explain import explain
    from warchain.cycles.loops import loops
    from warchain.errors import InputError, Interrupted, LimitError
    from warchain.game.deal import Deal
    from warchain.game.deck import Deck
    from warchain.game.rules import Rules
    from warchain.graphs.export import export
    from warchain.graphs.textbook import chain
    from warchain.pictures.article import article
    from warchain.pictures.plot import plot
    from warchain.results.chain import ChainResult
    from warchain.results.check import CheckResult
    from warchain.results.closed_form import ClosedForm
    from warchain.results.deal_explanation import DealExplanation
    from warchain.results.diagnose import DiagnoseResult
    from warchain.results.exact import ExactResult
    from warchain.results.export import ExportResult
    from warchain.results.loop import Loop
    from warchain.results.play import PlayResult
    from warchain.results.quantity import Quantity
    from warchain.results.reply import ReplyResult
    from warchain.results.rules_explanation import RulesExplanation
    from warchain.results.simulate import SimulateResult
    from warchain.results.symbolic import SymbolicResult
    from warchain.results.tournament import TournamentResult
    from warchain.results.validate import ValidateResult
    from warchain.strategies.reply import reply
    from warchain.strategies.tournament import tournament
    from warchain.validation.diagnose import diagnose
    from warchain.validation.validate import validate

__all__ = [
    "ChainResult",
    "CheckResult",
    "ClosedForm",
    "Deal",
    "DealExplanation",
    "Deck",
    "DiagnoseResult",
    "ExactResult",
    "ExportResult",
    "InputError",
    "Interrupted",
    "LimitError",
    "Loop",
    "PlayResult",
    "Quantity",
    "ReplyResult",
    "Rules",
    "RulesExplanation",
    "SimulateResult",
    "SymbolicResult",
    "TournamentResult",
    "ValidateResult",
    "__version__",
    "article",
    "basin",
    "chain",
    "check",
    "diagnose",
    "exact",
    "explain",
    "export",
    "loops",
    "play",
    "plot",
    "points",
    "predecessors",
    "reply",
    "simulate",
    "sweep",
    "tournament",
    "validate",
]

_HOMES = {
    "ChainResult": "results.chain",
    "CheckResult": "results.check",
    "ClosedForm": "results.closed_form",
    "Deal": "game.deal",
    "DealExplanation": "results.deal_explanation",
    "Deck": "game.deck",
    "DiagnoseResult": "results.diagnose",
    "ExactResult": "results.exact",
    "ExportResult": "results.export",
    "InputError": "errors",
    "Interrupted": "errors",
    "LimitError": "errors",
    "Loop": "results.loop",
    "PlayResult": "results.play",
    "Quantity": "results.quantity",
    "ReplyResult": "results.reply",
    "Rules": "game.rules",
    "RulesExplanation": "results.rules_explanation",
    "SimulateResult": "results.simulate",
    "SymbolicResult": "results.symbolic",
    "TournamentResult": "results.tournament",
    "ValidateResult": "results.validate",
    "article": "pictures.article",
    "basin": "cycles.construction.backward",
    "chain": "graphs.textbook",
    "check": "cycles.certificate",
    "diagnose": "validation.diagnose",
    "exact": "analysis.exact",
    "explain": "cycles.explain",
    "export": "graphs.export",
    "loops": "cycles.loops",
    "play": "analysis.play",
    "plot": "pictures.plot",
    "predecessors": "cycles.construction.backward",
    "reply": "strategies.reply",
    "simulate": "analysis.simulate",
    "sweep": "analysis.sweep",
    "tournament": "strategies.tournament",
    "validate": "validation.validate",
}


def __getattr__(name: str) -> Any:
    if name == "points":
        return import_module("warchain.points")
    if name not in _HOMES:
        raise AttributeError(f"module 'warchain' has no attribute {name!r}")
    return getattr(import_module(f"warchain.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

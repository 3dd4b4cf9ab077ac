"""Exact odds, looping deals and fast sampling for the card game War.

Only the names in `__all__` are public. They load on first use, so importing is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from warchain.version import __version__

if TYPE_CHECKING:
    from warchain.analysis.exact import exact
    from warchain.analysis.play import play
    from warchain.analysis.simulate import simulate
    from warchain.cycles.loops import loops
    from warchain.errors import InputError, Interrupted, LimitError
    from warchain.game.deal import Deal
    from warchain.game.deck import Deck
    from warchain.game.rules import Rules
    from warchain.results.exact import ExactResult
    from warchain.results.loop import Loop
    from warchain.results.play import PlayResult
    from warchain.results.quantity import Quantity
    from warchain.results.simulate import SimulateResult

__all__ = [
    "Deal",
    "Deck",
    "ExactResult",
    "InputError",
    "Interrupted",
    "LimitError",
    "Loop",
    "PlayResult",
    "Quantity",
    "Rules",
    "SimulateResult",
    "__version__",
    "exact",
    "loops",
    "play",
    "simulate",
]

_HOMES = {
    "Deal": "game.deal",
    "Deck": "game.deck",
    "ExactResult": "results.exact",
    "InputError": "errors",
    "Interrupted": "errors",
    "LimitError": "errors",
    "Loop": "results.loop",
    "PlayResult": "results.play",
    "Quantity": "results.quantity",
    "Rules": "game.rules",
    "SimulateResult": "results.simulate",
    "exact": "analysis.exact",
    "loops": "cycles.loops",
    "play": "analysis.play",
    "simulate": "analysis.simulate",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'warchain' has no attribute {name!r}")
    return getattr(import_module(f"warchain.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

"""A tiny deck's chain, laid out as in a textbook."""

from dataclasses import dataclass
from typing import Any

from warchain.graphs import chain_latex, chain_text
from warchain.graphs.canonical_form import ABSORBING, CanonicalForm
from warchain.graphs.export_result import envelope
from warchain.support.quantity import fraction_text
from warchain.support.report import Report


@dataclass(frozen=True, kw_only=True, repr=False)
class ChainResult(CanonicalForm):
    """Rows go by `states`, the transient ones. `r` and `absorption` have columns `absorbing`.

    `rounds` is the expected time from each state until the game ends or enters a closed class.
    The quantities are over all deals, those dealt into a closed class included.
    """

    _IN_REPR = ("deck", "rules", "tie")

    def latex(self) -> str:
        """A whole LaTeX document."""
        return chain_latex.document(self)

    def to_dict(self) -> dict[str, Any]:
        lists = ("states", "absorbing", "closed_classes", "start", "rounds")
        matrices = ("q", "r", "fundamental", "absorption")
        quantities = {name: getattr(self, name) for name in (*ABSORBING, "tie", "mean_rounds")}
        return (
            envelope(self)
            | {name: _texts(getattr(self, name)) for name in lists + matrices}
            | {name: quantity and quantity.to_dict() for name, quantity in quantities.items()}
        )

    def _report(self) -> Report:
        return chain_text.report(self)


def _texts(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_texts(item) for item in value]
    return value if isinstance(value, str) else fraction_text(value)

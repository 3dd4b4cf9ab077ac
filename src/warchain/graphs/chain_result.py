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
    """A tiny deck's solved chain, as `chain` returns it.

    Each matrix is a tuple of rows of `Fraction`, with one row for each of `states`.

    The fields that all results share are listed under `Result`.

    Attributes
    ----------
    states : tuple of str
        The transient states, such as "1 2 / 3": P1's hand and P2's, top card first.
    absorbing : tuple of str
        The absorbing states: "p1", "p2", "draw" and "loop".
    closed_classes : tuple of tuple of str
        The sets of states that a game never leaves. Together they are the state "loop".
    start : tuple of Fraction
        The chance of being dealt each of `states`. Any chance left over is that of being dealt into
        a closed class.
    q, r : matrix
        The chance that one round leads to each of `states`, and to each of `absorbing`.
    fundamental : matrix
        N = (I - Q)^-1, the expected visits to each of `states`.
    absorption : matrix
        B = N R, the chance of finishing in each of `absorbing`.
    rounds : tuple of Fraction
        The expected rounds from each state until the game ends or enters a closed class.
    p1, p2, draw, loop : Quantity
        The exact chance of each outcome over all deals, including those in a closed class.
    tie : Quantity
        `draw` plus `loop`.
    mean_rounds : Quantity or None
        The mean length of the games that end. None if none does.
    """

    _IN_REPR = ("deck", "rules", "p1", "p2", "tie")

    def latex(self) -> str:
        """The states and matrices as the text of a whole LaTeX document.

        A chain with too many states for the page raises `LimitError`.
        """
        return chain_latex.document(self)

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints. Fractions are text, such as "1/2"."""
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

"""A chain on ordered states, in the forms that other libraries take."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeVar

from warchain.game.rules import Rules, draws_at_random
from warchain.markov.explore import Row
from warchain.reports.quantity import exactly
from warchain.reports.report import Prose, Report
from warchain.result import Result, answering, counted, heading

ENDINGS = ("p1", "p2", "draw")
EXPORT_VERSION = 1  # of every exported format but GraphML
_IN_NO_ORDER = "Here a state is the cards that each player holds, in no order."
_IN_ORDER = (
    "Here each order of the cards is a state of its own. `exact` lets one state stand for all the "
    "orders of cards that were shuffled, and for both seatings if the rules treat the players "
    "alike. So it counts states differently, and gets the same odds."
)

_Form = TypeVar("_Form")


@dataclass(frozen=True, kw_only=True, repr=False)
class ExportResult(Result):
    """A Markov chain, as `export` returns it.

    Its nodes are numbered from 0: first the endings p1, p2 and draw, and then the states.

    The fields that all results share are listed under `Result`.

    Attributes
    ----------
    file : str or None
        The file that was written, if any.
    states, transitions : int
        How many there are. The endings and their rows are not counted.
    labels : tuple of str
        Each node's name. A state is written as a deal is, such as "1 2 / 3".
    start : tuple of Fraction
        The chance that a game starts at each node.
    rows : tuple of tuple of (int, Fraction)
        For each node, the nodes that one round leads to, with their probabilities. An ending leads
        back to itself.
    """

    file: str | None
    states: int
    transitions: int
    labels: tuple[str, ...]
    start: tuple[Fraction, ...]
    rows: tuple[Row, ...]

    _IN_REPR = ("deck", "rules", "states", "transitions", "file")

    def graph(self) -> Any:
        """The chain as a `networkx.DiGraph` on `labels`, in which no edge leaves an ending.

        A node has the attributes `ending` and `start`. An edge has `probability`, a fraction, and
        `weight`, the same as a float.
        """
        import networkx as nx

        graph = nx.DiGraph(**about(self))
        for node, (label, start) in enumerate(zip(self.labels, self.start, strict=True)):
            graph.add_node(label, ending=node < len(ENDINGS), start=start)
        graph.add_edges_from(
            (self.labels[node], self.labels[target], {"probability": p, "weight": float(p)})
            for node, target, p in edges(self)
        )
        return graph

    def matrix(self) -> Any:
        """The transition matrix as a `scipy.sparse.csr_array` of floats, ordered as `labels`."""
        import numpy as np
        from scipy import sparse

        targets = each_row(self, lambda row: np.array([node for node, _ in row], np.int32))
        weights = each_row(self, lambda row: np.array([float(p) for _, p in row]))
        bounds = np.cumsum([0, *map(len, self.rows)], dtype=np.int32)
        parts = np.concatenate(list(weights)), np.concatenate(list(targets)), bounds
        return sparse.csr_array(parts, shape=(len(self.rows),) * 2)

    def rows_of(self, table: str) -> list[dict[str, Any]] | None:
        """`start` or `rows` with the label of each state, for `to_pandas`."""
        if table == "start":
            shares = zip(self.labels, self.start, strict=True)
            return [{"state": label, "value": exactly(share)} for label, share in shares]
        if table != "rows":
            return None
        return [
            {"state": label, "next": self.labels[target], "value": exactly(chance)}
            for label, row in zip(self.labels, self.rows, strict=True)
            for target, chance in row
        ]

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints. It has the chain's size, and not the chain itself."""
        counts = {"file": self.file, "states": self.states, "transitions": self.transitions}
        return envelope(self) | counts

    def _report(self) -> Report:
        size = f"{counted(self.states, 'state')} and {counted(self.transitions, 'transition')}"
        done = f"A chain of {size}" if self.file is None else f"Wrote {size} to {self.file}"
        asked = heading(self.question, more=done)
        return [asked, Prose(states_note(self.rules))]


@dataclass(frozen=True, kw_only=True, repr=False)
class _Envelope(Result):
    """A result with only the fields that all results share, for `envelope`."""

    def _report(self) -> Report:
        return [heading(self.question)]


def states_note(rules: Rules) -> str:
    return _IN_NO_ORDER if draws_at_random(rules) else _IN_ORDER


def envelope(result: Result) -> dict[str, Any]:
    """The keys that every JSON object has, and none of this result's own."""
    return _Envelope(**answering(result.question)).to_dict()


def about(result: ExportResult) -> dict[str, str]:
    """The version marker and the question, as each exported file states them."""
    facts = {
        "warchain_format": EXPORT_VERSION,
        "deck": result.deck,
        "rules": result.rules,
        "deal": result.deal,
        **result.question.dealing,
    }
    return {name: str(fact) for name, fact in facts.items() if fact is not None}


def edges(result: ExportResult) -> Iterator[tuple[int, int, Fraction]]:
    """Each transition out of a state, as (node, target, probability)."""
    for node in range(len(ENDINGS), len(result.rows)):
        for target, probability in result.rows[node]:
            yield node, target, probability


def each_row(result: ExportResult, convert: Callable[[Row], _Form]) -> Iterator[_Form]:
    """Every row in another form. A long row that many states share is converted once."""
    converted: dict[int, _Form] = {}
    for row in result.rows:
        if len(row) <= 2:
            yield convert(row)
            continue
        if id(row) not in converted:
            converted[id(row)] = convert(row)
        yield converted[id(row)]

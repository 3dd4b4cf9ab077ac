"""The chain on ordered states, for other tools."""

import os
from pathlib import Path
from typing import Unpack

from warchain import limits
from warchain.errors import InputError
from warchain.game.deal import Deal
from warchain.game.keywords import keywords
from warchain.game.notation import Cards
from warchain.game.rules import RuleOptions, RulesLike
from warchain.game.setup import DeckLike, set_up
from warchain.graphs.export_result import ENDINGS, ExportResult
from warchain.graphs.graph_files import dot_lines, graphml_lines
from warchain.graphs.matrix_file import write_npz
from warchain.graphs.model_files import drn_lines, prism_lines
from warchain.graphs.ordered import Limit, build_chain
from warchain.result import question
from warchain.support.files import check_target, whole_file
from warchain.support.parsing import quote
from warchain.support.progress import progress

_TEXT_FORMATS = {
    ".graphml": graphml_lines,
    ".dot": dot_lines,
    ".gv": dot_lines,
    ".drn": drn_lines,
    ".prism": prism_lines,
    ".pm": prism_lines,
}
_SUFFIXES = (*_TEXT_FORMATS, ".npz")
_MATRIX = Limit(
    job="export",
    deals=limits.EXPORT_DEALS,
    states=limits.EXPORT_STATES,
    transitions=limits.MATRIX_TRANSITIONS,
    instead="Try fewer cards, such as --deck 3x2 or 4x2",
)
_GRAPH = _MATRIX._replace(
    job="export in this form",
    transitions=limits.GRAPH_TRANSITIONS,
    instead=f"{_MATRIX.instead}; .npz and .drn take {_MATRIX.transitions:,} transitions",
)


@keywords
def export(
    file: str | os.PathLike[str] | None = None,
    deck: DeckLike | None = None,
    rules: RulesLike = "standard",
    *,
    deal: Deal | str | None = None,
    holding: Cards | None = None,
    hand_size: int | str | None = None,
    **options: Unpack[RuleOptions],
) -> ExportResult:
    """A small deck's Markov chain, for networkx, Graphviz, scipy, Storm or PRISM.

    A state is both hands, with every card in its place, and a transition is one round.

    Parameters
    ----------
    file : str or path, optional
        Where to write the chain. The suffix picks the format: .graphml, .dot or .gv, .npz, .drn,
        .prism or .pm. By default nothing is written.
    deck : Deck or str, optional
        The cards, such as "3x2" for three ranks with two cards of each. By default, the full deck
        of the rules.
    rules : Rules or str, default "standard"
        The rules, or the name of a preset.
    deal : Deal or str, optional
        Start from this one deal, such as "1 2 / 3", and not from every deal.
    holding : str or sequence, optional
        Start only from the deals in which P1 holds these cards.
    hand_size : int or str, optional
        Deal P1 so many cards, and P2 the rest. With `holding`, P1's other cards are random.

    Returns
    -------
    ExportResult
        The chain, which also gives a networkx graph and a scipy sparse matrix.

    Raises
    ------
    LimitError
        If the chain is too large for the format.

    Examples
    --------
    >>> import warchain
    >>> result = warchain.export(deck="3x1", rules="casual")
    >>> result.graph()["1 2 / 3"]["2 / 3 1"]["probability"]
    Fraction(1, 2)
    >>> result.matrix().shape
    (15, 15)
    """
    if not isinstance(file, str | os.PathLike | None):
        raise InputError(f"file must be a path such as 'war.drn', not {quote(file)}")
    setup = set_up(deck, rules, deal, holding, hand_size)
    suffix = None if file is None else check_target(Path(file), _SUFFIXES)
    chain = build_chain(setup, _MATRIX if suffix in (None, ".npz", ".drn") else _GRAPH)
    result = ExportResult(
        **question(setup),
        file=None if file is None else os.fspath(file),
        states=len(chain.nodes) - len(ENDINGS),
        transitions=chain.transitions,
        labels=chain.labels(),
        start=chain.start(),
        rows=tuple(chain.rows),
    )
    if file is not None:
        with progress("writing", None), whole_file(Path(file), binary=suffix == ".npz") as opened:
            if suffix in _TEXT_FORMATS:
                opened.writelines(_TEXT_FORMATS[suffix](result))
            else:
                write_npz(result, opened)
    return result

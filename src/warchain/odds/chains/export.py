"""The chain on ordered states, for other tools."""

import os
from pathlib import Path
from typing import Unpack

from warchain import limits
from warchain.errors import InputError
from warchain.game.deal import Deal
from warchain.game.keywords import check_keywords
from warchain.game.question import DealingOptions, DeckLike, Question
from warchain.game.rules import RulesLike
from warchain.game.setup import Setup
from warchain.jobs.notices import reported
from warchain.jobs.progress import progress
from warchain.odds.chains.export_formats import (
    dot_lines,
    drn_lines,
    graphml_lines,
    prism_lines,
    write_npz,
)
from warchain.odds.chains.export_result import ENDINGS, ExportResult
from warchain.odds.chains.ordered_chain import Limit, build_ordered_chain
from warchain.parsing import quote
from warchain.reports.files import check_target, whole_file
from warchain.reports.targets import Kind, kind_by_suffix
from warchain.result import answering

_TEXT_FORMATS = {
    ".graphml": graphml_lines,
    ".dot": dot_lines,
    ".gv": dot_lines,
    ".drn": drn_lines,
    ".prism": prism_lines,
    ".pm": prism_lines,
}
_DOT = Kind("an exported graph", rb"digraph war \{\s*warchain_format=")
_PRISM = Kind("an exported PRISM model", rb"// warchain_format.{0,20000}\ndtmc")
_KINDS = {
    ".graphml": Kind("an exported graph", rb'<\?xml.{0,200}<key id="warchain_format"'),
    ".dot": _DOT,
    ".gv": _DOT,
    ".drn": Kind("an exported DRN model", rb"// warchain_format.{0,20000}\n@type: DTMC"),
    ".prism": _PRISM,
    ".pm": _PRISM,
    ".npz": Kind("an exported matrix", rb"PK.{28}format\.npy.*warchain_format\.npy"),
}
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


@reported
def export(
    file: str | os.PathLike[str] | None = None,
    deck: DeckLike | None = None,
    rules: RulesLike = "standard",
    *,
    deal: Deal | str | None = None,
    **options: Unpack[DealingOptions],
) -> ExportResult:
    """A small deck's Markov chain, for networkx, Graphviz, scipy, Storm or PRISM.

    A state is both hands, with every card in its place, and a transition is one round. Under
    `shuffle_hands`, the hands have no order.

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
    **options
        How the cards are dealt, such as ``holding="A A"``, as `Question` describes it. Also any
        option of `Rules`, such as ``pickup="winner"``, which changes `rules`.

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
    check_keywords(export, options, DealingOptions)
    return export_chain(Question(deck, rules, deal, **options), file)


def export_chain(question: Question, file: str | os.PathLike[str] | None = None) -> ExportResult:
    """`export`, for a question that has been read."""
    if not isinstance(file, str | os.PathLike | None):
        raise InputError(f"file must be a path such as 'war.drn', not {quote(file)}")
    setup = Setup.of(question)
    suffix = None if file is None else Path(file).suffix.lower()
    if file is not None:
        check_target(Path(file), kind_by_suffix(Path(file), _KINDS))
    chain = build_ordered_chain(setup, _MATRIX if suffix in (None, ".npz", ".drn") else _GRAPH)
    result = ExportResult(
        **answering(question),
        file=None if file is None else os.fspath(file),
        states=len(chain.nodes) - len(ENDINGS),
        transitions=chain.transitions,
        labels=chain.labels(),
        start=chain.start(),
        rows=tuple(chain.rows),
    )
    if file is not None and suffix is not None:
        written = whole_file(Path(file), _KINDS[suffix], binary=suffix == ".npz")
        with progress("writing", None), written as opened:
            if suffix in _TEXT_FORMATS:
                opened.writelines(_TEXT_FORMATS[suffix](result))
            else:
                write_npz(result, opened)
    return result

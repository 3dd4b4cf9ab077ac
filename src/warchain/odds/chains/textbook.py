"""A tiny deck's chain in canonical form, solved as a textbook does: N = (I - Q)^-1, B = N R."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, Unpack

from warchain import limits
from warchain.game.deal import Deal
from warchain.game.keywords import check_keywords
from warchain.game.question import DealingOptions, DeckLike
from warchain.game.rules import RulesLike
from warchain.game.setup import set_up
from warchain.jobs.notices import reported
from warchain.odds.chains.export_result import ENDINGS
from warchain.odds.chains.ordered_chain import Limit, OrderedChain, build_ordered_chain
from warchain.odds.chains.textbook_result import ABSORBING, ChainResult, Matrix
from warchain.reports.quantity import exactly
from warchain.result import answering

_LOOP = ABSORBING.index("loop")
_LIMIT = Limit(
    job="write out",
    deals=limits.TEXTBOOK_STATES,
    states=limits.TEXTBOOK_STATES,
    transitions=limits.TEXTBOOK_TRANSITIONS,
    instead="Try fewer cards, such as --deck 3x1, 2x2 or 4x1; `warchain exact` solves larger ones",
)


@reported
def chain(
    deck: DeckLike | None = None,
    rules: RulesLike = "standard",
    *,
    deal: Deal | str | None = None,
    **options: Unpack[DealingOptions],
) -> ChainResult:
    """A tiny deck's Markov chain, solved in fractions as a textbook does.

    A state is both hands, with every card in its place, and a step is one round. Under
    `shuffle_hands`, the hands have no order. Closed classes, which a game never leaves, are lumped
    as one absorbing state, `loop`.

    Parameters
    ----------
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
    ChainResult
        The states, Q, R, the fundamental matrix and the absorption probabilities.

    Raises
    ------
    LimitError
        If the chain is too large to write out. `exact` solves larger ones.

    Examples
    --------
    >>> import warchain
    >>> result = warchain.chain("3x1", "casual")
    >>> result.states[0], result.absorption[0][1]
    ('1 2 / 3', Fraction(1, 1))
    """
    check_keywords(chain, options, DealingOptions)
    setup = set_up(deck, rules, deal, **options)
    ordered = build_ordered_chain(setup, _LIMIT)
    labels, shares, classes = ordered.labels(), ordered.start(), _closed_classes(ordered)
    closed = {node for members in classes for node in members}
    transient = [node for node in range(len(ENDINGS), len(labels)) if node not in closed]
    q, r = _canonical_form(ordered, transient)
    fundamental, absorption = _solve(q, r)

    start = tuple(shares[node] for node in transient)
    p1, p2, draw = (_dot(start, (row[end] for row in absorption)) for end in range(len(ENDINGS)))
    ends = p1 + p2 + draw
    # A visit to a state is one round, and counts if the game goes on to end.
    will_end = [1 - row[_LOOP] for row in absorption]
    played = (
        _dot(row, will_end) if share else share
        for row, share in zip(fundamental, start, strict=True)
    )
    return ChainResult(
        **answering(setup.question),
        states=tuple(labels[node] for node in transient),
        closed_classes=tuple(tuple(labels[node] for node in members) for members in classes),
        start=start,
        q=q,
        r=r,
        fundamental=fundamental,
        absorption=absorption,
        rounds=tuple(sum(filter(None, row), Fraction(0)) for row in fundamental),
        p1=exactly(p1),
        p2=exactly(p2),
        draw=exactly(draw),
        loop=exactly(1 - ends),
        tie=exactly(1 - p1 - p2),
        mean_rounds=exactly(_dot(start, played) / ends) if ends else None,
    )


def _closed_classes(ordered: OrderedChain) -> list[list[int]]:
    import networkx as nx

    graph = nx.DiGraph((node, to) for node, row in enumerate(ordered.rows) for to, _ in row)
    classes = sorted(map(sorted, nx.attracting_components(graph)))
    return classes[len(ENDINGS) :]  # each ending is a class, and they sort first


def _canonical_form(ordered: OrderedChain, transient: list[int]) -> tuple[Matrix, Matrix]:
    column = {node: at for at, node in enumerate(transient)}
    q = [[Fraction(0)] * len(transient) for _ in transient]
    r = [[Fraction(0)] * len(ABSORBING) for _ in transient]
    for at, node in enumerate(transient):
        for target, probability in ordered.rows[node]:
            if target in column:
                q[at][column[target]] = probability
            else:
                r[at][target if target < len(ENDINGS) else _LOOP] += probability
    return tuple(map(tuple, q)), tuple(map(tuple, r))


def _solve(q: Matrix, r: Matrix) -> tuple[Matrix, Matrix]:
    """N and B. Every state here is transient, so I - Q has an inverse."""
    if not q:
        return (), ()
    identity = _to_flint([[int(i == j) for j in range(len(q))] for i in range(len(q))])
    leaving = identity - _to_flint(q)
    fundamental = leaving.inv()
    absorption = _from_flint(fundamental * _to_flint(r))
    if leaving * fundamental != identity or any(sum(row) != 1 for row in absorption):
        raise ArithmeticError("the fundamental matrix failed its check")
    return _from_flint(fundamental), absorption


def _to_flint(matrix: Iterable[Iterable[Fraction | int]]) -> Any:
    from flint import fmpq, fmpq_mat

    return fmpq_mat([[fmpq(*entry.as_integer_ratio()) for entry in row] for row in matrix])


def _from_flint(matrix: Any) -> Matrix:
    return tuple(tuple(Fraction(int(x.p), int(x.q)) for x in row) for row in matrix.tolist())


def _dot(left: Iterable[Fraction], right: Iterable[Fraction]) -> Fraction:
    return sum((a * b for a, b in zip(left, right, strict=True) if a), Fraction(0))

"""A solved chain in canonical form, and what its text and its LaTeX both say of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from operator import itemgetter

from warchain.game.rules import has_piles
from warchain.graphs.export_result import ENDINGS
from warchain.result import OUTCOME_LABELS, Result, counted
from warchain.support.quantity import Quantity, short_fraction

ABSORBING = (*ENDINGS, "loop")
MEAN_LABEL = "mean rounds of games that end"

Matrix = tuple[tuple[Fraction, ...], ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class CanonicalForm(Result):
    """The fields of `ChainResult`, which describes them."""

    states: tuple[str, ...]
    absorbing: tuple[str, ...] = ABSORBING
    closed_classes: tuple[tuple[str, ...], ...]
    start: tuple[Fraction, ...]
    q: Matrix
    r: Matrix
    fundamental: Matrix
    absorption: Matrix
    rounds: tuple[Fraction, ...]
    p1: Quantity
    p2: Quantity
    draw: Quantity
    loop: Quantity
    tie: Quantity
    mean_rounds: Quantity | None


def shown_columns(chain: CanonicalForm) -> tuple[list[str], Matrix, Matrix]:
    """The absorbing states worth a column, R in those columns, and B in them with t beside it.

    Both wins are always shown, and a draw or a loop if one can happen.
    """
    ends = [name for name in ABSORBING if name in ("p1", "p2") or getattr(chain, name).exact]
    shown = itemgetter(*map(ABSORBING.index, ends))
    b_and_t = tuple((*shown(row), t) for row, t in zip(chain.absorption, chain.rounds, strict=True))
    return ends, tuple(map(shown, chain.r)), b_and_t


def column_groups(widths: Iterable[int], page_width: int) -> list[list[int]]:
    """The columns' numbers, in groups that each fit a page.

    >>> column_groups([4, 5, 3], page_width=10)
    [[0, 1], [2]]
    """
    groups: list[list[int]] = []
    room = 0
    for column, width in enumerate(widths):
        if width > room:
            groups.append([])
            room = page_width
        groups[-1].append(column)
        room -= width
    return groups


def closed_states(chain: CanonicalForm) -> list[tuple[str, str]]:
    """The states of the closed classes, each after the number of its class."""
    classes = enumerate(chain.closed_classes, 1)
    return [(str(number), state) for number, members in classes for state in members]


def overall(chain: CanonicalForm) -> dict[str, Quantity]:
    """The figures over all deals, by their labels."""
    odds = {OUTCOME_LABELS[name]: getattr(chain, name) for name in ABSORBING}
    return odds | ({MEAN_LABEL: chain.mean_rounds} if chain.mean_rounds else {})


def reading_note(chain: CanonicalForm) -> str:
    note = "A state is both hands, top card first."
    if chain.rules.one_pass:
        note += " The cards that a player has won follow |; only their number matters."
    elif has_piles(chain.rules):
        note += " A pile follows |, oldest card first."
    return note


def lumping_note(chain: CanonicalForm) -> str:
    size = counted(len(closed_states(chain)), "state")
    count = len(chain.closed_classes)
    classes = "1 closed class" if count == 1 else f"{count:,} closed classes"
    note = (
        f"Some games never end. The chain has {classes}, with {size} in all, "
        "lumped here as one absorbing state, loop. A closed class is a set of states that a game "
        "never leaves."
    )
    if dealt := 1 - sum(chain.start, Fraction(0)):
        note += f" A deal starts there with probability {short_fraction(dealt)}."
    return note

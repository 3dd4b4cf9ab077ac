"""One deck against another."""

from fractions import Fraction
from typing import Any

from warchain.points.decks import DeckLike, check_lengths, read_deck
from warchain.points.margins import Margins, edge, margins, sign
from warchain.points.result import ScoreResult
from warchain.support.quantity import exactly


def score(a: DeckLike, b: DeckLike, *, in_order: bool = False) -> ScoreResult:
    """The exact odds of deck `a` against deck `b`, shuffled unless `in_order`.

    >>> score("0,3,3", "1,1,4").win.exact
    Fraction(1, 3)
    """
    ours, theirs = read_deck(a), read_deck(b)
    check_lengths([ours, theirs])
    if in_order:
        chances = {sum(sign(x - y) for x, y in zip(ours, theirs, strict=True)): Fraction(1)}
    else:
        chances = margins(ours, {theirs: Fraction(1)})
    return ScoreResult(
        decks=(ours, theirs),
        totals=(sum(ours), sum(theirs)),
        in_order=bool(in_order),
        **odds(chances),
    )


def odds(chances: Margins) -> dict[str, Any]:
    """The fields of `Odds`."""
    zero = Fraction(0)
    sides = {"win": 1, "draw": 0, "lose": -1}
    numbers = {
        name: sum((chance for margin, chance in chances.items() if sign(margin) == side), zero)
        for name, side in sides.items()
    }
    numbers["mean_margin"] = sum((margin * chance for margin, chance in chances.items()), zero)
    numbers["edge"] = edge(chances)
    each = {margin: exactly(chance) for margin, chance in chances.items()}
    return {name: exactly(number) for name, number in numbers.items()} | {"margins": each}

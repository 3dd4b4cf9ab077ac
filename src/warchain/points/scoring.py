"""One deck against another."""

from collections.abc import Callable
from fractions import Fraction
from typing import TypedDict

from warchain.jobs.notices import reported
from warchain.points.decks import DeckLike, check_lengths, read_deck
from warchain.points.margins import Margins, margins, sign
from warchain.points.result import ScoreResult
from warchain.reports.quantity import Quantity, exactly


@reported
def score(a: DeckLike, b: DeckLike, *, in_order: bool = False) -> ScoreResult:
    """The exact odds of one deck against another.

    Parameters
    ----------
    a, b : str or iterable of int
        The two decks, with equally many cards. In text a value may have a count: "1000,0:99" is one
        1000 and 99 zeros. Their totals may differ.
    in_order : bool, default False
        Let the cards meet in the order given, with no shuffle.

    Returns
    -------
    ScoreResult
        The odds of `a`, and the distribution of its margin.

    Examples
    --------
    >>> from warchain import points
    >>> points.score("0,3,3", "1,1,4").win.exact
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


class OddsFields(TypedDict):
    """The fields of `Odds`."""

    win: Quantity
    draw: Quantity
    lose: Quantity
    edge: Quantity
    mean_margin: Quantity
    margins: dict[int, Quantity]


def odds(chances: Margins) -> OddsFields:
    def mean(value: Callable[[int], int]) -> Quantity:
        return exactly(sum((value(margin) * p for margin, p in chances.items()), Fraction(0)))

    return OddsFields(
        win=mean(lambda margin: margin > 0),
        draw=mean(lambda margin: margin == 0),
        lose=mean(lambda margin: margin < 0),
        edge=mean(sign),
        mean_margin=mean(lambda margin: margin),
        margins={margin: exactly(chance) for margin, chance in chances.items()},
    )

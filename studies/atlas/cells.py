"""How the atlas writes deals and decimals, so that a spreadsheet reads them rightly."""

from fractions import Fraction
from typing import Any

Row = dict[str, Any]

_MOST_PLACES = 12  # a spreadsheet keeps 15 digits in all


def hands(deal: str) -> Row:
    """A column for each hand, since a spreadsheet would read `2 / 1` as a date."""
    p1, p2 = deal.split(" / ")
    return {"p1_hand": p1, "p2_hand": p2}


def proved_digits(quantity: dict[str, Any]) -> str:
    """Rounded to the most places at which its two bounds round alike.

    >>> proved_digits({"low": 0.12341, "high": 0.12347})
    '0.123'
    >>> proved_digits({"low": 0.25, "high": 0.25})
    '0.25'
    """
    low, high = quantity["low"], quantity["high"]
    for places in range(_MOST_PLACES, -1, -1):
        text = f"{low:.{places}f}"
        if text == f"{high:.{places}f}":
            is_exact = places and low == high == Fraction(text)
            return text.rstrip("0").removesuffix(".") if is_exact else text
    raise ArithmeticError(f"the bounds {low} and {high} agree in no digit")

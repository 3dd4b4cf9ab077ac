"""Turning a length in rounds into minutes at the table."""

import math
from fractions import Fraction

from warchain.errors import InputError
from warchain.parsing import quote
from warchain.reports.quantity import Quantity, between, exactly

_LEAST, _MOST = 0.001, 100_000


def read_seconds_a_round(value: float | str | None) -> float | None:
    """The seconds that a round takes."""
    if value is None:
        return None
    try:
        if _LEAST <= float(str(value)) <= _MOST:
            return float(value)
    except ValueError:
        pass
    raise InputError(
        f"seconds-a-round must be a number from {_LEAST} to {_MOST:,}, such as 2.5, "
        f"not {quote(str(value))}"
    )


def minutes_text(rounds: float, seconds: float) -> str:
    """How many minutes so many rounds take, to three digits or else to the minute.

    >>> [minutes_text(rounds, 5) for rounds in (1, 235, 240, 100_000)]
    ['0.0833', '19.6', '20', '8,333']
    """
    minutes = rounds * seconds / 60
    places = max(0, 2 - math.floor(math.log10(minutes)))
    text = f"{minutes:,.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text


def in_minutes(rounds: Quantity | None, seconds: float | None) -> Quantity | None:
    """So many rounds of so many seconds each, known as well as the rounds are.

    >>> in_minutes(exactly(Fraction(100)), 1.5)
    Quantity(2.5, exact=5/2)
    """
    if rounds is None or seconds is None:
        return None
    scale = Fraction(str(seconds)) / 60
    if rounds.exact is not None:
        return exactly(rounds.exact * scale)
    value = float(Fraction(rounds.value) * scale)
    if rounds.low is None or rounds.high is None:
        return Quantity(value, None, None)
    bounds = between(Fraction(rounds.low) * scale, Fraction(rounds.high) * scale)
    return Quantity(value, bounds.low, bounds.high)

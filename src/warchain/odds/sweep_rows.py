"""A row for each deck of a sweep: as a table, as CSV, or one column as an OEIS b-file."""

from fractions import Fraction

from warchain.game.rules import Rules
from warchain.odds.result import ExactResult
from warchain.support.digits import value_text
from warchain.support.quantity import Quantity, fraction_text

_OUTCOMES = ("p1", "p2", "draw", "loop", "tie")
_QUANTITIES = (*_OUTCOMES, "mean_rounds", "variance_rounds")
COUNTS = ("deals", *_OUTCOMES, "longest", "cycles")  # what a b-file can list
_WIDTHS = (6, 17, 11, 11, 11, 11, 11, 7, 0)


def text_header(rules: Rules) -> str:
    names = ["deck", "deals", "P1 wins", "P2 wins", "draw", "loop", "mean rounds", "longest"]
    return f"Rules: {rules}\n\n{_aligned([*names, 'how known'])}"


def text_row(result: ExactResult) -> str:
    known = "within proved bounds" if result.method == "certified" else "exact"
    return _aligned(
        [
            str(result.deck),
            "" if result.deals is None else f"{result.deals:,}",
            *(value_text(getattr(result, name), percent=True) for name in _OUTCOMES[:-1]),
            value_text(result.mean_rounds, percent=False) if result.mean_rounds else "",
            "" if result.longest is None else f"{result.longest:,}",
            known,
        ]
    )


def csv_header() -> str:
    counts = (f"{name}_deals" if name in _OUTCOMES else name for name in COUNTS)
    parts = (name + part for name in _QUANTITIES for part in ("", "_low", "_high", "_exact"))
    return ",".join(["deck", "method", *counts, "longest_deal", "states", *parts])


def csv_row(result: ExactResult) -> str:
    deck = f'"{result.deck}"' if "," in str(result.deck) else result.deck
    cells: list[object] = [deck, result.method, *(count(result, name) for name in COUNTS)]
    cells += [result.longest_deal, result.states]
    for name in _QUANTITIES:
        cells += _parts(getattr(result, name))
    return ",".join("" if cell is None else str(cell) for cell in cells)


def count(result: ExactResult, name: str) -> int | None:
    if name not in _OUTCOMES:
        return getattr(result, name)  # type: ignore[no-any-return]
    if result.counts is None:
        return None
    return sum(result.counts[each] for each in (("draw", "loop") if name == "tie" else (name,)))


def _parts(quantity: Quantity | None) -> list[object]:
    if quantity is None:
        return [None] * 4
    exact: Fraction | None = quantity.exact
    return [
        quantity.value,
        quantity.low,
        quantity.high,
        None if exact is None else fraction_text(exact),
    ]


def _aligned(cells: list[str]) -> str:
    return "  ".join(cell.rjust(width) for cell, width in zip(cells, _WIDTHS, strict=True))

"""A row for each deck of a sweep: as a table, as CSV, or one column as an OEIS b-file."""

from warchain.odds.result import ExactResult
from warchain.result import DECIDED, RATES, with_ties
from warchain.support.digits import size_text, value_text

_QUANTITIES = (*RATES, "mean_rounds", "variance_rounds")
COUNTS = ("deals", *RATES, "longest", "cycles")  # what a b-file can list
_PARTS = ("", "_low", "_high", "_exact")  # the columns of a quantity, as in its `to_dict`
_WIDTHS = (6, 17, 11, 11, 11, 11, 11, 7, 0)


def text_header(flags: str) -> str:
    names = ["deck", "deals", "P1 wins", "P2 wins", "draw", "loop", "mean rounds", "longest"]
    return f"Rules: {flags}\n\n{_aligned([*names, 'how known'])}"


def text_row(result: ExactResult) -> str:
    known = "within proved bounds" if result.method == "certified" else "exact"
    return _aligned(
        [
            str(result.deck),
            "" if result.deals is None else size_text(result.deals),
            *(value_text(getattr(result, name), percent=True) for name in DECIDED),
            value_text(result.mean_rounds, percent=False) if result.mean_rounds else "",
            "" if result.longest is None else f"{result.longest:,}",
            known,
        ]
    )


def csv_header() -> str:
    counts = (f"{name}_deals" if name in RATES else name for name in COUNTS)
    parts = (name + part for name in _QUANTITIES for part in _PARTS)
    return ",".join(["deck", "method", *counts, "longest_deal", "states", *parts])


def csv_row(result: ExactResult) -> str:
    deck = f'"{result.deck}"' if "," in str(result.deck) else result.deck
    cells: list[object] = [deck, result.method, *(count(result, name) for name in COUNTS)]
    cells += [result.longest_deal, result.states]
    for name in _QUANTITIES:
        quantity = getattr(result, name)
        cells += quantity.to_dict().values() if quantity else [None] * len(_PARTS)
    return ",".join("" if cell is None else str(cell) for cell in cells)


def count(result: ExactResult, name: str) -> int | None:
    """One of the `COUNTS`, or None if the result lacks it."""
    if name not in RATES:
        return getattr(result, name)  # type: ignore[no-any-return]
    return None if result.counts is None else with_ties(result.counts)[name]


def _aligned(cells: list[str]) -> str:
    return "  ".join(cell.rjust(width) for cell, width in zip(cells, _WIDTHS, strict=True))

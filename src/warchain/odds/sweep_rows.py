"""A row for each deck of a sweep: as a table, as CSV, or one column as an OEIS b-file."""

from warchain.game.rules import Rules
from warchain.odds.result import ExactResult
from warchain.result import DECIDED, RATES, labelled, with_ties
from warchain.sampling.result import SimulateResult
from warchain.support.digits import size_text, value_text

_QUANTITIES = (*RATES, "mean_rounds", "variance_rounds")
COUNTS = ("deals", *RATES, "longest", "cycles")  # what a b-file can list
_PARTS = ("", "_low", "_high", "_exact")  # the columns of a quantity, as in its `to_dict`
CSV_COLUMNS = (
    *("deck", "method"),
    *(f"{name}_deals" if name in RATES else name for name in COUNTS),
    *("longest_deal", "states"),
    *(name + part for name in _QUANTITIES for part in _PARTS),
)
_WIDTHS = (6, 17, 11, 11, 11, 11, 11, 7, 0)


def text_header(rules: Rules, dealt: str) -> str:
    names = ["deck", "deals", "P1 wins", "P2 wins", "draw", "loop", "mean rounds", "longest"]
    words = labelled("Rules", rules.describe())
    return f"{words}\nFlags: {rules}{dealt}\n\n{_aligned([*names, 'how known'])}"


def text_row(result: ExactResult) -> str:
    return _aligned(
        [
            str(result.deck),
            "" if result.deals is None else size_text(result.deals),
            *(value_text(getattr(result, name), percent=True) for name in DECIDED),
            value_text(result.mean_rounds, percent=False) if result.mean_rounds else "",
            "" if result.longest is None else f"{result.longest:,}",
            how_known(result),
        ]
    )


def how_known(result: ExactResult) -> str:
    return "within proved bounds" if result.method == "certified" else "exact"


def csv_row(result: ExactResult) -> str:
    texts = ("" if cell is None else str(cell) for cell in csv_cells(result))
    return ",".join(f'"{text}"' if "," in text else text for text in texts)


def csv_cells(result: ExactResult | SimulateResult) -> list[object]:
    """A cell for each of the `CSV_COLUMNS`. It is None if this kind of result lacks the figure."""
    cells: list[object] = [result.deck, result.method, *(count(result, name) for name in COUNTS)]
    cells += [getattr(result, name, None) for name in ("longest_deal", "states")]
    for name in _QUANTITIES:
        quantity = getattr(result, name)
        cells += [None] * len(_PARTS) if quantity is None else quantity.to_dict().values()
    return cells


def count(result: ExactResult | SimulateResult, name: str) -> int | None:
    """One of the `COUNTS`, or None if the result lacks it."""
    if name not in RATES:
        return getattr(result, name, None)
    return None if result.counts is None else with_ties(result.counts)[name]


def _aligned(cells: list[str]) -> str:
    return "  ".join(cell.rjust(width) for cell, width in zip(cells, _WIDTHS, strict=True))

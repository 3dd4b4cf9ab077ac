"""A row for each deck of a sweep: as a table, as CSV, or one column as an OEIS b-file."""

from collections.abc import Sequence

from warchain.game.rules import Rules
from warchain.odds.result import ExactResult
from warchain.result import DECIDED, RATES, labelled, with_ties
from warchain.sampling.result import SimulateResult
from warchain.support.digits import size_text, value_text
from warchain.support.quantity import Quantity

_QUANTITIES = (*RATES, "mean_rounds", "variance_rounds")
_COUNTS = ("deals", *RATES, "longest", "cycles")
COUNTS = (*_COUNTS, "undecided")  # what a b-file can list
_PARTS = ("", "_low", "_high", "_exact")  # the columns of a quantity, as in its `to_dict`
CSV_COLUMNS = (
    *("deck", "method"),
    *(f"{name}_deals" if name in RATES else name for name in _COUNTS),
    *("longest_deal", "states"),
    *(name + part for name in _QUANTITIES for part in _PARTS),
)
_TITLES = {"p1": "P1 wins", "p2": "P2 wins"}


def added(cap: object, wars: object, seconds_a_round: object) -> tuple[str, ...]:
    """The quantities that a row has only if these arguments were given."""
    asked = {"undecided": cap, "mean_wars": wars, "mean_minutes": seconds_a_round}
    return tuple(name for name, given in asked.items() if given)


def shown(more: Sequence[str]) -> dict[str, str]:
    """The quantities in a table, with their titles. `more` is from `added`."""
    # No game loops under a cap.
    names = [*DECIDED[:-1], "undecided" if "undecided" in more else "loop", "mean_rounds", *more]
    return {name: _TITLES.get(name, name.replace("_", " ")) for name in names}


def quantity(result: ExactResult | SimulateResult, name: str) -> Quantity | None:
    if name == "undecided" and isinstance(result, SimulateResult):
        return result._rate_seen(name)
    found: Quantity | None = getattr(result, name)
    return found


def text_header(rules: Rules, dealt: str, more: Sequence[str]) -> str:
    names = ["deck", "deals", *shown(more).values(), "longest"]
    words = labelled("Rules", rules.describe())
    return f"{words}\nFlags: {rules}{dealt}\n\n{_aligned([*names, 'how known'])}"


def text_row(result: ExactResult, more: Sequence[str]) -> str:
    figures = {name: quantity(result, name) for name in shown(more)}
    return _aligned(
        [
            str(result.deck),
            "" if result.deals is None else size_text(result.deals),
            *(
                "" if each is None else value_text(each, percent=not name.startswith("mean"))
                for name, each in figures.items()
            ),
            "" if result.longest is None else f"{result.longest:,}",
            how_known(result),
        ]
    )


def how_known(result: ExactResult) -> str:
    return "within proved bounds" if result.method == "certified" else "exact"


def csv_row(result: ExactResult, more: Sequence[str]) -> str:
    cells = [*csv_cells(result), *added_cells(result, more)]
    texts = ("" if cell is None else str(cell) for cell in cells)
    return ",".join(f'"{text}"' if "," in text else text for text in texts)


def csv_cells(result: ExactResult | SimulateResult) -> list[object]:
    """A cell for each of the `CSV_COLUMNS`. It is None if this kind of result lacks the figure."""
    cells: list[object] = [result.deck, result.method, *(count(result, name) for name in _COUNTS)]
    cells += [getattr(result, name, None) for name in ("longest_deal", "states")]
    return cells + _quantity_cells(result, _QUANTITIES)


def added_columns(more: Sequence[str]) -> list[str]:
    """They come after all the others, so that no column moves."""
    capped = ["cap", "capped_as", "undecided_deals"] if "undecided" in more else []
    # `compare` has a count called "undecided".
    names = ("undecided_rate" if name == "undecided" else name for name in more)
    return [*capped, *(name + part for name in names for part in _PARTS)]


def added_cells(result: ExactResult | SimulateResult, more: Sequence[str]) -> list[object]:
    capped = [result.cap, result.capped_as, count(result, "undecided")] if result.cap else []
    return [*capped, *_quantity_cells(result, more)]


def _quantity_cells(result: ExactResult | SimulateResult, names: Sequence[str]) -> list[object]:
    cells: list[object] = []
    for each in (quantity(result, name) for name in names):
        cells += [None] * len(_PARTS) if each is None else each.to_dict().values()
    return cells


def count(result: ExactResult | SimulateResult, name: str) -> int | None:
    """One of the `COUNTS`, or None if the result lacks it."""
    if name not in (*RATES, "undecided"):
        return getattr(result, name, None)
    return None if result.counts is None else with_ties(result.counts).get(name, 0)


def _aligned(cells: list[str]) -> str:
    widths = [6, 17, *[11] * 5, *[12] * (len(cells) - 9), 7, 0]
    return "  ".join(cell.rjust(width) for cell, width in zip(cells, widths, strict=True))

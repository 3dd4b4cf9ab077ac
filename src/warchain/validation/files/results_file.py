"""A results file: finding what kind it is, and how it writes its numbers."""

from collections.abc import Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from warchain.support.parsing import quote, read_name
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.figures import decimal_mark
from warchain.validation.evidence.runs import RATES
from warchain.validation.files import columns
from warchain.validation.files.game_file import GameFile
from warchain.validation.files.tables import Row, open_table
from warchain.validation.files.totals_file import TotalsFile

_MARKS = {"point": ".", "comma": ","}
_HEAD_ROWS = 1_000


def read_results(evidence: Evidence, path: Path, given: Mapping[str, Any]) -> None:
    chosen = columns.read_chosen(given.get("columns"))
    with open_table(path, lambda name: columns.is_known(name, chosen)) as table:
        found = columns.find_columns(table.header, chosen)
        head = list(islice(table.rows, _HEAD_ROWS))
        table = table._replace(rows=chain(head, table.rows))
        if "outcome" in found:
            outcomes = [row[found["outcome"]] for _, row in head]
            columns.refuse_weights(table.header, found, chosen, outcomes)
        if "decimal" in given:
            mark: str | None = _MARKS[read_name(given["decimal"], _MARKS, "decimal mark")]
        else:
            mark = _likely_mark(head, found, table.marks)
        kind = "a row a game" if "outcome" in found else "a row of totals a run"
        kind += ", decimal commas" if mark == "," else ""
        evidence.notes.append(
            f"Read {quote(path.name)}: {table.form}, {kind}. "
            + columns.describe(table.header, found)
        )
        (GameFile if "outcome" in found else TotalsFile)(table, found, mark).read(evidence, given)
        if table.skipped:
            lines = ", ".join(map(str, table.skipped[:5])) + (", ..." if table.skipped[5:] else "")
            evidence.notes.append(f"Left out as a sum or mean of other rows: line {lines}.")


def _likely_mark(head: list[Row], found: Mapping[str, int], usual: str) -> str | None:
    """The decimal mark that the cells show, or else the only one usual in the file's form."""
    whole = columns.LENGTHS if "outcome" in found else ("games", *RATES, "longest")
    places = [found[role] for role in whole if role in found and len(usual) > 1]
    counts = (row[at] for _, row in head for at in places)
    cards = {found.get(role) for role in ("deal", "p1-hand", "p2-hand", "deck", "holding")}
    cells = (cell for _, row in head for at, cell in enumerate(row) if at not in cards)
    return decimal_mark(cells, counts) or (usual if len(usual) == 1 else None)

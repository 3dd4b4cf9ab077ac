"""A results file: finding what kind it is, and how it writes its numbers."""

from collections.abc import Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from warchain.errors import InputError
from warchain.result import counted
from warchain.support.parsing import quote, read_name
from warchain.support.progress import progress
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.figures import decimal_mark
from warchain.validation.evidence.runs import RATES
from warchain.validation.files import columns
from warchain.validation.files.game_file import GameFile
from warchain.validation.files.log import Log
from warchain.validation.files.log_games import CORRECTING, LogGames
from warchain.validation.files.settings import read_setting
from warchain.validation.files.tables import Table, open_table
from warchain.validation.files.totals_file import TotalsFile

_MARKS = {"point": ".", "comma": ","}
_HEAD_ROWS = 1_000
_LOG_LINES = 1 << 16


def read_results(evidence: Evidence, path: Path, given: Mapping[str, Any]) -> None:
    chosen, notes = columns.read_chosen(given.get("columns")), evidence.notes
    with open_table(path, chosen, given.get("sheet")) as table:
        if not isinstance(table, Table):
            return _read_log(evidence, table, given)
        head = list(islice(table.rows, _HEAD_ROWS))
        if turned := columns.turned(table.header, [row for _, row in sorted(head + table.sums)]):
            head, form = [(head[0][0], row) for row in turned[1:]], f"{table.form}, a figure a row"
            table = table._replace(header=turned[0], form=form, sums=[])
        table, rows = table._replace(rows=chain(head, table.rows)), [row for _, row in head]
        by_game, found = columns.find_columns(table.header, chosen, rows)
        # Beside games, a column named deck may well hold something else, such as the cards.
        for role in [r for r in columns.SETTINGS if by_game and rows and r in found]:
            try:
                if role not in chosen.values() and not role.endswith("-strategy"):
                    read_setting({role: rows[0][found[role]]}, {})
            except InputError as error:
                notes.append(f"Column {quote(table.header[found.pop(role)])} is not used: {error}.")
        if "decimal" in given:
            mark: str | None = _MARKS[read_name(given["decimal"], _MARKS, "decimal mark")]
        else:
            mark = _likely_mark(rows, found, by_game, table.marks)
        kind = "a row of totals a run" if "cards" not in found else "wins by cards dealt"
        kind = "frequencies" if "count" in found else "a row a game" if by_game else kind
        kind += ", decimal commas" if mark == "," else ""
        used = columns.describe(table.header, found)
        notes.insert(0, f"Read {quote(path.name)}: {table.form}, {kind}. {used}")
        (GameFile if by_game else TotalsFile)(table, found, mark).read(evidence, given)
        if lines := [str(line) for line, _ in table.sums]:
            listed = ", ".join(lines[:5]) + (", ..." if lines[5:] else "")
            notes.append(f"Left out as a sum or mean of other rows: line {listed}.")


def _read_log(evidence: Evidence, lines: Iterator[str], given: Mapping[str, Any]) -> None:
    log = Log(given.get("labels"))
    with progress("lines", None) as advance:
        while chunk := list(islice(lines, _LOG_LINES)):
            log.add(chunk)
            advance(len(chunk))
            if log.lines.bit_count() == 1:  # at each doubling
                LogGames(log)  # so that the results of rounds are known, and no longer kept
    if not (first := next((shape.text for shape in log.shapes if shape.text), None)):
        raise InputError("it is empty")
    games = LogGames(log)
    if not len(games) or given.get("columns"):
        raise InputError(
            f"no row names a column that is known, and the first is {quote(first)}; add a header "
            "such as outcome,rounds, or name a column with --column outcome=NAME"
            + (
                ""
                if len(games)
                else f".\nNor does a line end a game:\n{games.account()}\n{CORRECTING}"
            )
        )
    games.add_to(evidence, given, f"Read it as a log of {counted(len(games), 'game')}.")


def _likely_mark(
    rows: list[list[str]], found: Mapping[str, int], by_game: bool, usual: str
) -> str | None:
    """The decimal mark that the cells show, or else the only one usual in the file's form."""
    whole = (*columns.LENGTHS, "count") if by_game else ("games", *RATES, "longest")
    places = [found[role] for role in whole if role in found and len(usual) > 1]
    cards = {found.get(role) for role in ("deal", "p1-hand", "p2-hand", *columns.SETTINGS)}
    cells = (cell for row in rows for at, cell in enumerate(row) if at not in cards)
    mark = decimal_mark(cells, (row[at] for row in rows for at in places))
    return mark or (usual if len(usual) == 1 else None)

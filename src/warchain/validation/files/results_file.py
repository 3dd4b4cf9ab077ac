"""A results file: finding what kind it is, and how it writes its numbers."""

from collections.abc import Iterator, Mapping, Sequence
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
_HEAD_ROWS, _LOG_LINES = 1_000, 1 << 16


def read_results(evidence: Evidence, path: Path, given: Mapping[str, Any]) -> None:
    chosen, notes = columns.read_chosen(given.get("columns")), evidence.notes
    with open_table(path, chosen, given.get("sheet")) as table:
        if not isinstance(table, Table):
            return _read_log(evidence, table, given)
        head = list(islice(table.rows, _HEAD_ROWS))
        if turned := columns.turned(table.header, [row for _, row in sorted(head + table.sums)]):
            head = [(head[0][0], row) for row in turned[1:]]
            table = Table(turned[0], table.rows, f"{table.form}, a figure a row", table.mark)
        table.rows, rows = chain(head, table.rows), [row for _, row in head]
        kind, table.columns = columns.find_columns(table.header, chosen, rows)
        by_game = kind in (columns.GAMES, columns.FREQUENCIES)
        # Beside games, a column named deck may well hold something else, such as the cards.
        for role in [r for r in columns.SETTINGS if by_game and rows and r in table.columns]:
            try:
                if role not in chosen.values() and not role.endswith("-strategy"):
                    read_setting({role: rows[0][table.columns[role]]}, {})
            except InputError as error:
                notes.append(f"Column {table.name(role)} is not used: {error}.")
                del table.columns[role]
        if "decimal" in given:
            table.mark = _MARKS[read_name(given["decimal"], _MARKS, "decimal mark")]
        else:
            table.mark = _shown_mark(table, rows, by_game) or table.mark
        kind += ", decimal commas" if table.mark == "," else ""
        notes.insert(0, f"Read {quote(path.name)}: {table.form}, {kind}. {_describe(table)}")
        (GameFile if by_game else TotalsFile)(table, evidence, given).read()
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
        nor = f".\nNor does a line end a game:\n{games.account()}\n{CORRECTING}"
        raise InputError(
            f"no row names a column that is known, and the first is {quote(first)}; add a header "
            "such as outcome,rounds, or name a column with --column outcome=NAME"
            + ("" if len(games) else nor)
        )
    games.add_to(evidence, given, f"Read it as a log of {counted(len(games), 'game')}.")


def _shown_mark(table: Table, rows: list[Sequence[str]], by_game: bool) -> str | None:
    whole = (*columns.LENGTHS, "count") if by_game else ("games", *RATES, "longest")
    places = [at for role, at in table.columns.items() if role in whole and not table.mark]
    cards = set(map(table.columns.get, ("deal", "p1-hand", "p2-hand", *columns.SETTINGS)))
    cells = (cell for row in rows for at, cell in enumerate(row) if at not in cards)
    return decimal_mark(cells, (row[at] for row in rows for at in places))


def _describe(table: Table) -> str:
    used = ", ".join(f"{table.name(role)} as {role}" for role in table.columns)
    unused = [
        quote(n) for at, n in enumerate(table.header) if n and at not in table.columns.values()
    ]
    rest = ", ".join(unused[:8]) + (f" and {len(unused) - 8} more" if len(unused) > 8 else "")
    return f"Columns: {used}." + (f" Not used: {rest}." if unused else "")

"""Results files: opening them, finding what form they have, and making them evidence."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

from warchain.errors import InputError
from warchain.parsing import quote, read_count
from warchain.reports.reading import STANDARD_INPUT, as_text, opened, starts_with
from warchain.validation.evidence.doubts import Given, listed
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.numbers import located
from warchain.validation.evidence.runs import Options, with_sums
from warchain.validation.files.bare_rows import records
from warchain.validation.files.json_rows import NotJson, json_table, tells_of_events
from warchain.validation.files.log import Log, Output
from warchain.validation.files.played import played_evidence
from warchain.validation.files.reading import Reading
from warchain.validation.files.table import Row, Table, lines_of
from warchain.validation.files.tables import read_table
from warchain.validation.files.text_table import HEAD_LINES, text_table
from warchain.validation.files.totals import totals_evidence
from warchain.validation.files.vocabulary import Names
from warchain.validation.files.workbook import sheets

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_TELLING_BYTES = 1_000  # files that are shorter may be the same by chance


class Source(NamedTuple):
    """A file that can be read as often as need be."""

    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]


@contextmanager
def sources(paths: Sequence[Path]) -> Iterator[list[Source]]:
    """What is piped can be read just once, so it is kept until the block ends."""
    with ExitStack() as stack:
        found = []
        for path in paths:
            if path == STANDARD_INPUT or not path.is_file():
                with located(f"file {str(path)!r}"):
                    file = stack.enter_context(opened(path))
                found.append(Source(str(path), partial(_rewound, file)))
            else:
                found.append(Source(str(path), partial(opened, path)))
        _check_apart(found)
        yield found


@contextmanager
def _rewound(file: IO[bytes]) -> Iterator[IO[bytes]]:
    file.seek(0)
    yield file


def _check_apart(files: Sequence[Source]) -> None:
    seen: dict[bytes, str] = {}
    for name, open_file in files if len(files) > 1 else ():
        with located(f"file {name!r}"), open_file() as file:
            digest = hashlib.file_digest(file, "sha256").digest()  # type: ignore[call-overload]
            is_telling = file.seek(0, 2) > _TELLING_BYTES
        if digest in seen and (is_telling or seen[digest] == name):
            raise InputError(f"files {seen[digest]!r} and {name!r} are the same; give one of them")
        seen[digest] = name


def read_files(files: Sequence[Source], rules: Options, given: Given) -> Evidence:
    """Several files are read as if they were joined end to end."""
    names, shown = Names(given), listed([repr(file.name) for file in files], 3)
    stated = read_count(given["games"], "games") if "games" in given else None
    where = f"file {shown}" if len(files) == 1 else f"files {shown}, joined"
    with located(where):
        reading = read_tables(files, rules, names, given)
        reading = reading or Log(_outputs(files), names, None).reading(stated)
        evidence = evidence_of(reading, rules, names, given)
    evidence.notes[0] = f"Read {where}. {evidence.notes[0]}"
    return evidence


def evidence_of(reading: Reading, rules: Options, names: Names, given: Given) -> Evidence:
    if reading.played:
        evidence = played_evidence(reading, rules, names, given)
    else:
        evidence = totals_evidence(reading, rules, names, given)
    return replace(
        evidence,
        runs=with_sums(evidence.runs),
        notes=[*reading.account, *evidence.notes],
        doubts=[*reading.doubts, *evidence.doubts],
    )


def read_tables(
    files: Sequence[Source], rules: Options, names: Names, given: Given
) -> Reading | None:
    """None if the first file holds no table, so that they are logs."""
    with _table(files[0], names, given) as table:
        if table is None:
            return None
        table.rows = _joined(table, table.rows, files[1:], names, given)
        return read_table(table, rules, names, given)


def _joined(
    first: Table, rows: Iterator[Row], others: Sequence[Source], names: Names, given: Given
) -> Iterator[Row]:
    line = 0
    for line, row in rows:
        yield line, row
    for file in others:
        before = max([line, *(number for number, _ in first.asides)])
        with _table(file, names, given) as table:
            if table is None or sorted(table.header) != sorted(first.header):
                raise InputError(f"{file.name!r} has other columns than the first; check it apart")
            order = [table.header.index(name) for name in first.header]
            for number, row in table.rows:
                yield (line := before + number), [row[at] for at in order]
            first.asides += [(before + number, text) for number, text in table.asides]


@contextmanager
def _text(file: IO[bytes]) -> Iterator[IO[str]]:
    text = as_text(file)
    try:
        if "\0" in text.read(1 << 16):
            raise InputError("not plain text; save it as CSV in UTF-8, or as .xlsx or .ods")
        yield text
    finally:
        text.detach()  # or the file would be closed with it


@contextmanager
def _table(source: Source, names: Names, given: Given) -> Iterator[Table | None]:
    with source.open() as file:
        if starts_with(file, b"PK\x03\x04"):
            yield _only_table(sheets(file, given.get("sheet")), names)
            return
        if "sheet" in given:
            raise InputError("it is no workbook, so leave out --sheet")
        with _text(file) as text:
            if tells_of_events(text, names):
                yield None
            else:
                yield _json(source.name, text, names) or text_table(lines_of(text), names)


def _json(name: str, text: IO[str], names: Names) -> Table | None:
    start = next((line for line in lines_of(text) if line.strip()), None)
    if start is None:
        raise InputError("it is empty")
    is_named = name.lower().removesuffix(".gz").endswith(_JSON_SUFFIXES)
    if not (is_named or re.match(r'\s*(\[\s*([\[{"]|$|\d+,)|\{\s*("|$))', start)):
        return None
    try:
        return json_table(text, names)
    except NotJson:
        lines = lines_of(text)
        head = list(islice(lines, HEAD_LINES))
        table = records(head, lines, names)
        # A log may start with a bracket too, but has no keys in double quotes.
        if not table and (is_named or re.search(r'"\w+":', "".join(head[:3]))):
            raise
        return table


def _only_table(every: dict[str, Iterator[str]], names: Names) -> Table:
    tables = {name: table for name, lines in every.items() if (table := text_table(lines, names))}
    if len(tables) != 1:
        raise InputError(
            f"{len(tables)} of its sheets ({', '.join(map(quote, every))}) have a header "
            "that is known; choose one with --sheet NAME, or name a column with --column"
        )
    ((name, table),) = tables.items()
    return replace(table, form=f"sheet {quote(name)}", mark=".", is_sheet=True)


def lines_in(source: Source) -> Iterator[str]:
    with source.open() as file, _text(file) as text:
        yield from lines_of(text)


def _outputs(files: Sequence[Source]) -> Iterator[Output]:
    return (Output(lines_in(file)) for file in files)

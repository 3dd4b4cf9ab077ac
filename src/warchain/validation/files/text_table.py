"""Finding a table in lines of text: its separator, its header, and the lines that are no rows."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, filterfalse, islice, pairwise

from warchain import limits
from warchain.errors import InputError
from warchain.validation.files.bare_rows import bare_values, is_numbered, long_list, records
from warchain.validation.files.consoles import console_table
from warchain.validation.files.lines import Shapes
from warchain.validation.files.outcomes import MOST_OUTCOMES, known_outcome, word_for
from warchain.validation.files.sentences import Kind, Scope, Sentence
from warchain.validation.files.series import counts_up
from warchain.validation.files.table import NUMBER, Aside, Row, Table, set_aside
from warchain.validation.files.vocabulary import Names

_ALIGNED = "  "
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_SEPARATORS |= {_ALIGNED: "wide gaps", " ": "spaces"}
HEAD_LINES, _TRIED_ROWS = 100, 20
_JOINED = 2  # times that a header may come in those lines, where files were joined
_FIGURE = re.compile(r"(?:= )?[-(\[]?\d[\d.,]*\b")
_LABELLED = re.compile(r"\D*:|[-\w ]+: ")  # a total, or a bin
_RULE = re.compile(r"[-:=+|\s\u2500-\u257f]+")
_BAR = re.compile(r"(?<=[\d%)])\s+[#*=\u2580-\u259f]+$")  # of a histogram
_BARS = str.maketrans("\u2502\u2503\u2551", "|||")
_COMMENT = re.compile(r"```|//|#(?!\d+$|[A-Z/0]+[!?]?$)")  # not game #12, nor a sheet's #N/A
_SUMMARY = re.compile(r"((grand )?totals?|sum|summary|average|avg|mean):?", re.IGNORECASE)
_OPEN_BIN = re.compile(r"(?i)(over|above|more than) ?\d|inf|nan?$")


def text_table(lines: Iterator[str], names: Names) -> Table | None:
    """The header is the line with the most known names, under whichever separator gives them."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))
    head = list(islice(lines, HEAD_LINES))
    if table := console_table(head) or records(head, lines, names):
        return table
    shapes = Shapes(names)
    kinds = [shapes.read(line, 0)[0].says for line in head]
    found = (each for between in _SEPARATORS for each in _headers(head, kinds, between, names))
    _, at, separator, header = max(found, key=lambda each: each[0], default=((), 0, "", []))
    if not header:
        return long_list(head) or bare_values(head, lines)
    asides = [(number, line) for number, line in enumerate(head[:at], 1) if line.strip()]
    split = _split(chain(head[at + 1 :], lines), separator, at + 1, asides)
    firsts = [cell for line in head[at + 1 :] for cell in _cells(line, separator)[:1]]
    rows = _rows(split, header, asides, separator in ",;\t", counts_up(firsts))
    form = "one column" if len(header) == 1 else f"columns between {_SEPARATORS[separator]}"
    form += f", header on line {at + 1}" if at > 0 else ""
    return Table(header, rows, form, None if separator in ";\t" else ".", asides)


def _headers(
    head: list[str], kinds: list[Sentence], separator: str, names: Names
) -> Iterator[tuple[tuple[int, ...], int, str, list[str]]]:
    """Each line that could be the header: a score, its place, the separator and its cells."""
    rows = [_cells(line, separator) for line in head]
    wordings = [re.sub(r"\d+", "#", line) for line in head]
    for at, cells in enumerate(rows[: HEAD_LINES - _TRIED_ROWS]):
        if sum(says.scope is Scope.GAME for says in kinds[:at]) > 2:
            return
        is_a_row = kinds[at].counter or (kinds[at].word and kinds[at].slots)
        recurs = at > 0 and wordings.count(wordings[at]) > _JOINED
        is_prose = "!" in head[at] or head[at].startswith("##")  # a heading in Markdown
        if is_a_row or recurs or is_prose:
            continue
        filled = list(filter(None, cells))
        named = filled if is_numbered(filled) else filterfalse(str.isdecimal, filled)
        known = {cell for cell in named if names.role(cell) or cell.lower() == "statistic"}
        unknown = {*filled} - known if len(filled) > 2 else filled  # 90% may name a quantile
        has_number = kinds[at].number is not None or any(map(_FIGURE.match, unknown))
        if not known or (has_number and not is_numbered(filled)):
            continue
        below = [row for row in rows[at + 1 :] if any(row)][:_TRIED_ROWS]
        if separator in (" ", _ALIGNED) and below:
            if cells[0] == "#" and len(below[0]) == len(cells) - 1:
                cells = cells[1:]  # numpy writes its header as a comment
            elif len(below[0]) == len(cells) + 1 and len(known) == len(cells):
                cells = ["", *cells]  # pandas and R print an index with no name
        if separator in (" ", _ALIGNED) and _is_ragged(rows[at + 1 :], len(cells)):
            continue
        if separator == " " and re.search("[;?]", head[at]):
            continue
        is_title = any(_LABELLED.match(line) for line in head[at + 1 : at + 2])
        if is_title and (len(cells) == 1 or separator in (" ", _ALIGNED)):
            continue
        alike = [row for row in below if len(row) == len(cells)]
        if separator in ",;\t" and len(cells) > 1:
            alike = [row for row in below if 1 < len(row) <= len(cells) + 1]
        if len(cells) == 1 or separator == " ":
            # Any line splits at its spaces, so its rows must not be sentences.
            told = [says for says in kinds[at + 1 :] if says.word or says.kind is Kind.FIGURES]
            is_wordy = any(len(cell.split()) > 2 for row in alike for cell in row)
            if len(alike) < 0.9 * len(below) or (is_wordy and len(cells) == 1):
                continue
            if kinds[at].word or (at and not below) or (told and len(known) < len(filled) / 2):
                continue
            if len(cells) == 1 and not _is_column(cells[0], rows[at + 1 :], names):
                continue
        elif len(alike) < min(len(below), 3) or (at and not below):
            continue
        is_game = all(known_outcome(word_for(cell)) for cell in filled)  # such as p1,p2
        if is_game and not (alike and all(map(NUMBER.fullmatch, filter(None, alike[0])))):
            continue
        if not kinds[at].word or (len(known) > 1 and head.count(head[at]) <= _JOINED):
            is_sure = separator not in (" ", _ALIGNED) and len(cells) > 1
            yield (is_sure, len(known), -at, len(filled)), at, separator, cells


def _is_ragged(rows: list[list[str]], width: int) -> bool:
    """Whether a row of another width comes before one that fits. Spaces part words too."""
    fits = [len(row) == width for row in rows if any(row) and not _COMMENT.match(row[0])]
    return any(later and not earlier for earlier, later in pairwise(fits))


def _is_column(name: str, rows: list[list[str]], names: Names) -> bool:
    """Whether a few words head a column of numbers or of outcomes, and are not just a title."""
    words = {cell for row in rows for cell in row if cell and not _FIGURE.match(cell)}
    is_title = names.role(name) in ("other", "number", "total", "cards", "games", "ended")
    return len(name.split()) <= 3 and len(words) <= 2 * MOST_OUTCOMES and not is_title


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for _, row in _split([line], separator, 0, []) for cell in row]


def _split(lines: Iterable[str], separator: str, before: int, asides: list[Aside]) -> Iterator[Row]:
    if separator in ("|", _ALIGNED):
        for number, line in enumerate(lines, before + 1):
            text = line.translate(_BARS).strip()
            if _RULE.fullmatch(line) or not text:
                continue
            if separator == _ALIGNED:
                yield number, re.split(r"\s{2,}", _BAR.sub("", text))
            elif "|" in text:
                cells = (text[1:].removesuffix("|") if text[0] == "|" else text).split("|")
                yield number, [cell.strip().strip('*`"') for cell in cells]
            else:  # a page has prose around its table
                set_aside(asides, number, line)
        return
    if separator == " ":
        lines = ("" if _RULE.fullmatch(line) else " ".join(line.split()) for line in lines)
    reader, number = csv.reader(lines, delimiter=separator, skipinitialspace=True), before + 1
    try:
        for row in reader:
            yield number, row
            # A cell may hold line breaks, but one that holds whole rows has swallowed them.
            if reader.line_num + before > number and any(
                line.count(separator) >= max(len(row) - 1, 1)
                for cell in row
                for line in cell.split("\n")[1:]
            ):
                raise csv.Error
            number = before + reader.line_num + 1
    except csv.Error:
        raise InputError(f"line {number}: a quotation mark is left open; close it") from None


def _rows(
    rows: Iterator[Row], header: list[str], asides: list[Aside], trimmed: bool, is_indexed: bool
) -> Iterator[Row]:
    """Rows may be short only where writers trim empty cells: elsewhere the cells have slipped.

    Lines that do not fit are a footer if no row follows them. If `is_indexed`, the rows start with
    their numbers.
    """
    width, names = len(header), [cell.lower() for cell in header]
    misfit: tuple[int, int] | None = None
    in_footer = False
    for number, row in rows:
        if len(row) == width and row[0].isdigit() and is_indexed and not (misfit or in_footer):
            yield number, row
            continue
        cells = [cell.strip() for cell in row]
        first, text = next(filter(None, cells), ""), " ".join(filter(None, cells))
        if not first or [cell.lower() for cell in cells] in (names, names[1:]):  # files joined
            continue
        fits = not any(cells[width:]) and (len(cells) >= width or (trimmed and len(cells) > 1))
        is_row = len(cells) == width and any(map(NUMBER.fullmatch, cells[1:]))
        if _COMMENT.match(cells[0]) and not is_row:
            set_aside(asides, number, text)
        elif not fits:
            misfit, in_footer = misfit or (number, len(cells)), True
            set_aside(asides, number, text)
        elif is_indexed and not NUMBER.fullmatch(cells[0]) and (in_footer or _is_footer(cells)):
            in_footer = True
            set_aside(asides, number, text)
        elif misfit:
            raise InputError(
                f"line {misfit[0]} has {misfit[1]} cells and the header {width}; "
                "give each column one cell, in quotation marks if it holds the separator"
            )
        else:
            in_footer = False
            yield number, (cells + [""] * width)[:width]


def _is_footer(cells: list[str]) -> bool:
    """Under numbered rows, a row that starts with words. Bins such as "<5" or "(0, 5]" do not."""
    return not cells[0] or (cells[0][0].isalpha() and not _OPEN_BIN.match(cells[0]))


def is_comment(line: str) -> bool:
    return bool(_COMMENT.match(line))


def is_summary(cell: str) -> bool:
    """Whether it heads a row of sums or means."""
    return bool(_SUMMARY.fullmatch(cell.strip()))

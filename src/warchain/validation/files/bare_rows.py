"""Tables that no known header announces: printed records, rows of bare values, and a long list."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from warchain.validation.evidence.labels import LOOP, UNDECIDED
from warchain.validation.files.outcomes import MOST_OUTCOMES, known_outcome, word_for
from warchain.validation.files.table import NUMBER, Aside, Row, Table, set_aside
from warchain.validation.files.vocabulary import Names

Cells = Callable[[str], Sequence[str] | None]  # of a line, if it is a row

_KEY = r"""[:"']?([^\W\d]\w*)["']?\s*(?:=>|[:=])\s*"""
_VALUE = (
    r"(?:Some\(|<?[A-Z]\w*\.)?"  # an option, or a member of an enumeration
    r"""("[^"]*"|'[^']*'|\[[^\]]*\]|[\w.+-]+(?:\(\w+\))?)(?:\)|: [^<>]*>)?"""
)
_PAIR = re.compile(_KEY + _VALUE)
_AROUND_PAIRS = re.compile(r"\s*(?:\w+ ?(?=[({\[]))?[\s,;|(){}\[\]]*")
_BIN = r"[<>]?=? ?\d+(?:\.0)?(?: ?[-\u2013] *\d+|\+)?"
_PICTURE = r"[*#=+x|:,;\s\u2580-\u259f\u25a0]"
_HISTOGRAM_ROW = re.compile(rf"\s*({_BIN}){_PICTURE}+\(?([\d.]+%?)\)?(?: \([\d.]+%\))?{_PICTURE}*")
_LONGEST_HAND = 200
_LONG_LIST = re.compile(rf"\[(\d+(?:, ?\d+){{{_LONGEST_HAND},}})\]")
_NAME = re.compile(r"[^\W\d][\w-]*(?: \w+| \(\w+\))?|")
_FEW_ROWS = 5
_LONGEST_ROW = 2_000  # characters


def records(head: list[str], lines: Iterator[str], names: Names) -> Table | None:
    """Lines such as `winner=1 rounds=12`, or a dict or a struct as its language prints it."""
    found = _from_first([_record(line) for line in head if line.strip()])
    header = list(dict.fromkeys(key for record in found if record for key in record))
    outcome = next((key for key in header if names.role(key) == "outcome"), "")
    if len(found) < _FEW_ROWS or not all(record and outcome in record for record in found):
        return None

    def cells(line: str) -> list[str] | None:
        record = _record(line)
        is_row = outcome in record and record.keys() <= set(header)
        return [record.get(key, "") for key in header] if is_row else None

    return _table(header, chain(head, lines), cells, "a record of named values on each line")


def _record(line: str) -> dict[str, str]:
    if len(line) > _LONGEST_ROW or not _AROUND_PAIRS.fullmatch(_PAIR.sub("", line)):
        return {}
    return {key: value.strip("\"'") for key, value in _PAIR.findall(line)}


def _from_first(found: list[dict[str, str]]) -> list[dict[str, str]]:
    """Less any title above the first of several values, and any footer below the last."""
    places = [at for at, record in enumerate(found) if len(record) > 1]
    return found[places[0] : places[-1] + 1] if places else []


def long_list(head: list[str]) -> Table | None:
    """The lengths of all games, or a tuple for each, printed as one list."""
    if len(head) == 1 and len(tuples := re.findall(r"\([^()]*\)", head[0])) > _LONGEST_HAND:
        return bare_values(tuples[:_LONGEST_HAND], iter(tuples[_LONGEST_HAND:]))
    lists = [(at, found) for at, line in enumerate(head, 1) if (found := _LONG_LIST.search(line))]
    if len(lists) != 1:
        return None
    ((at, found),) = lists
    rows = ((at, [cell.strip()]) for cell in found[1].split(","))
    asides = [(number, line) for number, line in enumerate(head, 1) if number != at]
    return Table(["1"], rows, "one list of numbers", asides=asides, is_headed=False)


def bare_values(head: list[str], lines: Iterator[str]) -> Table | None:
    """Rows of numbers, perhaps with the bars of a histogram, or with one column of a few words."""
    filled = [line for line in head if line.strip()]
    rows = [_values(line) for line in filled]
    if _are_lengths(rows):
        table = _table(["1"], chain(head, lines), lambda line: _length(_values(line)), "no header")
        return replace(table, is_headed=False)
    numeric = [row for row in rows if any(map(NUMBER.fullmatch, row)) or len(row) == 2]
    if not numeric:
        return None
    width = Counter(map(len, numeric)).most_common(1)[0][0]
    alike = [row for row in rows if len(row) == width and any(map(str.isdigit, "".join(row)))]
    others = len(rows) - len(alike)
    if not alike or others > max(len(rows) / 5, 3 * (len(alike) >= _FEW_ROWS)):
        return None
    lone = (row[0].partition(" ")[0] for row in rows if len(row) == 1)
    if sum(bool(known_outcome(word_for(word))) for word in lone) > 1 < width:
        return None  # some games have a word in place of a row
    words = [at for at in range(width) if any(_is_word(row[at]) for row in alike)]
    if words and (words[1:] or width < 2 or len(alike) < _FEW_ROWS or others > 3):
        return None
    if any(len({row[at] for row in alike}) > MOST_OUTCOMES for at in words):
        return None

    def cells(line: str) -> list[str] | None:
        row = _values(line)
        is_row = len(row) == width and row != header
        return (
            row if is_row and {at for at in range(width) if _is_word(row[at])} <= {*words} else None
        )

    first = rows.index(alike[0])
    header = rows[first - 1] if first and width > 1 else []
    if len(set(filter(None, header))) == len(header) == width:
        return _table(header, chain(head, lines), cells, "a header that is not known")
    header = alike[0] if is_numbered(alike[0]) else []
    names = header or [str(n + 1) for n in range(width)]
    table = _table(names, chain(head, lines), cells, "numbered columns" if header else "no header")
    table.is_headed = False
    return table


def _length(row: list[str]) -> list[str] | None:
    """A game that did not end may have a word in place of its length."""
    is_length = row and (row[0].isdecimal() or known_outcome(word_for(row[0])) in (LOOP, UNDECIDED))
    return row if is_length and not row[1:] else None


def _are_lengths(rows: list[list[str]]) -> bool:
    return all(map(_length, rows)) and any(row[0].isdecimal() for row in rows)


def is_numbered(cells: list[str]) -> bool:
    """Whether they are the header that pandas gives to columns with no names."""
    return len(cells) > 1 and cells == list(map(str, range(len(cells))))


def _is_word(cell: str) -> bool:
    return bool(_NAME.fullmatch(cell)) and cell not in ("", "None", "NA", "null")


def _values(line: str) -> list[str]:
    if len(line) > _LONGEST_ROW:
        return []
    if pair := _HISTOGRAM_ROW.fullmatch(line):
        return [pair[1], pair[2]]
    line = re.sub(r"^(\d+):? +\(", r"(\1, ", line)  # a number before a tuple
    text = line.strip().strip(",;")
    between = ";" if ";" in text else ","  # beside semicolons, a comma is a decimal mark
    if all(map(NUMBER.fullmatch, cells := re.split(rf"[{between}\s]+", text))):
        return cells
    cells = re.split(rf"[{between}\t]", re.sub(r"^[(\[](.*)[)\]]$", r"\1", line.strip()))
    cells = [cell.strip(" \"'") for cell in cells]
    return cells if all(NUMBER.fullmatch(cell) or _NAME.fullmatch(cell) for cell in cells) else []


def _table(header: list[str], lines: Iterable[str], cells: Cells, form: str) -> Table:
    asides: list[Aside] = []

    def rows() -> Iterator[Row]:
        for number, line in enumerate(lines, 1):
            if row := cells(line):
                yield number, row
            elif line.strip():
                set_aside(asides, number, line)

    return Table(header, rows(), form, asides=asides)

"""Summaries as pandas and R print them, made into a table with a figure in each row."""

import re
from itertools import pairwise

from warchain.validation.files.table import NUMBER, Row, Table

_COMMAND = re.compile(r"(?:>+|In ?\[\d+\]:) \S*(?:[(\[]| ?<-| ?=)|Out\[\d+\]:\s*$")
_SUMMARY_OF = re.compile(r"> summary\(.*?(\w+)\W*$")
_R_NAMES = {"1st Qu.": "25%", "3rd Qu.": "75%", "NA's": "comment"}


def console_table(head: list[str]) -> Table | None:
    """It must take in every line but commands, and a title for each summary."""
    lines = [(at, line) for at, line in enumerate(head, 1) if line.strip()]
    printed = [(at, line) for at, line in lines if not _COMMAND.match(line)]
    if rows := _of_pandas(printed):
        return Table(["statistic", "value"], iter(rows), "the form of a pandas series")
    if printed != lines and (rows := _of_r(printed, head)):
        return Table(["statistic", "value"], iter(rows), "the form of a summary in R")
    return None


def _of_pandas(lines: list[tuple[int, str]]) -> list[Row]:
    """Each figure has a line, and the column's name comes last."""
    rows, series, titles = list[Row](), list[Row](), 0
    # Beside counts of outcomes, that of lengths leaves out the games that have none.
    count = "finished" if any(line.startswith("Name: count") for _, line in lines) else "count"
    for at, line in lines:
        cells = line.rsplit(maxsplit=1)
        if name := re.match(r"Name: (.+), dtype", line):
            unit = "" if name[1] == "count" else name[1].replace("proportion", "share")
            rows += [(n, [count if a == "count" else f"{a} {unit}", b]) for n, (a, b) in series]
            series, titles = [], 0
        elif len(cells) == 2 and NUMBER.fullmatch(cells[1]) and ":" not in line:
            series.append((at, cells))
        elif (titles := titles + 1) > 1 or re.search(r"\b\d", line):
            return []
    return [] if series else rows


def _of_r(lines: list[tuple[int, str]], head: list[str]) -> list[Row]:
    """A line of names stands over a line of numbers, and each name ends where its number does."""
    rows = list[Row]()
    for (above, names), (at, line) in zip(lines[::2], lines[1::2], strict=False):
        if not all(map(NUMBER.fullmatch, line.split())):
            return []
        column = _SUMMARY_OF.match(head[above - 2])  # only the command names it
        ends = [0, *(number.end() for number in re.finditer(r"\S+", line))]
        for start, end in pairwise(ends):
            name = names[start:end].strip()
            name = f"{_R_NAMES.get(name, name)} {column[1] if column else ''}"
            rows.append((at, [name, line[start:end].strip()]))
    return [] if len(lines) % 2 else rows

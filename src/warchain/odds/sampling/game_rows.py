"""The file that `simulate --out` writes: a row for each game.

A batch is written a column at a time, which is far quicker than a row at a time. A column's *text*
is an array of bytes with a row for each game. Short cells are padded with zero bytes, which are
dropped once the columns have been joined.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain
from math import inf
from pathlib import Path
from typing import NamedTuple

import numpy as np

from warchain.engine.batches import Batch
from warchain.engine.layout import KEY_HEAD, LOOP
from warchain.game.deal import sides
from warchain.game.round import OUTCOMES
from warchain.game.setup import Setup
from warchain.jobs.arrays import Array
from warchain.reports.files import whole_file
from warchain.reports.spreadsheet import CSV_SCHEMA, KEPT_BELOW
from warchain.reports.targets import Kind, kind_by_suffix
from warchain.result import SCHEMA

COLUMNS = (
    *("game", "p1_hand", "p2_hand", "outcome", "rounds", "comparisons", "flips"),
    *("entry", "period", "seed", "schema"),
)
_WORDS = ("p1_hand", "p2_hand", "outcome")  # the other columns hold numbers
_SEPARATORS = {".csv": ",", ".tsv": "\t", ".jsonl": None}  # between cells; JSON Lines has none
_KINDS = {
    ".csv": Kind("a file of games from `simulate`", ",".join(COLUMNS).encode() + rb"\r?\n"),
    ".tsv": Kind("a file of games from `simulate`", "\t".join(COLUMNS).encode() + rb"\r?\n"),
    ".jsonl": Kind("a file of games from `simulate`", rb'\{"game": 1, [^\n]*"schema": \d+\}\r?\n'),
}
_GROUP = 10_000  # digits are looked up in groups of four
_NOTHING, _BLANK, _UNDERSCORE = range(2 * _GROUP, 2 * _GROUP + 3)  # places in `_group_words`


class _Form(NamedTuple):
    """How a kind of file writes its numbers."""

    schema: int
    blank: str
    # From these up, underscores part the digits, so that a spreadsheet does not round them.
    grouped_seeds: float = inf
    grouped_periods: float = inf


_FOR_SPREADSHEETS = _Form(CSV_SCHEMA, "", grouped_seeds=0, grouped_periods=KEPT_BELOW)
_FOR_JSON = _Form(SCHEMA, "null")


@contextmanager
def game_rows(path: Path, setup: Setup) -> Iterator[Callable[[Batch], None]]:
    """A context whose value writes a batch's games. The file appears only if the block finishes.

    Cells are numbers and card names, so none needs escaping or can pass for a formula.
    """
    kind = kind_by_suffix(path, _KINDS)
    separator, written = _SEPARATORS[path.suffix.lower()], 0
    # A line, with a question mark in place of each cell.
    if separator:
        heading, form = separator.join(COLUMNS) + "\n", _FOR_SPREADSHEETS
        line = separator.join("?" * len(COLUMNS))
    else:
        heading, form = "", _FOR_JSON
        cells = (f'"{name}": ' + ('"?"' if name in _WORDS else "?") for name in COLUMNS)
        line = "{" + ", ".join(cells) + "}"

    def write(batch: Batch) -> None:
        nonlocal written
        games = len(batch.deals)
        *before, end = (_repeated(text, games) for text in f"{line}\n".split("?"))
        columns = _columns(batch, setup, first=written + 1, form=form)
        text = np.hstack([*chain.from_iterable(zip(before, columns, strict=True)), end])
        file.write(text.tobytes().translate(None, b"\0"))
        written += games

    with whole_file(path, kind, binary=True) as file:
        file.write(heading.encode())
        yield write


def _columns(batch: Batch, setup: Setup, first: int, form: _Form) -> list[Array]:
    """The text of the `COLUMNS`. A loop has an entry and a period in place of lengths."""
    endings, games = batch.endings, len(batch.deals)
    loops = endings["outcome"] == LOOP
    no_period = endings["period"] == 0  # a stalemate may have none
    blank = form.blank

    return [
        _digits(first + np.arange(games)),
        *_hands(batch.deals, setup),
        _looked_up(OUTCOMES, endings["outcome"]),
        *(_digits(endings[name], loops, blank) for name in ("rounds", "comparisons", "flips")),
        _digits(endings["entry"], no_period, blank),
        _digits(endings["period"], no_period, blank, form.grouped_periods),
        _seeds(batch, setup, form),
        _repeated(str(form.schema), games),
    ]


def _seeds(batch: Batch, setup: Setup, form: _Form) -> Array:
    if not setup.variant.rules.random:
        return _repeated(form.blank, len(batch.deals))
    return _digits(batch.seeds, grouped_from=form.grouped_seeds)


def _hands(deals: Array, setup: Setup) -> list[Array]:
    """Only a deal that was typed can have piles or lost cards, and it is the same in every game."""
    if setup.shuffled == "nothing":
        return [_repeated(side, len(deals)) for side in sides(setup.variant.deal(setup.start))]
    spaced = [f" {name}" for name in setup.variant.names]
    hands = np.hsplit(deals[:, KEY_HEAD:], [len(setup.start.hands[0])])
    return [_looked_up(spaced, hand)[:, 1:] for hand in hands]


def _looked_up(words: Sequence[str] | Array, numbers: Array) -> Array:
    """The words with these numbers. A game may have several, which are put side by side."""
    return np.asarray(words, bytes).take(numbers).view(np.uint8).reshape(len(numbers), -1)


def _repeated(word: str, games: int) -> Array:
    return np.broadcast_to(np.frombuffer(word.encode(), np.uint8), (games, len(word.encode())))


def _digits(
    numbers: Array, hidden: Array | bool = False, blank: str = "", grouped_from: float = inf
) -> Array:
    """Whole numbers from 0 up, in decimal, with `blank` in place of those that are hidden."""
    groups: list[Array] = []
    numbers = np.where(hidden, 0, numbers.astype(np.int64))
    is_grouped = numbers >= grouped_from
    while not groups or numbers.any():
        higher = numbers // _GROUP
        group = numbers - _GROUP * higher + _GROUP * (higher != 0)
        if groups:
            if is_grouped.any():
                groups.append(np.where(is_grouped & (numbers != 0), _UNDERSCORE, _NOTHING))
            groups.append(np.where(numbers != 0, group, _NOTHING))
        else:
            groups.append(np.where(hidden, _BLANK, group))
        numbers = higher
    return _looked_up(_group_words(blank), np.column_stack(groups[::-1]))


@cache
def _group_words(blank: str) -> Array:
    """Each group as it starts a number, then each with its leading zeros, then the rest."""
    plain = np.arange(_GROUP).astype("S4")
    return np.concatenate([plain, np.char.zfill(plain, 4), np.array(["", blank, "_"], bytes)])

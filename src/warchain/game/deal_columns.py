"""A deal as a spreadsheet saves one: a column of cards under each player's name."""

import csv
import re

from warchain.errors import InputError
from warchain.game.notation import is_card, words_of
from warchain.parsing import quote

PLAYER = r"(?:player[ _]?|p|hand[ _]?)"

_NAME = re.compile(rf"(?i){PLAYER}(1|a|one|2|b|two)\b")
_ANY_PLAYER = re.compile(rf"(?i){PLAYER}\w")
_FIRST = ("1", "a", "one")
_SEPARATORS = ",;\t"


def columns(text: str) -> list[str] | None:
    """P1's column and P2's, or None if no line of the text is a heading for both.

    >>> columns("P2,P1\\n4,7\\n,3")
    ['7 3', '4']
    """
    lines = text.splitlines()
    for at, line in enumerate(lines):
        uncommented = line.partition("#")[0]
        for text_of_heading in (line, uncommented):
            heading = _heading(text_of_heading)
            # A comment may name both players too, but is not over a column of row numbers.
            if heading and (uncommented.strip() or heading[0] == "#" or _numbered(lines[at + 1 :])):
                return _hands(heading, lines[at + 1 :], _separator(text_of_heading), at + 2)
        if not uncommented.strip():
            _refuse_doubtful_comment(line, lines, at)
        elif (words := words_of(uncommented)) and all(map(is_card, words)):
            break  # only a title may come before the heading
    return None


def _separator(line: str) -> str | None:
    return next((mark for mark in _SEPARATORS if mark in line), None)


def _heading(line: str) -> list[str] | None:
    separator = _separator(line)
    cells = _cells(_NAME.sub(_standard_name, line), separator)
    players = sorted(filter(_ANY_PLAYER.fullmatch, cells))
    has_cards = any(map(is_card, words_of(" ".join(cells))))
    is_heading = players == ["P1", "P2"] and not has_cards and (separator or len(cells) == 2)
    return cells if is_heading else None


def _numbered(lines: list[str]) -> bool:
    firsts = [words[0] for words in map(words_of, lines) if words]
    counts = ([str(start + row) for row in range(len(firsts))] for start in (0, 1))
    return len(firsts) > 1 and firsts in counts


def _refuse_doubtful_comment(line: str, lines: list[str], at: int) -> None:
    """Some programs write a heading as a comment, such as `# P1,P2`."""
    if not (heading := _heading(line.lstrip("# \t"))):
        return
    below = lines[at + 1 :]
    widths = {len(words) for words in map(words_of, below) if words}
    if "/" not in "".join(below) and (widths == {len(heading)} or _numbered(below)):
        raise InputError(
            f"is the deal's line {quote(line)} a comment, or the heading of columns? Delete the "
            "line for the first, or head the columns with no #, as in Round,P1,P2, for the second"
        )


def _standard_name(name: re.Match[str]) -> str:
    return "P1" if name[1].lower() in _FIRST else "P2"


def _hands(
    heading: list[str], lines: list[str], separator: str | None, first_line: int
) -> list[str]:
    """The players' columns. Another one, such as of remarks, needs a heading or comes first."""
    hands: dict[int, list[str]] = {heading.index("P1"): [], heading.index("P2"): []}
    known = {0, *(place for place, name in enumerate(heading) if name)}
    rows = 0
    for number, line in enumerate(lines, first_line):
        row = _without_comment(_cells(line, separator), max(hands), separator)
        cells = {place: cell for place, cell in enumerate(row) if cell}
        cards = {place: cell for place, cell in cells.items() if place in hands}
        where = f"line {number} of the deal, {quote(line)},"
        if error := next((card for card in cards.values() if card.startswith("#")), None):
            raise InputError(f"{where} has {quote(error)} where a card should be")
        if cells.keys() - known or any(" " in card for card in cards.values()):
            raise InputError(f"{where} has more than a card for each of the two players")
        if len(cells) == 1 and not (separator and separator in line):
            raise InputError(f"{where} has just one cell, so it does not show whose card that is")
        if any(len(hands[place]) < rows for place in cards):
            raise InputError(f"{where} has a card under an empty cell; fill the gap or close it")
        for place, card in cards.items():
            hands[place].append(card)
        rows += bool(cards)
    return [" ".join(hand) for hand in hands.values()]


def _without_comment(cells: list[str], last: int, separator: str | None) -> list[str]:
    """A comment may follow the card in the `last` player's column, where it can hide no other."""
    card, mark, _ = " ".join(cells[last : last + (1 if separator else 2)]).partition("#")
    return [*cells[:last], card.strip()] if card and mark else cells


def _cells(line: str, separator: str | None) -> list[str]:
    if not separator or separator not in line:
        return words_of(line)
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"cannot read the deal's line {quote(line)}: {error}") from None
    return [" ".join(words_of(cell)) for cell in cells]

"""Reading a table of any kind, and the lines around it."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, islice

from warchain import limits
from warchain.errors import InputError
from warchain.parsing import quote, read_name
from warchain.validation.evidence.doubts import (
    Answer,
    Doubt,
    Given,
    Unclear,
    column_answer,
    label_answer,
    listed,
    too_few_to_matter,
)
from warchain.validation.evidence.figures import RATES
from warchain.validation.evidence.labels import is_missing
from warchain.validation.evidence.numbers import decimal_mark, read_figure
from warchain.validation.evidence.runs import Options
from warchain.validation.files.assembly import Event
from warchain.validation.files.columns import FREQUENCIES, GAMES, HANDS, Rows, find_columns
from warchain.validation.files.game_table import read_games
from warchain.validation.files.lines import Shape, Shapes
from warchain.validation.files.reading import Reading, Stated, Totals
from warchain.validation.files.sentences import Kind, hints_at_no_winner
from warchain.validation.files.table import Row, Table
from warchain.validation.files.text_table import is_comment, is_summary
from warchain.validation.files.totals import (
    COUNTS_OF_GAMES,
    figure_answers,
    is_figure,
    is_of_lengths,
    printed_totals,
    unread,
)
from warchain.validation.files.vocabulary import LENGTHS, MEASURES, SETTINGS, Names, is_rate

_MARKS = {"point": ".", "comma": ","}
_PLAIN_NUMBER = re.compile(r"[\d., ]+")
_HEAD_ROWS, _LISTED_ROWS, _FEW_ROWS = 1_000, 60, 10


def read_table(table: Table, rules: Options, names: Names, given: Given) -> Reading:
    head = list(islice(table.rows, _HEAD_ROWS))
    table.rows, rows = chain(head, table.rows), [row for _, row in head]
    if not rows:
        raise InputError("it has a header but no games")
    if "decimal" in given:
        table.mark = _MARKS[read_name(given["decimal"], _MARKS, "decimal mark")]
    elif not table.is_sheet:
        table.mark = _shown_mark(table, rows, names) or table.mark
    form = table.form + ", decimal commas" * (table.mark == ",")
    plain = Reading((), mark=table.mark, from_cells=table.is_sheet)
    if len(rows) <= _LISTED_ROWS and (totals := _listed_figures(table, head, names)):
        said = ", ".join(f"{quote(s.name)} as {role}" for role, s in totals[0].figures.items())
        return plain._replace(
            account=[f"It has {form}, and a figure a row: {said}."], totals=totals
        )
    kind, places, doubts = columns = find_columns(table, rows, names)
    if kind in (GAMES, FREQUENCIES):
        played, more = read_games(table, columns, rules, names, given)
        games = sum(group.tally.labels.total() for group in played.groups)
        around = _around(table, head[0][0], games, names)
        _check_mostly_rows(around, len(head))
        stated = [event for event in around if event.line > head[0][0] or not _is_key(event.shape)]
        printed = (printed_totals(stated) or _stated_games(stated))[-1:]
        plain = plain._replace(
            played=played, totals=printed, doubts=[*doubts, *more], unread=unread(stated)
        )
    else:
        plain = plain._replace(totals=_totals(table, places, names), doubts=doubts)
    used = ", ".join(f"{quote(table.header[at])} as {role}" for role, at in places.items())
    unused = [quote(n) for at, n in enumerate(table.header) if n and at not in places.values()]
    text = f"It has {form}, with {kind}. Columns: {used}."
    text += f" Not used: {listed(unused, 8)}." if unused else ""
    if asides := [f"{line:,}" for line in sorted(dict(table.asides))]:
        text += f" Not rows of it: line{'s' * (len(asides) > 1)} {listed(asides, 5)}."
    return plain._replace(account=[text])


def _shown_mark(table: Table, rows: Rows, names: Names) -> str | None:
    roles = [names.role(name) for name in table.header]
    is_totals = "outcome" not in roles and any(
        is_figure(r or "") and r not in LENGTHS for r in roles
    )
    whole = ("games", *RATES, "longest") if is_totals else (*LENGTHS, "count")
    places = [at for at, role in enumerate(roles) if role in whole and not table.mark]
    texts = [at for at, role in enumerate(roles) if role not in (*HANDS, *SETTINGS)]
    cells = (row[at] for row in rows for at in texts)
    return decimal_mark(cells, (row[at] for row in rows for at in places))


def _listed_figures(table: Table, head: Sequence[Row], names: Names) -> list[Totals]:
    """Totals whose rows are named: "mean" under "rounds", or "Player 1" under "wins"."""
    labels = [row[0].strip() for _, row in head]
    header = table.header
    if (
        len(header) < 2
        or len(set(labels)) < len(labels)
        or any(map(_PLAIN_NUMBER.fullmatch, labels))
    ):
        return []
    if names.role(header[0]) in (*MEASURES, "bin", *HANDS, *SETTINGS) or not table.is_headed:
        return []
    measured = [at for at, name in enumerate(header) if at and names.role(name) in MEASURES]
    is_described = "count" in labels and "mean" in labels  # by pandas, a column at a time
    figures, unknown = dict[str, Stated](), list[str]()
    for label, (_, row) in zip(labels, head, strict=True):
        for at in (measured or [1])[:1] if is_described else range(1, len(header)):
            name, role = _cell_role(label, header[at], names)
            if is_of_lengths(own := names.role(header[at]) or "") and _has_overall(head, at):
                role = own if _is_all(label) else "other"  # which that of all games takes in
            if is_missing(row[at]) or role in ("other", "ignore"):
                continue
            if role and (is_figure(role) or role in (*COUNTS_OF_GAMES, *SETTINGS)):
                role += "-share" * ("%" in row[at] and role in RATES)
                if figures.setdefault(role, Stated(name, row[at])).text != row[at]:
                    if not is_rate(role):
                        return []
                    if "loss" not in name.lower() and "loss" not in figures[role].name.lower():
                        return []
            elif re.fullmatch(r"[\d.,% ]+", row[at]):
                unknown.append(name)
    told = {stated.name.split(" | ")[0] for role, stated in figures.items() if is_figure(role)}
    told &= set(labels)
    if len(told) < min(2, len(labels)) or "outcome" in map(names.role, header[1:]):
        return []
    if measured and not is_described and len(measured) == len(header) - 1:
        return []
    if unknown:
        raise Unclear(*map(_figure_doubt, unknown[:6]))
    return [Totals(head[0][0], figures)]


def _cell_role(label: str, heading: str, names: Names) -> tuple[str, str | None]:
    """The name and role of a cell, from the label of its row and the heading of its column."""
    name, own = f"{label} | {heading}", names.role(heading)
    if names.is_chosen(label) or own == "ignore":
        return label, "ignore" if own == "ignore" else names.role(label)
    if names.role(label) in COUNTS_OF_GAMES or _is_all(label):
        return name, "other" if own in ("share", "wins-share") else names.role(label) or "total"
    if own and is_rate(own):  # the draws, beside each player's wins
        return heading, own
    if own in ("games", "total") and names.role(label) is None:
        return heading, "games"
    role = names.role(name) or (None if own and own != "number" else names.role(label))
    if role is None and own in ("wins", "count", "games", "share"):
        form = "-share" * (own == "share")
        return name, names.role(f"{label} wins{' share' * bool(form)}") or _rate(label, form, names)
    return name, role or ("other" if own in ("losses", "wins-share") else None)


def _has_overall(rows: Sequence[Row], at: int) -> bool:
    """Whether a row for all the games has a figure in this column that lies among the others."""
    cells = [(_is_all(row[0]), row[at].strip()) for _, row in rows]
    values = [(is_all, float(cell)) for is_all, cell in cells if re.fullmatch(r"\d+\.?\d*", cell)]
    parts = [value for is_all, value in values if not is_all]
    return bool(parts) and any(min(parts) <= n <= max(parts) for is_all, n in values if is_all)


def _is_all(label: str) -> bool:
    return label.lower().strip(": ") in ("total", "all", "all games", "overall")


def _rate(label: str, form: str, names: Names) -> str | None:
    role = names.role(label)
    return role + form if role in RATES else None


def _figure_doubt(name: str) -> Doubt:
    answers = column_answer("it is not", name, "ignore"), *figure_answers(name)
    return Doubt(f"{quote(name)} may be a figure to test.", answers)


def _totals(table: Table, places: dict[str, int], names: Names) -> list[Totals]:
    rows = list(islice(table.rows, limits.RUNS + 1))
    if len(rows) > limits.RUNS:
        raise InputError(
            f"it has over {limits.RUNS:,} rows of totals; "
            "if each row is a game, add --column outcome=NAME"
        )
    totals, sums = list[Totals](), list[Totals]()
    for line, row in rows:
        figures = {role: Stated(table.header[at], row[at]) for role, at in places.items()}
        is_sum = is_summary(next(filter(None, row), ""))
        (sums if is_sum else totals).append(Totals(line, figures))
    for each in sums:
        if _sums_up(each, totals):
            table.asides.append((each.line, ""))
        else:
            totals.append(each)
    # Such as "games: 1000" above the header, or outside the records of JSON.
    beside = [t.figures for t in [Totals(0, {}), *_stated_games(_asides(table, names))]][-1]
    return [Totals(line, {**beside, **figures}) for line, figures, _ in sorted(totals)]


def _is_key(shape: Shape) -> bool:
    """Whether a line is a comment such as "1 = first player" or "games=1000", and no result."""
    roles = [slot.role or "" for slot in shape.says.slots]
    is_result = len(roles) == 1 and (is_rate(roles[0]) or is_of_lengths(roles[0]))
    return is_comment(shape.text) and not is_result


def _asides(table: Table, names: Names) -> list[Event]:
    shapes = Shapes(names)
    return [Event(*shapes.read(text, line), line) for line, text in sorted(table.asides)]


def _stated_games(events: Sequence[Event]) -> list[Totals]:
    return [
        Totals(line, {"games": Stated(slot.name, numbers[slot.at])})
        for shape, numbers, line in events
        for slot in shape.says.slots
        if slot.role == "games"
    ]


def _sums_up(row: Totals, others: list[Totals]) -> bool:
    """Whether a row headed Total or Mean has the sums or the means of the others' outcomes."""
    for role, (_, text) in row.figures.items():
        if role not in ("games", *RATES) or "%" in text:
            continue
        try:
            own, *rest = (read_figure(each.figures[role].text) for each in (row, *others))
        except InputError:
            continue
        total = Fraction(sum(each.value for each in rest))
        if not any(own.low <= total / n <= own.high for n in (1, len(rest) or 1)):
            return False
    return bool(others)


def _check_mostly_rows(around: Sequence[Event], rows: int) -> None:
    """A few rows among more lines of figures are likely to be part of a report, and no games."""
    others = [shape for shape, numbers, _ in around if numbers and not shape.is_ignored]
    if rows < min(len(others), _FEW_ROWS):
        labels = {shape.text: "ignore" for shape in others}
        question = f"Most of its numbers are outside its table, as in {quote(others[0].text)}."
        raise Unclear(Doubt(question, (Answer("each row is a game", {"labels": labels}),)))


def _around(table: Table, first_row: int, games: int, names: Names) -> list[Event]:
    """The lines that are no rows. None of those may be games."""
    events = _asides(table, names)
    lines = Counter(event.shape for event in events)

    def is_unexplained(shape: Shape) -> bool:
        recurs = not shape.says.slots and lines[shape] > 2 and shape.text[:1].isalpha()
        return shape.says.kind is Kind.UNKNOWN or (recurs and not shape.is_ignored)

    told = [s for s, _, line in events if s.says.word or (line > first_row and is_unexplained(s))]
    if len(told) > too_few_to_matter(games) + 2:
        text, line = told[0].text, told[0].first_line
        answers = (
            label_answer("it is a game with no winner", text, "tie"),
            label_answer("the table has all the games", text, "ignore"),
        )
        question = f"Line {line:,}, {quote(text)}, is no row, but may be a game."
        raise Unclear(Doubt(question, answers if hints_at_no_winner(text) else answers[::-1]))
    return events

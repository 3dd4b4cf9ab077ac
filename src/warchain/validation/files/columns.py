"""What kind of table it is, and which column holds what."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from warchain.errors import InputError
from warchain.parsing import quote, suggest
from warchain.validation.evidence.counting import BASE_UNITS
from warchain.validation.evidence.doubts import Answer, Doubt, Unclear, column_answer, listed
from warchain.validation.evidence.figures import RATES
from warchain.validation.evidence.labels import is_missing, plain, spelling
from warchain.validation.files.outcomes import (
    MOST_OUTCOMES,
    SWITCHES,
    WINS,
    known_outcome,
    numbered_pair,
    word_for,
)
from warchain.validation.files.series import (
    counts_up,
    largest,
    length_doubt,
    repeats,
    vary_as_lengths,
)
from warchain.validation.files.settings import read_setting
from warchain.validation.files.table import Table
from warchain.validation.files.totals import (
    COUNTS_OF_GAMES,
    figure_answers,
    is_figure,
    is_of_lengths,
)
from warchain.validation.files.vocabulary import (
    LENGTHS,
    MEASURES,
    SETTINGS,
    TELLING,
    Names,
    hints_at,
    is_rate,
    measure_of,
    numbers_games,
    outcome_of,
)

Rows = Sequence[Sequence[str]]
Roles = list[str | None]  # of each column

GAMES, FREQUENCIES = "a row a game", "frequencies"
TOTALS, BY_CARDS = "a row of totals a run", "wins by cards dealt"
HANDS = ("p1-hand", "p2-hand", "deal")

_OF_GAMES = (*TELLING, *MEASURES, *HANDS, "bin", "bin-end", *SETTINGS)
_BY_CARDS = {"wins": "p1-wins", "losses": "p2-wins", "wins-share": "p1-wins-share"}
_NUMBER = re.compile(r"[-+]?[\d.,' ]+(e[-+]?\d+)? ?%?", re.IGNORECASE)
_FIGURES = re.compile(r"[-<>(\[]?=? ?\d")
_SEAT_NUMBERS = {"0", "1", "2", "3", "-1"}
_MANY_ROWS = 100
_SURE_WEIGHT = re.compile("counts?|freq|frequency|occurrences")


class Columns(NamedTuple):
    """`places` has the column of each role. `doubts` are as in `Evidence`."""

    kind: str
    places: dict[str, int]
    doubts: Sequence[Doubt] = ()


def find_columns(table: Table, rows: Rows, names: Names) -> Columns:
    """`rows` are the first of the table."""
    header, known = table.header, list(map(plain, table.header))
    roles: Roles = [names.role(name) for name in header]
    cells = [[row[at].strip() for row in rows] for at in range(len(header))]
    for name, column in zip(header, cells, strict=True):
        if numbers_games(name, names) and repeats(column):
            raise Unclear(_part_doubt(name))
    if "outcome" not in roles and (at := _column_of_outcomes(header, roles, cells)) is not None:
        roles[at] = "outcome"
    if "outcome" in roles and "ending" not in roles:
        for at in (at for at, role in enumerate(roles) if not role and _are_endings(cells[at])):
            roles[at] = "ending"
            break
    if not table.is_headed and not any(roles):
        return _unheaded(header, rows)
    if not table.is_headed and roles == ["length", None] and not counts_up([r[0] for r in rows]):
        roles[1] = "share" if "%" in rows[0][1] else "count"
    if not any(map(names.is_chosen, header)):
        # Beside games, a total may be named that stands above or below them.
        for name, role in names.chosen.items():
            is_total = is_of_lengths(role) or is_rate(role)
            if role == "ignore" or (is_total and _has_games(roles, cells)):
                continue
            raise InputError(
                f"it has no column {quote(name)}; {suggest(name, [*filter(None, known)])}"
            )
    chosen = {role for name, role in zip(header, roles, strict=True) if names.is_chosen(name)}
    for at, name in enumerate(header):
        if roles[at] in chosen and not names.is_chosen(name):
            roles[at] = "other"
    if _has_games(roles, cells):
        return _of_games(header, roles, cells, names)
    return _of_totals(header, roles, cells)


def _part_doubt(name: str) -> Doubt:
    question = (
        f"Column {quote(name)} repeats, so a row may be just part of a game. If so, save one row "
        "for each game, with its winner and its length."
    )
    return Doubt(question, (column_answer("each row is a game", name, "ignore"),))


def _column_of_outcomes(header: list[str], roles: Roles, cells: Rows) -> int | None:
    """A column that has a few words, each many times, and whose name does not say what they are."""
    rates = [at for at, role in enumerate(roles) if role and outcome_of(role)]
    if _are_switches(rates, cells):
        return None
    for at, role in enumerate(roles):
        values = Counter(cell for cell in cells[at] if not is_missing(cell))
        is_few = 2 <= len(values) <= min(MOST_OUTCOMES, len(cells[at]) / 3)
        if (
            not is_few
            or any(map(_FIGURES.match, values.keys() - _SEAT_NUMBERS))
            or (role and not is_rate(role))
        ):
            continue
        if role and _are_switches([at], cells):
            continue
        known = [known_outcome(word_for(cell)) or cell.lower() in WINS for cell in values]
        is_worded = not values.keys() <= _SEAT_NUMBERS
        is_named = is_worded and (role or not any(roles) or numbered_pair([*map(word_for, values)]))
        if any(known) or is_named:
            return at
        if any(role in MEASURES for role in roles) and not any(is_rate(r or "") for r in roles):
            answers = (
                column_answer("it does", header[at], "outcome"),
                column_answer("it does not", header[at], "ignore"),
            )
            question = f"Column {quote(header[at])} may name the winner."
            raise Unclear(Doubt(question, answers, complete=True))
    return None


def _are_endings(cells: Sequence[str]) -> bool:
    """Such as win, draw and loop."""
    words = {*map(word_for, {*cells})}
    return bool(words & WINS) and all(word in WINS or known_outcome(word) for word in words)


def _has_games(roles: Roles, cells: Rows) -> bool:
    rates = [at for at, role in enumerate(roles) if role and is_rate(role)]
    has_switch = any(_are_switches([at], cells) for at in rates)
    if "outcome" in roles or (len(cells[0]) > 2 and _are_switches(rates, cells)):
        return True
    if has_switch and len(cells[0]) > _MANY_ROWS and not {*COUNTS_OF_GAMES} & {*roles}:
        return True
    sums = [r for r in roles if r and is_figure(r) and measure_of(r) not in MEASURES]
    has_edges = set(sums) == {"shortest", "max"}  # min and max alone are a bin's edges
    has_totals = any(role and role.startswith("total-") for role in roles) and "games" in roles
    is_measured = any(measure_of(role) in (*MEASURES, "bin") for role in roles)
    return has_edges or (is_measured and not sums and not has_totals)


def _are_switches(columns: Sequence[int], cells: Rows) -> bool:
    return bool(columns) and all(spelling(c) in SWITCHES for at in columns for c in set(cells[at]))


def _of_games(header: list[str], roles: Roles, cells: Rows, names: Names) -> Columns:
    roles = [
        _game_role(r, c, names.is_chosen(n)) for n, r, c in zip(header, roles, cells, strict=True)
    ]
    if "bin" in roles and not {*LENGTHS} & {*roles}:
        roles[roles.index("bin")] = "length"
    rising = [at for at, role in enumerate(roles) if role in LENGTHS and counts_up(cells[at])]
    if rising and sum(role in LENGTHS for role in roles) > 1:
        roles[rising[0]] = "number"  # a game that is called a round
    if {*BASE_UNITS} & {*roles} and "length" not in names.chosen.values():
        roles = ["other" if role == "length" else role for role in roles]
    places = _places(header, [role if role in _OF_GAMES else None for role in roles])
    dealt = [role for role in HANDS if role in places]
    if dealt not in ([], ["p1-hand", "p2-hand"], ["deal"]):
        raise InputError(
            f"column {quote(header[places[dealt[0]]])} holds a hand, but a deal takes p1-hand and "
            "p2-hand, or else deal; use --column ROLE=NAME, with role ignore to leave one out"
        )
    if not dealt and (weight := _weight(header, roles, cells, places, names)):
        return Columns(FREQUENCIES, places | weight)
    places.pop("bin-end", None)
    spare = {
        name: column
        for name, role, column in zip(header, roles, cells, strict=True)
        if role in (None, "count", "total", "max") or _may_be_length(name, role)
        if vary_as_lengths(column)
    }
    if spare and not places.keys() & set(LENGTHS):
        name = largest(spare)
        doubt = length_doubt(name, column_answer("they are", name, "length"), [*spare])
        rest = [column_answer(f"{quote(n)} has them", n, "length") for n in spare if n != name]
        raise Unclear(doubt._replace(answers=(*doubt.answers, *rest[:2])))
    return Columns(GAMES, places)


def _may_be_length(name: str, role: str | None) -> bool:
    """Such as "rounds elapsed" or "cards played"."""
    return role in ("other", "cards") and hints_at("rounds", name)


def _game_role(role: str | None, cells: Sequence[str], is_chosen: bool) -> str | None:
    """A role as it is beside games, if the cells bear it out."""
    if measure_of(role) in MEASURES:
        return measure_of(role)
    if is_chosen:
        return role
    if role in HANDS and not any(re.search(r"\w\W+\w|[a-zA-Z]", cell) for cell in cells):
        # Hands of one card each are rare, and counts of cards are not.
        return role if len(cells) < 3 else "other"
    if role in (*RATES, "ended") and not _are_switches([0], [cells]):
        return "other"
    if role in SETTINGS and not role.endswith("-strategy") and cells:
        try:
            read_setting({role: cells[0]}, {})
        except InputError:  # a column named deck may well hold the cards
            return None
    return {"shortest": "bin", "max": "bin-end"}.get(role or "", role)


def _places(header: list[str], roles: Roles) -> dict[str, int]:
    places: dict[str, int] = {}
    for at, role in enumerate(roles):
        if role is not None and role in places and not role.startswith("bin"):
            both = header[places[role]], header[at]
            if plain(both[0]) == plain(both[1]):
                raise InputError(f"two columns are named {quote(both[0])}; rename one")
            answers = tuple(column_answer(f"it is {quote(name)}", name, role) for name in both)
            question = f"Columns {quote(both[0])} and {quote(both[1])} could both be {quote(role)}."
            raise Unclear(Doubt(question, answers, complete=True))
        if role is not None:
            places[role] = at
    return places


def _weight(
    header: list[str], roles: Roles, cells: Rows, places: dict[str, int], names: Names
) -> dict[str, int]:
    """The column that says how many games each row stands for, if there is one."""
    each_once = len(set(zip(*(cells[at] for at in places.values()), strict=True))) == len(cells[0])
    for kind, weights in (("count", (*COUNTS_OF_GAMES, "wins")), ("share", ("share",))):
        for at in (
            at for at, role in enumerate(roles) if role in weights and at not in places.values()
        ):
            is_likely = each_once and len(cells[at]) > 1 and not counts_up(cells[at])
            if is_likely or names.is_chosen(header[at]):
                return {kind: at}
            if _SURE_WEIGHT.fullmatch(plain(header[at])):
                answers = (
                    column_answer("it does", header[at], "count"),
                    column_answer("a row is one game", header[at], "ignore"),
                )
                question = f"Column {quote(header[at])} may count the games of each row."
                raise Unclear(Doubt(question, answers))
    return {}


def _of_totals(header: list[str], roles: Roles, cells: Rows) -> Columns:
    if "rank" in roles and "cards" not in roles and "count" in roles:
        roles = ["cards" if role == "count" else role for role in roles]
    is_by_cards = "cards" in roles and len(set(cells[roles.index("cards")])) > (len(cells[0]) > 1)
    if is_by_cards and ("rank" in roles or plain(header[roles.index("cards")]) != "cards"):
        # Only outcomes can be tested by cards dealt.
        roles = [_BY_CARDS.get(role or "", role) for role in roles]
        kept = (*SETTINGS, *COUNTS_OF_GAMES, "cards", "rank")
        found = [role if role and (role in kept or is_rate(role)) else None for role in roles]
        found = ["games" if role in COUNTS_OF_GAMES else role for role in found]
        return Columns(BY_CARDS, _places(header, found))
    found = [
        r if r and (is_figure(r) or r in (*SETTINGS, *COUNTS_OF_GAMES, "deal")) else None
        for r in roles
    ]
    spare = [at for at, role in enumerate(roles) if found[at] is None]
    spare = [at for at in spare if roles[at] not in ("other", "ignore", "number") and header[at]]
    if not any(is_figure(role) for role in found if role):
        raise InputError(
            f"none of its columns ({listed(list(map(quote, header)), 12)}) is known to hold "
            "outcomes or totals; name one, as in --column outcome=NAME or --column p1-wins=NAME"
        )
    unknown, settings = [], []
    for at in (at for at in spare if not counts_up(cells[at])):
        ignored = column_answer("it is not", header[at], "ignore")
        if all(_NUMBER.fullmatch(cell) or is_missing(cell) for cell in cells[at]):
            question = f"Column {quote(header[at])} may be a figure to test."
            unknown.append(Doubt(question, (ignored, *figure_answers(header[at]))))
        elif len(set(cells[at])) > 1:
            settings.append(setting_doubt(header[at], cells[at]))
    if unknown:
        raise Unclear(*unknown[:6])
    return Columns(TOTALS, _places(header, found), settings)


def setting_doubt(name: str, values: Sequence[str]) -> Doubt:
    """For a column that is not used, and that parts the rows into a few sets."""
    answers = [column_answer("all rows have the stated deck and rules", name, "ignore")]
    if re.search("deck|cards", plain(name)) and all(map(str.isdecimal, values)):
        answers.insert(0, column_answer("it is the number of cards", name, "deck-size"))
    elif all(spelling(value) in SWITCHES for value in values):
        answers.append(column_answer("it is true of games that never end", name, "endless"))
        answers.append(column_answer("it is true of games that were cut off", name, "cut-off"))
    shown = listed([*map(quote, dict.fromkeys(values))], 4)
    return Doubt(f"Column {quote(name)} ({shown}) may say how a row was played.", (*answers,))


def _unheaded(header: list[str], rows: Rows) -> Columns:
    """Lengths, numbered or not, or a histogram. Any more is for the user to say."""
    cells = list(zip(*rows, strict=True))
    weight = "share" if "%" in rows[0][-1] else "count"
    numbered = column_answer("each row is a game and its length", header[-1], "length")
    histogram = Answer("it is a histogram", {"columns": {header[0]: "length", header[-1]: weight}})
    question = "The columns have no names."
    if len(cells) == 1 and any(len(cell.lstrip("-")) > 1 for cell in cells[0]):
        return Columns(GAMES, {"length": 0})
    if len(cells) == 2 and counts_up(cells[0]) and len(set(cells[1])) > 4:
        return Columns(GAMES, {"length": 1}, [Doubt(question, (numbered, histogram), True)])
    if len(cells) == 2 and len(set(cells[0])) == len(rows) > 4 and not counts_up(cells[0]):
        has_ranges = not all(map(str.isdecimal, cells[0]))
        doubts = [Doubt(question, (histogram, numbered), complete=True)] * (not has_ranges)
        return Columns(FREQUENCIES, {"length": 0, weight: 1}, doubts)
    few = [at for at, column in enumerate(cells) if 1 < len(set(column)) <= MOST_OUTCOMES]
    name = header[min(few, key=lambda at: len(set(cells[at])), default=0)]
    answer = column_answer(f"column {name} is the outcome", name, "outcome")
    raise Unclear(Doubt(question, (answer,), evident=int(len(few) == 1)))

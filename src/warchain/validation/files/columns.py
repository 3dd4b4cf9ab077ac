"""Which column of a results file holds what."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from warchain.errors import InputError
from warchain.game.options import OPTIONS
from warchain.support.parsing import quote, read_name, suggest
from warchain.validation.evidence.counting import BASE_UNITS
from warchain.validation.evidence.labels import plain
from warchain.validation.evidence.runs import RATES, WAR_UNITS

_COUNT = "(?:n|nb|no|num|number|numberof|count|counts)?"
_ROUNDS, _VAGUE = "(?:rounds|tricks?)", "(?:lengths?|len|turns|plays|moves|steps|battles|hands)"
_ANY = f"(?:imum)?(?:{_ROUNDS}|{_VAGUE})?"  # follows min or max
_UNITS = {"rounds": _ROUNDS, "comparisons": "comparisons", "flips": "flips", "length": _VAGUE}
LENGTHS, MEASURES = tuple(_UNITS), (*_UNITS, "wars")  # roles that count something in a game
_P1, _P2 = "(?:p|player)(?:1|a|one)", "(?:p|player)(?:2|b|two)"
_FIRST, _HAND = "(?:initial|start|starting)?", "(?:hand|deck|cards)"
_SHARE, _MEAN = "(?:pct|percent|percentage|rate|share|fraction)", "(?:mean|avg|average)"
_RATES = {
    "p1-wins": f"(?:wins?)?(?:{_P1}|a(?=win))(?:wins?|won)?",
    "p2-wins": f"(?:wins?)?(?:{_P2}|b(?=win))(?:wins?|won)?",
    "draws": "draws?",
    "loops": "(?:loops?|cycles|infinite|endless)(?:games)?",
    "ties": "ties?",
    "undecided": "(?:undecided|unfinished|timeouts?|capped)(?:games)?",
    "stronger-hand-wins": "(?:stronger|better)(?:hand|deck)?(?:wins?|won)",
}

RANKS = {"aces": "A", "kings": "K", "queens": "Q", "jacks": "J", "twos": "2", "deuces": "2"}
CAP = ("cap", "capped-as", "cap-unit")
_OF_RUN = "(?:config|settings|options|params|parameters|meta|metadata|args)?"
_SETTINGS = {
    "p1-strategy": f"s1|strategy(?:1|{_P1})|{_P1}strategy",
    "p2-strategy": f"s2|strategy(?:2|{_P2})|{_P2}strategy",
    "rules": f"{_OF_RUN}(?:rules|flags)",
    **{role: _OF_RUN + plain(role) for role in ("deck", "holding", "hand-size", *CAP)},
    **{option: f"{_OF_RUN}(?:rules)?{option.replace('-', '')}" for option in OPTIONS},
}
SETTINGS = tuple(_SETTINGS)

# In a file with a row a game, and in one of totals.
GAME_ROLES = {
    "outcome": "(?:game)?(?:outcome|result|winner|victor|victory)|whowon|winningplayer",
    **{role: f"(?:{_COUNT}|total|game){unit}(?:played|count)?" for role, unit in _UNITS.items()},
    "endless": "(?:is)?(?:infinite|endless|loop|looped|loops|cyclic|cycled)(?:game|loop)?",
    "cut-off": "(?:is)?(?:capped|cutoff|timeout|timedout|unfinished|undecided)",
    "p1-hand": f"(?:base|{_FIRST})(?:{_HAND}(?:{_P1}|1|a)|{_P1}{_FIRST}{_HAND})",
    "p2-hand": f"(?:base|{_FIRST})(?:{_HAND}(?:{_P2}|2|b)|{_P2}{_FIRST}{_HAND})",
    "deal": "deal|handsdealt",
    "wars": f"(?:{_COUNT}|total)wars|warcount",
    "bin": f"(?:bin|bucket|range|interval)(?:start|low)?|from|lower|min{_ANY}",
    "bin-end": f"(?:bin|bucket)(?:end|high)|to|upper|max{_ANY}",
    "count": "(?!)",  # found from the rows, by `_of_games`
    **_SETTINGS,
}
TOTAL_ROLES = {
    "games": f"(?:{_COUNT}|total)(?:games|simulations|trials)(?:played)?|n",
    **{role: f"{_COUNT}{name}(?:count)?" for role, name in _RATES.items()},
    **{f"{role}-share": f"{_SHARE}{name}|{name}{_SHARE}" for role, name in _RATES.items()},
    **{
        f"mean-{role}": f"{_MEAN}(?:game)?{_COUNT}{u}(?:pergame|value)?|{u}(?:{_MEAN}|pergame)"
        for role, u in (_UNITS | {"wars": "wars"}).items()
    },
    **{f"median-{role}": f"median(?:game)?{unit}|{unit}median" for role, unit in _UNITS.items()},
    **{f"total-{role}": f"(?:total|sum){u}|{u}(?:total|sum)" for role, u in _UNITS.items()},
    **{role: f"{_COUNT}{unit}(?:played)?" for role, unit in _UNITS.items()},
    "longest": "longest(?:game)?",
    "shortest": f"shortest(?:game)?|min{_ANY}",
    "median": "median",
    "cards": f"(?:p1)?{_COUNT}(?:topcards|{'|'.join(RANKS)})(?:dealt|held|count|inhand)?",
    "rank": "(?!)",
    "deal": "deal",
    **_SETTINGS,
}
TOTAL_ROLES["mean-length"] += f"|{_MEAN}"
_WRAPPER = re.compile(r"^(?:summary|results?|totals|stats|statistics)\.")  # of keys in JSON
_LENGTH_FIGURES = ("mean", "median", "quantile", "total", "longest", "shortest")
# Only outcomes can be tested by cards dealt, and there some more names have a meaning.
_NOT_BY_CARDS = (*_LENGTH_FIGURES, *LENGTHS, "stronger")
_MORE = {"rank": "rank|card", "cards": "count|cards|cardsdealt|dealt|copies", "p2-wins": "losses"}
_MORE |= {"p1-wins": "wins|won", "p1-wins-share": f"wins?{_SHARE}"}
GAMES, FREQUENCIES = "a row a game", "frequencies"
_TOTALS, _BY_CARDS = "a row of totals a run", "wins by cards dealt"
_NAMES = {GAMES: [GAME_ROLES], _TOTALS: [TOTAL_ROLES], _BY_CARDS: [TOTAL_ROLES, _MORE]}
_QUANTILE = re.compile(
    rf"(?:{_ROUNDS}|{_VAGUE})? ?(?:(?:p|q|quantile|percentile) ?(0\.\d+|\d\d(?:\.\d+)?|5)%?"
    rf"|(\d\d?(?:\.\d+)?)(?:th|st|nd|rd|%)? (?:percentile|quantile)) ?(?:{_ROUNDS}|{_VAGUE})?"
)
_SURE_WEIGHT = re.compile("counts?|freq|frequency|occurrences")
_WEIGHT = re.compile(f"{TOTAL_ROLES['games']}|{_COUNT}|total|deals|wins|{_SURE_WEIGHT.pattern}")
ROLES = (*dict.fromkeys([*GAME_ROLES, *TOTAL_ROLES]), "ignore")

Chosen = Mapping[str, str]  # a role for each column that the user names, by plain name
Rows = Sequence[Sequence[str]]


def read_chosen(columns: Mapping[str, str] | None) -> Chosen:
    """From the user's roles by column name."""
    return {
        plain(str(name)): _quantile(role) or read_name(role, ROLES, "role")
        for name, role in (columns or {}).items()
    }


def is_known(name: str, chosen: Chosen) -> bool:
    """Whether it marks a line as a header. Words such as "to" and "wins" are too common."""
    roles = {_role(name, GAMES), _role(name, _TOTALS)} - {None, "bin-end"}
    return plain(name) in (*chosen, "statistic", "metric") or bool(roles)


def is_setting(name: str, chosen: Chosen) -> bool:
    return plain(name) in chosen or _role(name, _TOTALS) in SETTINGS


def turned(header: list[str], rows: Rows) -> list[list[str]] | None:
    """Totals that have a figure a row, as pandas describes games, with a figure a column."""
    names = [re.sub(r"(?i)^count$", "games", re.sub(r"^([\d.]+)%$", r"p\1", r[0])) for r in rows]
    roles = [role for name in names if (role := _role(name, _TOTALS))]
    if "games" not in roles or len(set(roles)) < max(len(roles), 2) or not header[1:]:
        return None
    measured = [at for at, name in enumerate(header) if at and _role(name, GAMES) in LENGTHS]
    if measured:  # the other columns describe something else
        names = [name + f" {header[measured[0]]}" * (name == "mean") for name in names]
    return [names, *([row[at] for row in rows] for at in measured[:1] or range(1, len(header)))]


def find_columns(header: list[str], chosen: Chosen, rows: Rows) -> tuple[str, dict[str, int]]:
    """The kind of table, and the place of each role's column."""
    names, asked = list(map(plain, header)), set(chosen.values())
    for name in chosen.keys() - set(names):
        raise InputError(f"it has no column {quote(name)}; {suggest(name, [*filter(None, names)])}")
    games, totals, cards = (
        [chosen.get(plain(name)) or _role(name, kind) or "" for name in header] for kind in _NAMES
    )
    figures = [role for role in totals if role.startswith((*_LENGTH_FIGURES, *_RATES))]
    if "bin-end" in games and figures == ["shortest"]:  # min and max alone are a bin's edges
        figures = []
    if "games" not in totals:  # then total_rounds is of one game
        figures = [role for role in figures if not role.startswith("total")]
    if {"bin", "bin-end"} <= set(games) and "shortest" in totals and "longest" not in totals:
        at = games.index("bin-end")  # beside no min_rounds, max_rounds is more likely a cap
        totals[at] = totals[at] or "longest"
    seems_games = "outcome" in games or (not figures and {*MEASURES, "bin"} & set(games))
    by_game = "outcome" in asked or (seems_games and not asked & set(RATES))
    by_cards = "cards" in totals or ("cards" in cards and ("rank" in cards or not figures))
    found: dict[str, int] = {}
    for at, role in enumerate(games if by_game else cards if by_cards else totals):
        if role in ("", "ignore") or (names[at] not in chosen and role in asked):
            continue
        if role not in (GAME_ROLES if by_game else TOTAL_ROLES) and (by_game or "%" not in role):
            kind = GAMES if by_game else "totals, as it has no outcome column"
            raise InputError(f"role '{role}' has no place in a file of {kind}")
        if role in found and not role.startswith("bin"):
            raise InputError(
                f"columns {quote(header[found[role]])} and {quote(header[at])} could both "
                f"be '{role}'; choose with --column {role}=NAME, or rename one"
            )
        found[role] = at
    if by_game:
        return _of_games(header, found, chosen, rows)
    if by_cards:
        return _BY_CARDS, {r: at for r, at in found.items() if not r.startswith(_NOT_BY_CARDS)}
    if not figures:
        raise InputError(
            f"none of its columns ({', '.join(map(quote, header[:12]))}) is known to hold outcomes "
            "or totals; name one, as in --column outcome=NAME or --column p1-wins=NAME"
        )
    return _TOTALS, found


def _of_games(
    header: list[str], found: dict[str, int], chosen: Chosen, rows: Rows
) -> tuple[str, dict[str, int]]:
    """Settle the roles that depend on others. A row of frequencies must not be taken for a game."""
    if "bin" in found and not found.keys() & {*LENGTHS, "outcome"}:
        found["length"] = found["bin"]
    found.pop("bin", None)
    if found.keys() & set(BASE_UNITS) and "length" not in chosen.values():
        found.pop("length", None)  # a column that names its unit is the better one
    dealt = [role for role in ("p1-hand", "p2-hand", "deal") if role in found]
    if dealt not in ([], ["deal"], ["p1-hand", "p2-hand"]):
        raise InputError(
            f"column {quote(header[found[dealt[0]]])} holds a hand, but a deal takes p1-hand and "
            "p2-hand, or else deal; use --column ROLE=NAME, with role ignore to leave one out"
        )
    if dealt and "count" in found:
        raise InputError("role 'count' has no place beside deals, as each is one game")
    each_once = len({tuple(row[at] for at in found.values()) for row in rows}) == len(rows) > 1
    spare = {at: n for at, n in enumerate(map(plain, header)) if at not in found.values()}
    spare = {at: name for at, name in spare.items() if name and name not in chosen}
    for at in (at for at in spare if "count" not in found):
        in_turn = any(all(r[at] == str(n) for n, r in enumerate(rows, first)) for first in (0, 1))
        if each_once and _WEIGHT.fullmatch(spare[at]) and not in_turn and not dealt:
            found["count"] = at
        elif _SURE_WEIGHT.fullmatch(spare[at]):
            raise InputError(
                f"column {quote(header[at])} may count the games of each row; if so add "
                "--column count=NAME, and if a row is one game, add --column ignore=NAME"
            )
    if "count" in found:
        return FREQUENCIES, found
    for at in (
        at for at in spare if each_once and re.fullmatch(f"{_SHARE}|probability", spare[at])
    ):
        raise InputError(
            f"column {quote(header[at])} seems to give each row's share of the games; give "
            "counts, or one row such as games,p1 %,p2 %, or add --column ignore=NAME"
        )
    unused = ("bin-end", "wars") if dealt else ("bin-end",)  # a replay does not count wars
    return GAMES, {role: at for role, at in found.items() if role not in unused}


def units_of(role: str, name: str) -> tuple[str, ...]:
    """The units that a column of lengths may be in, the likeliest first."""
    unit = role.rpartition("-")[2]
    if unit != "length":
        return WAR_UNITS if unit == "wars" else (unit,)
    fought = re.search("battles|hands", plain(name))
    return ("comparisons", "rounds", "flips") if fought else BASE_UNITS


def _quantile(name: str) -> str | None:
    """The role of a name such as p90, q0.9 or 90th percentile."""
    found = _QUANTILE.fullmatch(re.sub(r"[\s_-]+", " ", name.strip().lower()))
    share = found and float(found[1] or found[2])
    return f"quantile {100 * share if share < 1 else share:g}%" if share else None


@lru_cache(maxsize=4096)
def _role(name: str, kind: str) -> str | None:
    bare = plain(_WRAPPER.sub("", name))
    roles = (r for table in _NAMES[kind] for r, n in table.items() if re.fullmatch(n, bare))
    return next(roles, None if kind == GAMES else _quantile(name))

"""Which column of a results file holds what."""

import re
from collections.abc import Mapping
from functools import lru_cache

from warchain.errors import InputError
from warchain.game.options import OPTIONS
from warchain.support.parsing import quote, read_name, suggest
from warchain.validation.evidence.counting import BASE_UNITS
from warchain.validation.evidence.labels import plain
from warchain.validation.evidence.runs import RATES

_COUNT = "(?:n|nb|no|num|number|numberof|count|counts)?"
_ROUNDS, _VAGUE = "(?:rounds|tricks?)", "(?:length|len|turns|plays|moves|steps|battles|hands)"
_UNITS = {"rounds": _ROUNDS, "comparisons": "comparisons", "flips": "flips", "length": _VAGUE}
LENGTHS = tuple(_UNITS)  # the roles that hold a length
_PLAYERS = {"p1": "(?:p|player)(?:1|a|one)", "p2": "(?:p|player)(?:2|b|two)"}
_SHARE = "(?:pct|percent|percentage|rate|share|fraction)"
_RATES = {
    **{
        f"{p}-wins": f"(?:wins?)?(?:{s}|{'ab'[p == 'p2']}(?=win))(?:wins?|won)?"
        for p, s in _PLAYERS.items()
    },
    "draws": "draws?",
    "loops": "(?:loops?|cycles|infinite|endless)(?:games)?",
    "ties": "ties?",
    "undecided": "(?:undecided|unfinished|timeouts?|capped)(?:games)?",
}

# In a file with a row a game, and in one of totals.
GAME_ROLES = {
    "outcome": "(?:game)?(?:outcome|result|winner|victor|victory)|whowon|winningplayer",
    **{role: f"(?:{_COUNT}|total|game){unit}(?:played|count)?" for role, unit in _UNITS.items()},
    "endless": "(?:is)?(?:infinite|endless|loop|looped|loops|cyclic|cycled)(?:game|loop)?",
    "cut-off": "(?:is)?(?:capped|cutoff|timeout|timedout|unfinished|undecided)",
    **{
        f"{p}-hand": f"(?:base|initial|start|starting)?(?:(?:hand|deck|cards)(?:{s}|[{own}])"
        f"|{s}(?:initial|start|starting)?(?:hand|deck|cards))"
        for (p, s), own in zip(_PLAYERS.items(), ("1a", "2b"), strict=True)
    },
    "deal": "deal|handsdealt",
}
TOTAL_ROLES = {
    "games": f"(?:{_COUNT}|total)(?:games|simulations|trials)(?:played)?|n",
    **{role: f"{_COUNT}{name}(?:count)?" for role, name in _RATES.items()},
    **{f"{role}-share": f"{_SHARE}{name}|{name}{_SHARE}" for role, name in _RATES.items()},
    **{
        f"mean-{role}": f"(?:mean|avg|average)(?:game)?{_COUNT}{unit}(?:pergame|value)?"
        f"|{unit}(?:mean|avg|average|pergame)"
        for role, unit in _UNITS.items()
    },
    **{
        f"total-{role}": f"(?:total|sum){unit}|{unit}(?:total|sum)" for role, unit in _UNITS.items()
    },
    **{role: f"{_COUNT}{unit}(?:played)?" for role, unit in _UNITS.items()},
    "longest": "longest(?:game)?",
    "p1-strategy": f"s1|strategy(?:1|{_PLAYERS['p1']})|{_PLAYERS['p1']}strategy",
    "p2-strategy": f"s2|strategy(?:2|{_PLAYERS['p2']})|{_PLAYERS['p2']}strategy",
    **{role: role for role in ("deck", "deal", "holding")},
    "hand-size": "handsize",
    "rules": "rules|flags",
    **{option: option.replace("-", "") for option in OPTIONS},
}
_WEIGHT = re.compile(f"{TOTAL_ROLES['games']}|{_SHARE}|{_COUNT}|total|deals|probability")
_SURE_WEIGHT = re.compile("counts?|freq|frequency|occurrences")
ROLES = (*dict.fromkeys([*GAME_ROLES, *TOTAL_ROLES]), "ignore")

Chosen = Mapping[str, str]  # a role for each column that the user names, by plain name


def read_chosen(columns: Mapping[str, str] | None) -> Chosen:
    """From the user's roles by column name."""
    return {plain(name): read_name(role, ROLES, "role") for name, role in (columns or {}).items()}


def is_known(name: str, chosen: Chosen) -> bool:
    return plain(name) in chosen or bool(_role(name, True) or _role(name, False))


def find_columns(header: list[str], chosen: Chosen) -> dict[str, int]:
    """The place of each role's column. The file has a row a game if `outcome` is among them."""
    names = list(map(plain, header))
    for name in chosen.keys() - set(names):
        raise InputError(f"it has no column {quote(name)}; {suggest(name, [*filter(None, names)])}")
    free = [name for name in header if plain(name) not in chosen]
    by_game = "outcome" in chosen.values() or (
        not set(chosen.values()) & set(RATES) and any(_role(n, True) == "outcome" for n in free)
    )
    found: dict[str, int] = {}
    for at, name in enumerate(header):
        role = chosen.get(names[at]) or _role(name, by_game)
        if role in (None, "ignore") or (names[at] not in chosen and role in chosen.values()):
            continue
        assert role is not None
        if role not in (GAME_ROLES if by_game else TOTAL_ROLES):
            kind = "a row a game" if by_game else "totals, as it has no outcome column"
            raise InputError(f"role '{role}' has no place in a file of {kind}")
        if role in found:
            raise InputError(
                f"columns {quote(header[found[role]])} and {quote(name)} could both be '{role}'; "
                f"choose with --column {role}=NAME, or rename one"
            )
        found[role] = at
    if by_game and found.keys() & set(BASE_UNITS) and "length" not in chosen.values():
        found.pop("length", None)  # a column that names its unit is the better one
    if not by_game and not any(
        role.removesuffix("-share") in RATES or _is_length(role) for role in found
    ):
        raise InputError(
            f"none of its columns ({', '.join(map(quote, header[:12]))}) is known to hold outcomes "
            "or totals; name one, as in --column outcome=NAME or --column p1-wins=NAME"
        )
    return found


def refuse_weights(
    header: list[str], found: Mapping[str, int], chosen: Chosen, outcomes: list[str]
) -> None:
    """In a table of frequencies a row stands for many games, and must not be taken for one."""
    each_once = len(set(outcomes)) == len(outcomes) > 1
    for at, name in enumerate(map(plain, header)):
        unused = name and at not in found.values() and name not in chosen
        if unused and (_SURE_WEIGHT.fullmatch(name) or (each_once and _WEIGHT.fullmatch(name))):
            raise InputError(
                f"column {quote(header[at])} seems to count the games of each row; give totals "
                "in one row, as in games,p1,p2,ties, or if a row is one game, "
                "add --column ignore=NAME"
            )


def units_of(role: str, name: str) -> tuple[str, ...]:
    """The units that a column of lengths may be in, the likeliest first."""
    unit = role.rpartition("-")[2]
    if unit != "length":
        return (unit,)
    if re.search("battles|hands", plain(name)):
        return ("comparisons", "rounds", "flips")
    return BASE_UNITS


def describe(header: list[str], found: Mapping[str, int]) -> str:
    used = ", ".join(f"{quote(header[at])} as {role}" for role, at in found.items())
    unused = [quote(name) for at, name in enumerate(header) if name and at not in found.values()]
    rest = ", ".join(unused[:8]) + (f" and {len(unused) - 8} more" if len(unused) > 8 else "")
    return f"Columns: {used}." + (f" Not used: {rest}." if unused else "")


def _is_length(role: str) -> bool:
    return role.startswith("mean-") or role == "longest"


@lru_cache(maxsize=4096)
def _role(name: str, by_game: bool) -> str | None:
    roles = GAME_ROLES if by_game else TOTAL_ROLES
    return next((role for role, names in roles.items() if re.fullmatch(names, plain(name))), None)

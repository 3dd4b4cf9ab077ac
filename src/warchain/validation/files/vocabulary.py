"""What a name means: a column's header, a key, or the words around a number in a log.

A name is understood only if every word in it is known. Each word stands for an *idea*, and the set
of ideas gives the name's *role*. So "Avg. rounds per game" and "meanRounds" are both the ideas
"mean" and "rounds", and have the role `mean-rounds`.
"""

import re
from collections.abc import Mapping
from functools import lru_cache

from warchain.game.options import OPTIONS
from warchain.game.question import DEALING
from warchain.parsing import read_name
from warchain.validation.evidence.counting import BASE_UNITS
from warchain.validation.evidence.doubts import Given
from warchain.validation.evidence.figures import FIGURES, RATES
from warchain.validation.evidence.labels import LABELS, plain

SEATS = {"p1": "seatone", "p2": "seattwo"}  # stand in a name for what the user has labelled
NO_RESULT = "no result"  # the text by which a label says what games that printed none are
RANKS = {"aces": "A", "kings": "K", "queens": "Q", "jacks": "J", "twos": "2", "deuces": "2"}
CAP = ("cap", "capped-as", "cap-unit")
LENGTHS = (*BASE_UNITS, "length")  # "length" is in a unit that its name does not state
MEASURES = (*LENGTHS, "wars")
TELLING = ("outcome", "ending", "ended", *RATES)  # the roles that say how a game ended
NUMBERS = (*LENGTHS, "counter")  # what a label may say that a number is
CORRECTIONS = ("ignore", "game", *NUMBERS)  # what a label may mean besides an outcome

_LIMIT = "(?:the )?(?:(?:round|turn|move|max|maximum) )*(?:cap|limit|rounds|turns)"
_IDEAS = {
    "p1": "(?:p|player|team|side|seat) ?(?:1|a|one)|first player|a (?:wins?|won)|wins? a",
    "p2": "(?:p|player|team|side|seat) ?(?:2|b|two)|second player|b (?:wins?|won)|wins? b",
    "hand1": "(?:hand|deck|cards) ?[1a]",
    "hand2": "(?:hand|deck|cards) ?[2b]",
    "wins": "wins?|won|victories|winning",
    "losses": "loss|losses|lost|loses",
    "draw": "draws?|drawn",
    "tie": "ties?|tied|stalemates?|no winners?|without a winner|nobody|no one|neither|none",
    "loop": "loops?|looped|looping|cycles?|cycled|cyclic|infinite|endless|repeated states?"
    "|never (?:end(?:s|ed|ing)?|finished)|non ?terminating|(?:went on |ran )?for ?ever|stuck"
    "|no end",
    "cut": "undecided|unfinished|incomplete|time ?outs?|timed out|capped|cut ?off|aborted|abandoned"
    "|stopped"
    f"|truncated|gave up|too long|not finished|unresolved"
    "|did not (?:finish|end|terminate)"
    f"|(?:hit|reached|exceeded) {_LIMIT}"
    f"|{_LIMIT} (?:hit|reached|exceeded)",
    "ended": "finished|completed?|terminated|terminating|decided|finite|resolved"
    "|without (?:an? )?(?:loop|cycle)",
    "outcome": "outcomes?|result|winners?|victor|victory|who won|winning (?:player|side|team)",
    "ending": "status|reason|end reason|ending|end condition|termination|end type|ended by",
    "stronger": "(?:stronger|better)(?: hand| deck)?",
    "games": "games|simulations|sims|trials|runs|matches|samples|deals",
    "game": "game|simulation|sim|trial|run|match",
    "number": "number|num|no of|nr|id|index|idx",
    "count": "n|nb|counts?|freq|frequency|occurrences|times",
    "total": "totals?|sum|overall|grand totals?",
    "share": "percent|percentage|pct|rate|share|fraction|proportion|probability|prob|chance",
    "mean": "mean|avg|average|averaged|per game",
    "median": "median",
    "min": "min|minimum|shortest|fewest|quickest",
    "max": "max|maximum",
    "longest": "longest|slowest|most",
    "rounds": "rounds?|tricks?",
    "comparisons": "comparisons",
    "flips": "flips",
    "length": "lengths?|len|turns?|plays|moves|steps|battles|hands|throws|iterations",
    "wars": "wars|war count",
    "cards": "cards?|hand|deck|piles?",
    "ranks": f"top cards|{'|'.join(RANKS)}",
    "rank": "rank",
    "start": "bins?|bucket|range|interval|from|lower|low",
    "end": "(?:bin|bucket|range) (?:end|high|max|to)|to|upper|high",
    "other": "seed|std|st ?dev|stddev|sd|standard deviation|dev|variance|error|time|timestamp|date"
    "|elapsed|seconds|secs?|m?s|millis|nanos|runtime|loser|left|remaining|size|period|entry|single"
    "|double|triple|quad|[a-z]{4,5}uple"
    "|schema|version|cumulative|streak|suits|ranks|msg|message|level|pid|hostname|comment"
    "|notes?|speed|strength|threads|workers|ci|margin|stderr|sem",
    "filler": "the|of|an?|per|in|is|was|were|with|that|by|for|on|it|there|had|has|have|after|over"
    "|played|took|lasted|lasts|taken|needed|ran|running|simulated|simulating|playing|of the time"
    "|value|detected|found|ended|ending in|summary|results|stats|statistics|name|so far|all"
    "|initial|start|starting|base|dealt|held|final|this|fought|occurred|score|to win|out of"
    "|them|i|because|within"
    "|each|went|got|ends|as|at|we|been|be|counted|recorded|observed|estimated|stuck in"
    "|of war|(?:excluding|without|ignoring) (?:loops|cycles|ties|draws)"
    "|how many|would you like|do you want|to (?:play|simulate|run)|enter",
}
_WORD = re.compile("|".join(f"(?P<{idea}>{words})" for idea, words in _IDEAS.items()))
_LONGEST_NAME = 100  # characters
_OTHER_LENGTHS = [{whose, "length"} for whose in ("loop", "p1", "p2")]  # of a cycle, or a hand
_PADDING = {"games", "game", "number", "count", "total", "ended", "filler"}

_ROLES = {
    **{name: role for role, kind in FIGURES.items() for name in kind.names},
    **{f"{name} share": f"{role}-share" for role in FIGURES for name in FIGURES[role].names
       if FIGURES[role].test == "rate"},
    **{unit: unit for unit in MEASURES},
    **{f"median {unit}": f"median-{unit}" for unit in LENGTHS},
    **dict.fromkeys(["mean", "mean length"], "mean-length"),
    **dict.fromkeys(["max", "max rounds", "max length"], "max"),
    **dict.fromkeys(["p1 cards", "hand1"], "p1-hand"),
    **dict.fromkeys(["p2 cards", "hand2"], "p2-hand"),
    **dict.fromkeys(["ranks", "p1 ranks", "ranks cards", "cards"], "cards"),
    **dict.fromkeys(["start", "start rounds", "start length"], "bin"),
    **dict.fromkeys(["end", "end rounds", "end length"], "bin-end"),
    **{idea: idea for idea in ("outcome", "ending", "median", "rank", "share", "wins", "losses")},
    "wins share": "wins-share",
    "p1 outcome": "outcome",
}  # fmt: skip
_BY_IDEAS = {frozenset(name.split()): role for name, role in _ROLES.items()}

_OF_RUN = "(?:config|settings|options|params|parameters|meta|metadata|args)?"
_SETTINGS = {
    "p1-strategy": "s1|strategy(?:1|(?:p|player)(?:1|a|one))|(?:p|player)(?:1|a|one)strategy",
    "p2-strategy": "s2|strategy(?:2|(?:p|player)(?:2|b|two))|(?:p|player)(?:2|b|two)strategy",
    "rules": f"{_OF_RUN}(?:rules|flags)",
    **{role: _OF_RUN + plain(role) for role in ("deck", *DEALING, *CAP)},
    **{option: f"{_OF_RUN}(?:rules)?{plain(option)}" for option in OPTIONS},
}
SETTINGS = (*_SETTINGS, "deck-size")
_WHOLE_NAMES = _SETTINGS | {"deal": "deal|handsdealt", "number": "no|i", "outcome": "wonby"}
_QUANTILE = re.compile(
    r"(?:(?:p|q|quantile|percentile) ?(0\.\d+|\d\d(?:\.\d+)?|5)%?"
    r"|(\d\d?(?:\.\d+)?)(?:(?:th|st|nd|rd|%)? (?:percentile|quantile)|%))"
)

_RATE_FORMS = [f"{name}{form}" for name in FIGURES if FIGURES[name].test == "rate"
               for form in ("", "-share", "-percent")]  # fmt: skip
# What `--column` takes. A column of true and false has the role of the count that it adds up to.
_SWITCHES = {"endless": "loops", "cut-off": "undecided"}
ROLES = (
    *("outcome", "ending", *MEASURES, "p1-hand", "p2-hand", "deal", *_SWITCHES, "count", "share"),
    *("bin", "bin-end", "games", *_RATE_FORMS, "longest", "shortest", "median", "cards", "rank"),
    *(f"{kind}-{unit}" for kind in ("mean", "median", "total") for unit in MEASURES),
    *SETTINGS,
    "ignore",
)


class Names:
    """Gives names their roles, by the user's `--column` and `--label` and then by their words."""

    def __init__(self, given: Given) -> None:
        self.chosen = {plain(str(n)): _chosen(role) for n, role in given.get("columns", {}).items()}
        self.labels: Mapping[str, str] = {
            str(text): read_name(meaning, (*LABELS, *CORRECTIONS), "outcome")
            for text, meaning in given.get("labels", {}).items()
        }
        self._players = {spaced(n): SEATS[to] for n, to in self.labels.items() if to in SEATS}

    def is_chosen(self, name: str) -> bool:
        return plain(name) in self.chosen

    def role(self, name: str) -> str | None:
        if self.is_chosen(name):
            return self.chosen[plain(name)]
        for player, seat in self._players.items():
            if f" {player} " in (words := f" {spaced(name)} "):
                return role_of(words.replace(f" {player} ", f" {seat} "))
        return role_of(name)


def _chosen(role: str) -> str:
    role = _quantile(role) or read_name(role, ROLES, "role")
    return _SWITCHES.get(role, role)


@lru_cache(maxsize=1 << 14)
def role_of(name: str) -> str | None:
    """The role of a name. It is "other" for what is understood but has no test, such as a seed.

    >>> [role_of(name) for name in ("P1 win %", "numRounds", "Alice wins", "time_ms", "colour")]
    ['p1-wins-share', 'rounds', 'wins of alice', 'other', None]
    """
    if len(name) > _LONGEST_NAME:
        return None
    for role, names in _WHOLE_NAMES.items():
        if re.fullmatch(names, plain(name)):
            return role
    if quantile := _quantile(name):
        return quantile
    words = spaced(name)
    if (found := ideas(words)) is not None:
        return _role(found)
    # A player's own name may stand beside words about wins.
    for player in re.findall(r"\b(?:player|p|team) ?0|\w+(?: [012]\b)?", words):
        rest = ideas(words.replace(player, "", 1).strip())
        if rest and rest - _PADDING in ({"wins"}, {"wins", "share"}):
            return f"wins of {player}"
    return None


def _role(found: frozenset[str]) -> str | None:
    core = found - _PADDING
    if "length" in core and core & set(BASE_UNITS):  # "length in rounds"
        core -= {"length"}
    if role := _BY_IDEAS.get(core):
        return f"total-{role}" if role in MEASURES and "total" in found else role
    if core:
        untested = core & {"other", "cards"} or "wars" in core or core in _OTHER_LENGTHS
        return "other" if untested else None
    for role in ("ended", "games", "count", "total"):
        if role in found:
            return "games" if role == "count" and "game" in found else role
    return "number" if found - {"filler"} else None


def spaced(name: str) -> str:
    """A name as lower-case words."""
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|\(s\)|'s\b", " ", name).replace("%", " percent ")
    words = " ".join(re.sub(r"[\W_]", " ", words.replace("#", " number ").casefold()).split())
    return re.sub(r"\b(?:player|p) ?(?=\d\b)", "p", words)


@lru_cache(maxsize=1 << 14)
def ideas(words: str) -> frozenset[str] | None:
    """The ideas in some words, which may be run together, or None if one is unknown."""
    if not words:
        return frozenset()
    for end in range(min(len(words), 40), 0, -1):
        whole_word = words[end : end + 1] in ("", " ")
        if not (whole_word or end > 2 or words[:end] in ("n", "nb", "is", "p1", "p2")):
            continue
        if (first := _WORD.fullmatch(words[:end])) and (
            rest := ideas(words[end:].lstrip())
        ) is not None:
            return rest | {str(first.lastgroup)}
    return None


def hints_at(figure: str, text: str) -> bool:
    """Whether any one word of a text could be about `wins`, `wars`, `rounds` or some `other`."""
    words = spaced(text).split()
    found = set[str]().union(*(ideas(word) or () for word in words))
    if figure == "rounds":
        return bool(found & {*LENGTHS, "mean", "median"}) or {"cards", "played"} <= {*words}
    return bool(found & ({"wins", "losses", "tie", "draw"} if figure == "wins" else {figure}))


def numbers_games(name: str, names: Names) -> bool:
    return names.role(name) == "number" and "game" in plain(name)


def measure_of(role: str | None) -> str:
    """A role without the "total" that may stand before a length, as in "Total rounds: 212"."""
    return (role or "").removeprefix("total-")


def outcome_of(role: str) -> int:
    """The label of the games that a role counts, or 0."""
    return RATES.get(role.removesuffix("-share").removesuffix("-percent"), 0)


def is_rate(role: str) -> bool:
    return bool(outcome_of(role)) or role.startswith("wins of")


def _quantile(name: str) -> str | None:
    """The role of a name such as p90, q0.9 or 90th percentile."""
    words = re.sub(r"[\s_-]+", " ", name.strip().lower())
    found = _QUANTILE.search(words)
    if not found or (rest := ideas(spaced(words.replace(found[0], "")))) is None:
        return None
    share = float(found[1] or found[2])
    if rest - _PADDING - set(LENGTHS) or not share:
        return None
    return f"quantile {100 * share if share < 1 else share:g}%"

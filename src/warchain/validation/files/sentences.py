"""What one line of a log says, taken alone. It says nothing unless its whole shape is matched."""

import re
from collections.abc import Iterator
from enum import Enum, IntEnum
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from warchain.validation.evidence.labels import LABELS, UNDECIDED
from warchain.validation.files import templates
from warchain.validation.files.outcomes import WON, Word, known_outcome, word_for
from warchain.validation.files.templates import NUMBER, SEPARATORS
from warchain.validation.files.vocabulary import (
    MEASURES,
    Names,
    ideas,
    is_rate,
    measure_of,
    role_of,
    spaced,
)

_LONGEST = 400  # characters; a longer line is not understood
_FIRST_NUMBER, _PLACES = 0xE000, 256
_TERSE = re.compile(
    rf"(p[12]|[ab]|(?:player|seat) ?(?:one|two|a|b)|tie|draw|loop|undecided|{templates.DIGIT})"
    rf"[ ,;]+({NUMBER}|none|null|-.|)"
)
_IN_PLAY = {"counter", "of round", "of cards"}  # clauses that put a result within a game
_NO_WINNER = ("tie", "loop", "undecided", "stopped")
_OF_RESULTS = {
    "p1",
    "p2",
    "wins",
    "losses",
    "draw",
    "tie",
    "loop",
    "cut",
    "outcome",
    "rounds",
    "length",
}
_AS_A_LENGTH = re.compile(r"w[io]ns? (?:in |after |on |\()$")
_UNIT_NEXT = re.compile(rf" {templates.UNITS}\b(?![ a-z]*[:=]| {NUMBER})")
_NO_FIGURE = ("outcome", "ending", "number", "rank", "bin", "bin-end", "share", "losses", "wins")


class Kind(Enum):
    """The values are for the report."""

    RESULT = "a result"
    FIGURES = "figures"
    START = "the start of a game"
    END = "the end of a game"
    PLAY = "play within a game"
    NOTHING = "no result"
    UNKNOWN = "not understood"


class Scope(IntEnum):
    """How surely a result is that of a whole game."""

    WEAK = 1  # "P2 is out of cards", "P1 wins the war"
    BARE = 2  # "P1 wins"
    GAME = 3  # "P1 wins the game", "P1 wins after 212 rounds"


class Slot(NamedTuple):
    """One of a line's numbers. Its `name` is to the log what a header is to a table."""

    name: str
    role: str | None
    at: int  # which of the line's numbers it is
    percent: bool = False


class Sentence(NamedTuple):
    kind: Kind
    word: Word | None = None
    scope: Scope = Scope.WEAK
    slots: tuple[Slot, ...] = ()
    number: int | None = None  # the place of the game's number
    counter: Slot | None = None  # the number of the round


class _Clause(NamedTuple):
    says: str
    text: str = ""  # a player's name, or a unit
    slots: tuple[Slot, ...] = ()


def placeholder(at: int, number: str) -> str:
    """The character that stands for a line's number. It shows its place, and a 0, 1 or 2."""
    digit = ("0", "1", "2").index(number) + 1 if number in ("0", "1", "2") else 0
    return chr(_FIRST_NUMBER + _PLACES * digit + min(at, _PLACES - 1))


def with_digits(text: str) -> str:
    """Each placeholder of a 0, 1 or 2 as that digit."""
    return re.sub(templates.DIGIT, lambda n: str((ord(n[0]) - _FIRST_NUMBER) // _PLACES - 1), text)


def place_of(character: str) -> int:
    return (ord(character) - _FIRST_NUMBER) % _PLACES


def read_shape(shape: str, names: Names) -> Sentence:
    if terse := _TERSE.fullmatch(shape):
        length = terse[2] if re.fullmatch(NUMBER, terse[2]) else ""
        slots = tuple(_slot("length", "length", n, names) for n in length)
        return Sentence(Kind.RESULT, Word(word_for(with_digits(terse[1]))), Scope.WEAK, slots)
    clauses = _cheapest(shape, names) if len(shape) <= _LONGEST else None
    return Sentence(Kind.UNKNOWN) if clauses is None else _together(clauses, names)


def labelled(shape: str, names: Names, word: Word, scope: Scope) -> Sentence:
    """A line whose result the user has given, with any measures and game's number that it holds."""
    starts = (start.start() for start in re.finditer(rf"\b\w|{NUMBER}", shape[:_LONGEST]))
    clauses = [clause for at in starts for _, _, clause in _clauses(shape[:_LONGEST], at, names)]
    found = (slot for each in clauses if each.says in ("figure", "length") for slot in each.slots)
    slots = {slot.at: slot for slot in found if slot.role in MEASURES}
    number = next((each.slots[0].at for each in clauses if each.says == "number"), None)
    return Sentence(Kind.RESULT, word, scope, tuple(slots.values()), number)


def hints_at_no_winner(text: str) -> bool:
    """Whether any words in it could say that a game had no winner, whatever the rest are."""
    words = spaced(text).split()
    tails = [" ".join(words[at:]) for at in range(len(words))]
    patterns = [each.pattern for each in templates.TEMPLATES if each.says in _NO_WINNER]
    phrases = (*words, *map(" ".join, pairwise(words)))
    labels = (known_outcome(phrase) or WON for phrase in phrases if len(phrase) > 2)
    return any(not label & WON for label in labels) or any(
        pattern.match(tail) for pattern in patterns for tail in tails
    )


def _cheapest(shape: str, names: Names) -> tuple[_Clause, ...] | None:
    """The clauses that match all of the shape at least cost."""

    @cache
    def from_place(at: int) -> tuple[float, tuple[_Clause, ...]] | None:
        gap = SEPARATORS.match(shape, at)
        assert gap is not None
        if gap.end() == len(shape):
            return 0, ()
        ways = []
        for end, cost, clause in _clauses(shape, gap.end(), names):
            if rest := from_place(end):
                ways.append((cost + rest[0], (clause, *rest[1])))
        return min(ways, key=lambda way: way[0], default=None)

    found = from_place(0)
    return found and found[1]


def _clauses(shape: str, at: int, names: Names) -> Iterator[tuple[int, float, _Clause]]:
    """Each clause that starts here, with its end and its cost."""
    for says, pattern, cost in templates.TEMPLATES:
        if not (found := pattern.match(shape, at)) or found.end() == at:
            continue
        parts = {name: text for name, text in found.groupdict().items() if text}
        name = parts.get("key") or (f"{parts['unit']}s" if "unit" in parts else "")
        if says == "switch":
            if clause := _switch(names.role(name), parts["value"] in ("true", "yes")):
                yield found.end(), cost, clause
        elif "n" in parts:
            role = names.role(name) if "unit" in parts else None
            yield found.end(), cost, _Clause(says, slots=(_slot(name, role, parts["n"], names),))
        else:
            who = with_digits(parts.get("who") or parts.get("seat", ""))
            if says != "named" or known_outcome(word_for(who)) or ideas(who) is None:
                yield found.end(), cost, _Clause(says, who)
    yield from _figures(shape, at, names)


def _switch(role: str | None, is_on: bool) -> _Clause | None:
    """What a pair such as infinite=True says. One that is unknown and true may say anything."""
    if role == "ended":
        role, is_on = "undecided", not is_on
    if not is_on or role in ("other", "ignore"):
        return _Clause("nothing")
    says = {"loops": "loop", "undecided": "undecided", "ties": "tie", "draws": "tie"}
    return _Clause(says[role]) if role in says else None


def _figures(shape: str, at: int, names: Names) -> Iterator[tuple[int, float, _Clause]]:
    """The next number, with each run of words around it that names a figure."""
    if not (found := templates.FIGURE.match(shape, at)):
        return
    before, percent = found["before"], bool(found["percent"])
    after = re.compile(r"(?: [^\W\d]\w*){0,7}").match(shape, found.end())
    assert after is not None
    words = after[0].split(" ")
    # A unit belongs to the number before it, unless it has one of its own.
    is_measured = bool(_UNIT_NEXT.match(shape, found.end()))
    for count in range(1, len(words) + 1):
        name = f"{before}{' '.join(words[:count])}".strip()
        role, end = names.role(name), found.end() + len(" ".join(words[:count]))
        numbered = re.search(rf"\b(?:game|round|match) {found['n']}", shape)
        if is_measured and (count == 1 or is_rate(role or "")):
            continue
        if role is None or role in _NO_FIGURE or (numbered and role not in ("longest", "shortest")):
            continue
        slots = [Slot(name, role, place_of(found["n"]), percent)]
        if role in MEASURES and not names.is_chosen(name):  # "after # rounds" is just "rounds"
            unit = next((word for word in name.split() if role_of(word) == role), role)
            slots = [_slot(unit, role, found["n"], names)]
        if found["games"]:
            slots.append(Slot("games", "games", place_of(found["games"])))
        if not percent and (share := templates.SHARE.match(shape, end)):
            end = share.end()
        # Words such as "time" and "cards" can join any others, so they must not swallow a result.
        may_swallow = role == "other" and bool((ideas(spaced(name)) or set()) & _OF_RESULTS)
        cost = 1 + 1.5 * len(name.split()) * may_swallow
        if not percent and _AS_A_LENGTH.search(shape[at : found.start("n")]):
            cost += 0 if "games" in (ideas(spaced(name)) or ()) else 10
        yield end, cost, _Clause("figure", slots=tuple(slots))


def _slot(name: str, role: str | None, character: str, names: Names) -> Slot:
    return Slot(name, names.role(name) if names.is_chosen(name) else role, place_of(character))


def _together(clauses: tuple[_Clause, ...], names: Names) -> Sentence:
    said = {clause.says for clause in clauses}
    number = next((c.slots[0].at for c in clauses if c.says == "number"), None)
    counter = next((c.slots[0] for c in clauses if c.says == "counter"), None)
    slots = [s for c in clauses if c.says in ("figure", "length", "keyed", "bare") for s in c.slots]
    roles = {measure_of(slot.role) for slot in slots}
    # A length shows that a game has ended, even if the user has it left untested.
    whole_length = bool({*roles, *(role_of(slot.name) for slot in slots)} & set(MEASURES))
    whole_game = whole_length or "of game" in said

    def sentence(kind: Kind, word: Word | None = None, scope: Scope = Scope.WEAK) -> Sentence:
        return Sentence(kind, word, scope, tuple(slots), number, counter)

    words = _words(clauses, said)
    # Any word can be a name, so one that is not the result is a word that is not understood.
    strangers = {word_for(c.text) for c in clauses if c.says == "named"} - {w.text for w in words}
    if len(words) > 1 or (words and not all(map(known_outcome, strangers))):
        return sentence(Kind.UNKNOWN)
    if not words:
        if said & _IN_PLAY or ("play" in said and not whole_game and "named" not in said):
            return Sentence(Kind.PLAY, number=number, counter=counter)
        if "play" in said:  # its words may change what a figure's name means
            return Sentence(Kind.UNKNOWN, number=number)
        if "" in roles or "named" in said:
            return sentence(Kind.UNKNOWN)
        kind = Kind.START if "start" in said else Kind.END if "of game" in said else Kind.NOTHING
        return sentence(Kind.FIGURES if slots else kind)
    (word,) = words
    if counter and "of game" in said and not whole_length:  # "Round 84: P1 wins the game"
        slots.append(counter)
    whole_game |= bool(word.mark)
    is_of_a_war = {"of cards", "length"} <= said and "of game" not in said and not word.mark
    if is_of_a_war or (not whole_game and said & _IN_PLAY):
        return sentence(Kind.PLAY)
    sums_up = any(role.startswith(("mean", "median", "longest", "shortest")) for role in roles)
    sums_up |= "games" in roles and "bare" in said
    if (sums_up and not roles & set(MEASURES)) or ("play" in said and not whole_game):
        return sentence(Kind.PLAY if "of war" in said else Kind.UNKNOWN)
    if "of war" in said or not said & {"wins", "loses", *_NO_WINNER}:
        if word.text and not known_outcome(word.text) and "named" in said:
            return sentence(Kind.UNKNOWN)
        return sentence(Kind.RESULT, word, Scope.BARE if "of game" in said else Scope.WEAK)
    is_numbered = number is not None or any(is_rate(role) for role in roles)
    return sentence(Kind.RESULT, word, Scope.GAME if whole_game or is_numbered else Scope.BARE)


def _words(clauses: tuple[_Clause, ...], said: set[str]) -> set[Word]:
    """The results that the clauses give. Several are a contradiction."""
    mark = next((LABELS[name] for name in ("loop", "undecided") if name in said), 0)
    players = {
        says: {word_for(c.text) for c in clauses if c.says == says}
        for says in ("wins", "loses", "short", "named")
    }
    winners = {Word(who, mark=mark) for who in players["wins"]}
    if "tie" in said:
        winners.add(Word("tie", mark=mark or UNDECIDED * ("stopped" in said)))
    if winners:
        return winners | {Word(who, lost=True) for who in players["wins"] & players["loses"]}
    if losers := players["loses"] | players["short"]:
        return {Word(who, lost=True, mark=mark) for who in losers}
    if mark or "stopped" in said:
        return {Word("", mark=mark or UNDECIDED)}
    return set() if said & {"play", *_IN_PLAY} else {Word(who) for who in players["named"]}

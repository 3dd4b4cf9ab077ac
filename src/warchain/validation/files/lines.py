"""Sorting a log's lines by shape, so that each shape is read only once.

A line's *shape* is its text with each number as # and each card as <card>. Its *wording* also
leaves out the players' names, so that the lines for P1's wins and for P2's have one wording.
"""

import re
from dataclasses import dataclass

from warchain.errors import InputError
from warchain.validation.evidence.doubts import printable
from warchain.validation.evidence.labels import LABELS, plain, spelling
from warchain.validation.files.outcomes import Word
from warchain.validation.files.sentences import (
    Kind,
    Scope,
    Sentence,
    Slot,
    lengths_in,
    place_of,
    placeholder,
    read_shape,
    with_digits,
)
from warchain.validation.files.templates import CRASH, DIGIT, NUMBER
from warchain.validation.files.vocabulary import SEATS, Names

_DIGITS = (
    r"(?<![a-zA-Z])(?<![pP]layer )\d{1,3}(?:,\d{3})+(?!\d)"
    r"|\d+,\d\d?(?= ?%)|\d+(?:\.\d+(?:e[-+]\d+)?)?"
)
_NUMBERS = re.compile(f"({_DIGITS})", re.ASCII)
_SMALL = frozenset("012")
_LIST = re.compile(
    r"\[(?![^\]]*(?i:player|p\d))[^\[\],]*,[^\[\],]*,[^\[\]]*\]"
    r"|\b(?:\d\d?|[AKQJT])(?: (?:\d\d?|[AKQJT])){5,}\b|\b(?=\w*[AKQJT])[2-9AKQJT]{6,}\b"
)
_RANK = rf"{NUMBER}|ace|king|queen|jack|ten|nine|eight|seven|six|five|four|three|two|deuce|[akqjt]"
_SUIT = "(?:spade|heart|diamond|club)s?"
_CARD = re.compile(
    rf"(?<!\w)(?:{_RANK})(?:[ _-]of[ _-]|[ _,-]*)(?:{_SUIT}\b|[\u2660-\u2667]\ufe0f?)"
    rf"|(?:[\u2660-\u2667]\ufe0f?|\b{_SUIT}) ?(?:{_RANK})(?!\w)|\('[shdc]', '?(?:{_RANK})'?\)"
    rf"|\('?(?:{_RANK})'?, '[shdc]'\)|(?<!\w)(?:{NUMBER}|[kqj])[shdc]\b"
)
_PLAYER = re.compile(rf"\b(?:player|p)[ _-]?({DIGIT})")
_ANY_PLAYER = re.compile(r"\b(?:p[012]|seat(?:one|two)|player (?:one|two|a|b))\b")
_PLAINLY = [
    (re.compile(pattern), plainly)
    for pattern, plainly in (
        (rf"{NUMBER}[ -](?=(?:round|turn|move) (?:limit|cap))", ""),
        (r"\b(it|that|there)'s\b", r"\1 is"),
        (r"\bcan't\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (r"\bplayer[_-]?(one|two|a|b)(?![a-z])", r"player \1"),
        (rf"(?<=games )(stopped|abandoned|cut off) (?:at|after) {NUMBER} \w+", r"\1"),
        (r"^pr?[(\[]([^()]*)[)\]]", r"\1 probability"),
        (r"^e[(\[]([^()]*)[)\]]", r"mean \1"),
        (
            rf"(?<!game )({DIGIT} (?:war|round|turn|card|battle|move))\b"
            rf"(?![\s:=(]*(?:s\)|{NUMBER}))",
            r"\1s",
        ),
    )
]
_MARKED = "\N{INVISIBLE TIMES}"  # stands before a number that the user has labelled as a length
_MOST_SHAPES, _MOST_UNKNOWN = 5_000, 300  # any more are not understood
_MOST_CACHED = 20_000
_SHOWN = 200  # characters of a line


@dataclass(eq=False, slots=True)
class Shape:
    text: str
    with_digits: str  # the text with every 0, 1 and 2 left in, since they may number the players
    wording: str
    says: Sentence
    first_line: int
    is_crash: bool = False
    is_ignored: bool = False  # by the user's wish
    count: int = 0


Line = tuple[Shape, list[str]]  # with its numbers


class Shapes:
    """`all` lists the shapes that have been met."""

    def __init__(self, names: Names) -> None:
        self._names, self.all = names, list[Shape]()
        self._unknown = 0
        self._by_line: dict[str, Line] = {}
        self._by_key: dict[tuple[object, ...], Shape] = {}
        self._by_text: dict[tuple[object, ...], Shape] = {}
        # A number alone is a winner's label, and not a piece of every line that holds it.
        pieces = [text for text in names.labels if not spelling(text).lstrip("-").isdigit()]
        if not all(map(str.strip, pieces)):
            raise InputError("a label is empty; give a name or a piece of a line before the =")
        self._pieces = sorted(pieces, key=len, reverse=True)
        self._labelled = re.compile("|".join(map(_pattern, self._pieces)), re.IGNORECASE)

    def read(self, line: str, number: int) -> Line:
        """The shape of the line that has this number in its log."""
        if found := self._by_line.get(line):
            return found
        if len(self._by_line) > _MOST_CACHED:
            self._by_line.clear()
            self._by_key.clear()
        text = _LIST.sub("<list>", line)
        named, meanings = self._relabelled(text) if self._pieces else (text, ())
        parts = _NUMBERS.split(named)
        numbers = parts[1::2]
        key = "\0".join(parts[::2]), meanings, *[n in _SMALL and n for n in numbers]
        if (shape := self._by_key.get(key)) is None:
            shape = self._by_key[key] = self._shape(text, named, meanings, number)
        if len(line) < _SHOWN:
            self._by_line[line] = shape, numbers
        return shape, numbers

    def _relabelled(self, line: str) -> tuple[str, tuple[str, ...]]:
        """The line with the user's names for players replaced, and the labels that it holds."""
        pieces = []

        def replaced(found: re.Match[str]) -> str:
            pieces.append(self._pieces[(found.lastindex or 1) - 1])
            meaning = self._names.labels[pieces[-1]]
            if meaning == "rounds":
                digits = [*_NUMBERS.finditer(found[0])]
                at = digits[-1].start() if digits else len(found[0])
                return found[0][:at] + _MARKED + found[0][at:]
            is_whole_line = len(plain(found[0])) == len(plain(line))
            if meaning in SEATS and "#" not in pieces[-1] and not is_whole_line:
                return SEATS[meaning]
            return found[0]

        named = self._labelled.sub(replaced, line)
        pieces.sort(key=len, reverse=True)
        return named, tuple(self._names.labels[piece] for piece in pieces)

    def _shape(self, line: str, named: str, meanings: tuple[str, ...], number: int) -> Shape:
        text = _masked(named)
        has_room = len(self.all) < _MOST_SHAPES and self._unknown < _MOST_UNKNOWN
        key = (text, meanings) if has_room or (text, meanings) in self._by_text else ()
        if (shape := self._by_text.get(key)) is None:
            says = self._says(text, meanings) if key else Sentence(Kind.UNKNOWN)
            wording = re.sub(NUMBER, "#", _ANY_PLAYER.sub("@", text))
            if says.word and says.word.text not in LABELS:
                wording = wording.replace(says.word.text or "@", "@")
            is_ignored = "ignore" in meanings
            is_crash = not (is_ignored or says.word) and bool(CRASH.match(line))
            texts = _shown(line, all_digits=False), _shown(line, all_digits=True)
            shape = self._by_text[key] = Shape(*texts, wording, says, number, is_crash, is_ignored)
            self.all.append(shape)
            self._unknown += says.kind is Kind.UNKNOWN
        return shape

    def _says(self, text: str, meanings: tuple[str, ...]) -> Sentence:
        if meanings[:1] == ("ignore",):
            return Sentence(Kind.NOTHING)
        before, marked, after = text.partition(_MARKED)
        says = read_shape(before + after, self._names)
        outcomes = [meaning for meaning in meanings if meaning in LABELS]
        is_name = any(outcome in SEATS and SEATS[outcome] in text for outcome in outcomes[:1])
        if outcomes and (says.kind is Kind.UNKNOWN or not is_name):
            # A name in a line that is not understood may well be in the story of a round.
            word = Word(SEATS.get(outcomes[0], outcomes[0]))
            slots = lengths_in(before + after, self._names)
            slots += self._other_numbers(before + after, slots)
            scope = Scope.WEAK if is_name else Scope.GAME
            says = Sentence(Kind.RESULT, word, scope, slots, says.number)
        if "game" in meanings and (told := says.word or _only_player(text)):
            says = says._replace(kind=Kind.RESULT, word=told, scope=Scope.GAME, counter=None)
        if marked and (near := re.findall(NUMBER, after)[:1] or re.findall(NUMBER, before)[-1:]):
            kind = says.kind if says.kind is Kind.RESULT else Kind.FIGURES
            slot = Slot("rounds", "rounds", place_of(near[0]))
            says = says._replace(kind=kind, slots=(slot,), counter=None)
        return says

    def _other_numbers(self, text: str, known: tuple[Slot, ...]) -> tuple[Slot, ...]:
        """Those of a labelled line, each named by its place, since one may be a length."""
        places = [place_of(number) for number in re.findall(NUMBER, text)]
        named = ((str(place), at) for place, at in enumerate(places, 1))
        taken = {slot.at for slot in known}
        return tuple(Slot(n, self._names.chosen.get(n), at) for n, at in named if at not in taken)


def _only_player(text: str) -> Word | None:
    players = set(_ANY_PLAYER.findall(text))
    lost = bool(re.search(r"\blos[et]", text))
    return Word(players.pop(), lost) if len(players) == 1 else None


def _pattern(piece: str) -> str:
    """A label's text as a group that matches it however it is spaced, with # for any number."""
    text = re.sub(r"(?i)\b(?:player|p)[ _-]?(?=\d\b)", "<player>", piece.strip())
    special = {"#": f"#?(?:{_DIGITS})?", "<player>": "(?:player|p)", "<list>": "<list>"}
    special["<card>"] = r"\S+(?: of \w+)?"
    tokens = re.findall(r"<(?:player|list|card)>|[^\W\d_]+|\d+|[^\s_]", text)
    body = r"[\s_#-]*".join(special.get(token, re.escape(token)) for token in tokens)
    return rf"(?<!\w)({body})(?!\w)"


def _masked(line: str) -> str:
    """The line as the templates take it."""
    parts = _NUMBERS.split(re.sub(r"#(?=\d)|[\ue000-\uf8ff]", "", line))
    parts[1::2] = [placeholder(at, number) for at, number in enumerate(parts[1::2])]
    text = re.sub(r"(?<=\w)\t", ", ", "".join(parts))
    text = " ".join(text.lower().replace("\u2019", "'").split())
    text = _PLAYER.sub(lambda player: f"p{with_digits(player[1])}", text)
    for pattern, plainly in _PLAINLY:
        text = pattern.sub(plainly, text)
    return _CARD.sub("<card>", text)


def _shown(line: str, all_digits: bool) -> str:
    """The shape as a person would write it, which `--label` also takes."""
    parts = _NUMBERS.split(" ".join(line.split())[:_SHOWN])
    for at in range(1, len(parts), 2):
        is_name = re.search(r"(?i)(?:\bp|player|team|winner)\W*$", parts[at - 1])
        parts[at] = parts[at] if (is_name or all_digits) and parts[at] in _SMALL else "\ue000"
    text = re.sub(_CARD.pattern, "<card>", "".join(parts), flags=re.IGNORECASE)
    return printable(text.replace("#\ue000", "#").replace("\ue000", "#"))

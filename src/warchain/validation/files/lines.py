"""Sorting a log's lines by shape, so that each shape is read only once.

A line's *shape* is its text with each number as # and each card as <card>. Its *wording* also
leaves out the players' names, so that the lines for P1's wins and for P2's have one wording.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from warchain.errors import InputError
from warchain.validation.evidence.doubts import printable
from warchain.validation.evidence.labels import LABELS, plain, spelling
from warchain.validation.files.outcomes import Word
from warchain.validation.files.sentences import (
    Kind,
    Scope,
    Sentence,
    Slot,
    labelled,
    placeholder,
    read_shape,
    with_digits,
)
from warchain.validation.files.templates import CRASH, DIGIT, NUMBER, UNITS
from warchain.validation.files.vocabulary import NUMBERS, SEATS, Names

_DIGITS = (
    r"(?<![a-zA-Z])(?<![pP]layer )\d{1,3}(?:,\d{3})+(?!\d)"
    r"|\d+,\d\d?(?= ?%)|\d+(?:\.\d+)?(?:[eE][-+]\d+)?"
)
_A_NUMBER = re.compile(f"({_DIGITS})", re.ASCII)
SMALL = frozenset("012")  # the numbers that may be a player's
_LIST = re.compile(
    r"\[(?![^\]]*(?i:player|p\d))[^\[\],]*,[^\[\],]*,[^\[\]]*\]"
    r"|\b(?:\d\d?|[AKQJT])(?: (?:\d\d?|[AKQJT])){5,}\b|\b(?=\w*[AKQJT])[2-9AKQJT]{6,}\b"
)
_RANK_NAME = "ace|king|queen|jack|ten|nine|eight|seven|six|five|four|three|two|deuce"
_RANK = f"{NUMBER}|{_RANK_NAME}|[akqjt]"
_SUIT = "(?:spade|heart|diamond|club)s?"
_CARD = re.compile(
    rf"(?<!\w)(?:{_RANK})(?:[ _-]of[ _-]|[ _,-]*)(?:{_SUIT}\b|[\u2660-\u2667]\ufe0f?)"
    rf"|(?:[\u2660-\u2667]\ufe0f?|\b{_SUIT}) ?(?:{_RANK})(?!\w)|\('[shdc]', '?(?:{_RANK})'?\)"
    rf"|\('?(?:{_RANK})'?, '[shdc]'\)|(?<!\w)(?:{NUMBER}|[kqj])[shdc]\b"
    rf"|\b(?:{_RANK_NAME}) (?:vs\.?|versus|against) (?:{_RANK_NAME})\b",
    re.IGNORECASE,
)
_PLAYER = re.compile(rf"\b(?:player|p)[ _-]?({DIGIT})")
_ANY_PLAYER = re.compile(r"\b(?:p[012]|seat(?:one|two)|player (?:one|two|a|b))\b")
_GAVE_UP = "(?:stopped|abandoned|cut off|given up|not (?:finish|end)(?:ed)?|unfinished|unresolved)"
_PLAINLY = [
    (re.compile(pattern), plainly)
    for pattern, plainly in (
        (rf"{NUMBER}[ -](?=(?:round|turn|move) (?:limit|cap))", ""),
        (r"(?<=[\[(/]) ", ""),
        (r"\(s\)", "s"),
        (rf"\b((?:elapsed|time|took|in)\W*{NUMBER})s\b", r"\1 seconds"),  # and not spades
        (rf" ?(?:\u00b1|\+/?-) ?{NUMBER}", ""),
        (r"\b(it|that|there)'s\b", r"\1 is"),
        (r"\bcan't\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (r"\bplayer[_-]?(one|two|a|b)(?![a-z])", r"player \1"),
        (rf"(?<!player )\b([ab])(?=[=:] ?{NUMBER})", r"player \1"),
        (rf"(games (?:\w+ ){{0,2}}{_GAVE_UP}) (?:at|after|within) {NUMBER} {UNITS}", r"\1"),
        (rf"({NUMBER} {UNITS}) on average", r"average \1"),
        (r"^pr?[(\[]([^()]*)[)\]]", r"\1 probability"),
        (r"^e[(\[]([^()]*)[)\]]", r"mean \1"),
        (
            rf"(?<!game )({DIGIT} (?:war|round|turn|card|battle|move))\b"
            rf"(?![\s:=(]*{NUMBER})",
            r"\1s",
        ),
    )
]
_MOST_SHAPES, _MOST_UNKNOWN = 5_000, 300  # any more are not understood
_MOST_CACHED = 20_000
_SHOWN = 200  # characters of a line


@dataclass(eq=False, slots=True)
class Shape:
    text: str
    wording: str
    says: Sentence
    first_line: int
    is_crash: bool = False
    is_ignored: bool = False  # by the user's wish
    count: int = 0


Line = tuple[Shape, list[str]]  # with its numbers


class _Label(NamedTuple):
    text: str
    pattern: re.Pattern[str]
    meaning: str


class Shapes:
    """`all` lists the shapes that have been met."""

    def __init__(self, names: Names) -> None:
        self._names, self.all = names, list[Shape]()
        self._unknown = 0
        self._by_line: dict[str, Line] = {}
        self._by_key: dict[tuple[object, ...], Shape] = {}
        self._by_text: dict[tuple[object, ...], Shape] = {}
        # A number alone is a winner's label, and not a piece of every line that holds it.
        texts = [text for text in names.labels if not spelling(text).lstrip("-").isdigit()]
        if not all(map(str.strip, texts)):
            raise InputError("a label is empty; give a name or a piece of a line before the =")
        texts.sort(key=len, reverse=True)
        self._labels = [_Label(text, _pattern(text), names.labels[text]) for text in texts]
        self._digits = SMALL.union(*(_A_NUMBER.findall(text) for text in texts))

    def read(self, line: str, number: int) -> Line:
        """The shape of the line that has this number in its log."""
        if found := self._by_line.get(line):
            return found
        if len(self._by_line) > _MOST_CACHED:
            self._by_line.clear()
            self._by_key.clear()
        parts = parted(line)
        numbers = parts[1::2]
        key = "\0".join(parts[::2]), *[n in self._digits and n for n in numbers]
        if (shape := self._by_key.get(key)) is None:
            shape = self._by_key[key] = self._shape("".join(parts), number)
        if len(line) < _SHOWN:
            self._by_line[line] = shape, numbers
        return shape, numbers

    def _shape(self, line: str, number: int) -> Shape:
        found = [(label, each) for label in self._labels for each in label.pattern.finditer(line)]
        names = [(each.span(), label) for label, each in found if _is_name(label, line)]
        meanings = tuple(label.meaning for label, _ in found if label.meaning not in NUMBERS)
        slots = (_slot_at(each, label.meaning) for label, each in found if label.meaning in NUMBERS)
        slot = next(filter(None, slots), None)
        text = _masked(line, {span: SEATS[label.meaning] for span, label in reversed(names)})
        key: tuple[object, ...] = text, meanings, slot
        if len(self.all) >= _MOST_SHAPES or (self._unknown >= _MOST_UNKNOWN and not meanings):
            key = key if key in self._by_text else ()
        if (shape := self._by_text.get(key)) is None:
            says = self._says(text, meanings) if key else Sentence(Kind.UNKNOWN)
            says = _with_number(says, slot) if key and slot else says
            wording = re.sub(NUMBER, "#", _ANY_PLAYER.sub("@", text))
            if says.word and says.word.text not in LABELS:
                wording = wording.replace(says.word.text or "@", "@")
            is_ignored = "ignore" in meanings
            is_crash = not (is_ignored or says.word) and bool(CRASH.match(line))
            shape = Shape(_shown(line), wording, says, number, is_crash, is_ignored)
            self._by_text[key] = shape
            self.all.append(shape)
            self._unknown += says.kind is Kind.UNKNOWN
        return shape

    def _says(self, text: str, meanings: tuple[str, ...]) -> Sentence:
        if meanings[:1] == ("ignore",):
            return Sentence(Kind.NOTHING)
        says = read_shape(text, self._names)
        outcomes = [meaning for meaning in meanings if meaning in LABELS]
        is_name = any(outcome in SEATS and SEATS[outcome] in text for outcome in outcomes[:1])
        names_both = all(seat in text for seat in SEATS.values())
        if outcomes and (not is_name or (says.kind is Kind.UNKNOWN and not names_both)):
            # A name in a line that is not understood may well be in the story of a round.
            word = Word(SEATS.get(outcomes[0], outcomes[0]))
            says = labelled(text, self._names, word, Scope.WEAK if is_name else Scope.GAME)
        if "game" in meanings and (told := says.word or _only_player(text)):
            says = says._replace(kind=Kind.RESULT, word=told, scope=Scope.GAME, counter=None)
        return says


def parted(line: str) -> list[str]:
    """Its text and its numbers, in turn."""
    return _A_NUMBER.split(_LIST.sub("<list>", line))


def with_cards_hidden(text: str) -> str:
    return _CARD.sub("<card>", text)


def _is_name(label: _Label, line: str) -> bool:
    """Whether it names a player, and is not a piece of a line that says who won."""
    is_whole_line = len(plain(line)) <= len(plain(label.text)) + 1
    return label.meaning in SEATS and "#" not in label.text and not is_whole_line


def _with_number(says: Sentence, slot: Slot) -> Sentence:
    """What a line says, once the user has told what one of its numbers is."""
    is_result = says.kind is Kind.RESULT
    if slot.role == "counter":
        counter = Slot("rounds", "rounds", slot.at)
        return says._replace(counter=counter) if is_result else Sentence(Kind.PLAY, counter=counter)
    kind = Kind.RESULT if is_result else Kind.FIGURES
    return says._replace(kind=kind, slots=(slot,), counter=None)


def _slot_at(piece: re.Match[str], role: str) -> Slot | None:
    """The last number in a piece of a line, or else the next, or else the one before."""
    starts = [number.start() for number in _A_NUMBER.finditer(piece.string)]
    inside = [at for at, start in enumerate(starts) if piece.start() <= start < piece.end()]
    after = [at for at, start in enumerate(starts) if start >= piece.end()]
    near = inside[-1:] or after[:1] or [*range(len(starts))][-1:]
    return Slot(role, role, near[0]) if near else None


def _only_player(text: str) -> Word | None:
    players = set(_ANY_PLAYER.findall(text))
    lost = bool(re.search(r"\blos[et]", text))
    return Word(players.pop(), lost) if len(players) == 1 else None


def _pattern(piece: str) -> re.Pattern[str]:
    """Matches a label's text however it is spaced, with # for any number, and plurals or none."""
    text = re.sub(r"(?i)\b(?:player|p)[ _-]?(?=\d\b)", "<player>", piece.strip())
    special = {"#": f"(?:#?(?:{_DIGITS})|#)", "<player>": "(?:player|p)", "<list>": "<list>"}
    special["<card>"] = r"\S+(?: of \w+)?"
    tokens = re.findall(r"<(?:player|list|card)>|[^\W\d_]+|\d+|[^\s_]", text)
    body = r"[\s_#-]*".join(special.get(token) or _any_number_of(token) for token in tokens)
    start = r"(?<![^\W_])" if any(map(str.isalpha, text)) else r"^\s*"
    return re.compile(rf"{start}{body}(?!\w)", re.IGNORECASE)


def _any_number_of(word: str) -> str:
    return re.sub("(?i)s$", "", word) + "s?" if word.isalpha() and word[2:] else re.escape(word)


def _masked(line: str, names: Mapping[tuple[int, int], str]) -> str:
    """The line as the templates take it. `names` has what stands for a player in each span."""
    characters = list(re.sub(r"#(?=\d)|[\ue000-\uf8ff]", "\0", line))
    numbers = {n.span(): placeholder(at, n[0]) for at, n in enumerate(_A_NUMBER.finditer(line))}
    for (start, end), stand_in in (numbers | dict(names)).items():
        characters[start:end] = stand_in, *[""] * (end - start - 1)
    text = re.sub(r"(?<=\w)\t", ", ", "".join(characters).replace("\0", ""))
    text = " ".join(text.lower().replace("\u2019", "'").split())
    text = _PLAYER.sub(lambda player: f"p{with_digits(player[1])}", text)
    for pattern, plainly in _PLAINLY:
        text = pattern.sub(plainly, text)
    return with_cards_hidden(text)


def _shown(line: str) -> str:
    """The shape as a person would write it, which `--label` also takes."""
    parts = _A_NUMBER.split(" ".join(line.split())[:_SHOWN])
    for at in range(1, len(parts), 2):
        is_name = re.search(r"(?i)(?:\bp|player|team|winner)\W*$", parts[at - 1])
        parts[at] = parts[at] if is_name and parts[at] in SMALL else "\ue000"
    text = with_cards_hidden("".join(parts))
    return printable(text.replace("#\ue000", "#").replace("\ue000", "#"))

"""From a simulator's own words for outcomes to labels. A word may depend on the others used."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import NamedTuple

from warchain.parsing import quote
from warchain.validation.evidence.doubts import (
    Answer,
    Doubt,
    Given,
    Unclear,
    listed,
    too_few_to_matter,
)
from warchain.validation.evidence.figures import RATES
from warchain.validation.evidence.labels import (
    ANY,
    DRAW,
    LABELS,
    LOOP,
    P1,
    P2,
    TIE,
    UNDECIDED,
    spelling,
)
from warchain.validation.files.vocabulary import SEATS, Names, role_of, spaced

WON = P1 | P2
MOST_OUTCOMES = 6  # a column with more words than this is not taken to hold outcomes
BLANK, UNSAID = "blank", "unsaid"  # an empty cell, and a table with no outcomes
SWITCHES = dict.fromkeys(("true", "t", "yes", "y", "1"), True)
SWITCHES |= dict.fromkeys(("false", "f", "no", "n", "0", "", "null"), False)

_SHORT_WORDS = {
    "a": P1,
    "b": P2,
    "first": P1,
    "second": P2,
    "d": DRAW,
    "inf": LOOP,
    "t": TIE,
    UNSAID: ANY,
    "notp1": ANY ^ P1,
    "notp2": ANY ^ P2,
}
_SHORT_WORDS |= dict.fromkeys(("cap", "maxrounds", "maxturns", "limit"), UNDECIDED)
_SHORT_WORDS |= dict.fromkeys(("null", "na", "nan", "nil", "-", BLANK), TIE)
WINS, _LOSSES = {"w", "win", "won"}, {"l", "loss", "lose", "lost"}
_NUMBERED_PLAYERS: list[tuple[str, ...]] = [("1", "2"), ("0", "1"), ("1", "-1")]
_SEATS = {P1: "p1", P2: "p2"}


class Word(NamedTuple):
    """What a simulator said of a game's outcome."""

    text: str  # the winner or the outcome, through `word_for`
    lost: bool = False  # whether `text` names the loser instead
    mark: int = 0  # LOOP or UNDECIDED, if it also said that the game did not finish

    def outcome(self, label: int) -> int:
        """The game's label, given that of `text`. If a player lost, the other one won."""
        return label ^ WON if self.lost and label & WON else label

    def agrees(self, other: "Word") -> bool:
        """Whether both could be said of one game."""
        if not (self.text and other.text):
            return True
        if (known_outcome(self.text) or P1) & WON and (known_outcome(other.text) or P1) & WON:
            return (self.text == other.text) == (self.lost == other.lost)
        return self.text == other.text or self.lost or other.lost


def word_for(text: str) -> str:
    """One form for a name or an outcome, however it is written.

    >>> word_for("Player_1"), word_for("1.0"), word_for(" ")
    ('p1', '1', 'blank')
    """
    return (
        spaced(text.lower()) if any(map(str.isalpha, spelling(text))) else spelling(text) or BLANK
    )


@lru_cache(maxsize=1024)
def known_outcome(text: str) -> int | None:
    """The label of a word that means the same whatever others are used."""
    return _SHORT_WORDS.get(spelling(text)) or RATES.get(role_of(text) or "")


def labels_of(
    words: Mapping[Word, int], games: Mapping[Word, int], names: Names, given: Given
) -> dict[Word, int]:
    """Each word's label, or 0 if the user has it left out. `words` has the first line of each."""
    chosen = {spelling(text): LABELS.get(to, 0) for text, to in names.labels.items()}
    texts = {word.text: line for word, line in reversed([*words.items()]) if word.text}
    free = {text for text in texts if spelling(text) not in chosen}
    found = {t: label_among(t, free, texts) if t in free else chosen[spelling(t)] for t in texts}
    # A game that did not finish has no winner, unless the user says that it is given one.
    capped_as = str(given.get("capped-as", "")).lower()
    marks_count = capped_as not in ("leader", "p1", "p2")
    needed = {word.text for word in words if not (word.mark and marks_count)}
    # A file that was cut off may end in part of a name.
    needed -= {w.text for w in words if games[w] == 1 and any(_starts(w.text, t) for t in texts)}
    if unknown := [text for text in texts if found[text] is None and text in needed]:
        lines = [f"{quote(text)} (line {texts[text]:,})" for text in sorted(unknown)]
        taken = {label for label in found.values() if label in _SEATS}
        counts = {text: sum(games[w] for w in words if w.text == text) for text in unknown}
        doubt = players_doubt(counts, taken, listed(lines))
        # A word that wins every game may be only part of the winner's name.
        is_lone = not taken and sum(word.text in unknown for word in words) == 1
        raise Unclear(doubt._replace(complete=False) if is_lone else doubt)
    labels = {}
    for word in words:
        label = word.outcome(found.get(word.text) or 0)
        labels[word] = word.mark if word.mark and (marks_count or not label & WON) else label
        if labels[word] == UNDECIDED and capped_as in LABELS:
            labels[word] = LABELS[capped_as]
    # People say both "draw" and "tie" of any game with no winner that has no word of its own.
    no_winner = DRAW if LOOP in labels.values() else TIE
    for word in (word for word in words if word.text in free and not word.mark):
        labels[word] = no_winner if labels[word] in (DRAW, TIE) else labels[word]
    return labels


def _starts(part: str, word: str) -> bool:
    return part != word and (word.startswith(part) or (word in SEATS and "player".startswith(part)))


def label_among(text: str, free: Collection[str], every: Collection[str]) -> int | None:
    """A word's label, given `every` word that is used, and those that the user left `free`."""
    if text in ("1", "2", "3"):
        # If 0 is used too, players may be numbered from 0. If 2 is not used, 1 may mean yes.
        return {"1": P1, "2": P2, "3": TIE}[text] if "0" not in free and "2" in every else None
    if text == "p1" and "p0" in free:
        return None
    if text in WINS or (text in _LOSSES and (text != "l" or WINS & set(every))):
        return P1 if text in WINS else P2
    return known_outcome(text)


def players_doubt(unknown: Mapping[str, int], taken: Collection[int], where: str) -> Doubt:
    """What some unknown words may mean, given their games and the players named by other words."""
    seats = [name for label, name in _SEATS.items() if label not in taken]
    words = sorted(unknown, key=lambda word: (word != "you", word))
    question = f"It is not clear which outcome is meant by {where}."
    if set(words) == {"p0", "p1"} and len(seats) == 2:
        return Doubt(question, (_answer({"p0": "p1", "p1": "p2"}),), complete=True)
    if len(words) <= len(seats):
        orders = (seats, seats[::-1]) if len(seats) == 2 else (seats,)
        answers = tuple(_answer(dict(zip(words, order, strict=False))) for order in orders)
        return Doubt(question, answers, complete=len(seats) == 2)
    pairs = [pair for pair in _NUMBERED_PLAYERS if {*pair} <= {*words}] or numbered_pair(words)
    is_numbered = bool(pairs) and len(seats) == 2
    if is_numbered:
        pairs.sort(key=lambda pair: abs(unknown[pair[0]] / unknown[pair[1]] - 1))
    else:
        players = tuple(sorted(words, key=lambda word: -unknown[word])[: len(seats)])
        pairs = list(dict.fromkeys([players, players[::-1]]))
    ways = [dict.fromkeys(words, "tie") | dict(zip(pair, seats, strict=True)) for pair in pairs]
    others = sum(unknown[word] for word in words if word not in pairs[0] and not _is_digit(word))
    is_complete = others <= too_few_to_matter(sum(unknown.values()))
    evident = 1 if is_numbered else len(ways) * (is_complete or not seats)
    return Doubt(question, tuple(map(_answer, ways)), is_complete, evident)


def numbered_pair(words: Collection[str]) -> list[tuple[str, ...]]:
    """Two words that differ only in a last 1 and 2, as "spieler 1" and "spieler 2" do."""
    pairs = ((word, f"{word[:-1]}2") for word in words if re.fullmatch(r"\D+1", word))
    return [pair for pair in pairs if pair[1] in words]


def _is_digit(word: str) -> bool:
    return len(word.lstrip("-")) == 1 and word[-1].isdecimal()


def _answer(labels: dict[str, str]) -> Answer:
    meant = {"p1": "P1", "p2": "P2", "tie": "a game with no winner", "loop": "an endless game"}
    said = (f"{quote(word)} is {meant.get(to, 'a game cut off')}" for word, to in labels.items())
    return Answer(listed(list(said)), {"labels": labels})

"""Labels, and the words that simulators use for them.

A label is the set of outcomes that a reported result may stand for, held as bits. For example,
"tie" is `DRAW | LOOP`, and a game agrees with its label if `label & outcome` is not 0.
"""

import re
import unicodedata
from collections.abc import Collection, Mapping
from fractions import Fraction

from warchain.errors import InputError
from warchain.support.parsing import quote, read_name

# One bit for each outcome, in the order of `game.round.OUTCOMES`.
P1, P2, DRAW, LOOP, UNDECIDED = 1, 2, 4, 8, 16
TIE, ENDED = DRAW | LOOP, P1 | P2 | DRAW
ANY = ENDED | LOOP | UNDECIDED

LABELS = {"p1": P1, "p2": P2, "draw": DRAW, "loop": LOOP, "tie": TIE, "undecided": UNDECIDED}
LABEL_NAMES = {label: name for name, label in LABELS.items()}

_WORDS = {
    P1: r"(?:(?:p|player)(?:1|a|one)|a|first)(?:wins?|won)?",
    P2: r"(?:(?:p|player)(?:2|b|two)|b|second)(?:wins?|won)?",
    DRAW: r"draws?|drawn|d",
    LOOP: r"loop|loops|looped|cycle|infinite|infiniteloop|endless|neverends",
    TIE: r"ties?|tied|t",
    UNDECIDED: r"undecided|unfinished|timeout|timedout|cap|capped|cutoff|maxrounds",
}
_WON, _LOST = ("w", "win", "won"), ("l", "loss", "lose", "lost")
_NUMBER = re.compile(r"[+-]?\d{1,40}([.,]\d{0,40})?(e[+-]?\d{1,2})?", re.IGNORECASE)
_NUMBERED = {"1": P1, "2": P2, "3": TIE}
_MISSING = {"", "na", "nan", "null", "none", "-", "\u2013", "\u2014", "inf", "infinity", "-1"}
_SWITCH = dict.fromkeys(("true", "t", "yes", "y", "1"), True)
_SWITCH |= dict.fromkeys(("false", "f", "no", "n", "0", ""), False)


def label_text(label: int) -> str:
    return "tie (draw or loop)" if label == TIE else LABEL_NAMES[label]


def plain(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    folded = unicodedata.normalize("NFKD", name).casefold().replace("%", "percent")
    return re.sub(r"[\W_]", "", folded)


def spelling(word: str) -> str:
    """One spelling for a label, whatever its case and spacing. A number keeps its value."""
    word = word.strip()
    if _NUMBER.fullmatch(word):
        return str(Fraction(word.replace(",", ".")))
    return plain(word) or word


def read_labels(labels: Mapping[str, str] | None) -> dict[str, int]:
    """Read `--label`: from {"Alice": "p1"} to {"alice": P1}."""
    return {
        spelling(str(word)): LABELS[read_name(outcome, LABELS, "outcome")]
        for word, outcome in (labels or {}).items()
    }


def meaning(word: str, chosen: Mapping[str, int], others: Collection[str]) -> int | None:
    """The label that a word stands for, or None if that is in doubt.

    `chosen` has the meanings that the user gave, and `others` the words used beside this one.
    All have been through `spelling`.
    """
    if word in chosen:
        return chosen[word]
    free = {other for other in others if other not in chosen}
    if word in _NUMBERED:
        # If 0 is used too, players may be numbered from 0. If 2 is not used, 1 may mean yes.
        from_one = not any(chosen.get(other, 0) & (P1 | P2) for other in ("0", "-1"))
        return _NUMBERED[word] if from_one and "0" not in free and "2" in others else None
    if word in _WON or word in _LOST[1:] or (word == "l" and free & set(_WON)):
        return P1 if word in _WON else P2
    return next((label for label, words in _WORDS.items() if re.fullmatch(words, word)), None)


def is_missing(cell: str) -> bool:
    """Whether a length is left out, as that of an endless game is."""
    return spelling(cell) in _MISSING


def read_switch(cell: str) -> int:
    if spelling(cell) not in _SWITCH:
        raise InputError(f"{quote(cell)} is neither true nor false")
    return _SWITCH[spelling(cell)]

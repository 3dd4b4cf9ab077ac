"""What a simulator's words for outcomes mean."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from fractions import Fraction

from warchain.errors import InputError
from warchain.support.parsing import quote, read_name
from warchain.validation.evidence.counting import DRAW, LABELS, LOOP, P1, P2, TIE, UNDECIDED

_WORDS = {
    P1: r"(?:(?:p|player)(?:1|a|one)|a|first)(?:wins?|won)?",
    P2: r"(?:(?:p|player)(?:2|b|two)|b|second)(?:wins?|won)?",
    DRAW: r"draw|drawn|d",
    LOOP: r"loop|loops|looped|cycle|infinite|infiniteloop|endless|neverends",
    TIE: r"tie|tied|t",
    UNDECIDED: r"undecided|unfinished|timeout|timedout|cap|capped|cutoff|maxrounds",
}
_WON, _LOST = ("w", "win", "won"), ("l", "loss", "lose", "lost")
_NUMBER = re.compile(r"[+-]?\d{1,40}([.,]\d{0,40})?(e[+-]?\d{1,2})?", re.IGNORECASE)
_NUMBERED = {"1": P1, "2": P2, "3": TIE}
_MISSING = {"", "na", "nan", "null", "none", "-", "inf", "infinity", "-1"}
_SWITCH = dict.fromkeys(("true", "t", "yes", "y", "1"), True)
_SWITCH |= dict.fromkeys(("false", "f", "no", "n", "0", ""), False)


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
    """From the user's outcomes by label."""
    return {
        spelling(str(word)): LABELS[read_name(outcome, LABELS, "outcome")]
        for word, outcome in (labels or {}).items()
    }


def meaning(word: str, chosen: Mapping[str, int], others: Collection[str]) -> int | None:
    """A label's outcome if there is no doubt of it, given the others in use. All are spelled."""
    if word in chosen:
        return chosen[word]
    free = {other for other in others if other not in chosen}
    if word in _NUMBERED:
        # With a 0 about, players may be numbered from it; with no 2, a 1 may mean yes.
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

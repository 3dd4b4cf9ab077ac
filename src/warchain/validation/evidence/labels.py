"""Labels, and how the words for them are spelled.

A label is the set of outcomes that a reported result may stand for, held as bits. For example,
"tie" is `DRAW | LOOP`, and a game agrees with its label if `label & outcome` is not 0.
"""

import re
import unicodedata
from fractions import Fraction

# One bit for each outcome, in the order of `game.round.OUTCOMES`.
P1, P2, DRAW, LOOP, UNDECIDED = 1, 2, 4, 8, 16
TIE, ENDED = DRAW | LOOP, P1 | P2 | DRAW
ANY = ENDED | LOOP | UNDECIDED

LABELS = {"p1": P1, "p2": P2, "draw": DRAW, "loop": LOOP, "tie": TIE, "undecided": UNDECIDED}
NOT_WON_BY = {ANY ^ P1: P1, ANY ^ P2: P2}  # where a table marks only one player's wins
LABEL_NAMES = {label: name for name, label in LABELS.items()}

_NUMBER = re.compile(r"[+-]?\d{1,40}([.,]\d{0,40})?(e[+-]?\d{1,2})?", re.IGNORECASE)
_MISSING = {"", "na", "nan", "null", "none", "-", "\u2013", "\u2014", "-1"}
_MISSING |= {"inf", "infinity", "\N{INFINITY}"}


def label_text(label: int) -> str:
    if label in NOT_WON_BY:
        return f"anything but {LABEL_NAMES[NOT_WON_BY[label]]}"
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
    return re.sub(r"^player(?=\d$)", "p", plain(word)) or word


def is_missing(cell: str) -> bool:
    """Whether a length is left out, as that of an endless game is."""
    return spelling(cell) in _MISSING

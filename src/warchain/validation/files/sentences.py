"""What one line that a simulator prints says, taken alone. `log.py` weighs the lines together.

A line's *shape* is its text with each number as # and each card as <card>, so that
"Player 1 wins after 212 rounds" has the shape "Player 1 wins after # rounds".
"""

import re
from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from warchain.errors import InputError
from warchain.support.parsing import read_name
from warchain.validation.evidence.labels import LABELS, spelling


class Kind(Enum):
    """The values are for the report."""

    FINAL = "says that a game ended"
    RESULT = "gives a result, of a game or of a round"
    TERSE = "is a label alone, with or without a length"
    LENGTH = "a game's length"
    COUNTER = "the number of a round"
    ROUND = "the result of a round or a war"
    PLAY = "play within a game"
    TOTAL = "a total over games"
    OTHER = "no result"


class Sentence(NamedTuple):
    kind: Kind
    winners: tuple[str, ...] = ()  # as named
    losers: tuple[str, ...] = ()
    outcome: str | None = None  # one of LABELS, if no name has to be looked up
    unit: str | None = None  # of its length, as a column would be headed
    length: int | None = None  # which of its numbers is that
    counter: int | None = None  # which of its numbers is the number of the round
    hedged: bool = False  # it has a "not" or an "or"
    wording: str = ""  # the shape without its names, which the two players' lines share


# A player's own number is part of the shape.
_NUMBER = re.compile(
    r"(?<!\w)(?=\d)(?<!player )(?<!player-)(?<!winner )(?<!winner: )(?<!winner[=:])"
    r"(?<!winner\":)(?<!winner[\"']: )(?<!winner = )(?<!winner is )(?<!player: )"
    r"(\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+)?)",
    re.IGNORECASE,
)
_COLOUR = re.compile(r"\x1b\[[\d;?]*[a-zA-Z]|\ufeff|#(?=\d)")
_RANK = "#|ace|king|queen|jack|ten|nine|eight|seven|six|five|four|three|two|deuce|[akqjt]"
_SUIT = "(?:spade|heart|diamond|club)s?"
_CARD = re.compile(
    rf"(?i:(?<!\w)(?:{_RANK})(?:[ _-]of[ _-]|[ _,-]*)(?:{_SUIT}\b|[\u2660-\u2667]\ufe0f?)"
    rf"|(?:[\u2660-\u2667]\ufe0f?|\b{_SUIT}) ?(?:{_RANK})(?!\w)"
    rf"|\('[shdc]', '(?:{_RANK})'\)|\('(?:{_RANK})', '[shdc]'\))|(?<!\w)[#AKQJT][SHDC]\b"
)

_PLAYER = r"(?:player|p)[ _:-]{0,2}(?:\d|one|two|a|b)\b|(?:first|second) player"
_WINS = r"wins?|won|beats?|defeats?|(?<!as )(?<!is )(?<!en )defeated|victorious|triumphs"
_LOSES = r"loses?|lost|looses|forfeits|beaten|eliminated|(?<=as |is |en )defeated"
_SHORT = (
    r"(?:ran|runs?|run) out|out of cards|no (?:more )?cards|(?:not have|n't have|not) enough"
    r"|insufficient|too few|unable to|cannot|can't"
)
_HELPERS = r"(?:(?:has|have|had|is|are|was|been|does|do|did|not|never|finally|just|the|overall) )*"
_TITLE = r"winner|victor|champion|victory"
_TAKES = r"has all|takes the (?:game|match)|takes all(?= the cards after)"
_UNIT = r"round|turn|battle|hand|move|play|trick|step|flip|comparison|iteration|draw(?=s)"
_PART = r"round|turn|battle|hand|trick|war|pot|tie|tiebreak(?:er)?|duel|skirmish|point|flip|pile"
_GAP = r"[\s:=\"'(]*"
_LENGTHS = (
    rf"(?P<n>#) ?(?:total |game )?(?P<unit>{_UNIT})(?:s|\(s\))?\b(?! ?[:=] ?#)",
    rf"\b(?:(?P<unit>{_UNIT})(?:s|s? ?count(?:er)?)|(?:game )?length)"
    rf"(?: (?:played|taken|in (?:the|this) game|was|is|were|total|to win))*{_GAP}(?P<n>#)",
    rf"\b(?:total|number of) (?P<unit>{_UNIT})s(?: (?!won|lost|tied)\w+){{1,4}} ?[:=] ?(?P<n>#)",
    rf"\b(?:in|on|at|after) (?:the )?(?P<unit>{_UNIT}) (?:number )?(?P<n>#)",
)
_COUNTER = re.compile(rf"\b(?P<unit>{_UNIT})(?: number| no\.?| num)?{_GAP}(?P<n>#)(?! ?cards)")
_ONE_ROUND = re.compile(
    rf"\b(?:(?:{_WINS}|{_LOSES}|takes?|ties?|tied)(?: (?:the|this|that|a|their|his|her|double))*"
    rf" (?:(?:{_PART})\b|(?:# |both )?cards)"
    rf"|(?:{_PART})(?: #)?(?:'s)?:? (?:{_TITLE}|won by|goes to)"
    rf"|(?:{_TITLE}) (?:of|for|in) (?:the |this )?(?:{_PART})\b|this (?:{_PART})\b)"
)
_GAME_ENDS = re.compile(
    r"\b(?:game ?over|(?:the|this) (?:entire |whole )?(?:game|match)|(?:game|match)(?: #)?\W* "
    r"(?:has |is |was )?(?:end|finish|winner|won|result|over|complete|tied|drawn|a tie|a draw)\w*"
    r"|(?:wins?|won) (?:game|match)|(?:overall|final) (?:winner|result)|champion|congrat\w*"
    r"|all (?:of )?(?:the |# )?cards)\b|^\W*(?:game|match|simulation|trial|run) #"
)
_TOTAL = re.compile(
    r"%|\b(?:average|avg|mean|median|longest|shortest|percent\w*|rate|ratio|deviation|most|fewest"
    r"|so far|score\w*|games? (?:won|tied|drawn)\b.*: ?#|(?:ties|draws|loops|games)\W* #)(?!\w)"
    rf"|# (?:games|wins|loops)\b|\b(?:wins|won|victories)\s*[:=]?\s*#(?! ?(?:{_UNIT}|cards))"
)
_PLAYERS_TOTAL = re.compile(  # stricter, as a game's result may come with a score or a share
    r"^\W*(?:the )?(?:longest|shortest|average|mean|total)\b|on average"
    rf"|^(?!.*\b(?:after|in) # (?:{_UNIT})).*(?:%(?! of (?:the )?cards)|# (?:games|wins)\b"
    r"|\b(?:rate|ratio|percent\w*|so far|win count|most games)\b"
    rf"|\bwon # (?:{_UNIT})s\b|\b(?:wins|won)\s*[:=]?\s*#(?! ?(?:{_UNIT}|cards|-#)))"
)
_LIMIT = re.compile(r"\b(?:max\w*|min|minimum|limit\w*|cap|up to|every|per)\b")
_INSTRUCTION = re.compile(
    r"\b(?:if|when|whoever|will|would|shall|until|must|who (?!won)\w+|to win(?!\W*#)|may the"
    r"|(?:player|one) with|first to|high(?:er|est) card wins|in case|event of"
    r"|games (?:over|that|which|longer|lasting|exceeding))\b"
)
_NO_WINNER = {
    "loop": r"infinite|endless|loop(?:s|ed|ing)?|cycle|never.?end\w*|forever"
    r"|repeated (?:state|position)",
    "tie": r"tied?|stalemate|no ?(?:winner|one wins|body wins)|neither|winner\W+(?:none|null)",
    "draw": r"drawn?(?! (?:a |the |#|<|card|pile|deck|from|your|their|again|an?other|next))",
    "undecided": r"undecided|unfinished|time(?:d )?.?out|too (?:long|many)|g[ai]ve up|giving up"
    r"|cut.?off|capped|aborted|did not (?:finish|end)"
    rf"|(?:stopped|abandoned|halted|terminated|exceeded)(?=.*# (?:{_UNIT}))"
    r"|(?:reached|exceeded|hit).*(?:max|limit|cap)\w*|(?:max|limit|cap).*(?:reached|exceeded|hit)",
}
_NOBODY = (
    r"nobody|noone|none|null|neither|no|game|match|round|cards?|it|who|total|tie|draw|and|to|a?n"
)
_HEDGE = (
    rf"(?:\bnot|n't|\bnever) (?:the )?(?:{_WINS}|{_LOSES}|{_TITLE}|a tie|a draw)\b"
    r"|(?:{0}|wins?) (?:or|and|vs\.?|versus|/) (?:{0})\W*(?:wins?|won|$)"
)
_CORRECTIONS = (*LABELS, "ignore", "game", "rounds")


def shape_of(line: str) -> tuple[str, list[str]]:
    """The line with # for each number, and the numbers."""
    parts = _NUMBER.split(_COLOUR.sub("", line))
    return "#".join(parts[::2]), parts[1::2]


def without_cards(shape: str) -> str:
    """A card that held a number ends in #, so that the numbers keep their places."""
    return _CARD.sub(lambda card: "<card#>" if "#" in card[0] else "<card>", shape).strip()


class Reader:
    """Reads shapes, with the user's `--label`s: players' names, and corrections to whole lines."""

    def __init__(self, labels: Mapping[str, str] | None) -> None:
        given = {
            _words(without_cards(shape_of(str(text))[0])): read_name(to, _CORRECTIONS, "outcome")
            for text, to in (labels or {}).items()
        }
        named = {
            _words(str(text)): LABELS[to]
            for text, to in ((text, str(to).strip().lower()) for text, to in (labels or {}).items())
            if to in ("p1", "p2") and not re.search(rf"(?i)\b({_WINS}|{_LOSES})\b", str(text))
        }
        if "" in given:
            raise InputError("a label is empty; give a name or a piece of a line before the =")
        self.names = {spelling(name): label for name, label in named.items()}
        self._whole = {spelling(text): to for text, to in given.items()}
        self._pieces = {t: to for t, to in given.items() if t not in named and t != "#"}
        self._known = "|".join([*(rf"{re.escape(name)}(?!\w)" for name in named), _PLAYER])

    def read(self, shape: str) -> Sentence:
        text = _words(shape)
        pieces = (to for piece, to in self._pieces.items() if _holds(text, piece))
        told = self._whole.get(spelling(text)) or next(pieces, None)
        if told == "ignore":
            return Sentence(Kind.OTHER)
        found = self._parts(text)
        if told == "rounds" and "#" in text:
            return Sentence(Kind.LENGTH, unit="rounds", length=found.length or 0)
        if told in LABELS:
            return Sentence(Kind.FINAL, (), (), told, found.unit, found.length, wording=text)
        if told == "game":
            return found._replace(kind=Kind.FINAL)
        if terse := self._terse(text):
            return terse
        return found._replace(kind=_kind(text, found))

    def _parts(self, text: str) -> Sentence:
        """Who won or lost, and which numbers count rounds, whatever kind of line this is."""
        name = rf"\b({self._known}|[^\W\d]\w*(?: #| \d+)?|\d)"
        before = rf"{name}(?: \([^)]*\))?:? {_HELPERS}"
        after = rf"(?:(?:{_TITLE}|won)(?: of (?:the|this) game)?(?: (?:is|was|by|to|for|goes))*)"
        winners = re.findall(rf"{before}(?:{_WINS})\b(?! by (?:{self._known}))", text)
        winners += re.findall(rf"{name} (?:is|are|was) {_HELPERS}(?:\w+ )?(?:{_TITLE})\b", text)
        winners += re.findall(rf"\b({self._known}) (?:{_TITLE}|{_TAKES})\b(?!\W*\w+ ?\d)", text)
        winners += re.findall(
            rf"\b(?:{after}|result|outcome|win for|game(?: #)? goes to)\W+({self._known})", text
        )
        titled = rf"\b(?:(?:{_TITLE})(?: of the game)?(?: is| was|\W?\s*[:=])|won by)\W*{name}"
        winners = winners or re.findall(titled, text)
        losers = re.findall(rf"{before}(?:{_LOSES})\b", text)
        if not winners and not re.search("shuffl|discard|pile|refill", text):
            losers += re.findall(rf"\b({self._known}|you|computer) {_HELPERS}(?:{_SHORT})", text)
        words = (to for to, words in _NO_WINNER.items() if re.search(rf"\b(?:{words})\b", text))
        outcome = next(words, None)
        winners, losers = (
            [who for who in named if not re.fullmatch(_NOBODY, who) and f"no {who}" not in text]
            for named in (winners, losers)
        )
        if re.search(rf"\bboth\b.*(?:{_SHORT})", text) and not winners:
            losers, outcome = [], outcome or "draw"
        if winners and outcome in ("undecided", "loop"):  # such a game is given to the leader
            outcome = None
        lengths = [each for pattern in _LENGTHS for each in re.finditer(pattern, text)]
        length = min(lengths, key=lambda each: each["unit"] != "round", default=None)
        counter = _COUNTER.search(text)
        counted = length or counter
        wording = text
        for who in (*winners, *losers):
            wording = re.sub(rf"\b{re.escape(who)}(?!\w)", "@", wording)
        return Sentence(
            Kind.OTHER,
            winners=tuple(dict.fromkeys(winners)),
            losers=tuple(dict.fromkeys(losers)),
            outcome=outcome,
            unit=_heading(counted["unit"]) if counted else None,
            length=text.count("#", 0, length.start("n")) if length else None,
            counter=text.count("#", 0, counter.start("n")) if counter else None,
            hedged=bool(re.search(_HEDGE.format(self._known), text)),
            wording=re.sub(self._known, "@", wording),
        )

    def _terse(self, text: str) -> Sentence | None:
        """An answer such as a program gives under --command: "p1 212"."""
        found = re.fullmatch(rf"({self._known}|[ab])(?:[ ,;]+(#))?", text)
        if found:
            length = 0 if found[2] else None
            return Sentence(Kind.TERSE, (found[1],), unit="length", length=length, wording="@")
        word = re.fullmatch(r"([a-z]+)[ ,;]+(?:#|none|null|-#)", text)
        if word and word[1] in LABELS:
            length = 0 if text.endswith((" #", ",#", ";#")) else None
            return Sentence(Kind.RESULT, outcome=word[1], unit="length", length=length, wording="@")
        return None


def _kind(text: str, found: Sentence) -> Kind:
    cards, in_game = text.count("<card"), found.counter is not None
    named = found.winners or found.losers
    sums_up = _PLAYERS_TOTAL if found.winners else _TOTAL
    if sums_up.search(text.replace("<card#>", "")):
        return Kind.TOTAL if named or found.outcome or found.unit else Kind.OTHER
    asks = text.endswith("?") and found.length is None and not named
    if asks or (_INSTRUCTION.search(text) and not re.match(rf"\W*(?:{_PLAYER}) wins", text)):
        return Kind.OTHER
    if named or found.outcome:
        over = _GAME_ENDS.search(re.sub(r"^\W*game #\W*(?=round #)", "", text))
        lasted = found.length is not None and found.length != found.counter
        whole_game = (lasted and re.search(r"\b(?:after|in) #", text)) or (
            over and re.search(r"the (?:game|match)|game ?over", over[0])
        )
        if _ONE_ROUND.search(text) and not whole_game:
            return Kind.ROUND
        if over or lasted:
            return Kind.FINAL
        if found.outcome in ("tie", "draw") and not named and re.search(r"\bwar\b", text):
            return Kind.FINAL if re.search(_SHORT, text) else Kind.PLAY
        if cards or (in_game and found.length is None and not found.losers):
            return Kind.ROUND if found.winners else Kind.PLAY
        return Kind.RESULT
    ends = found.length is not None or re.search(rf"\b(?:{_TITLE}|loser)\b", text)
    in_play = re.search("card|# wars|lead|ahead", text)
    if ends and re.search(rf"\b(?:{_PLAYER})", text) and not in_play:
        # It is not clear whose result this is, so the line will be named if it ends a game.
        return Kind.ROUND if _ONE_ROUND.search(text) else Kind.RESULT
    if found.length is not None and not cards and not _LIMIT.search(text):
        return Kind.LENGTH
    if in_game and not _LIMIT.search(text):
        return Kind.COUNTER
    played = cards or re.search(r"\b(?:plays|(?<!games )played|draws|drew|flips)\b|# vs", text)
    return Kind.PLAY if played and cards <= 4 else Kind.OTHER


def _words(text: str) -> str:
    words = text.lower().replace("\u2019", "'").replace("_", " ").split()
    return " ".join("round" if word == "rnd" else word for word in words)


def _holds(text: str, piece: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(piece)}(?!\w)", text))


def _heading(unit: str | None) -> str:
    """The name that a column of such lengths would have."""
    known = ("round", "turn", "battle", "hand", "move", "play", "trick", "flip", "comparison")
    return f"{unit}s" if unit in known else "length"

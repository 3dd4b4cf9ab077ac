"""Finding the two hands in a deal, as people and contests write one.

Some text has two readings that are both likely: `739 / 482` is two cards or six. It is refused with
a question, which the readings of `read_as` answer. `halves` asks only where the hands are, and
takes the cards as written, since it must read back every deal that warchain prints.
"""

import re
from collections.abc import Iterable
from itertools import accumulate, chain

from warchain.errors import InputError
from warchain.game.deal_columns import PLAYER, columns
from warchain.game.notation import Face, is_card, words_of
from warchain.parsing import quote, read_name

_LAYOUTS = ("in-turn", "cut", "counted", "uncounted")
READINGS = (*_LAYOUTS, "unspaced", "zero-is-ten", "as-written")

Halves = tuple[str, str]

_COMMENT = re.compile(r"#.*")
# What a spreadsheet shows in place of a value: an error, or in any language a cell beside a card.
_ERROR = re.compile(r"(?i)#(?:n/a|[^\s,;!?]+[!?])(?!\w)")
_CELL = re.compile(r"""(#[^\s\d,;"']*)"?(?:[,;\t][ "]*([^\s,;"]*)|\s*$)""")
_CELL_BEFORE = re.compile(r"""([^\s,;"]+)"?(?:[,;] ?|\t)"?\Z""")
_BARE_NAME = re.compile(rf"(?im)^[ \t]*({PLAYER}(?:[12]|[ab]|one|two))\b(?![^\n]*[:=])")
_SECOND = re.compile(rf"(?i)(?:{PLAYER}|deck[ _]?|^\W*)(?:2|b|two)(?![a-z\d])")
_FIRST = re.compile(rf"(?i)(?:{PLAYER}|deck[ _]?|^\W*)(?:1|a|one)(?![a-z\d])")
# Any other name with no colon. It cannot be a card in words, or cards without spaces.
_OTHER_NAME = re.compile(
    r"(?im)^[ \t]*(?!(?:ace|king|queen|jack|joker|two|three|four|five|six|seven|eight|nine|ten"
    r"|[TJQKACDHS]+)s?\b)([^\W\d_]{3,})\b"
)
_VERSUS = re.compile(r"(?i)\s(?:vs\.?|versus)\s")
_ASSIGNMENT = re.compile(r"<-|: *(?:[Ll]ist|[Dd]eque|Vec|number|string)[\w\[\]<>]* *=")
_CONSTRUCTOR = re.compile(
    r"(?i)\b(?:new +)?(?:deque|list|tuple|int|(?:np\.)?array|vec!|c) ?(?=[(\[])"
)
_UNSPACED = re.compile(r"(?i)(?:10|[\dTJQKA*])[CDHS♣♦♥♠]?")
_ZERO = re.compile(r"(?i)(?<![\d.])0(?=[CDHS♣♦♥♠])")
_GAP = re.compile(r"""\w"? ?[,;] ?[,;][,; "]*\w""")
_TEN = re.compile(r"(?i)\b(?:10|T)[CDHS]?\b")
_HIGHEST_USUAL_CARD = 15  # a joker, in a program that numbers its cards
# Where the counts and the hands come: t is the total, n and m count the hands N and M.
_CONTESTS = ("nmNM", "nNmM", "tnmNM", "tnNmM", "nNM", "tNM")


def halves(text: str) -> Halves:
    """P1's side and P2's.

    >>> halves("3\\n2\\n7 3 9\\n4 8")
    ('7 3 9', '4 8')
    """
    return _two_hands(text, _sides(text))


def hands_in(text: str, players: int) -> list[str]:
    """The side of each of more than two players."""
    sides = _sides(text, counts=False)
    if len(sides) != players:
        raise InputError(
            f"deal {quote(text.strip())} does not have {players} hands; write one for each player, "
            "with slashes between them"
        )
    return sides


def _two_hands(text: str, sides: list[str]) -> Halves:
    if len(sides) == 2 and all(len(words_of(side)) == 1 for side in sides):
        spaced = _unspaced(sides)
        if spaced and not all(is_card(*words_of(side)) for side in sides):
            return spaced
    if len(sides) == 2:
        return sides[0], sides[1]
    if not text.strip():
        raise InputError('the deal is empty; write two hands, such as "A K 3 / 2 5 9"')
    words = words_of(" ".join(sides))
    has_more_hands = "/" in text and len(sides) > 2 and all(map(words_of, sides))
    one_deck = "/" not in text and len(words) > 1 and all(map(is_card, words))
    raise InputError(
        f"cannot read deal {quote(text.strip())}; write two hands with one slash between them, "
        'such as "A K 3 / 2 5 9"'
        + one_deck
        * (
            ". If this is one deck, is it dealt in turn or cut in two? Add --read-as in-turn or "
            "--read-as cut to `play` or `explain`"
        )
        + has_more_hands * f". For {len(sides)} hands, add --players {len(sides)}"
    )


def read_as(text: str, readings: Iterable[str]) -> str:
    """The deal with a slash between its hands, read in these ways. They must leave no doubt."""
    chosen = {read_name(reading, READINGS, "reading") for reading in readings}
    for rivals in (_LAYOUTS, ("as-written", "unspaced"), ("as-written", "zero-is-ten")):
        if len(both := chosen & set(rivals)) > 1:
            raise InputError(f"--read-as {' and '.join(sorted(both))} exclude each other; give one")
    text = _ZERO.sub("T", text) if "zero-is-ten" in chosen else text
    layout = next((name for name in _LAYOUTS if name in chosen), None)
    sides = _sides(text, counts=layout is None)
    if "unspaced" in chosen:
        sides = [_UNSPACED.sub(r" \g<0> ", side) for side in sides]
    hands = _laid_out(text, sides, layout)
    if "as-written" not in chosen:
        _ask_about_cards(hands)
    return " / ".join(hands)


def _laid_out(text: str, sides: list[str], layout: str | None) -> Halves:
    if layout == "counted":
        if not (hands := _counted(sides)):
            raise InputError(f"the counts in deal {quote(text.strip())} do not match its cards")
        return hands
    if layout not in ("in-turn", "cut"):
        return _two_hands(text, sides)
    if "/" in text:
        raise InputError(f"--read-as {layout} takes one deck, and this deal has a slash")
    cards = words_of(" ".join(sides))
    half = (len(cards) + 1) // 2
    p1, p2 = (cards[:half], cards[half:]) if layout == "cut" else (cards[::2], cards[1::2])
    return " ".join(p1), " ".join(p2)


def _ask_about_cards(hands: Halves) -> None:
    alone = all(hand.strip().isdecimal() and is_card(hand.strip()) for hand in hands)
    if alone and max(map(int, hands)) > _HIGHEST_USUAL_CARD and (spaced := _unspaced([*hands])):
        raise InputError(
            f"is the deal the two cards {_as_typed(hands)}, or {_as_typed(spaced)}? "
            "Add --read-as as-written for the first, or --read-as unspaced for the second"
        )
    cards = " ".join(hands)
    if _ZERO.search(cards) and not _TEN.search(cards):
        raise InputError(
            "is a 0 with a suit the lowest rank, or a ten? "
            "Add --read-as as-written for the first, or --read-as zero-is-ten for the second"
        )


def _as_typed(sides: Iterable[str]) -> str:
    return quote(" / ".join(" ".join(words_of(side)) for side in sides).strip())


def _sides(text: str, counts: bool = True) -> list[str]:
    """The parts that names, a slash, counts, a blank line or line breaks make of the text."""
    text = text.replace("\x1a", "")  # how DOS ends a file
    if (hands := columns(text)) is not None:
        return hands
    text = _COMMENT.sub(_dropped, text)
    _refuse_gaps(text)
    text = _CONSTRUCTOR.sub("", _ASSIGNMENT.sub("=", text))
    text = _BARE_NAME.sub(r"\1:", text if "/" in text else _VERSUS.sub(" / ", text))
    if not re.search("[:=/]", text) and len(_OTHER_NAME.findall(text)) == 2:
        text = _OTHER_NAME.sub(r"\1:", text)
    if re.search("[:=]", text):
        named = _named(text)
        if len(named) != 1:
            return named
        text = named[0]
    if "/" in text:
        return text.split("/")
    if len(lists := re.findall(r"\[([^\[\]]+)\]", text)) == 2 and (
        words_of(" ".join(lists)) == words_of(text)
    ):
        return lists
    lines = [line for line in text.splitlines() if words_of(line)]
    blocks = [block for block in re.split(r"\n\s*\n", text) if words_of(block)]
    plain = blocks if len(blocks) == 2 else lines
    if counts and len(lines) > 1 and (counted := _counted(lines)):
        _ask_about_counts(counted, plain, lines)
        return list(counted)
    return plain


def _dropped(comment: re.Match[str]) -> str:
    """A spreadsheet's errors, such as #N/A, start as a comment does but stand for a card."""
    if error := _spreadsheet_error(comment):
        raise InputError(
            f"the deal has {quote(error)} where a card should be; "
            "if that starts a comment, put a space after the #"
        )
    return ""


def _spreadsheet_error(comment: re.Match[str]) -> str | None:
    if error := _ERROR.match(comment[0]):
        return error[0]
    cell = _CELL.match(comment[0])
    if not cell or any(map(is_card, words_of(cell[1][1:]))):  # such as a hand that is commented out
        return None
    before = _CELL_BEFORE.search(comment.string, max(0, comment.start() - 30), comment.start())
    return cell[1] if is_card(cell[2] or "") or (before and is_card(before[1])) else None


def _refuse_gaps(text: str) -> None:
    """In a row of a spreadsheet, an empty cell before a card is a card that is missing."""
    lines = [line for line in text.splitlines() if words_of(line)]
    is_uneven = len(lines) == 2 and len({line[0] in ",;" for line in lines}) == 2
    for line in lines:
        if _GAP.search(line) or (is_uneven and line[0] in ",;"):
            raise InputError(f"the deal's line {quote(line)} has an empty cell; fill or remove it")


def _ask_about_counts(counted: Halves, plain: list[str], lines: list[str]) -> None:
    """Counts that match the cards are believed, unless they could as well be cards."""
    words, cards = words_of(" ".join(lines)), words_of(" ".join(counted))
    if not _are_alike(words, cards):
        return
    if len(plain) == 2:
        other, how = _as_typed(plain), "uncounted"
    elif len(words) == len(lines) and all(counted):
        other, how = "one deck with a card on each line", "in-turn or --read-as cut"
    else:
        return
    raise InputError(
        f"is the deal {_as_typed(counted)} with counts of its cards, or {other}? Write it with a "
        f"slash, or add --read-as counted or --read-as {how} to `play` or `explain`"
    )


def _are_alike(words: list[str], cards: list[str]) -> bool:
    """Whether the counts among the words would pass for more of these cards."""
    if not all(map(is_card, words)):
        return False
    faces = [Face.read(card) for card in cards]
    if all(face.suit for face in faces):
        return False
    highest = max(_HIGHEST_USUAL_CARD, *(face.value(ace_low=False) for face in faces))
    return all(Face.read(word).value(ace_low=False) <= highest for word in words)


def _named(text: str) -> list[str]:
    """The hands that follow names, as in `Ann: 7 3` or `ann = [7, 3]`."""
    name, *middle, last = re.split("[:=]+", text)
    if len(words_of(name)) > 1 and all(map(is_card, words_of(name)[:2])):
        return []  # cards before the first name belong to no one
    named = []
    for part in middle:
        hand, _, line = part.rpartition("\n")
        words = words_of(line.replace("/", " "))
        # The next name starts at the first word that is no card, or else is the last word.
        cards = next((at for at, word in enumerate(words) if not is_card(word)), len(words) - 1)
        cards = 0 if re.match(r"(?i)\s*a (hand|deck|cards)", line) else cards
        named.append((name, " ".join([hand.strip().removesuffix("/"), *words[:cards]])))
        name = " ".join(words[cards:])
    named.append((name, last))
    named = named[1:] if not words_of(named[0][1]) and len(named) > 2 else named  # a title
    if len(named) == 2 and _SECOND.search(named[0][0]) and _FIRST.search(named[1][0]):
        named.reverse()
    return [hand for _, hand in named]


def _counted(lines: list[str]) -> Halves | None:
    """The hands, if the text has counts that match its cards."""
    rows = list(map(words_of, lines))
    fits = {hands for layout in _CONTESTS if (hands := _by_counts(rows, layout))}
    readings = sorted(fits, key=lambda hands: (not all(hands), hands))
    if len(readings) > 1 and len(lines) > 2:
        listed = " or ".join(map(_as_typed, readings))
        empty = "" if all(map(all, readings)) else ", in which a hand is empty"
        raise InputError(f"the deal's counts could mean {listed}{empty}; write it with a slash")
    return readings[0] if readings else None


def _by_counts(rows: list[list[str]], layout: str) -> Halves | None:
    """The hands under one of the `_CONTESTS`, if it fits the words and the ends of the lines."""
    words, ends = list(chain(*rows)), set(accumulate(map(len, rows)))
    may_share_a_line = len(rows) <= 2 and "m" in layout
    at, sizes, hands = 0, dict[str, int](), []
    for part in layout:
        if part.islower():
            if at >= len(words) or not re.fullmatch(r"0|[1-9]\d{0,3}", words[at]):
                return None
            sizes[part], at = int(words[at]), at + 1
            if "m" not in layout and at not in ends:  # a count for both hands has its own line
                return None
            continue
        end = at + sizes.get(part.lower(), sizes.get("n", sizes.get("t", 0) // 2))
        is_wrapped = any(at < each < end for each in ends)
        if end not in ends and (is_wrapped or not may_share_a_line):
            return None
        hands.append(words[at:end])
        at = end
    total = sum(map(len, hands))
    if at != len(words) or not total or sizes.get("t", total) != total:
        return None
    return " ".join(hands[0]), " ".join(hands[1])


def _unspaced(sides: list[str]) -> Halves | None:
    if any(words_of(_UNSPACED.sub("", side)) for side in sides):
        return None
    p1, p2 = (" ".join(_UNSPACED.findall(side)) for side in sides)
    return p1, p2

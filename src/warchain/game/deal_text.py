"""Finding the two hands in a deal, as people and contests write one.

Some text has two legal readings: `739 / 482` is two cards or six. The plainest is taken, `doubts`
names the other, and `read_as` gives it.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain

from warchain.errors import InputError
from warchain.game.notation import is_card, words_of
from warchain.support.parsing import quote, read_name

READINGS = ("in-turn", "cut", "counted", "uncounted", "unspaced", "zero-is-ten")

Halves = tuple[str, str]

_COMMENT = re.compile(r"(?m)#.*|\x1a")
_PLAYER = r"(?:player[ _]?|p|hand[ _]?)"
_BARE_NAME = re.compile(rf"(?im)^[ \t]*({_PLAYER}(?:[12]|[ab]|one|two))\b(?![^\n]*[:=])")
_SECOND = re.compile(rf"(?i)(?:{_PLAYER}|deck[ _]?|^\W*)(?:2|b|two)(?![a-z\d])")
_FIRST = re.compile(rf"(?i)(?:{_PLAYER}|deck[ _]?|^\W*)(?:1|a|one)(?![a-z\d])")
# Any other name with no colon. It cannot be a card in words, or cards without spaces.
_OTHER_NAME = re.compile(
    r"(?im)^[ \t]*(?!(?:ace|king|queen|jack|joker|two|three|four|five|six|seven|eight|nine|ten"
    r"|[TJQKACDHS]+)s?\b)([^\W\d_]{3,})\b"
)
_COLUMNS = re.compile(rf"(?i)\s*{_PLAYER}(?:1|a|one)[,;\t ]+{_PLAYER}(?:2|b|two)[ \t]*\n")
_VERSUS = re.compile(r"(?i)\s(?:vs\.?|versus)\s")
_ASSIGNMENT = re.compile(r"<-|: *(?:[Ll]ist|[Dd]eque|Vec|number|string)[\w\[\]<>]* *=")
_CONSTRUCTOR = re.compile(
    r"(?i)\b(?:new +)?(?:deque|list|tuple|int|(?:np\.)?array|vec!|c) ?(?=[(\[])"
)
_UNSPACED = re.compile(r"(?i)(?:10|[\dTJQKA*])[CDHS♣♦♥♠]?")
_ZERO = re.compile(r"(?i)(?<![\d.])0(?=[CDHS♣♦♥♠])")
# Where the counts and the hands come: t is the total, n and m count the hands N and M.
_CONTESTS = ("nmNM", "nNmM", "tnmNM", "tnNmM", "nNM", "tNM")


def halves(text: str) -> Halves:
    """P1's side and P2's.

    >>> halves("3\\n2\\n7 3 9\\n4 8")
    ('7 3 9', '4 8')
    """
    sides = _sides(text)
    if len(sides) == 2 and all(len(words_of(side)) == 1 for side in sides):
        spaced = _unspaced(sides)
        if spaced and not all(is_card(*words_of(side)) for side in sides):
            return spaced
    if len(sides) == 2:
        return sides[0], sides[1]
    words = words_of(" ".join(sides))
    one_deck = "/" not in text and len(words) > 1 and all(map(is_card, words))
    raise InputError(
        f"cannot read deal {quote(text.strip())}; write two hands with one slash between them, "
        'such as "A K 3 / 2 5 9"'
        + one_deck
        * (
            ". If this is one deck, is it dealt in turn or cut in two? Add --read-as in-turn or "
            "--read-as cut to `play` or `explain`"
        )
    )


def read_as(text: str, readings: Iterable[str]) -> str:
    """The deal with a slash between its hands, read in these ways."""
    chosen = {read_name(reading, READINGS, "reading") for reading in readings}
    if len(layout := chosen & set(READINGS[:4])) > 1:
        raise InputError(f"--read-as {' and '.join(sorted(layout))} exclude each other; give one")
    text = _ZERO.sub("T", text) if "zero-is-ten" in chosen else text
    sides = _sides(text, counts=False)
    if "unspaced" in chosen:
        sides = [_UNSPACED.sub(r" \g<0> ", side) for side in sides]
    cards = words_of(" ".join(sides))
    if "counted" in chosen:
        if not (found := _counted(sides)):
            raise InputError(f"the counts in deal {quote(text.strip())} do not match its cards")
        return " / ".join(found)
    if not chosen & {"in-turn", "cut"}:
        return " / ".join(sides if len(sides) == 2 else halves("\n".join(sides)))
    if "/" in text:
        raise InputError(f"--read-as {layout.pop()} takes one deck, and this deal has a slash")
    half = (len(cards) + 1) // 2
    hands = (cards[:half], cards[half:]) if "cut" in chosen else (cards[::2], cards[1::2])
    return " / ".join(map(" ".join, hands))


def doubts(text: str) -> Iterator[str]:
    """A notice for each other way in which a deal could be meant."""
    sides, plain = _sides(text), _sides(text, counts=False)
    if len(sides) != 2:
        return
    taken = f"The deal is read as {_shown(sides)}."
    counted = _counted(sides) if "/" not in text and sides == plain else None
    if counted:
        yield f"{taken} If it has counts and means {_shown(counted)}, add --read-as counted."
    elif sides != plain:
        other = "uncounted" if len(plain) == 2 else "in-turn or --read-as cut"
        yield f"{taken} If its counts are cards too, add --read-as {other}."
    words = [words_of(side) for side in sides]
    alone = all(len(hand) == 1 and hand[0].isdecimal() and is_card(hand[0]) for hand in words)
    if alone and max(int(hand[0]) for hand in words) > 15 and (spaced := _unspaced(sides)):
        yield f"{taken} If it means {_shown(spaced)}, add --read-as unspaced."
    if any(map(_ZERO.match, chain(*words))):
        yield "A 0 with a suit is read as rank 0. If it is a ten, add --read-as zero-is-ten."


def _shown(sides: Iterable[str]) -> str:
    return quote(" / ".join(" ".join(words_of(side)) for side in sides))


def _sides(text: str, counts: bool = True) -> list[str]:
    """The parts that names, a slash, counts, a blank line or line breaks make of the text."""
    text = _CONSTRUCTOR.sub("", _ASSIGNMENT.sub("=", _COMMENT.sub("", text)))
    if heading := _COLUMNS.match(text):
        pairs = list(filter(None, map(words_of, text[heading.end() :].splitlines())))
        even = pairs and all(len(pair) == 2 for pair in pairs)
        return list(map(" ".join, zip(*pairs, strict=True))) if even else []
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
    if counts and len(lines) > 2 and (found := _counted(lines)):
        return list(found)
    blocks = [block for block in re.split(r"\n\s*\n", text) if words_of(block)]
    return blocks if len(blocks) == 2 else lines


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
    """The hands, if the text has counts that match its cards, and no hand ends in mid-line."""
    rows = list(map(words_of, lines))
    words, ends = list(chain(*rows)), set(accumulate(map(len, rows)))
    found = set()
    for layout in _CONTESTS:
        at, sizes, hands = 0, dict[str, int](), []
        for part in layout:
            if part.isupper():
                size = sizes.get(part.lower()) or sizes.get("n") or sizes["t"] // 2
                hands.append(words[at : (at := at + size)])
                if at not in ends and (len(ends) > 2 or "m" not in layout):
                    break
            elif at < len(words) and re.fullmatch(r"[1-9]\d{0,3}", words[at]):
                sizes[part], at = int(words[at]), at + 1
            else:
                break
        else:
            total = sum(map(len, hands))
            if at == len(words) and sizes.get("t", total) == total and all(hands):
                found.add((" ".join(hands[0]), " ".join(hands[1])))
    if len(found) > 1 and len(lines) > 2:
        listed = " or ".join(map(_shown, sorted(found)))
        raise InputError(f"the deal's counts could mean {listed}; write it with a slash")
    return min(found, default=None)


def _unspaced(sides: list[str]) -> Halves | None:
    if any(words_of(_UNSPACED.sub("", side)) for side in sides):
        return None
    p1, p2 = (" ".join(_UNSPACED.findall(side)) for side in sides)
    return p1, p2

"""The rows of a comparison: each rule set on each deck, and the changes to try on them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from math import prod
from typing import Any, NamedTuple

from warchain import limits
from warchain.errors import InputError, LimitError
from warchain.game.changes import changed_rules, game_of
from warchain.game.deck import SIZES, Deck, deck_text, plain_counts
from warchain.game.options import flag_text
from warchain.game.question import Question
from warchain.game.rules import Rules
from warchain.parsing import keyword_of, quote, read_count

_RANGED = ("hand-size", "players")  # the parameters that may be a range


class Compared(NamedTuple):
    label: str
    question: Question
    change: str | None = None  # in words, if the row is a change to one that was asked for


def compared_rows(
    rule_sets: Sequence[tuple[str, Rules]],
    decks: Sequence[Deck | None],
    parameters: Mapping[str, Any],
    changes: bool,
) -> list[Compared]:
    """A deck of None is that of the rules file, or else the usual one."""
    ranges = {
        name: _read_range(text, name)
        for name in _RANGED
        if ".." in (text := str(parameters.get(keyword_of(name))))
    }
    _check_count(len(rule_sets) * len(decks) * prod(map(len, ranges.values())))
    rows: list[Compared] = []
    for (label, rules), deck, values in product(rule_sets, decks, product(*ranges.values())):
        chosen = dict(zip(ranges, values, strict=True))
        keywords = {**parameters, **{keyword_of(name): value for name, value in chosen.items()}}
        flags = (flag_text(name, value) for name, value in chosen.items())
        row = Compared(" ".join([label, *flags]), Question(deck, rules, **keywords))
        rows += [row, *_rule_changes(row), *_smaller_decks(row)] if changes else [row]
        _check_count(len(rows))
    return rows


def _read_range(text: str, name: str) -> range:
    if match := re.fullmatch(r"\s*(\d{1,9})\s*\.\.\s*(\d{1,9})\s*", text):
        first, last = (read_count(number, name) for number in match.groups())
        if first <= last:
            return range(first, last + 1)
    raise InputError(f"cannot read --{name} {quote(text)}; write a rising range, such as 2..4")


def _check_count(rows: int) -> None:
    if rows > limits.COMPARED_PAIRS:
        raise LimitError(
            f"this table would have more than the limit of {limits.COMPARED_PAIRS:,} rows; "
            "give fewer rule sets or decks, or shorter ranges"
        )


def _rule_changes(row: Compared) -> Iterator[Compared]:
    """Those that `explain` tries, less any that make a game which is already listed."""
    games = {game_of(row.question.rules)}
    for change in changed_rules(row.question):
        if (game := game_of(change.rules)) not in games:
            games.add(game)
            yield Compared(f"{row.label} {change.flag}", change.question, change.words)


def _smaller_decks(row: Compared) -> Iterator[Compared]:
    """The deck less its jokers, and less its lowest rank, its lowest two and so on."""
    deck = row.question.deck
    if row.question.dealing:  # which is for this deck alone
        return
    counts = plain_counts(deck)
    is_usual = deck.stripped or counts == Deck().counts
    smaller = (
        {deck_text(counts, 0, deck.stripped): "The jokers are taken out."} if deck.jokers else {}
    )
    for fewer in range(1, min(limits.SMALLER_DECKS + 1, len(counts) - 1)):
        left = counts[fewer:]
        ranks = "rank is" if fewer == 1 else f"{fewer} ranks are"
        text = deck_text(left, deck.jokers, is_usual and sum(left) in SIZES)
        smaller[text] = f"The lowest {ranks} taken out of the deck."
    for text, words in smaller.items():
        with suppress(InputError):  # the deck is too small for the rules or the players
            yield Compared(row.label, row.question.changed(deck=text), words)

"""What all results share: the question that they answer, and their forms as JSON and text."""

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, TypedDict

from warchain.game.deal import Deal
from warchain.game.deck import Deck
from warchain.game.description import describe, summarise
from warchain.game.question import Question
from warchain.game.rules import Rules, stated_flags, values_of
from warchain.reports.digits import cells, chance_text
from warchain.reports.minutes import minutes_text
from warchain.reports.quantity import Quantity
from warchain.reports.report import WIDTH, Details, Report, Table, as_html, as_summary, as_text
from warchain.version import __version__

SCHEMA = 1  # the version of the JSON format
_BRIEF_LINES = 2  # for the rules, or for a deal, in a summary

# Every game has one of four outcomes. Results also give the rate of ties: draws and loops together.
DECIDED = ("p1", "p2", "draw", "loop")
RATES = (*DECIDED, "tie")
_CHANCES = (*RATES, "undecided", "win", "lose")

UNITS = (
    "A comparison is of two face-up cards. A flip lays one card from each hand, face up or down."
)
PERIOD = "The entry is the number of rounds before the cycle, and the period is the number in it."

OUTCOME_LABELS = {
    "p1": "P1 wins",
    "p2": "P2 wins",
    "draw": "draw",
    "loop": "loop (never ends)",
    "undecided": "undecided",
    "tie": "tie (draw or loop)",
}
_CAPPED_AS = {
    "leader": "won by the player with more cards",
    "draw": "a draw",
    "p1": "won by P1",
    "p2": "won by P2",
    "undecided": "undecided",
}


@dataclass(frozen=True, kw_only=True, repr=False)
class Result(ABC):
    """What every result has: the question that it answers.

    A result is frozen. `print` shows it as the command would, and `details` gives the text of
    `--details`. A notebook shows it as HTML, and `to_dict` gives its JSON.

    Attributes
    ----------
    deck : Deck
        The cards in play.
    rules : Rules
        The rules that were played.
    deal : Deal or None
        The deal, if the question was about just one.
    holding : str or None
        P1's cards, if the question fixed them but not their order.
    hand_size : int or None
        How many cards P1 is dealt, if the question said. Any beyond `holding` are random.
    seed : int or None
        The seed of any random choices. Pass it as `rng` to repeat the run.
    partial : bool
        Whether the job was stopped early, so that this covers only the part that was done.
    """

    deck: Deck
    rules: Rules
    deal: Deal | None = None
    holding: str | None = None
    hand_size: int | None = None
    seed: int | None = None
    partial: bool = False
    _question: Question = field(compare=False)

    _IN_REPR: ClassVar[tuple[str, ...]]  # the fields that `repr` shows

    @property
    def question(self) -> Question:
        """All that was asked. It has no `deal` if this result's deal was drawn or found."""
        return self._question

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints, made of the types that `json.dumps` takes."""
        head = {"schema": SCHEMA, "version": __version__, "flags": self.rules.flags}
        text = describe(values_of(self.rules), players=self.question.players)
        return head | plain_fields(self) | {"rules_text": text}

    @abstractmethod
    def _report(self) -> Report: ...

    def __str__(self) -> str:
        return as_summary(self._report())

    def details(self) -> str:
        """The whole report, as `--details` prints it. `print` may show only a summary."""
        return as_text(self._report())

    def _repr_html_(self) -> str:
        return as_html(self._report())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({fields_text(self, self._IN_REPR)})"


def report_of(result: Result) -> Report:
    """The parts of a result's text, for a caller that adds to them or lays them out."""
    return result._report()


def fields_text(result: object, names: Iterable[str]) -> str:
    """Some fields of a result, for a `repr`. Chances are percentages, and None is left out."""
    sampled = getattr(result, "method", None) == "sampled"

    def text(name: str, value: object) -> str:
        if name in _CHANCES and type(value) is Quantity:
            return chance_text(value, sampled)
        return repr(value)

    values = ((name, getattr(result, name)) for name in names)
    return ", ".join(f"{name}={text(name, value)}" for name, value in values if value is not None)


class QuestionFields(TypedDict):
    """The fields of `Result` that the question decides."""

    deck: Deck
    rules: Rules
    deal: Deal | None
    holding: str | None
    hand_size: int | None
    _question: Question


def answering(question: Question, deal: Deal | None = None) -> QuestionFields:
    """`deal` is for a result about one of the question's random deals."""
    return {
        "deck": question.deck,
        "rules": question.rules,
        "deal": deal or question.deal,
        "holding": question.holding,
        "hand_size": question.hand_size,
        "_question": question,
    }


class CapFields(TypedDict):
    """The fields of a result that say how its games were capped."""

    cap: int | None
    capped_as: str | None


def cap_fields(question: Question) -> CapFields:
    return {"cap": question.cap, "capped_as": question.capped_as}


def span_text(rounds: int, seconds_a_round: float | None) -> str:
    """So many rounds, as a time if a round has a length.

    >>> span_text(240, None), span_text(240, 5)
    ('240 rounds', '20 minutes (240 rounds of 5 s)')
    """
    if seconds_a_round is None:
        return counted(rounds, "round")
    pace = f"{counted(rounds, 'round')} of {seconds_a_round:g} s"
    return f"{time_text(rounds, seconds_a_round)} ({pace})"


def time_text(rounds: float, seconds_a_round: float) -> str:
    minutes = minutes_text(rounds, seconds_a_round)
    return f"{minutes} minute" + ("" if minutes == "1" else "s")


def cap_text(question: Question) -> str:
    assert question.cap is not None
    span = span_text(question.cap, question.seconds_a_round)
    return f"game still going after {span} is {_CAPPED_AS[str(question.capped_as)]}"


def outcome_label(name: str) -> str:
    """As in `OUTCOME_LABELS`, for any number of players."""
    return OUTCOME_LABELS.get(name, f"{name.upper()} wins")


def outcome_labels(within: int | None) -> dict[str, str]:
    """`OUTCOME_LABELS`, for games that were left undecided after so many rounds, if any were."""
    if within is None:
        return OUTCOME_LABELS
    done = {"p1": "P1 won", "p2": "P2 won", "draw": "drawn", "loop": "proved to loop"}
    rounds = counted(within, "round")
    return OUTCOME_LABELS | {name: f"{text} within {rounds}" for name, text in done.items()}


def how_ended(
    cap: int | None, capped_as: str | None, undecided: bool, max_rounds: int | None = None
) -> str:
    """What follows "games that end", to say which games a mean or another length is of.

    >>> how_ended(240, "undecided", undecided=True), how_ended(240, "leader", undecided=False)
    (' within 240 rounds', ' or reach the cap')
    """
    counts_capped = capped_as not in (None, "undecided")
    limits = [limit for limit in (cap, max_rounds) if limit]
    within = f" within {counted(min(limits), 'round')}" if undecided and limits else ""
    return f"{within} or reach the cap" if counts_capped else within


def wars_report(
    mean: Quantity | None, by_depth: dict[int, Quantity] | None, known: str, ended: str
) -> Report:
    """The table of wars, if they were counted. `known` heads the column of bounds."""
    if mean is None or by_depth is None:
        return []
    rows = [["all", *cells(mean)]]
    for depth, each in by_depth.items():
        rows.append([f"with {counted(depth, 'equal pair')}", *cells(each)])
    title = f"wars in games that end{ended}" if ended else "wars in a game that ends"
    return [Table([title, "mean", known], rows, "<><")]


def heading(question: Question, *, more: str = "", varied: str | None = None) -> Details:
    """The part of a report that says what was asked. A summary has the rules in brief.

    `more` has any lines to add. `varied` is an option that each entrant of a contest sets.
    """
    return Details(
        [heading_text(question, more=more, varied=varied, in_full=True)],
        instead=[heading_text(question, more=more, varied=varied)],
    )


def heading_text(
    question: Question, *, more: str = "", varied: str | None = None, in_full: bool = False
) -> str:
    """One form of `heading`, for a picture or for text that is printed as it is found."""
    lines = []
    for label, text in asked(question, varied).items():
        if label == "Rules":
            lines.append(rules_lines(question.rules, varied, in_full, question.players))
        elif label == "Deal" and not in_full and len(text) > _BRIEF_LINES * WIDTH:
            lines.append(_labelled(label, text, _BRIEF_LINES))
        elif label == "Cap":
            lines.append(_labelled(label, text))
        elif in_full or label != "Flags":
            lines.append(f"{label + ':':<7}{text}")  # on one line, so that it can be copied
    return "\n".join([*lines, *more.splitlines()])


def asked(question: Question, varied: str | None = None) -> dict[str, str]:
    """The parts of `heading` in full, by label."""
    parts = {"Deck": f"{question.deck} ({question.deck.cards} cards)"}
    if question.players > 2:
        parts["Deck"] += f", {question.players} players"
    if question.deal is not None:
        parts["Deal"] = str(question.deal)
    if held := p1_holds(question):
        parts["Deal"] = f"P1 holds {held} and P2 the rest, both shuffled"
    parts["Rules"] = describe(values_of(question.rules), varied, question.players)
    parts["Flags"] = stated_flags(question.rules, without=varied)
    if question.players > 2:
        parts["Flags"] += f" --players {question.players}"
    if question.cap is not None:
        parts["Cap"] = f"a {cap_text(question)}"
    return parts


def rules_lines(
    rules: Rules, varied: str | None = None, in_full: bool = False, players: int = 2
) -> str:
    """The rules in words, beside their label: a paragraph, or else a line or two."""
    if in_full:
        return _labelled("Rules", describe(values_of(rules), varied, players))
    return _labelled("Rules", summarise(values_of(rules), varied), _BRIEF_LINES)


def _labelled(label: str, text: str, max_lines: int | None = None) -> str:
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=f"{label + ':':<7}",
        subsequent_indent=" " * 7,
        break_on_hyphens=False,
        max_lines=max_lines,
        placeholder=" ...",
    )


def p1_holds(question: Question) -> str | None:
    """P1's cards in words, unless they are just half of the deck.

    >>> p1_holds(Question(hand_size=40)), p1_holds(Question(holding="A A", hand_size=26))
    ('40 random cards', 'A A with 24 random cards')
    """
    holding = question.holding
    more = (question.hand_size or 0) - len((holding or "").split())
    if more <= 0:
        return holding
    return (f"{holding} with " if holding else "") + counted(more, "random card")


def ranks_named(deck: Deck, rules: Rules, which: str) -> str:
    """What to call the cards of the "top rank", "bottom rank" or "top three ranks".

    >>> ranks_named(Deck("13x4"), Rules(), "top rank")
    'aces'
    >>> ranks_named(Deck("13x4+2"), Rules(ace_low=True), "top three ranks")
    'queens, kings and jokers'
    >>> ranks_named(Deck("3x4"), Rules(), "top rank")
    'cards of the top rank'
    """
    if deck.ranks - bool(deck.jokers) != 13:
        return "jokers" if deck.jokers and which == "top rank" else f"cards of the {which}"
    names = ["twos", "jacks", "queens", "kings"]  # those between are never named
    names = ["aces", *names] if rules.ace_low else [*names, "aces"]
    if deck.jokers:
        names.append("jokers")
    *_, third, second, top = names
    three = f"{third}, {second} and {top}"
    return {"top rank": top, "bottom rank": names[0], "top three ranks": three}[which]


def with_ties(counts: dict[str, int]) -> dict[str, int]:
    """Counts by outcome, with "tie" added for the draws and loops together."""
    return counts | {"tie": counts["draw"] + counts["loop"]}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def plain_fields(record: Any) -> dict[str, Any]:
    """A dataclass's public fields as JSON's own types."""
    names = [each.name for each in fields(record) if not each.name.startswith("_")]
    return {name: _plain(getattr(record, name)) for name in names}


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, Deck | Deal):
        return str(value)
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return value.to_dict() if hasattr(value, "to_dict") else plain_fields(value)

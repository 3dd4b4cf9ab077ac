"""What all results share: the question that they answer, and their forms as JSON and text."""

import re
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, fields
from itertools import chain
from typing import Any, ClassVar, TypedDict

from warchain.game.deal import Deal
from warchain.game.deck import Deck
from warchain.game.description import describe
from warchain.game.options import OPTIONS
from warchain.game.rules import Rules, value_of
from warchain.game.setup import Dealing, Setup
from warchain.support.digits import cells, chance_text
from warchain.support.quantity import Quantity
from warchain.support.report import WIDTH, Fitted, Report, Requested, as_html, as_summary, as_text
from warchain.version import __version__

SCHEMA = 1  # the version of the JSON format
_SENTENCE_END = re.compile(r"(?<=\.) ")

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

    _IN_REPR: ClassVar[tuple[str, ...]]  # the fields that `repr` shows

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints, made of the types that `json.dumps` takes."""
        head = {"schema": SCHEMA, "version": __version__, "flags": self.rules.flags}
        return head | plain_fields(self) | {"rules_text": self.rules.describe()}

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


def fields_text(result: object, names: Iterable[str]) -> str:
    """Some fields of a result, for a `repr`. Chances are percentages, and None is left out."""
    sampled = getattr(result, "method", None) == "sampled"

    def text(name: str, value: object) -> str:
        if name in _CHANCES and type(value) is Quantity:
            return chance_text(value, sampled)
        return repr(value)

    shown = ((name, getattr(result, name)) for name in names)
    return ", ".join(f"{name}={text(name, value)}" for name, value in shown if value is not None)


class Question(Dealing):
    """The fields of `Result` that a setup decides."""

    deck: Deck
    rules: Rules
    deal: Deal | None


def question(setup: Setup) -> Question:
    variant = setup.variant
    return {
        "deck": variant.deck,
        "rules": variant.rules,
        "deal": setup.deal,
        **setup.dealing,
    }


class CapFields(TypedDict):
    """The fields of a result that say how its games were capped."""

    cap: int | None
    capped_as: str | None


def cap_fields(setup: Setup) -> CapFields:
    cap = setup.cap
    return {"cap": cap.rounds if cap else None, "capped_as": cap.capped_as if cap else None}


def cap_line(cap: int | None, capped_as: str | None) -> str:
    """What a cap adds to a heading."""
    return "" if cap is None else f"\nCap:   a {cap_text(cap, capped_as)}"


def cap_text(cap: int, capped_as: str | None) -> str:
    then = {"leader": "won by the player with more cards", "draw": "a draw"}
    then |= {"p1": "won by P1", "p2": "won by P2", "undecided": "undecided"}
    return f"game still going after {counted(cap, 'round')} is {then[str(capped_as)]}"


def outcome_labels(within: int | None) -> dict[str, str]:
    """`OUTCOME_LABELS`, for games that were left undecided after so many rounds, if any were."""
    if within is None:
        return OUTCOME_LABELS
    done = {"p1": "P1 won", "p2": "P2 won", "draw": "drawn", "loop": "proved to loop"}
    rounds = counted(within, "round")
    return OUTCOME_LABELS | {name: f"{text} within {rounds}" for name, text in done.items()}


def wars_report(mean: Quantity | None, by_depth: dict[int, Quantity] | None, known: str) -> Report:
    """The table of wars, if they were counted. `known` heads the column of bounds."""
    if mean is None or by_depth is None:
        return []
    rows = [["all", *cells(mean)]]
    rows += [[f"with {counted(depth, 'tie')}", *cells(each)] for depth, each in by_depth.items()]
    return [Requested(["wars in a game that ends", "mean", known], rows, "<><")]


def heading(
    deck: Deck,
    rules: Rules,
    deal: Deal | None = None,
    holding: str | None = None,
    hand_size: int | None = None,
    *,
    more: str = "",
    varied: str | None = None,
) -> Fitted:
    """The lines of a report that say what was asked: the rules in words, and then as flags.

    `more` has any lines to add. `varied` is an option that each entrant of a contest sets.
    """
    fields = asked(deck, rules, deal, holding, hand_size, varied)
    added = more.strip().splitlines()

    def within(room: int) -> str:
        room -= len(added)
        lines = {label: _wrapped(label, text) for label, text in fields.items()}
        if sum(map(len, lines.values())) > room:
            lines["Rules"] = _wrapped("Rules", changes_from_standard(fields["Rules"]))
        while sum(map(len, lines.values())) > max(room, len(lines)):
            # Only the flags state the rules in full, so they are cut last.
            others = max((each for label, each in lines.items() if label != "Flags"), key=len)
            longest = others if len(others) > 1 else lines["Flags"]
            longest[-2:] = [longest[-2][: WIDTH - 4].rpartition(" ")[0].ljust(6) + " ..."]
        return "\n".join([*chain(*lines.values()), *added])

    # In full, a deal or flags stay on one line, so that they can be copied.
    whole = (
        labelled(label, text) if label == "Rules" else f"{label + ':':<7}{text}"
        for label, text in fields.items()
    )
    fitted = Fitted("\n".join([*whole, *added]))
    fitted.within = within
    return fitted


def asked(
    deck: Deck,
    rules: Rules,
    deal: Deal | None = None,
    holding: str | None = None,
    hand_size: int | None = None,
    varied: str | None = None,
) -> dict[str, str]:
    """The parts of `heading`, by label."""
    fields = {"Deck": f"{deck} ({deck.cards} cards)"}
    if deal is not None:
        fields["Deal"] = str(deal)
    if held := p1_holds(holding, hand_size):
        fields["Deal"] = f"P1 holds {held} and P2 the rest, both shuffled"
    if varied is None:
        return fields | {"Rules": rules.describe(), "Flags": str(rules)}
    words = describe({name: value_of(rules, name) for name in OPTIONS}, varied)
    return fields | {"Rules": words, "Flags": re.sub(rf" --{varied} \S+", "", str(rules))}


def labelled(label: str, text: str) -> str:
    """A paragraph of a heading, wrapped beside its label."""
    return "\n".join(_wrapped(label, text))


def _wrapped(label: str, text: str) -> list[str]:
    first, rest = f"{label + ':':<7}", " " * 7
    return textwrap.wrap(
        text, WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def changes_from_standard(words: str) -> str:
    """A description of rules, less the sentences that it shares with the standard rules."""
    standard = _SENTENCE_END.split(Rules().describe())
    changes = [sentence for sentence in _SENTENCE_END.split(words) if sentence not in standard]
    text = " ".join(["Standard War, with these changes." if changes else "Standard War.", *changes])
    return text.replace("They are", "Won cards are").replace("won they are", "won, the cards are")


def p1_holds(holding: str | None, hand_size: int | None) -> str | None:
    """P1's cards in words, unless they are just half of the deck.

    >>> p1_holds(None, 40), p1_holds("A A", 26)
    ('40 random cards', 'A A with 24 random cards')
    """
    more = (hand_size or 0) - len((holding or "").split())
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
    *_, third, second, top = names + ["jokers"] * bool(deck.jokers)
    three = f"{third}, {second} and {top}"
    return {"top rank": top, "bottom rank": names[0], "top three ranks": three}[which]


def mean_length_sentence(mean: Quantity, known: str) -> str:
    """The mean length of a game. `known` says what its fraction or its bounds are."""
    value, bounds = cells(mean)
    how = "too few games for an interval" if mean.low is None else f"{known} {bounds}"
    return f"A game that ends lasts {value} rounds on average ({how})."


def with_ties(counts: dict[str, int]) -> dict[str, int]:
    """Counts by outcome, with "tie" added for the draws and loops together."""
    return counts | {"tie": counts["draw"] + counts["loop"]}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def plain_fields(record: Any) -> dict[str, Any]:
    """A dataclass's fields as JSON's own types."""
    return {field.name: _plain(getattr(record, field.name)) for field in fields(record)}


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

"""The result of a census or of solving a chain."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, TypedDict

from warchain import limits
from warchain.game.deal import Deal
from warchain.game.setup import Setup
from warchain.odds.base import OddsResult, finished_report, length_report, length_sentences
from warchain.reports.digits import cells, size_text, value_text
from warchain.reports.quantity import Quantity, exactly
from warchain.reports.report import Details, Prose, Report, Table
from warchain.result import (
    DECIDED,
    RATES,
    Result,
    counted,
    heading,
    how_ended,
    outcome_labels,
    ranks_named,
    wars_report,
    with_ties,
)

_CLASSES_LISTED = 8
_MERGED = (
    "       Shuffled orders and swapped seats can share a state, so `chain` counts differently."
)
_NEVER = exactly(Fraction(0))


class OutcomeFields(TypedDict):
    """The fields that `ExactResult` and `TopCardOdds` share."""

    p1: Quantity
    p2: Quantity
    draw: Quantity
    loop: Quantity
    undecided: Quantity


class WarFields(TypedDict):
    """The fields of `ExactResult` that count wars."""

    mean_wars: Quantity | None
    wars_by_depth: dict[int, Quantity] | None


def outcome_fields(
    setup: Setup, p1: Quantity, p2: Quantity, draw: Quantity, no_result: Quantity
) -> OutcomeFields:
    """A game with no result loops, or under a cap is undecided."""
    loop, undecided = (_NEVER, no_result) if setup.cap else (no_result, _NEVER)
    return OutcomeFields(p1=p1, p2=p2, draw=draw, loop=loop, undecided=undecided)


@dataclass(frozen=True, kw_only=True)
class ClosedClass:
    """A set of states that a game never leaves, so that it never ends.

    Attributes
    ----------
    states : int
        How many states it has.
    state : Deal
        One of them.
    witness : Deal
        A deal that can lead into it.
    """

    states: int
    state: Deal
    witness: Deal


@dataclass(frozen=True, kw_only=True)
class TopCardOdds:
    """The odds when P1 is dealt a given number of cards of the top rank.

    Attributes
    ----------
    cards : int
        How many cards of the top rank P1 has.
    share : Quantity
        The share of all deals in which P1 has so many.
    p1, p2, draw, loop : Quantity
        Given such a deal, the chance that P1 wins, that P2 wins, of a draw, and of never ending.
    undecided : Quantity
        Given such a deal, the chance that a cap leaves the game undecided.
    """

    cards: int
    share: Quantity
    p1: Quantity
    p2: Quantity
    draw: Quantity
    loop: Quantity
    undecided: Quantity = _NEVER


@dataclass(frozen=True, kw_only=True, repr=False)
class ExactResult(OddsResult, Result):
    """The odds and lengths that `exact` finds.

    The fields from `deals` to `cycles` are None unless the method is "census" or "one-pass".
    Those from `states` to `closed_classes` are None if it is. `Result` and `OddsResult` list the
    inherited fields, such as `deck`, `mean_rounds` and `quantiles`.

    Attributes
    ----------
    method : {"census", "rational", "certified", "symbolic", "one-pass"}
        How the answers were found. "certified" gives proved bounds, and the others are exact.
    p1, p2 : Quantity
        The chance that each player wins.
    draw : Quantity
        The chance that the game ends with no winner.
    loop : Quantity
        The chance that the game never ends.
    tie : Quantity
        The chance of a draw or a loop.
    undecided : Quantity
        The chance that a cap leaves the game undecided. No game loops under a cap.
    variance_rounds : Quantity or None
        The variance of the length of the games that end. None if no game does, and for a large
        deck under `--shuffle-hands`.
    by_top_cards : tuple of (TopCardOdds or None)
        Item n has the odds when P1 is dealt n cards of the top rank, or None if no deal does that.
    p1_by_top_cards : tuple of (Quantity or None)
        Just P1's chance of winning, from each item of `by_top_cards`.
    lengths : dict of int to Quantity, or None
        The chance of ending in each round. Rounds where it is known to be 0 are left out. This,
        `left_over` and `quantiles` are None for the symbolic method, and for a large deck under
        `--shuffle-hands`.
    left_over : Quantity or None
        The chance of ending after the last round in `lengths`.
    deals : int or None
        How many equally likely deals there are.
    counts : dict of str to int, or None
        How many deals have each outcome: "p1", "p2", "draw" and "loop". Under a cap it also has
        "undecided".
    longest_deal : Deal or None
        A deal whose game is `longest`. None also if a cap leaves one pass's longest undecided.
    cycles : int or None
        How many different cycles the looping deals fall into. None also if they were not asked
        for, under a cap, or if there are too many cycles or looping deals to tell them apart.
    states : int or None
        How many states the chain has, apart from its three endings.
    closed_class_count : int or None
        How many closed classes it has: sets of states that a game never leaves. None also if
        counting them is beyond the limits.
    closed_classes : tuple of ClosedClass, or None
        Up to 100 of them, each with a deal that can lead there.
    margins : dict of int to Quantity, or None
        In one pass, the chance of each margin: P1's won cards less P2's. Margins that cannot happen
        are left out. None under other rules, and if another method was forced.
    cap : int or None
        The rounds after which a game is stopped, if the question said.
    capped_as : str or None
        What a game that is stopped there counts as.
    cut_off : Quantity or None
        The chance that a game is stopped there.
    mean_wars : Quantity or None
        The mean number of wars in a game that ends, if they were asked for. A war is a round whose
        first cards are equal.
    wars_by_depth : dict of int to Quantity, or None
        The same for each depth, which is how often a war's face-up cards were equal. Depths that
        are known not to occur are left out.
    """

    p1: Quantity
    p2: Quantity
    draw: Quantity
    loop: Quantity
    tie: Quantity
    variance_rounds: Quantity | None
    by_top_cards: tuple[TopCardOdds | None, ...]
    lengths: dict[int, Quantity] | None = None
    left_over: Quantity | None = None
    deals: int | None = None
    longest_deal: Deal | None = None
    cycles: int | None = None
    states: int | None = None
    closed_class_count: int | None = None
    closed_classes: tuple[ClosedClass, ...] | None = None
    margins: dict[int, Quantity] | None = None
    undecided: Quantity = _NEVER
    cap: int | None = None
    capped_as: str | None = None
    cut_off: Quantity | None = None
    mean_wars: Quantity | None = None
    wars_by_depth: dict[int, Quantity] | None = None

    _IN_REPR: ClassVar[tuple[str, ...]] = ("deck", "rules", "method", "p1", "p2", "tie")

    @property
    def p1_by_top_cards(self) -> tuple[Quantity | None, ...]:
        """P1's chance of winning, by the number of cards of the top rank that P1 is dealt."""
        return tuple(odds.p1 if odds else None for odds in self.by_top_cards)

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints, which includes `p1_by_top_cards`."""
        wins = [quantity and quantity.to_dict() for quantity in self.p1_by_top_cards]
        return super().to_dict() | {"p1_by_top_cards": wins}

    def _report(self) -> Report:
        return [
            *finished_report(self, self.cap),
            self._outcomes(),
            Prose(" ".join(length_sentences(self))),
            *wars_report(self.mean_wars, self.wars_by_depth, self.bounds_title, self.which_ended),
            self._heading(self._how_known()),
            Details(
                [
                    *length_report(self, {"variance of rounds": self.variance_rounds}),
                    *self._longest_and_cycles(),
                    *self._closed_classes(),
                    *self._top_cards(),
                    *self._margins(),
                ]
            ),
        ]

    def _heading(self, how: str) -> Details:
        more = how if self.states is None or self.rules.shuffle_hands else f"{how}\n{_MERGED}"
        return heading(self.question, more=more)

    @property
    def which_ended(self) -> str:
        """What follows "games that end" to say which games are meant."""
        return how_ended(self.cap, self.capped_as, undecided=bool(self.undecided.value))

    def _how_known(self) -> str:
        if self.deals is not None and self.method == "one-pass":
            return f"Exact: all the deals ({size_text(self.deals)}), counted without playing them"
        if self.deals is not None:
            deals = f"all {self.deals:,} deals" if self.deals > 1 else "1 deal"
            return f"Exact: a census of {deals}"
        chain = f"a Markov chain of {counted(self.states or 0, 'state')}"
        if self.method == "rational" and self.cap:
            return f"Exact: {chain}, followed round by round in fractions"
        if self.method == "rational":
            return f"Exact: {chain}, solved in fractions and checked"
        return f"Certified: {chain}, solved in floats with proved bounds"

    @property
    def _outcome_names(self) -> tuple[str, ...]:
        """The outcomes that a game can have."""
        if self.cap is None:
            return DECIDED
        ends = "p1", "p2", "draw"
        return (*ends, "undecided") if self.capped_as == "undecided" else ends

    def _outcomes(self) -> Table:
        rows = []
        counts = self.counts if (self.deals or 0) <= limits.CENSUS_DEALS else None  # or too wide
        labels = outcome_labels(self.cap if self.capped_as == "undecided" else None)
        for name in self._outcome_names if self.cap else RATES:
            deals = [f"{with_ties(counts)[name]:,}"] if counts else []
            rows.append([labels[name], *deals, *cells(getattr(self, name), percent=True)])
        if counts:
            return Table(["outcome", "deals", "probability", self.bounds_title], rows, "<>><")
        return Table(["outcome", "probability", self.bounds_title], rows, "<><")

    def _closed_classes(self) -> Report:
        if not self.closed_classes:
            return []
        listed = self.closed_classes[:_CLASSES_LISTED]
        rows = [[f"{each.states:,}", str(each.state), str(each.witness)] for each in listed]
        count = self.closed_class_count or 0
        more = f", of which the first {len(listed)}" if count > len(listed) else ""
        return [
            f"Closed classes (sets of states that a game never leaves): {count:,}{more}",
            Table(["states", "one of them", "a deal that can lead there"], rows, "><<"),
        ]

    def _longest_and_cycles(self) -> Report:
        if self.deals is None:
            return []
        lines = []
        if self.longest is not None:
            deal = f', "{self.longest_deal}"' if self.longest_deal else ""
            lines.append(f"Longest game: {counted(self.longest, 'round')}{deal}")
        unknown = "not counted (skipped, or past the limit on cycles or loops)"
        if not (self.rules.one_pass or self.cap):
            count = unknown if self.cycles is None else f"{self.cycles:,}"
            lines.append(f"Different cycles that looping games fall into: {count}")
        return ["\n".join(lines)] if lines else []

    def _margins(self) -> Report:
        margins = self.margins or {}

        def chance(margin: int) -> str:
            return value_text(margins[margin], percent=True) if margin in margins else "never"

        leads = sorted({abs(margin) for margin in margins} - {0})
        rows = [[counted(lead, "card"), chance(lead), chance(-lead)] for lead in leads]
        header = ["lead in won cards", "P1 wins by it", "P2 wins by it"]
        return [Table(header, rows, ">>>")] if rows else []

    def _top_cards(self) -> Report:
        names = ("share", *self._outcome_names)
        rows = [
            [str(odds.cards), *(value_text(getattr(odds, name), percent=True) for name in names)]
            for odds in self.by_top_cards
            if odds
        ]
        dealt = f"{ranks_named(self.deck, self.rules, 'top rank')} dealt to P1"
        header = [dealt, "of deals", "P1 wins", "P2 wins", *names[3:]]
        return [Table(header, rows, ">" * len(header))] if len(rows) > 1 else []


def length_table(result: ExactResult) -> Table:
    """The table that `exact --lengths` adds."""
    assert result.lengths is not None
    chances = [(f"{rounds:,}", chance) for rounds, chance in result.lengths.items()]
    rest = [("later", result.left_over), ("never", result.loop)]
    if result.cap:
        rest[1] = "undecided", result.undecided
    rows = [[label, *cells(chance, percent=True)] for label, chance in [*chances, *rest]]
    return Table(["ends in round", "probability", result.bounds_title], rows, ">><")

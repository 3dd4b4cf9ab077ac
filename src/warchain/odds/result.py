"""The result of a census or of solving a chain."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, TypedDict

from warchain import limits
from warchain.chains.result import ClosedClass
from warchain.game.deal import Deal
from warchain.game.setup import Setup
from warchain.result import (
    RATES,
    Result,
    cap_line,
    counted,
    heading,
    mean_length_sentence,
    outcome_labels,
    ranks_named,
    wars_report,
    with_ties,
)
from warchain.support.digits import cells, size_text, value_text
from warchain.support.quantity import Quantity, exactly
from warchain.support.report import Details, Prose, Report, Requested, Table

_CLASSES_SHOWN = 8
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
class ExactResult(Result):
    """The odds and lengths that `exact` finds.

    The fields from `deals` to `cycles` are None unless the method is "census" or "one-pass".
    Those from `states` to `closed_classes` are None if it is. `Result` lists the inherited fields,
    such as `deck`.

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
    mean_rounds, variance_rounds : Quantity or None
        The mean and variance of the length of the games that end. None if no game does.
    by_top_cards : tuple of (TopCardOdds or None)
        Item n has the odds when P1 is dealt n cards of the top rank, or None if no deal does that.
    p1_by_top_cards : tuple of (Quantity or None)
        Just P1's chance of winning, from each item of `by_top_cards`.
    lengths : dict of int to Quantity, or None
        The chance of ending in each round. Rounds where it is known to be 0 are left out. This
        and the next two are None for the symbolic method.
    left_over : Quantity or None
        The chance of ending after the last round in `lengths`.
    quantiles : dict of float to Quantity, or None
        For a share such as 0.5, the first round by which that share of the games that end have
        ended. A share is missing if a chain was not followed so far.
    deals : int or None
        How many equally likely deals there are.
    counts : dict of str to int, or None
        How many deals have each outcome: "p1", "p2", "draw" and "loop". Under a cap it also has
        "undecided".
    longest : int or None
        The rounds in the longest game that ends. None also if no game does.
    longest_deal : Deal or None
        A deal whose game is that long. None also if a cap leaves one pass's longest undecided.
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
        first cards tie.
    wars_by_depth : dict of int to Quantity, or None
        The same for each depth, which is a war's number of ties. Depths that are known not to occur
        are left out.
    seconds_a_round : float or None
        How long a round takes, if the question said.
    mean_minutes : Quantity or None
        The mean length of a game that ends, at that pace.
    """

    method: str
    p1: Quantity
    p2: Quantity
    draw: Quantity
    loop: Quantity
    tie: Quantity
    mean_rounds: Quantity | None
    variance_rounds: Quantity | None
    by_top_cards: tuple[TopCardOdds | None, ...]
    lengths: dict[int, Quantity] | None = None
    left_over: Quantity | None = None
    quantiles: dict[float, Quantity] | None = None
    deals: int | None = None
    counts: dict[str, int] | None = None
    longest: int | None = None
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
    seconds_a_round: float | None = None
    mean_minutes: Quantity | None = None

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
            self._outcomes(),
            self._length_sentences(),
            *wars_report(self.mean_wars, self.wars_by_depth, self._bounds_title),
            self._heading(self._how_known()),
            Details(
                [
                    *self._lengths(),
                    *self._quantiles(),
                    *self._longest_and_cycles(),
                    *self._closed_classes(),
                    *self._top_cards(),
                    *self._margins(),
                ]
            ),
        ]

    def _heading(self, how: str) -> str:
        more = how if self.states is None else f"{how}\n{_MERGED}"
        more = f"{cap_line(self.cap, self.capped_as)}\n{more}"
        return heading(self.deck, self.rules, self.deal, self.holding, self.hand_size, more=more)

    def _length_sentences(self) -> Prose:
        if self.mean_rounds is None:
            return Prose("No game ends so soon." if self.cap else "No game ends.")
        text = mean_length_sentence(self.mean_rounds, self._bounds_title)
        if self.undecided.value:
            text = f"Undecided games do not count as ending. {text}"
        elif self.cut_off is not None and self.capped_as != "undecided":
            text = f"The cap stops {value_text(self.cut_off, percent=True)} of games. {text}"
        if self.mean_minutes is not None:
            minutes = value_text(self.mean_minutes, percent=False)
            text += f" At {self.seconds_a_round:g} s a round, that is {minutes} minutes."
        if self.longest is not None:
            text += f" The longest takes {counted(self.longest, 'round')}."
        return Prose(text)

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
    def _bounds_title(self) -> str:
        return "proved bounds" if self.method == "certified" else "exactly"

    @property
    def _outcome_names(self) -> tuple[str, ...]:
        """The outcomes that a game can have."""
        last = {None: ["loop"], "undecided": ["undecided"]}.get(self.capped_as, [])
        return "p1", "p2", "draw", *last

    def _outcomes(self) -> Table:
        rows = []
        counts = self.counts if (self.deals or 0) <= limits.CENSUS_DEALS else None  # or too wide
        labels = outcome_labels(self.cap if self.capped_as == "undecided" else None)
        for name in self._outcome_names if self.cap else RATES:
            deals = [f"{with_ties(counts)[name]:,}"] if counts else []
            rows.append([labels[name], *deals, *cells(getattr(self, name), percent=True)])
        if counts:
            return Table(["outcome", "deals", "probability", self._bounds_title], rows, "<>><")
        return Table(["outcome", "probability", self._bounds_title], rows, "<><")

    def _lengths(self) -> Report:
        if self.mean_rounds is None or self.variance_rounds is None:
            return []
        rows = [["mean", *cells(self.mean_rounds)], ["variance", *cells(self.variance_rounds)]]
        return [Table(["games that end", "rounds", self._bounds_title], rows, "<><")]

    def _quantiles(self) -> Report:
        if not self.quantiles:
            return []
        shares = [f"{share:.0%}" for share in self.quantiles]
        rounds = [
            f"{each.low:,.0f} to {each.high:,.0f}" if each.exact is None else f"{each.low:,.0f}"
            for each in self.quantiles.values()
        ]
        align = "<" + ">" * len(shares)
        return [Table(["games that end", *shares], [["have by round", *rounds]], align)]

    def _closed_classes(self) -> Report:
        if not self.closed_classes:
            return []
        shown = self.closed_classes[:_CLASSES_SHOWN]
        rows = [[f"{each.states:,}", str(each.state), str(each.witness)] for each in shown]
        count = self.closed_class_count or 0
        more = f", of which the first {len(shown)}" if count > len(shown) else ""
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
        return (
            [Table(["lead in won cards", "P1 wins by it", "P2 wins by it"], rows, ">>>")]
            if rows
            else []
        )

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
    return Requested(["ends in round", "probability", result._bounds_title], rows, ">><")

"""The result of a census or of solving a chain."""

from dataclasses import dataclass
from typing import Any

from warchain.chains.result import ClosedClass
from warchain.game.deal import Deal
from warchain.result import OUTCOME_LABELS, Result, counted, heading
from warchain.support.digits import cells, known_text, value_text
from warchain.support.quantity import Quantity
from warchain.support.report import Report, Table

_CLASSES_SHOWN = 8


@dataclass(frozen=True, kw_only=True)
class TopCardOdds:
    """The odds when P1 is dealt so many cards of the top rank, and the share of such deals."""

    cards: int
    share: Quantity
    p1: Quantity
    p2: Quantity
    draw: Quantity
    loop: Quantity


@dataclass(frozen=True, kw_only=True, repr=False)
class ExactResult(Result):
    """The fields from `deals` to `cycles` belong to a census, and those after them to a chain.

    `lengths` has the chance of ending in each round, and `left_over` that of ending after them.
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

    _IN_REPR = ("deck", "rules", "method", "tie")

    @property
    def p1_by_top_cards(self) -> tuple[Quantity | None, ...]:
        return tuple(odds.p1 if odds else None for odds in self.by_top_cards)

    def to_dict(self) -> dict[str, Any]:
        wins = [quantity and quantity.to_dict() for quantity in self.p1_by_top_cards]
        return super().to_dict() | {"p1_by_top_cards": wins}

    def _report(self) -> Report:
        known = "proved bounds" if self.method == "certified" else "exactly"
        return [
            f"{heading(self.deck, self.rules, self.deal, self.holding)}\n{self._how_known()}",
            self._outcomes(known),
            self._lengths(known),
            *self._quantiles(),
            *self._records(),
            *self._closed_classes(),
            *self._top_cards(),
        ]

    def _how_known(self) -> str:
        if self.deals is not None:
            return f"Exact: a census of {'all ' * (self.deals > 1)}{counted(self.deals, 'deal')}"
        chain = f"a Markov chain of {counted(self.states or 0, 'state')}"
        if self.method == "rational":
            return f"Exact: {chain}, solved in fractions and checked"
        return f"Certified: {chain}, solved in floats with proved bounds"

    def _outcomes(self, known: str) -> Table:
        counts = self.counts and self.counts | {"tie": self.counts["draw"] + self.counts["loop"]}
        rows = []
        for name in ("p1", "p2", "draw", "loop", "tie"):
            quantity = getattr(self, name)
            deals = [f"{counts[name]:,}"] if counts else []
            texts = value_text(quantity, percent=True), known_text(quantity, percent=True)
            rows.append([OUTCOME_LABELS[name], *deals, *texts])
        if counts:
            return Table(["outcome", "deals", "probability", known], rows, "<>><")
        return Table(["outcome", "probability", known], rows, "<><")

    def _lengths(self, known: str) -> Table | str:
        if self.mean_rounds is None or self.variance_rounds is None:
            return "No game ends."
        rows = [
            [name, value_text(quantity, percent=False), known_text(quantity, percent=False)]
            for name, quantity in (("mean", self.mean_rounds), ("variance", self.variance_rounds))
        ]
        return Table(["games that end", "rounds", known], rows, "<><")

    def _quantiles(self) -> Report:
        if not self.quantiles:
            return []
        shares = [f"{share:.0%}" for share in self.quantiles]
        rounds = [
            f"{each.low:,.0f}" + f" to {each.high:,.0f}" * (each.exact is None)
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
        more = f", of which the first {len(shown)}" * (count > len(shown))
        return [
            f"Closed classes, which a game never leaves: {count:,}{more}",
            Table(["states", "one of them", "a deal that can lead there"], rows, "><<"),
        ]

    def _records(self) -> Report:
        if self.deals is None:
            return []
        cycles = (
            "too many, or too many loops, to tell apart"
            if self.cycles is None
            else f"{self.cycles:,}"
        )
        lines = [f"Cycles: {cycles}"]
        if self.longest is not None:
            lines.insert(
                0, f'Longest game: {counted(self.longest, "round")}, "{self.longest_deal}"'
            )
        return ["\n".join(lines)]

    def _top_cards(self) -> Report:
        names = ("share", "p1", "p2", "draw", "loop")
        rows = [
            [str(odds.cards), *(value_text(getattr(odds, name), percent=True) for name in names)]
            for odds in self.by_top_cards
            if odds
        ]
        header = ["P1's top cards", "of deals", "P1 wins", "P2 wins", "draw", "loop"]
        return [Table(header, rows, ">" * len(header))] if len(rows) > 1 else []


def length_table(result: ExactResult) -> Table:
    assert result.lengths is not None
    rows = [[f"{rounds:,}", *cells(chance, True)] for rounds, chance in result.lengths.items()]
    rows += [["later", *cells(result.left_over, True)], ["never", *cells(result.loop, True)]]
    known = "proved bounds" if result.method == "certified" else "exactly"
    return Table(["ends in round", "probability", known], rows, ">><")

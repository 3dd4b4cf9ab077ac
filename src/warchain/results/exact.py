"""The result of a census or of solving a chain."""

from dataclasses import dataclass
from typing import Any

from warchain import limits
from warchain.game.deal import Deal
from warchain.results.digits import known_text, value_text
from warchain.results.quantity import Quantity
from warchain.results.report import Report, Table
from warchain.results.result import OUTCOME_LABELS, Result, counted, heading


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
    """`states` belongs to a chain, and the fields from `deals` to `cycles` to a census."""

    method: str
    p1: Quantity
    p2: Quantity
    draw: Quantity
    loop: Quantity
    tie: Quantity
    mean_rounds: Quantity | None
    variance_rounds: Quantity | None
    by_top_cards: tuple[TopCardOdds | None, ...]
    deals: int | None = None
    counts: dict[str, int] | None = None
    longest: int | None = None
    longest_deal: Deal | None = None
    cycles: int | None = None
    states: int | None = None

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
            *self._records(),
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

    def _records(self) -> Report:
        if self.deals is None:
            return []
        cycles = f"more than {limits.CYCLES:,}" if self.cycles is None else f"{self.cycles:,}"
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

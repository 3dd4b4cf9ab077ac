"""A row of a listing of loops."""

from dataclasses import dataclass
from typing import Any

from warchain.game.deal import Deal, sides
from warchain.result import Result
from warchain.support.report import Report, Table


@dataclass(frozen=True, kw_only=True, repr=False)
class Loop(Result):
    """A deal that never ends or, in a listing of cycles or periods, one of those.

    It also has the attributes of `Result`.

    Attributes
    ----------
    deal : Deal
        The deal or, for a cycle, the state on it that sorts first.
    entry : int
        The number of rounds before the game first reaches its cycle.
    period : int
        The length of the cycle, in rounds.
    cycle : str
        The cycle's name, which is the same for all deals that fall into it.
    deals : int or None
        For a cycle, how many of the deals tried fall into it. In a summary by period, how many
        fall into any cycle of that period.
    cycles : int or None
        In a summary by period, how many cycles have this period. `deal` and `cycle` are then those
        of the one that most deals fall into.
    p1_hand, p2_hand : str
        The two sides of `deal`, as text.
    """

    deal: Deal
    entry: int
    period: int
    cycle: str
    deals: int | None = None
    cycles: int | None = None

    _IN_REPR = ("deal", "entry", "period", "cycle", "deals", "cycles")

    @property
    def p1_hand(self) -> str:
        return sides(self.deal)[0]

    @property
    def p2_hand(self) -> str:
        return sides(self.deal)[1]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"p1_hand": self.p1_hand, "p2_hand": self.p2_hand}

    def _report(self) -> Report:
        names = [name for name in self._IN_REPR if getattr(self, name) is not None]
        row = [str(getattr(self, name)) for name in names]
        return [Table(names, [row], "<" * len(names))]

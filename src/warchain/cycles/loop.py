"""A row of a listing of loops."""

from dataclasses import dataclass
from typing import Any

from warchain.game.deal import Deal, sides
from warchain.result import Result
from warchain.support.report import Report, Table


@dataclass(frozen=True, kw_only=True, repr=False)
class Loop(Result):
    """A deal that never ends, or, with `deals` set, a cycle: `deal` is then a state on it."""

    deal: Deal
    entry: int
    period: int
    cycle: str
    deals: int | None = None

    _IN_REPR = ("deal", "entry", "period", "cycle", "deals")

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

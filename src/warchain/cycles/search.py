"""A row of a listing of loops, and a request for such rows up to a limit."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import KW_ONLY, dataclass
from itertools import islice
from typing import Any

from warchain.game.deal import Deal, sides
from warchain.game.setup import Setup
from warchain.reports.report import Report, Table
from warchain.result import Result, answering

_log = logging.getLogger(__name__)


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
    mirror : str or None
        In a listing of cycles, the name of this one's mirror image: its states with the players
        swapped. That may be the cycle itself. It is None if the image is not a cycle, and in any
        other listing.
    p1_hand, p2_hand : str
        The two sides of `deal`, as text.
    """

    deal: Deal
    entry: int
    period: int
    cycle: str
    deals: int | None = None
    cycles: int | None = None
    mirror: str | None = None

    _IN_REPR = ("deal", "entry", "period", "cycle", "deals", "cycles", "mirror")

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


@dataclass
class Search(ABC):
    """A request for loops. Without `games` it is for all the deals."""

    setup: Setup
    games: int | None
    seed: int | None
    _: KW_ONLY
    max_rounds: int
    jobs: int | None
    cycles: bool = False
    by_period: bool = False  # whether to sum the cycles of each period in one row
    period: int | None = None  # the only one to list
    limit: int | None = None
    undecided: int = 0  # sampled games so far that could be neither listed nor ruled out
    searched: int | None = None  # in a construction: all patterns of up to so many flips are done

    def batches(self) -> Generator[list[Loop], None, None]:
        """The rows, as they are found."""
        left = self.limit
        last = None
        with closing(self._rows()) as runs:
            for rows in runs:
                batch = list(islice(rows, left))
                if left is not None:
                    left -= len(batch)
                if left == 0:
                    last = batch
                    break
                yield batch
        if self.undecided:
            _log.warning(
                "%s games were undecided after %s rounds; they may loop, and are not listed",
                f"{self.undecided:,}",
                f"{self.max_rounds:,}",
            )
        if last:  # only now, so that a reader who stops here leaves no thread or checkpoint open
            yield last

    def row(self, deal: Deal, **fields: Any) -> Loop:
        return Loop(**{**answering(self.setup.question, deal), **fields}, seed=self.seed)

    def extent(self) -> str | None:
        """How far a construction looked, in words."""
        return None

    @abstractmethod
    def _rows(self) -> Generator[Iterator[Loop], None, None]: ...

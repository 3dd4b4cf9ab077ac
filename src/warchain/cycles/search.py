"""A request for looping deals, and its rows up to the limit."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import KW_ONLY, dataclass
from itertools import islice

from warchain.cycles.loop import Loop
from warchain.game.deal import Deal
from warchain.game.setup import Setup

_log = logging.getLogger(__name__)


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
        left, last = self.limit, None
        with closing(self._rows()) as found:
            for rows in found:
                batch = list(islice(rows, left))
                if left is not None and not (left := left - len(batch)):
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

    def row(
        self, deal: Deal, entry: int, period: int, cycle: str, deals: int | None = None
    ) -> Loop:
        return Loop(
            deck=self.setup.variant.deck,
            rules=self.setup.variant.rules,
            holding=self.setup.holding,
            hand_size=self.setup.hand_size,
            seed=self.seed,
            deal=deal,
            entry=entry,
            period=period,
            cycle=cycle,
            deals=deals,
        )

    def extent(self) -> str | None:
        """How far a construction looked, in words."""
        return None

    @abstractmethod
    def _rows(self) -> Generator[Iterator[Loop], None, None]: ...

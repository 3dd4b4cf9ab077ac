"""Running a whole census and adding up its parts, with a checkpoint if one is wanted."""

import os
from collections import Counter
from contextlib import ExitStack, closing

import numpy as np

from warchain import limits
from warchain.engine.jobs import job_of
from warchain.engine.layout import KEY, LOOP
from warchain.game.setup import Setup
from warchain.jobs.checkpoint import Checkpoint, State
from warchain.jobs.waiting import uninterrupted
from warchain.jobs.workers import Jobs
from warchain.odds.census.backend import Listing
from warchain.odds.census.counts import Counted
from warchain.odds.census.run import Census, Place
from warchain.odds.census.state_table import CycleTable


class _Total:
    def __init__(self, setup: Setup, census: Census, cycles: bool) -> None:
        self.counted = Counted.nothing(setup)
        self.place = census.start
        self._large = setup.deals > limits.TRACED_DEALS
        # None too once past the limits.
        self.cycles = CycleTable(setup.variant, census.mode) if cycles else None

    def add(self, part: Counted, place: Place) -> None:
        self.counted.add(part)
        self.place = place
        if self.cycles is not None:
            if part.news:
                self.cycles.add(part.news.keys, 0, 0)
            many = self.counted.counts[:, LOOP].sum() > limits.TRACED_LOOPS
            if self.cycles.overfull or (many and self._large):
                self.cycles = None

    @property
    def listing(self) -> Listing:
        return "nothing" if self.cycles is None else "cycles"

    def state(self) -> State:
        return {
            **self.place._asdict(),
            "counts": self.counted.counts.tolist(),
            "lengths": sorted(self.counted.lengths.items()),
            "longest_deal": self.counted.longest_deal,
            "wars": sorted(self.counted.wars.items()),
            "capped": self.counted.capped,
            "cycles": None if self.cycles is None else self.cycles.keys,
        }

    def restore(self, state: State) -> None:
        self.place = Place(state["prefix"], state["order"], state["deals"])
        self.counted.counts += np.array(state["counts"], np.int64)
        self.counted.lengths = Counter(dict(state["lengths"]))
        self.counted.longest_deal = state["longest_deal"]
        self.counted.wars = Counter(dict(state.get("wars", [])))  # the oldest files have neither
        self.counted.capped = state.get("capped", 0)
        if state["cycles"] is None:
            self.cycles = None
        elif self.cycles is not None:
            self.cycles.add(state["cycles"].astype(KEY), 0, 0)


def whole_census(
    setup: Setup, jobs: Jobs, file: str | os.PathLike[str] | None, cycles: bool
) -> tuple[Counted, int | None]:
    """The counts, and the number of cycles if that is wanted and within the limits."""
    census = Census(setup, jobs, "cycles")
    total = _Total(setup, census, cycles)
    with ExitStack() as stack:
        save_if_due = None
        if file is not None:
            # Another job: it cannot give the cycles, and must not wipe those that a file holds.
            command = "exact" if cycles or setup.cap else "exact --no-cycles"
            checkpoint = Checkpoint(file, job_of(command, setup))
            if checkpoint.saved:
                with checkpoint.checked():
                    total.restore(checkpoint.saved)
                census.start = total.place
            keeping = checkpoint.keeping(total.state, lambda: total.place.deals / setup.deals)
            save_if_due = stack.enter_context(keeping)
        census.listing = total.listing
        for part, place in stack.enter_context(closing(census.parts())):
            with uninterrupted():
                total.add(part, place)
            census.listing = total.listing
            if save_if_due:
                save_if_due()
    return total.counted, None if total.cycles is None else len(total.cycles)

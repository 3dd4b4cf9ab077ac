"""Playing the random deals of an explanation. They are those that `simulate` plays.

A stalemate is not played. It is known never to end, and play might never prove that.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

from warchain.engine import stalemate
from warchain.engine.batches import Batch, are_stalemates, batch_size, deal, play_deals, sample_mode
from warchain.engine.endings import COUNTS
from warchain.engine.layout import LOOP
from warchain.game.round import OUTCOMES
from warchain.game.setup import Setup
from warchain.jobs.arrays import Array
from warchain.jobs.chunks import run_chunks
from warchain.jobs.progress import progress
from warchain.reports import intervals
from warchain.reports.quantity import Quantity


class Sample(NamedTuple):
    """Which games to play."""

    setup: Setup
    games: int
    seed: int
    max_rounds: int
    jobs: int | None


class Part(NamedTuple):
    """Some games of a sample: those that were played, and the deals and seeds of the rest."""

    played: Batch
    stalemates: tuple[Array, Array]


@dataclass
class Tally:
    """How a sample's games went. A stalemate counts as a loop, but has no period."""

    stalemate_share: float  # of all deals
    stalemates: int = 0  # in the sample
    counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(OUTCOMES, 0))
    periods: Counter[int] = field(default_factory=Counter)
    lengths: dict[str, Counter[int]] = field(
        default_factory=lambda: {outcome: Counter() for outcome in OUTCOMES[:LOOP]}
    )

    def rate(self, *outcomes: str) -> Quantity:
        games = sum(self.counts[outcome] for outcome in outcomes)
        if "loop" in outcomes:
            return self.share(games - self.stalemates, besides=self.stalemate_share)
        return self.share(games)

    def share(self, games: int, besides: float = 0.0) -> Quantity:
        """The share of all deals that go as so many of the played games did, plus `besides`.

        The stalemates' share is known, so the sample need only divide up the rest. The upper bound
        allows for the undecided games.
        """
        played = sum(self.counts.values()) - self.stalemates
        rate = intervals.rate(games, played, self.counts["undecided"])
        shares = (rate.value, rate.low, rate.high) if rate else (0.0, 0.0, 1.0)
        value, low, high = (besides + (1 - self.stalemate_share) * (each or 0) for each in shares)
        return Quantity(value, low, high)

    def ended_after(self, rounds: int, *outcomes: str) -> int:
        lengths = (item for outcome in outcomes for item in self.lengths[outcome].items())
        return sum(games for length, games in lengths if length > rounds)


def tally(sample: Sample) -> Tally:
    total = Tally(float(stalemate.share(sample.setup)))
    for played, (stalemates, _) in parts(sample, COUNTS):
        total.stalemates += len(stalemates)
        total.counts["loop"] += len(stalemates)
        for number, outcome in enumerate(OUTCOMES):
            endings = played.endings[played.endings["outcome"] == number]
            total.counts[outcome] += len(endings)
            if outcome == "loop":
                total.periods.update(endings["period"].tolist())
            elif outcome in total.lengths:
                total.lengths[outcome].update(endings["rounds"].tolist())
    return total


def parts(sample: Sample, detail: int) -> Iterator[Part]:
    setup, left = sample.setup, range(sample.games)
    mode = sample_mode(setup, sample.games)

    def take(size: int) -> range | None:
        nonlocal left
        taken, left = left[:size], left[size:]
        return taken or None

    def work(numbers: range, halt: Array) -> Part:
        deals, seeds = deal(setup, sample.seed, numbers, mode)
        stuck = are_stalemates(deals, setup.variant)
        played = play_deals(
            setup, deals[~stuck], seeds[~stuck], sample.max_rounds, detail, halt, mode
        )
        return Part(played, (deals[stuck], seeds[stuck]))

    chunks = run_chunks(take, work, sample.jobs, batch_size(setup))
    with progress("games", sample.games) as advance, closing(chunks):
        for part in chunks:
            advance(len(part.played.deals) + len(part.stalemates[0]))
            yield part

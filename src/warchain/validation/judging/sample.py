"""Sampled games, kept one by one so that any cap or unit can be applied afterwards."""

from contextlib import closing
from typing import NamedTuple

import numpy as np

from warchain.engine.batches import Batch, sample
from warchain.engine.endings import COUNTS
from warchain.engine.layout import KEY_HEAD
from warchain.game.chance import WORD
from warchain.game.setup import Setup
from warchain.support.arrays import Array
from warchain.validation.evidence.counting import BASE_UNITS

# Without it, checking the output of `simulate` under its own seed would sample the same games.
_SEED_OFFSET = 0x5EED << 48


class Sampling(NamedTuple):
    """The settings with which reference games are played."""

    seed: int
    max_rounds: int
    jobs: int | None


class Sample(NamedTuple):
    """Each array has one entry for each game. `tops` counts P1's cards of the top rank."""

    outcomes: Array
    tops: Array
    lengths: dict[str, Array]
    max_rounds: int

    @classmethod
    def play(cls, setup: Setup, games: int, sampling: Sampling) -> "Sample":
        lowest, hand = setup.variant.lowest_of_top(1), len(setup.start.hands[0])
        # P1's hand starts the cards of a key (a packed state), since shuffled deals have no piles.
        dealt = slice(KEY_HEAD, KEY_HEAD + hand)

        def keep(batch: Batch) -> list[Array]:
            tops = (batch.deals[:, dealt] >= lowest).sum(axis=1)
            columns = [batch.endings["outcome"], tops, *(batch.endings[u] for u in BASE_UNITS)]
            return [each.astype(np.min_scalar_type(int(each.max()))) for each in columns]

        seed = (sampling.seed + _SEED_OFFSET) % WORD
        rounds, jobs = sampling.max_rounds, sampling.jobs
        parts = sample(setup, games, seed, rounds, detail=COUNTS, jobs=jobs, summarise=keep)
        with closing(parts):
            outcomes, tops, *lengths = map(np.concatenate, zip(*parts, strict=True))
        by_unit = dict(zip(BASE_UNITS, lengths, strict=True))
        return cls(outcomes, tops, lengths=by_unit, max_rounds=sampling.max_rounds)

    @property
    def games(self) -> int:
        return len(self.outcomes)

    @property
    def mean_rounds(self) -> float:
        """The cost of playing one game, in rounds, whether or not it ended."""
        return float(self.lengths["rounds"].mean()) + 1

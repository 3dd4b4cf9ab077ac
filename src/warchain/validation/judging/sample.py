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

_APART = 0x5EED << 48  # keeps a reference apart from the games that `simulate` has for that seed


class Sampling(NamedTuple):
    seed: int
    max_rounds: int
    jobs: int | None


class Sample(NamedTuple):
    """An entry a game in each array."""

    outcomes: Array
    tops: Array
    lengths: dict[str, Array]
    max_rounds: int

    @classmethod
    def play(cls, setup: Setup, games: int, how: Sampling) -> "Sample":
        lowest, hand = setup.variant.lowest_of_top(1), len(setup.start.hands[0])
        # Piles come first in a key, but only one given deal can have any.
        dealt = slice(KEY_HEAD, KEY_HEAD + hand)

        def keep(batch: Batch) -> list[Array]:
            tops = (batch.deals[:, dealt] >= lowest).sum(axis=1)
            columns = [batch.endings["outcome"], tops, *(batch.endings[u] for u in BASE_UNITS)]
            return [each.astype(np.min_scalar_type(int(each.max()))) for each in columns]

        seed = (how.seed + _APART) % WORD
        with closing(sample(setup, games, seed, how.max_rounds, COUNTS, how.jobs, keep)) as parts:
            outcomes, tops, *lengths = map(np.concatenate, zip(*parts, strict=True))
        return cls(outcomes, tops, dict(zip(BASE_UNITS, lengths, strict=True)), how.max_rounds)

    @property
    def games(self) -> int:
        return len(self.outcomes)

    @property
    def mean_rounds(self) -> float:
        """What a game cost to play, whether or not it ended."""
        return float(self.lengths["rounds"].mean()) + 1

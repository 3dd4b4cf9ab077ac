"""Playing to win when the decks are too many to list.

The game is solved over a pool of decks, a search attacks the answer, and the attacks join the
pool. An attack is a deck with a positive edge against the answer. The game is symmetric, so one
pool serves both players.
"""

from collections.abc import Sequence
from math import inf
from typing import Any

import numpy as np

from warchain import limits
from warchain.jobs.progress import progress
from warchain.jobs.waiting import working_clock
from warchain.points.decks import Cards
from warchain.points.lotto import best_mixture_for_score
from warchain.points.matrix_game import optimal_weights, rounded
from warchain.points.mixtures import Mixture, mix
from warchain.points.search import Attack, Search

_GAIN = 1e-6  # the least edge for which a deck joins the pool
_PATIENCE = 20  # stop after so many iterations in which no deck joins
_LAST_BATCHES = 15  # of search, against each finalist


class DoubleOracle:
    def __init__(self, search: Search) -> None:
        self._search = search
        self._start = best_mixture_for_score(search.cards, search.total)
        self._pool: list[Cards] = []
        self._payoffs = np.zeros((0, 0))
        self._answers: list[Any] = []

    @property
    def iterations(self) -> int:
        return len(self._answers)

    def run(self, iterations: int | None, deadline: float) -> None:
        search, idle = self._search, 0
        room = min(limits.POINTS_POOL, limits.POINTS_MIXTURE_WORK // search.cards**2)
        new = list(self._start)[:: 1 + 4 * len(self._start) // room]
        with progress("iterations", iterations) as advance:
            while len(self._pool) + len(new) <= room and idle < _PATIENCE:
                for deck in new:
                    self._add(deck)
                answer = optimal_weights(self._payoffs) if new else self._answers[-1]
                self._answers.append(answer)
                advance(1)
                if self.iterations == iterations or working_clock() > deadline:
                    break
                mixture = self._mixture(answer)
                batch = search.batch(search.target(mixture), starts=[*mixture, *new], best=None)
                gaining = (deck for edge, deck in batch if edge > _GAIN and deck not in self._pool)
                new = list(dict.fromkeys(gaining))
                idle = 0 if new else idle + 1

    def latest(self) -> Mixture:
        return self._mixture(self._answers[-1]) if self._answers else self._start

    def best(self, deadline: float) -> tuple[Mixture, Cards]:
        """Of a few strategies, the one that stands up best to a longer search; and its attacker.

        One answer is overfitted to the decks in its pool, and a mean of answers is less so. The
        finalists are the optimum for score, the last answer and the mean of the recent ones.
        """
        recent = self._answers[-(self.iterations // 3 + 1) :]
        mean = sum(np.pad(answer, (0, len(self._pool) - len(answer))) for answer in recent)
        finalists = [self._start, self.latest(), self._mixture(mean)]
        finalists = [each for place, each in enumerate(finalists) if each not in finalists[:place]]
        attacks: list[Attack] = []
        with progress("strategies attacked", len(finalists)) as advance:
            for place, mixture in enumerate(finalists):
                share = (deadline - working_clock()) / (len(finalists) - place)
                attacks.append(self._attack(mixture, working_clock() + share, attacks))
                advance(1)
        winner = attacks.index(min(attacks))
        return finalists[winner], attacks[winner].deck

    def _attack(self, mixture: Mixture, deadline: float, earlier: Sequence[Attack]) -> Attack:
        weights = np.array([mixture.get(deck, 0) for deck in self._pool], float)
        threats = np.argsort(-self._payoffs @ weights, kind="stable")[:20]
        starts = [self._pool[index] for index in threats] + [attack.deck for attack in earlier]
        attacks = self._search.attack(self._search.target(mixture), starts, _LAST_BATCHES, deadline)
        return max(attacks, default=Attack(inf, starts[0]))

    def _add(self, deck: Cards) -> None:
        edges = self._search.edges(deck, self._pool)
        self._payoffs = np.pad(self._payoffs, (0, 1))
        self._payoffs[-1, :-1] = edges
        self._payoffs[:-1, -1] = -edges
        self._pool.append(deck)

    def _mixture(self, weights: Any) -> Mixture:
        return mix(zip(self._pool, rounded(weights), strict=False))

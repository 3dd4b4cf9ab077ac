"""Solving a game from every split, and reading off the odds.

There are three systems. The *lead*, P1's chance less P2's, changes sign in the mirror image. The
chance of a draw and the mean length do not. So each needs only half the splits, and only the rounds
that P1 wins. The mean length also gives the bound on visits that the proof needs, and with it the
proof that every game ends.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

import numpy as np
import psutil

from warchain import limits
from warchain.errors import LimitError
from warchain.jobs.arrays import Array
from warchain.jobs.progress import progress, running_on, stages
from warchain.jobs.workers import cores
from warchain.markov.absorption import BudgetExceeded
from warchain.markov.bounds import Bounds
from warchain.markov.proof import Proof, Proved, largest, rounding_error
from warchain.odds.shuffled_hands.cost import cost
from warchain.odds.shuffled_hands.layout import Layout
from warchain.odds.shuffled_hands.products import Endings, endings, team_of
from warchain.odds.shuffled_hands.rounds import Game
from warchain.odds.shuffled_hands.starts import Starts
from warchain.odds.shuffled_hands.system import UNDERFLOW, System

Number = TypeVar("Number")

# The errors aimed for. They leave room to round outward.
_MEAN_GOAL, _LEAD_GOAL, _DRAW_GOAL = Fraction(1, 10**7), Fraction(2, 10**10), Fraction(4, 10**11)
_RARE_DRAW_GOAL = Fraction(1, 10**6)  # of the greatest chance of a draw in the next round
_FINEST = Fraction(1, 10**5)  # times each of those
_SHARED_SPLITS = 200_000  # with fewer, threads cost more than they gain
_SETTING_UP = 0.2  # the usual share of the time that goes before the visits are bounded


@dataclass(frozen=True)
class SplitOdds(Generic[Number]):
    p1: Number
    p2: Number
    draw: Number
    mean_rounds: Number


class Solution(NamedTuple):
    """Folded vectors for all the splits of a game, which is proved always to end."""

    game: Game
    lead: Proved
    draw: Proved
    mean_rounds: Proved

    def odds(self, starts: Starts) -> SplitOdds[Bounds]:
        """The odds and the mean length of a game from one of these starts, chosen by weight."""
        total = Fraction(math.fsum(starts.weights.tolist()))
        # The weights round both sums, and each sum is rounded once, as is each product.
        rounding = rounding_error(2 * starts.roundings + 3)

        def mean(vector: Proved) -> Bounds:
            middle = Fraction(math.fsum((starts.weights * vector.values).tolist())) / total
            error = vector.error and vector.error + rounding * largest(vector.values) + UNDERFLOW
            return Bounds.around(middle, error)

        lead, draw, rounds = map(mean, self._at(starts.splits))
        decided, half = Bounds.around(1) - draw, Bounds.around(Fraction(1, 2))
        chances = (decided + lead) * half, (decided - lead) * half, draw
        p1, p2, draw = (chance.clipped(0, 1) for chance in chances)
        return SplitOdds(p1, p2, draw, rounds.clipped(0))

    def of_splits(self, splits: Array) -> SplitOdds[Proved]:
        """Floats for each of these splits, given by number, and a bound on their errors."""
        lead, draw, rounds = self._at(splits)
        error = (lead.error + draw.error) / 2 + rounding_error(4)
        p1, p2 = (np.clip((1 - draw.values + sign * lead.values) / 2, 0, 1) for sign in (1, -1))
        draw = Proved(np.clip(draw.values, 0, 1), draw.error)
        return SplitOdds(Proved(p1, error), Proved(p2, error), draw, rounds)

    def _at(self, splits: Array) -> list[Proved]:
        mirrors = self.game.splits - 1 - splits
        if min(splits.min(), mirrors.min()) < 0:
            raise IndexError(f"splits are numbered from 0 to {self.game.splits - 1}")
        kept, signs = np.minimum(splits, mirrors), np.sign(mirrors - splits)
        lead, *others = (Proved(values[kept], error) for values, error in self[1:])
        return [Proved(lead.values * signs, lead.error), *others]


def solve(game: Game, workers: int | None = None, finest: bool = False) -> Solution:
    """Solve a game on so many threads, or on every core. The result does not depend on which.

    The `finest` solution goes on past the promised bounds, for as long as floats can gain digits.
    """
    threads = 1 if game.splits < _SHARED_SPLITS else workers or cores()
    needed, free = cost(game, threads).memory, psutil.virtual_memory().available
    if needed > free:
        raise LimitError(
            f"solving these {game.splits:,} splits takes {needed / 1e9:,.1f} GB of memory, "
            f"and {free / 1e9:,.1f} GB is free"
        )
    layout = Layout(game.counts)
    with team_of(threads) as team, stages(1) as job:
        running_on(threads)
        try:
            with job.stage(_SETTING_UP):
                ends = endings(game, layout, team)
                ones = np.ones(layout.folded)
                ones[0] = 0  # P1 has no cards, so no round is played
                proof = Proof(System(game, layout, ends.ended, team), ones)
            with job.stage(1 - _SETTING_UP):
                return _narrow(Solution(game, *_solve_systems(proof, ends, ones, finest)))
        except BudgetExceeded as why:
            raise LimitError(f"cannot solve these {game.splits:,} splits: {why}") from None


def _solve_systems(
    proof: Proof, ends: Endings, ones: Array, finest: bool
) -> tuple[Proved, Proved, Proved]:
    """The lead, the chance of a draw and the mean length."""
    ends.lead[0] = -1  # P1 has no cards
    rounding, likeliest = rounding_error(ends.roundings), largest(ends.draw)
    # A draw's chance is a sum of positive terms, none small enough to underflow. So 0 is exact.
    can_draw = bool(ends.draw.any())
    scale = _FINEST if finest else 1
    lead_goal, mean_goal = scale * _LEAD_GOAL, scale * _MEAN_GOAL
    draw_goal = scale * min(_DRAW_GOAL, likeliest * _RARE_DRAW_GOAL)
    ratios = 1 / lead_goal, 1 / mean_goal / 100, *[likeliest / draw_goal] * can_draw
    total, done = math.floor(sum(math.log10(proof.visits * ratio) for ratio in ratios)), 0.0
    with progress("digits", total) as task:

        def gained(digits: float) -> None:
            nonlocal done
            done = min(done + digits, total)
            task(max(int(done) - int(task.done), 0))

        proof.gained = gained
        mean = proof.solve(Proved(ones, Fraction(0)), False, mean_goal, proof.rough_visits)
        lead = proof.solve(Proved(ends.lead, rounding), True, lead_goal)
        draw = Proved(ends.draw, Fraction(0))
        if can_draw:
            draw = proof.solve(Proved(ends.draw, rounding * likeliest), False, draw_goal)
        gained(total)
    return lead, draw, mean


def _narrow(solution: Solution) -> Solution:
    """The solution, if its bounds are as close as promised, with a tenth to spare for rounding."""
    lead, draw, mean = solution[1:]
    widest = max(lead.error + draw.error, 2 * draw.error)
    if widest > 0.9 * limits.CERTIFIED_WIDTH or 2 * mean.error > 0.9 * limits.SPLIT_MEAN_WIDTH:
        raise BudgetExceeded(
            f"floats cannot bound its chances within {limits.CERTIFIED_WIDTH:g} "
            f"and its mean length within {limits.SPLIT_MEAN_WIDTH:g}"
        )
    return solution

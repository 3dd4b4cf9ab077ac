"""The build-your-own-deck game: one pass of War, with a total spread over the cards at will.

Only the names in `__all__` are public.
"""

from warchain.points.continuous_result import ContinuousResult
from warchain.points.continuum import continuous
from warchain.points.responding import respond
from warchain.points.result import RespondResult, ScoreResult, WeightedDeck
from warchain.points.scoring import score
from warchain.points.solve_result import SolveResult
from warchain.points.solving import solve

__all__ = [
    "ContinuousResult",
    "RespondResult",
    "ScoreResult",
    "SolveResult",
    "WeightedDeck",
    "continuous",
    "respond",
    "score",
    "solve",
]

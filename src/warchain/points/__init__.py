"""The build-your-own-deck game: one pass of War, with a total spread over the cards at will.

Only the names in `__all__` are public.
"""

from warchain.points.continuum import continuous
from warchain.points.responding import respond
from warchain.points.scoring import score
from warchain.points.solving import solve
from warchain.results.points import RespondResult, ScoreResult, WeightedDeck
from warchain.results.points_continuous import ContinuousResult
from warchain.results.points_solve import SolveResult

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

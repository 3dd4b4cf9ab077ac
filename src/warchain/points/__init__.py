"""The build-your-own-deck game: one pass of War, with a total spread over the cards at will.

Each player chooses a deck of whole numbers with the same length and total. The decks are shuffled
and meet card against card, and the higher card scores a point. The *margin* is a deck's points less
its opponent's. The *edge* is its chance of winning less its chance of losing. A *mixture* is a
mixed strategy: decks, each with the chance that it is played.

Only the names in `__all__` are public. Each of the four functions has its own files:

`score` (scoring.py): the exact odds of one deck against another.
    margins.py          The margin's distribution, by rook polynomials.
`respond` (responding.py): the best deck against a mixture.
    knapsack.py         For mean margin, by dynamic programming.
    exhaustive.py       For edge, by trying every deck that could be best.
    search.py           For edge, by local search, when the decks are too many.
`solve` (solving.py): a mixture that no deck beats.
    lotto.py            For mean margin, by a direct construction.
    small_game.py       For edge, over all decks, with the linear programme of matrix_game.py.
    double_oracle.py    For edge, over a growing pool, when the decks are too many.
`continuous` (continuum.py): the limit in which a deck is a function on [0, 1].
    curves.py           Such functions, as polynomial pieces, and reading them.
    areas.py            The score, as an area.

decks.py and mixtures.py define decks and mixtures, and mixture_reading.py reads the latter.
result.py has the results of the first three functions, and kernels/ the compiled inner loops.
"""

from warchain.points.continuum import ContinuousResult, continuous
from warchain.points.responding import respond
from warchain.points.result import RespondResult, ScoreResult, SolveResult, WeightedDeck
from warchain.points.scoring import score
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

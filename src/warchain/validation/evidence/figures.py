"""The figures that a simulator may report, each described once.

The table gives the flags and their help, the keys of a claims file, the names under which a figure
is found in a table or a log, and the test that it gets.
"""

from typing import Literal, NamedTuple

from warchain.validation.evidence.labels import DRAW, LOOP, P1, P2, TIE, UNDECIDED


class FigureKind(NamedTuple):
    """Each of `names` is the ideas that a name for it holds, as `files/vocabulary.py` has them."""

    test: Literal["rate", "mean", "quantile", "extreme", "by cards"]
    placeholder: str
    help: str
    names: tuple[str, ...] = ()
    label: int = 0  # of the games that a rate counts


FIGURES = {
    "p1-wins": FigureKind(
        "rate", "X", "a count, or a percentage such as 46.8%", ("p1", "p1 wins", "p2 losses"), P1
    ),
    "p2-wins": FigureKind("rate", "X", "the same for P2", ("p2", "p2 wins", "p1 losses"), P2),
    "draws": FigureKind("rate", "X", "games that ended without a winner", ("draw",), DRAW),
    "loops": FigureKind(
        "rate", "X", "games that never end", ("loop", "loop tie", "loop draw", "loop cut"), LOOP
    ),
    "ties": FigureKind("rate", "X", "draws and loops together", ("tie", "tie draw"), TIE),
    "undecided": FigureKind(
        "rate",
        "X",
        "games cut off, with --capped-as undecided",
        ("cut", "cut tie", "cut draw"),
        UNDECIDED,
    ),
    "stronger-hand-wins": FigureKind(
        "rate", "X", "games won by the hand dealt the higher sum of ranks", ("stronger wins",)
    ),
    "mean-rounds": FigureKind("mean", "X", "the mean length of games that ended", ("mean rounds",)),
    "mean-comparisons": FigureKind(
        "mean", "X", "the same, counting each stage of a war", ("mean comparisons",)
    ),
    "mean-flips": FigureKind(
        "mean", "X", "the same, counting each card that P1 laid", ("mean flips",)
    ),
    "mean-wars": FigureKind("mean", "X", "the mean number of wars in a game", ("mean wars",)),
    "median-rounds": FigureKind(
        "quantile", "X", "the median length of games that ended", ("median rounds",)
    ),
    "quantile": FigureKind(
        "quantile", "SHARE=X", "so many of them were no longer than X, such as 90%=812"
    ),
    "longest": FigureKind(
        "extreme",
        "N",
        "the longest game, in the unit of the mean",
        ("longest", "longest rounds", "longest length"),
    ),
    "shortest": FigureKind(
        "extreme", "N", "the shortest game, in the same unit", ("min", "min rounds", "min length")
    ),
    "p1-by-top-cards": FigureKind(
        "by cards", "CARDS=X", "P1's win rate with so many aces (the top rank), such as 3=78%"
    ),
    "p1-by-cards": FigureKind(
        "by cards", "RANK:CARDS=X", "P1's win rate with so many of a rank, such as K:3=55%"
    ),
}

# The figures that count games by their outcome.
RATES = {name: kind.label for name, kind in FIGURES.items() if kind.label}

"""A strategy for the build-your-own-deck game."""

from dataclasses import dataclass

from warchain.points.decks import Cards, deck_text
from warchain.points.result import GAME, GOALS, PointsResult, WeightedDeck, mixture_report
from warchain.result import counted
from warchain.support.digits import cells
from warchain.support.quantity import Quantity
from warchain.support.report import Prose, Report

_CHECKS = {
    "dynamic-programming": "by dynamic programming over all decks",
    "linear-programme": "by playing every deck against it in whole numbers",
}


@dataclass(frozen=True, kw_only=True, repr=False)
class SolveResult(PointsResult):
    """A strategy and how far it can be exploited, as `solve` returns them.

    The fields that all results share are listed under `Result`. Here `rules` is None, and so is
    `deck`.

    Attributes
    ----------
    cards, total : int
        The number of cards in a deck, and their sum.
    objective : {"score", "win"}
        Whether a deck's gain is its mean margin, or its chance of winning less that of losing.
    method : {"dynamic-programming", "linear-programme", "double-oracle"}
        The first two check the strategy against every deck. The last is a search.
    strategy : tuple of WeightedDeck
        The decks and the chance of playing each, likeliest first.
    exploitability : Quantity or None
        The most that any deck gains against the strategy. A search gives only a lower bound, as
        `value` and `low`, and no `exact`. None if interrupted.
    proved_optimal : bool
        Whether the exploitability is proved to be 0.
    attack : tuple of int or None
        The best deck known against the strategy. None if interrupted.
    attack_gain : Quantity or None
        That deck's exact gain.
    iterations : int or None
        How many iterations the search made, if there was one.
    """

    cards: int
    total: int
    objective: str
    method: str
    strategy: tuple[WeightedDeck, ...]
    exploitability: Quantity | None = None
    proved_optimal: bool = False
    attack: Cards | None = None
    attack_gain: Quantity | None = None
    iterations: int | None = None

    _IN_REPR = ("cards", "total", "objective", "exploitability", "proved_optimal", "seed")

    def _report(self) -> Report:
        lines = [
            f"Game: {counted(self.cards, 'card')}, total {self.total:,}",
            f"Goal: the highest {GOALS[self.objective]}",
            *self._standing(),
        ]
        key = Prose(f"{GAME} Exploitability is the most that any deck gains against this strategy.")
        return ["\n".join(lines), *mixture_report(self.strategy), key]

    def _standing(self) -> list[str]:
        if self.proved_optimal:
            return [f"Optimal: exploitability 0, proved {_CHECKS[self.method]}"]
        search = f"a search of {counted(self.iterations or 0, 'iteration')}, seed {self.seed}"
        if self.attack is None or self.attack_gain is None:
            return [f"Interrupted: {search}. The strategy has not been attacked"]
        gain = cells(self.attack_gain, percent=self.objective == "win")[0]
        if self.method in _CHECKS:
            return [f"Not quite optimal: exploitability {gain}, proved {_CHECKS[self.method]}"]
        return [
            f"Not proved optimal: {search}",
            f"Exploitability: the best attack found gains {gain}, and a better one may exist",
            f"Attack: {deck_text(self.attack)}",
        ]

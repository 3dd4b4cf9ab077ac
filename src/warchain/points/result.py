"""Results of the build-your-own-deck game: one deck's odds, a best reply, and a strategy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from warchain.points.decks import Cards, deck_text
from warchain.reports.digits import cells
from warchain.reports.quantity import Quantity
from warchain.reports.report import Prose, Report, Table
from warchain.result import SCHEMA, Result, counted, plain_fields
from warchain.version import __version__

GOALS = {"score": "mean margin", "win": "edge (win less lose)"}
_GAME = Prose(
    "The cards of two decks meet one against one, and the higher scores a point. The margin is a "
    "deck's points less its opponent's. In a deck, 3:2 means two cards of value 3."
)
_LISTED_DECKS = 12
_PROOFS = {
    "dynamic-programming": "Proved best, by dynamic programming",
    "exhaustive": "Proved best, by trying every deck that could be",
    "search": "Not proved best: the best that a search found",
}
_CHECKS = {
    "dynamic-programming": "by dynamic programming over all decks",
    "linear-programme": "by playing every deck against it in whole numbers",
}


@dataclass(frozen=True)
class WeightedDeck:
    """One deck of a mixture.

    Attributes
    ----------
    deck : tuple of int
        Its cards, in rising order.
    weight : Quantity
        The exact chance that it is played.
    """

    deck: Cards
    weight: Quantity


@dataclass(frozen=True, kw_only=True, repr=False)
class PointsResult(Result):
    """A result of the points game, which has no `Rules` and no `Deck`.

    The fields that all results share are listed under `Result`.

    Attributes
    ----------
    deck : tuple of int or None
        None, except in a reply.
    rules : None
        Always None.
    """

    deck: Any = None
    rules: Any = None
    _question: Any = None

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {"schema": SCHEMA, "version": __version__, "flags": None} | plain_fields(self)


@dataclass(frozen=True, kw_only=True, repr=False)
class Odds(PointsResult):
    """One deck's exact odds.

    The fields that all results share are listed under `Result`.

    Attributes
    ----------
    win, draw, lose : Quantity
        The exact chances that the margin, the deck's points less its opponent's, is above, at or
        below 0.
    edge : Quantity
        `win` less `lose`.
    mean_margin : Quantity
        The expected margin.
    margins : dict of int to Quantity
        The chance of each margin that can happen.
    """

    win: Quantity
    draw: Quantity
    lose: Quantity
    edge: Quantity
    mean_margin: Quantity
    margins: dict[int, Quantity]

    def _odds(self, name: str) -> Table:
        rows = [
            [f"{name} wins", *cells(self.win, percent=True)],
            ["draw", *cells(self.draw, percent=True)],
            [f"{name} loses", *cells(self.lose, percent=True)],
            [GOALS["win"], *cells(self.edge, percent=True)],
            [GOALS["score"], *cells(self.mean_margin, percent=False)],
        ]
        return Table(["", "value", "exactly"], rows, "<><")


@dataclass(frozen=True, kw_only=True, repr=False)
class ScoreResult(Odds):
    """The exact odds of the first of two decks, as `score` returns them.

    The fields that all results share are listed under `Result`. Here `rules` is None, and so is
    `deck`.

    Attributes
    ----------
    decks : tuple of two tuples of int
        The decks, each in the order given.
    totals : tuple of two int
        The sum of each deck's cards.
    in_order : bool
        Whether the cards met in the order given, with no shuffle.
    win, draw, lose : Quantity
        The exact chances that the margin, the deck's points less its opponent's, is above, at or
        below 0.
    edge : Quantity
        `win` less `lose`.
    mean_margin : Quantity
        The expected margin.
    margins : dict of int to Quantity
        The chance of each margin that can happen.
    """

    decks: tuple[Cards, Cards]
    totals: tuple[int, int]
    in_order: bool

    _IN_REPR = ("win", "lose", "mean_margin")

    def _report(self) -> Report:
        lines = [f"{name}: {_sized(deck)}" for name, deck in zip("AB", self.decks, strict=True)]
        lines += _unequal(self.totals[0], self.totals[1:])
        how = "the cards meet in the order given" if self.in_order else "over all shuffles"
        return ["\n".join([*lines, f"Exact: {how}"]), self._odds("A"), _GAME]


@dataclass(frozen=True, kw_only=True, repr=False)
class RespondResult(Odds):
    """A reply and its odds, as `respond` returns them.

    The odds are exact, whether or not the reply is proved best.

    The fields that all results share are listed under `Result`. Here `rules` is None.

    Attributes
    ----------
    deck : tuple of int
        The reply's cards, in rising order.
    against : tuple of WeightedDeck
        The opposing mixture, likeliest deck first.
    objective : {"score", "win"}
        Whether the reply maximises `mean_margin` or `edge`.
    total : int
        The sum of the reply's cards.
    method : {"dynamic-programming", "exhaustive", "search"}
        How the reply was found. Only a search has a `seed`.
    proved_best : bool
        Whether it is proved that no deck does better. It is False after a search.
    win, draw, lose : Quantity
        The exact chances that the margin, the deck's points less its opponent's, is above, at or
        below 0.
    edge : Quantity
        `win` less `lose`.
    mean_margin : Quantity
        The expected margin.
    margins : dict of int to Quantity
        The chance of each margin that can happen.
    """

    deck: Cards
    against: tuple[WeightedDeck, ...]
    objective: str
    total: int
    method: str
    proved_best: bool

    _IN_REPR = ("objective", "win", "lose", "mean_margin", "proved_best", "seed")

    def _report(self) -> Report:
        decks = [part.deck for part in self.against]
        seed = "" if self.seed is None else f" (seed {self.seed}). Its odds are exact"
        lines = [
            f"Against: {_sized(decks[0]) if len(decks) == 1 else 'one of the decks below'}",
            f"Reply:   {_sized(self.deck)}",
            f"Goal:    the highest {GOALS[self.objective]}",
            *_unequal(self.total, [sum(deck) for deck in decks]),
            _PROOFS[self.method] + seed,
        ]
        mixture = _mixture_report(self.against) if len(decks) > 1 else []
        return ["\n".join(lines), self._odds("reply"), *mixture, _GAME]


def _sized(deck: Cards) -> str:
    return f"{deck_text(deck)} ({counted(len(deck), 'card')}, total {sum(deck):,})"


def _unequal(ours: int, theirs: Sequence[int]) -> list[str]:
    if set(theirs) == {ours}:
        return []
    others = " to ".join(f"{total:,}" for total in sorted({min(theirs), max(theirs)}))
    return [f"The totals are unequal: {ours:,} against {others}"]


def _mixture_report(mixture: Sequence[WeightedDeck]) -> Report:
    likeliest, rest = mixture[:_LISTED_DECKS], mixture[_LISTED_DECKS:]
    rows = [[*cells(part.weight, percent=True), deck_text(part.deck)] for part in likeliest]
    report: Report = [Table(["chance of playing it", "exactly", "deck"], rows, "><<")]
    if rest:
        report.append(Prose(f"And {counted(len(rest), 'more deck')}; --json lists them all."))
    return report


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
        key = Prose(
            f"{_GAME} Exploitability is the most that any deck gains against this strategy."
        )
        return ["\n".join(lines), *_mixture_report(self.strategy), key]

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

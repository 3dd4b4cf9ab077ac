"""Results of the build-your-own-deck game: one deck's odds, and a best reply."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from warchain.points.decks import Cards, deck_text
from warchain.result import SCHEMA, Result, counted, plain_fields
from warchain.support.digits import cells
from warchain.support.quantity import Quantity
from warchain.support.report import Prose, Report, Table
from warchain.version import __version__

GOALS = {"score": "mean margin", "win": "edge (win less lose)"}
GAME = Prose(
    "The cards of two decks meet one against one, and the higher scores a point. The margin is a "
    "deck's points less its opponent's. In a deck, 3:2 means two cards of value 3."
)
_LISTED_DECKS = 12
_PROOFS = {
    "dynamic-programming": "Proved best, by dynamic programming",
    "exhaustive": "Proved best, by trying every deck that could be",
    "search": "Not proved best: the best that a search found",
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
        lines = [f"{name}: {sized(deck)}" for name, deck in zip("AB", self.decks, strict=True)]
        lines += unequal(self.totals[0], self.totals[1:])
        how = "the cards meet in the order given" if self.in_order else "over all shuffles"
        return ["\n".join([*lines, f"Exact: {how}"]), self._odds("A"), GAME]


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
            f"Against: {sized(decks[0]) if len(decks) == 1 else 'one of the decks below'}",
            f"Reply:   {sized(self.deck)}",
            f"Goal:    the highest {GOALS[self.objective]}",
            *unequal(self.total, [sum(deck) for deck in decks]),
            _PROOFS[self.method] + seed,
        ]
        mixture = mixture_report(self.against) if len(decks) > 1 else []
        return ["\n".join(lines), self._odds("reply"), *mixture, GAME]


def sized(deck: Cards) -> str:
    return f"{deck_text(deck)} ({counted(len(deck), 'card')}, total {sum(deck):,})"


def unequal(ours: int, theirs: Sequence[int]) -> list[str]:
    if set(theirs) == {ours}:
        return []
    others = " to ".join(f"{total:,}" for total in sorted({min(theirs), max(theirs)}))
    return [f"The totals are unequal: {ours:,} against {others}"]


def mixture_report(mixture: Sequence[WeightedDeck]) -> Report:
    shown, rest = mixture[:_LISTED_DECKS], mixture[_LISTED_DECKS:]
    rows = [[*cells(part.weight, percent=True), deck_text(part.deck)] for part in shown]
    more = [Prose(f"And {counted(len(rest), 'more deck')}; --json lists them all.")]
    return [
        Table(["chance of playing it", "exactly", "deck"], rows, "><<"),
        *(more if rest else []),
    ]

"""What is found out about a user's game."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from warchain.custom.game import LOOP
from warchain.game.deck import Deck
from warchain.result import SCHEMA, counted, fields_text, plain_fields
from warchain.support.digits import cells, chance_text
from warchain.support.quantity import Quantity
from warchain.support.report import Prose, Report, Table, as_html, as_text
from warchain.version import __version__

UNDECIDED = "undecided"
_OUTCOMES_IN_REPR = 6


def in_order(outcomes: Iterable[str]) -> list[str]:
    """The names in alphabetical order, then "loop" in any case, then "undecided" if it is there."""
    return sorted({*outcomes, LOOP}, key=lambda name: (name == UNDECIDED, name == LOOP, name))


@dataclass(frozen=True, kw_only=True)
class CustomLoop:
    """A deal of your own game that never ends.

    Attributes
    ----------
    hands : tuple of tuple of int
        The deal, as the step first gets it.
    entry : int
        The rounds played before the first state that comes back.
    period : int
        The rounds after which that state comes back.
    """

    hands: tuple[tuple[int, ...], ...]
    entry: int
    period: int


@dataclass(frozen=True, kw_only=True, repr=False)
class CustomResult:
    """The odds of your own game. `print` shows them as a table, and `to_dict` gives JSON.

    Attributes
    ----------
    deck : Deck
        The cards in play.
    players : int
        How many hands were dealt.
    method : {"census", "rational", "certified", "sampled"}
        The first two are exact, "certified" gives proved bounds, and "sampled" 95% intervals.
    outcomes : dict of str to Quantity
        The chance of each outcome that the step returned, and of "loop": a game that never ends.
        A sample with undecided games also has "undecided", and its upper bounds allow for them.
    mean_rounds : Quantity or None
        The mean number of calls of the step in the games that end. None if none does.
    counts : dict of str to int, or None
        How many deals of a census, or games of a sample, had each outcome.
    deals, states : int or None
        How many equally likely deals there are, and how many states they lead to, themselves
        included. None for a sample.
    games, undecided, max_rounds : int or None
        How many games a sample has, and how many had neither ended nor been proved to loop after
        `max_rounds` rounds.
    seed : int or None
        A sample's seed. Pass it as `rng` to repeat the run.
    partial : bool
        Whether Ctrl-C stopped the sample early.
    """

    deck: Deck
    players: int
    method: str
    outcomes: dict[str, Quantity]
    mean_rounds: Quantity | None
    counts: dict[str, int] | None = None
    deals: int | None = None
    states: int | None = None
    games: int | None = None
    undecided: int | None = None
    max_rounds: int | None = None
    seed: int | None = None
    partial: bool = False

    def to_dict(self) -> dict[str, Any]:
        """The attributes, made of the types that `json.dumps` takes."""
        return {"schema": SCHEMA, "version": __version__} | plain_fields(self)

    def __str__(self) -> str:
        return as_text(self._report())

    def __repr__(self) -> str:
        chances = [
            f"{name!r}: {chance_text(chance, self.method == 'sampled')}"
            for name, chance in self.outcomes.items()
        ]
        if len(chances) > _OUTCOMES_IN_REPR:
            chances[_OUTCOMES_IN_REPR:] = ["..."]
        head = fields_text(self, ("deck", "method", "games", "seed"))
        return f"CustomResult({head}, outcomes={{{', '.join(chances)}}})"

    def _repr_html_(self) -> str:
        return as_html(self._report())

    def _report(self) -> Report:
        chain = f"a Markov chain of {counted(self.states or 0, 'state')}"
        sample = f"Sampled: {counted(self.games or 0, 'game')}, seed {self.seed}"
        how, known = {
            "census": (f"Exact: a census of {counted(self.deals or 0, 'deal')}", "exactly"),
            "rational": (f"Exact: {chain}, solved in fractions and checked", "exactly"),
            "certified": (f"Certified: {chain}, solved in floats", "proved bounds"),
            "sampled": (sample + " (PARTIAL: interrupted)" * self.partial, "95% interval"),
        }[self.method]
        rows = [[name, *cells(chance, percent=True)] for name, chance in self.outcomes.items()]
        report: Report = [
            f"Deck: {self.deck} ({self.deck.cards} cards), {self.players} players\n{how}",
            Table(["outcome", "probability", known], rows, "<><"),
            "No game ended."
            if self.mean_rounds is None
            else Table(
                ["games that end", "rounds", known], [["mean", *cells(self.mean_rounds)]], "<><"
            ),
        ]
        if self.undecided:
            note = (
                f"{counted(self.undecided, 'game')} had neither ended nor been proved to loop "
                f"after {self.max_rounds:,} rounds. The upper bounds allow for undecided games, "
                "and the mean leaves them out. Raise max_rounds to play on."
            )
            report.append(Prose(note))
        return report

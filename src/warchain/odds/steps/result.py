"""What is found out about a game of steps."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from warchain.game.deck import Deck
from warchain.odds.base import OddsResult, length_report, length_sentences
from warchain.reports.digits import cells, chance_text
from warchain.reports.quantity import Quantity
from warchain.reports.report import Prose, Report, Table, as_html, as_text
from warchain.result import SCHEMA, counted, fields_text, how_ended, plain_fields
from warchain.version import __version__

LOOP, UNDECIDED = "loop", "undecided"
_OUTCOMES_IN_REPR = 6


def in_order(outcomes: Iterable[str], first: Sequence[str]) -> list[str]:
    """`first`, any other names in alphabetical order, "loop", and "undecided" if it is there."""
    others = {*outcomes, LOOP} - {*first}
    return [*first, *sorted(others, key=lambda name: (name == UNDECIDED, name == LOOP, name))]


@dataclass(frozen=True, kw_only=True, repr=False)
class CustomResult(OddsResult):
    """The odds of your own game. `print` shows them as a table, and `to_dict` gives JSON.

    `OddsResult` lists the inherited fields, such as `mean_rounds`, `quantiles` and `counts`. A
    round is one call of the step.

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
    lengths : dict of int to Quantity or int
        The chance of ending in each round or, in a sample, how many games did.
    left_over : Quantity or None
        The chance of ending after the last round in `lengths`. None for a sample.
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
    outcomes: dict[str, Quantity]
    lengths: dict[int, Quantity] | dict[int, int]
    left_over: Quantity | None = None
    deals: int | None = None
    states: int | None = None
    games: int | None = None
    undecided: int | None = None
    max_rounds: int | None = None
    seed: int | None = None
    partial: bool = False

    @property
    def which_ended(self) -> str:
        """What follows "games that end" to say which games are meant."""
        return how_ended(None, None, bool(self.undecided), self.max_rounds)

    def to_dict(self) -> dict[str, Any]:
        """The attributes, made of the types that `json.dumps` takes."""
        return {"schema": SCHEMA, "version": __version__} | plain_fields(self)

    def __str__(self) -> str:
        return as_text(self._report())

    def __repr__(self) -> str:
        chances = [
            f"{name!r}: {chance_text(chance, self.is_sampled)}"
            for name, chance in self.outcomes.items()
        ]
        if len(chances) > _OUTCOMES_IN_REPR:
            chances[_OUTCOMES_IN_REPR:] = ["..."]
        head = fields_text(self, ("deck", "method", "games", "seed"))
        return f"CustomResult({head}, outcomes={{{', '.join(chances)}}})"

    def _repr_html_(self) -> str:
        return as_html(self._report())

    def _how_known(self) -> str:
        if self.is_sampled:
            stopped = " (PARTIAL: interrupted)" if self.partial else ""
            return f"Sampled: {counted(self.games or 0, 'game')}, seed {self.seed}{stopped}"
        if self.method == "census":
            return f"Exact: a census of {counted(self.deals or 0, 'deal')}"
        chain = f"a Markov chain of {counted(self.states or 0, 'state')}"
        if self.method == "rational" and self.finished is not None:
            return f"Exact: {chain}, followed round by round in fractions"
        if self.method == "rational":
            return f"Exact: {chain}, solved in fractions and checked"
        return f"Certified: {chain}, solved in floats"

    def _report(self) -> Report:
        deck = f"Deck: {self.deck} ({self.deck.cards} cards), {self.players} players"
        return [
            f"{deck}\n{self._how_known()}",
            self._outcomes({name: name for name in self.outcomes}),
            *(length_report(self) or length_sentences(self)),
            *map(Prose, self._unfinished("max_rounds")),
        ]

    def _outcomes(self, labels: Mapping[str, str]) -> Table:
        rows = [[text, *cells(self.outcomes[name], percent=True)] for name, text in labels.items()]
        return Table(["outcome", "probability", self.bounds_title], rows, "<><")

    def _unfinished(self, max_rounds: str) -> Iterator[str]:
        """`max_rounds` is that budget's name."""
        if self.undecided:
            yield (
                f"{counted(self.undecided, 'game')} had neither ended nor been proved to loop "
                f"after {self.max_rounds:,} rounds. The upper bounds allow for undecided games. "
                f"Raise {max_rounds} to play on."
            )

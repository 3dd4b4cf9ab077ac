"""The result of one game."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import ClassVar

from warchain.game.chance import Stream
from warchain.game.deal import Deal
from warchain.game.setup import set_up
from warchain.game.whole_game import cards_won, rounds_of
from warchain.result import PERIOD, UNITS, Result, cap_line, counted, heading
from warchain.support.report import Report

Names = tuple[str, ...]


@dataclass(frozen=True)
class TracedRound:
    """One round of a game.

    Attributes
    ----------
    round : int
        Its number, counted from 1.
    stages : tuple of pairs of tuples of str
        What P1 and P2 laid at first, and then in each stage of a war, with the face-up card last.
    winner : str or None
        "p1" or "p2"; "none" if nobody won it; None if the game ended in mid-war.
    won : tuple of str
        The cards won, in the order picked up.
    after : str
        The hands after it, written as a deal is.
    """

    round: int
    stages: tuple[tuple[Names, Names], ...]
    winner: str | None
    won: Names
    after: str


@dataclass(frozen=True, kw_only=True, repr=False)
class PlayResult(Result):
    """How one game went.

    It also has the attributes of `Result`.

    Attributes
    ----------
    outcome : str
        "p1", "p2", "draw", "loop" or "undecided".
    rounds, comparisons, flips : int or None
        The game's length in rounds, in comparisons of face-up cards, and in flips, where a flip
        lays one card from each hand. They are None for a loop.
    entry, period : int or None
        For a loop, the rounds before its cycle, and the rounds in it.
    cycle : str or None
        For a loop, the name of its cycle.
    max_rounds : int
        The most rounds that the game was allowed.
    cap : int or None
        The rounds after which a game was stopped, if the question said.
    capped_as : str or None
        What a game that was stopped there counts as.
    capped : bool
        Whether this game was stopped there.
    """

    outcome: str
    rounds: int | None
    comparisons: int | None
    flips: int | None
    entry: int | None
    period: int | None
    cycle: str | None
    max_rounds: int
    cap: int | None = None
    capped_as: str | None = None
    capped: bool = False

    _IN_REPR: ClassVar[tuple[str, ...]] = ("outcome", "rounds", "entry", "period", "seed")

    def trace(self) -> Iterator[TracedRound]:
        """Replay the game round by round; a loop, until its first state recurs."""
        setup = set_up(None, self.rules, self.deal)
        write = setup.variant.write
        played = rounds_of(setup.start, setup.variant, Stream(self.seed or 0))
        length = self.rounds or (self.entry or 0) + (self.period or 0)
        for number, this in enumerate(islice(played, length), 1):
            after = setup.variant.deal(this.after)
            if this.unfinished and self.rules.fault == "none":  # its cards are still on the table
                after = Deal._trusted(after.p1, after.p2, after.piles, lost=())
            yield TracedRound(
                round=number,
                stages=tuple((write(a.down + a.up), write(b.down + b.up)) for a, b in this.stages),
                winner=None if this.unfinished else this.winner_name,
                won=write(this.won),
                after=str(after).strip(),
            )

    def _report(self) -> Report:
        return [opening(self), verdict(self)]


def opening(result: PlayResult) -> str:
    seed = "" if result.seed is None else f"\nSeed:  {result.seed}"
    return (
        heading(result.deck, result.rules, result.deal)
        + cap_line(result.cap, result.capped_as)
        + seed
    )


def verdict(result: PlayResult) -> str:
    if result.entry is not None and result.period is not None:
        state = f"the state after {counted(result.entry, 'round')}" if result.entry else "the deal"
        return (
            f"The game never ends: {state} recurs every {counted(result.period, 'round')}.\n"
            f"Entry {result.entry:,}, period {result.period:,}, cycle {result.cycle}.\n{PERIOD}"
        )
    what = {"p1": "P1 wins", "p2": "P2 wins", "draw": "A draw", "undecided": "Undecided"}
    text = (
        f"{what[result.outcome]} after {counted(result.rounds or 0, 'round')} "
        f"({counted(result.comparisons or 0, 'comparison')}, {counted(result.flips or 0, 'flip')})."
    )
    if result.rules.one_pass:
        setup = set_up(None, result.rules, result.deal)
        p1, p2 = cards_won(setup.start, setup.variant, result.rounds or 0)
        text += f"\nP1 has won {counted(p1, 'card')}, and P2 {p2}."
    if result.capped:
        text += "\nThe game was still going, and the cap stopped it."
    elif result.outcome == "undecided":
        text += "\nThat is not a loop: the game may yet end. Raise --max-rounds to play on."
    return f"{text}\n{UNITS}"

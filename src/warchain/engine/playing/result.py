"""The result of one game."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import ClassVar

from warchain import limits
from warchain.engine import stalemate
from warchain.game.chance import Stream
from warchain.game.deal import hands_text, unchecked_deal
from warchain.game.many_players import Stage, rounds_among, typed_position
from warchain.game.setup import set_up
from warchain.game.variant import Variant
from warchain.game.whole_game import cards_won, rounds_of
from warchain.reports.report import Details, Report
from warchain.result import PERIOD, UNITS, Result, counted, heading

Names = tuple[str, ...]


@dataclass(frozen=True)
class TracedRound:
    """One round of a game.

    Attributes
    ----------
    round : int
        Its number, counted from 1.
    stages : tuple of tuples of tuples of str
        What each player laid at first, and then in each stage of a war, with the face-up card last.
    winner : str or None
        "p1", "p2" and so on; "none" if nobody won it; None if the game ended in mid-war.
    won : tuple of str
        The cards won, in the order picked up.
    after : str
        The hands after it, written as a deal is.
    forfeited : tuple of tuple of str
        With more than two players, the cards that each gave up on leaving a war. They are the last
        that the player laid in `stages`, and are all face down.
    """

    round: int
    stages: tuple[tuple[Names, ...], ...]
    winner: str | None
    won: Names
    after: str
    forfeited: tuple[Names, ...] = ()


@dataclass(frozen=True, kw_only=True, repr=False)
class PlayResult(Result):
    """How one game went.

    It also has the attributes of `Result`.

    Attributes
    ----------
    outcome : str
        "p1", "p2" and so on, "draw", "loop" or "undecided".
    players : int
        How many played. With more than two, `comparisons`, `flips` and `cycle` are None.
    rounds, comparisons, flips : int or None
        The game's length in rounds, in comparisons of face-up cards, and in flips, where a flip
        lays one card from each hand. They are None for a loop.
    entry, period : int or None
        For a loop, the rounds before its cycle, and the rounds in it. They are None for a
        stalemate in which no state was found to recur.
    cycle : str or None
        For a loop, the name of its cycle, if it has a period.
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
    players: int = 2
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
        """Replay the game round by round; a loop, until its first state recurs.

        A stalemate with no known period is replayed for 1,000 rounds, or `max_rounds` if fewer.
        """
        if self.players > 2:
            yield from _trace_among_many(self)
            return
        setup = set_up(None, self.rules, self.deal)
        write = setup.variant.write
        played = rounds_of(setup.start, setup.variant, Stream(self.seed or 0))
        for number, this in enumerate(islice(played, traced_rounds(self)), 1):
            after = setup.variant.deal(this.after)
            # An unfinished round's cards are still on the table.
            if this.unfinished and not self.rules.fault.endswith("lost"):
                after = unchecked_deal(after.p1, after.p2, after.piles, lost=())
            yield TracedRound(
                round=number,
                stages=tuple((write(a.down + a.up), write(b.down + b.up)) for a, b in this.stages),
                winner=None if this.unfinished else this.winner_name,
                won=write(this.won),
                after=str(after).strip(),
            )

    def _report(self) -> Report:
        return [opening(self), verdict(self)]


def _trace_among_many(result: PlayResult) -> Iterator[TracedRound]:
    assert result.deal is not None
    variant, seats = result.question.variant, range(result.players)
    start = typed_position(result.deal, variant)
    played = rounds_among(start, result.rules, Stream(result.seed or 0))
    for number, this in enumerate(islice(played, traced_rounds(result)), 1):
        forfeited = {
            seat: cards
            for down, up in this.stages
            for seat, cards in down.items()
            if seat not in up
        }
        yield TracedRound(
            round=number,
            stages=tuple(tuple(_laid(s, seat, variant) for seat in seats) for s in this.stages),
            winner="none" if this.winner is None else f"p{this.winner + 1}",
            won=variant.write(this.won),
            after=hands_text(*(map(variant.write, cards) for cards in this.after)),
            forfeited=tuple(variant.write(forfeited.get(seat, ())) for seat in seats),
        )


def _laid(stage: Stage, seat: int, variant: Variant) -> Names:
    up = (stage.up[seat],) if seat in stage.up else ()
    return variant.write(stage.down.get(seat, ()) + up)


def is_bare_stalemate(result: PlayResult) -> bool:
    """Whether it is a loop for no other known reason than that it is a stalemate."""
    return result.outcome == "loop" and result.period is None


def traced_rounds(result: PlayResult) -> int:
    if is_bare_stalemate(result):
        return min(result.max_rounds, limits.TRACED_STALEMATE)
    return result.rounds or (result.entry or 0) + (result.period or 0)


def opening(result: PlayResult) -> Details:
    assert result.deal is not None
    seed = "" if result.seed is None else f"Seed:  {result.seed}"
    return heading(result.question.with_deal(result.deal), more=seed)


def verdict(result: PlayResult) -> str:
    if result.entry is not None and result.period is not None:
        state = f"the state after {counted(result.entry, 'round')}" if result.entry else "the deal"
        cycle = f", cycle {result.cycle}" if result.cycle else ""
        return (
            f"The game never ends: {state} recurs every {counted(result.period, 'round')}.\n"
            f"Entry {result.entry:,}, period {result.period:,}{cycle}.\n{PERIOD}"
        )
    if is_bare_stalemate(result):
        reason = stalemate.reason(set_up(None, result.rules, result.deal))
        return (
            f"The game never ends, because {reason} Both players hold them.\n"
            "Such a game is a stalemate. No state was found that is certain to recur, so this loop "
            "has no known entry or period."
        )
    no_winner = {"draw": "A draw", "undecided": "Undecided"}
    what = no_winner.get(result.outcome, f"{result.outcome.upper()} wins")
    text = f"{what} after {counted(result.rounds or 0, 'round')}"
    if result.comparisons is not None and result.flips is not None:
        text += f" ({counted(result.comparisons, 'comparison')}, {counted(result.flips, 'flip')})"
    text += "."
    if result.rules.one_pass:
        setup = set_up(None, result.rules, result.deal)
        p1, p2 = cards_won(setup.start, setup.variant, result.rounds or 0)
        text += f"\nP1 has won {counted(p1, 'card')}, and P2 {p2}."
    if result.capped:
        text += "\nThe game was still going, and the cap stopped it."
    elif result.outcome == "undecided":
        text += (
            f"\nNo loop was found within {counted(result.max_rounds, 'round')}, so the game may "
            "yet end or loop. Raise --max-rounds to play on."
        )
    return f"{text}\n{UNITS}" if result.players == 2 else text

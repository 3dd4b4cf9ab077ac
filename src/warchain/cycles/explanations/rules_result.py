"""Why a rule set ties as often as it does: the figures, and the report that is made of them."""

from collections.abc import Callable
from dataclasses import dataclass

from warchain.cycles.explanations import cause_text, loop_text, rate_text
from warchain.cycles.explanations.deal_result import DealExplanation
from warchain.cycles.explanations.figures import Cause, LoopKind, Pass, TieRate, count_loops
from warchain.cycles.explanations.locks import Lock
from warchain.cycles.explanations.rate_text import Hint
from warchain.game.setup import Setup
from warchain.reports.quantity import Quantity
from warchain.reports.report import Heading, Prose, Report
from warchain.result import Result, counted, heading

TIES = "Draws and loops"
LOCKS = "Locks: winning in turn for ever"
KINDS = "Loops by kind"
ALTERNATION = "Do the players win in turn?"
CHANGES = "One rule changed at a time"
DECKS = "Smaller decks"


@dataclass(frozen=True, kw_only=True, repr=False)
class RulesExplanation(Result):
    """Why a rule set ties as often as it does.

    It also has the attributes of `Result`.

    Attributes
    ----------
    method : str
        Always "sampled".
    games, max_rounds : int
        The size of the sample, and the most rounds that a game was allowed.
    games_asked : int or None
        The size that was asked for, or None if it was left to `explain`.
    counts : dict of str to int
        How many games had each outcome. A stalemate counts as a loop.
    p1, p2 : Quantity
        The chance that each player wins.
    draw, loop, tie : Quantity
        The chance of a draw, of a loop, and of either. Stalemates count at their exact share, and
        not as often as they were dealt.
    solved : TieRate or None
        The exact rates, if the deck is small enough to solve. The report then gives these.
    stalemate : Quantity or None
        The exact share of deals that cannot end, since both players hold cards of the top rank
        and nothing can capture those. It is None if there are none.
    causes : tuple of Cause
        Why games loop, draw or end. Each has passed a test against `changes`.
    cap : int or None
        The round after which a simulator gives up, if one was given.
    cut_off, capped_tie : Quantity or None
        With a cap, the chance that a game ends only after it, and the tie rate that such a
        simulator would report.
    periods : dict of int to int
        How many loops had each period. Stalemates are not played, so they are left out of this,
        and of the loops examined.
    kinds : tuple of LoopKind
        The loops examined, commonest kind first.
    locks : tuple of Lock
        Each hand size at which the players can win in turn for ever with no war, by the lock
        theorem. It is empty if there is none, or if the theorem does not apply.
    locked : Quantity or None
        The share of loops that are locks, if the theorem applies and loops were examined.
    locks_need : str or None
        If the theorem does not apply, what it needs that this game lacks.
    stacking : (str, str)
        In words, the order in which P1 and P2 play the two cards of a won battle, or "never".
    pass_rounds : int
        The rounds in a pass: half the deck, and at least 2.
    passes : tuple of Pass
        How winning in turn builds up.
    changes, decks : tuple of TieRate
        The ties with one rule changed at a time, and of smaller decks.
    example : DealExplanation or None
        A loop of the commonest kind.
    """

    method: str = "sampled"
    games: int
    games_asked: int | None = None
    max_rounds: int
    counts: dict[str, int]
    p1: Quantity | None = None
    p2: Quantity | None = None
    draw: Quantity
    loop: Quantity
    tie: Quantity
    solved: TieRate | None = None
    stalemate: Quantity | None = None
    causes: tuple[Cause, ...] = ()
    cap: int | None
    cut_off: Quantity | None
    capped_tie: Quantity | None
    periods: dict[int, int]
    kinds: tuple[LoopKind, ...]
    locks: tuple[Lock, ...] = ()
    locked: Quantity | None = None
    locks_need: str | None = None
    stacking: tuple[str, str]
    pass_rounds: int
    passes: tuple[Pass, ...]
    changes: tuple[TieRate, ...]
    decks: tuple[TieRate, ...]
    example: DealExplanation | None

    _IN_REPR = ("deck", "rules", "games", "seed", "p1", "p2", "tie")

    def _report(self) -> Report:
        how = f"Sampled: {counted(self.games, 'game')}, seed {self.seed}"
        report: Report = [
            Prose(rate_text.answer(own_rate(self))),
            *reasons(self),
            Heading("The game"),
            heading(self.question, more=how),
        ]
        for title, parts in evidence(self).items():
            report += [Heading(title), *parts]
        return report


def setup_of(result: RulesExplanation) -> Setup:
    return Setup.of(result.question)


def own_rate(result: RulesExplanation) -> TieRate:
    """The best that is known of the rules as they are."""
    return result.solved or TieRate(
        label=str(result.deck),
        method=result.method,
        tie=result.tie,
        loop=result.loop,
        games=result.games,
        undecided=result.counts["undecided"],
        draw=result.draw,
    )


def reasons(result: RulesExplanation) -> list[str]:
    """A paragraph on each cause, with its test."""
    own, setup = own_rate(result), setup_of(result)
    return cause_text.paragraphs(result.causes, setup, own, result.changes, result.kinds)


def evidence(
    result: RulesExplanation, power: Callable[[int], str] = " x 10^{}".format
) -> dict[str, Report]:
    """The sections that have something to say, by title. `power` writes a power of ten."""
    own = own_rate(result)
    ties = rate_text.ties(own, result.counts, result.max_rounds, result.stalemate)
    sections = {
        TIES: [*ties, *_under_cap(result)],
        LOCKS: _locks(result, power),
        KINDS: loop_text.kinds_report(
            result.kinds, result.rules, bool(result.locks), bool(result.stalemate)
        ),
        ALTERNATION: loop_text.alternation_report(
            setup_of(result).variant, result.pass_rounds, result.passes
        ),
        CHANGES: rate_text.changes(own, result.changes),
        DECKS: rate_text.decks(own, result.decks),
    }
    if result.example:
        command = f'warchain explain "{result.example.deal}" {result.rules.flags}'.strip()
        hint = Hint(f"To see one loop of the commonest kind taken apart, run:\n{command}")
        (sections[KINDS] or sections[LOCKS]).append(hint)
    return {title: parts for title, parts in sections.items() if parts}


def _under_cap(result: RulesExplanation) -> Report:
    if result.cap is None or result.cut_off is None or result.capped_tie is None:
        return []
    return rate_text.under_cap(result.cap, result.cut_off, result.capped_tie, result.counts)


def _locks(result: RulesExplanation, power: Callable[[int], str]) -> Report:
    if result.locks_need:
        return [Prose(f"The lock theorem does not apply: it needs {result.locks_need}.")]
    examined = count_loops(result.kinds)
    parts = loop_text.locks_report(result.locks, result.locked, examined, power)
    if result.stalemate and examined:
        parts.append(Prose("The loops examined are those that are not stalemates."))
    return parts

"""Each cause in words, followed by the test that it passed."""

from collections.abc import Sequence

from warchain.cycles.explanations.causes import may_shuffle
from warchain.cycles.explanations.figures import (
    Cause,
    LoopKind,
    TieRate,
    count_loops,
    count_loops_in_turn,
)
from warchain.cycles.explanations.rate_text import Hint, at_least, how_known, percent
from warchain.cycles.explanations.stacking import stacking
from warchain.engine import stalemate
from warchain.game.changes import Change, changes_by_flag
from warchain.game.setup import Setup
from warchain.reports.quantity import Quantity, exactly, short_fraction
from warchain.reports.report import Prose
from warchain.result import counted

_SUBJECTS = {"loop": "the games that never end", "draw": "the draws", "end": "games ending"}


def headline(own: TieRate) -> list[str]:
    """What most needs explaining: loops, draws or both, or else why games end."""
    subjects = []
    if own.loop.value:
        subjects.append("loop")
    if own.draw.value > max(0.01, own.loop.value / 10):
        subjects.append("draw")
    return subjects or ["end"]


def paragraphs(
    causes: Sequence[Cause],
    setup: Setup,
    own: TieRate,
    rates: Sequence[TieRate],
    kinds: Sequence[LoopKind],
) -> list[str]:
    changes = changes_by_flag(setup)
    rate_of = {rate.label: rate for rate in rates}
    parts: list[str] = []
    for cause in causes:
        change, rate = changes[cause.change], rate_of[cause.change]
        opening = _opening(cause, setup, own, rate)
        parts += [
            Prose(f"{opening} {_claim(cause, setup, change, kinds)}"),
            Prose(_test(cause, change, rate)),
            Hint(f"That change is {change.flag}."),
        ]
    explained = {cause.explains for cause in causes}
    for missing in (each for each in headline(own) if each not in explained):
        parts.append(Prose(f"These figures do not single out a cause of {_SUBJECTS[missing]}."))
    return parts


def is_main(cause: Cause, setup: Setup, own: TieRate, changed: TieRate) -> bool:
    """Whether a cause of loops or draws is shown to be behind over half of them."""
    before: Quantity = getattr(own, cause.explains)
    after: Quantity = getattr(changed, cause.explains)
    if cause.name == "stalemate":
        return before.high is not None and 2 * stalemate.share(setup) > before.high
    return after.high is not None and 2 * after.high < before.value


def _opening(cause: Cause, setup: Setup, own: TieRate, changed: TieRate) -> str:
    if cause.explains == "end":
        return "One reason why games end is"
    which = "The main" if is_main(cause, setup, own, changed) else "One"
    return f"{which} cause of {_SUBJECTS[cause.explains]} is"


def _claim(cause: Cause, setup: Setup, change: Change, kinds: Sequence[LoopKind]) -> str:
    """The rest of the opening sentence, and how the cause works."""
    rules = setup.variant.rules
    match cause.name:
        case "stalemate":
            return _stalemate(setup)
        case "opposite-orders":
            return _opposite_orders(setup, kinds)
        case "fixed-order" if may_shuffle(rules):
            return (
                "that play can reach hands at which these rules call for no shuffle. If all the "
                "cards come back to an earlier order with no shuffle in between, the same rounds "
                "repeat for ever."
            )
        case "fixed-order":
            return (
                "that nothing is shuffled after the deal. So once all the cards come back to an "
                "earlier order, the same rounds repeat for ever."
            )
        case "equal-winnings":
            return (
                "that the hands are played only once. The game is drawn whenever that leaves both "
                "players having won the same number of cards."
            )
        case "one-short":
            return "the rule that a game is drawn as soon as either player runs short in a war."
        case "both-short":
            return "that equal cards can leave both players with too few to go on."
        case "one-pass":
            return "that won cards are never played again, so the hands must run out."
        case "shuffling":
            return (
                "the shuffling. If the cards went back in a fixed order, they could return to an "
                "earlier order and repeat the same rounds for ever. A shuffle breaks any such "
                "pattern, so luck can go on until one player is beaten."
            )
        case "same-order":
            return (
                "the order in which won cards are picked up. Take the pair of cards won in a "
                f"round. Either player will play them again {stacking(rules, 0)}. So high cards "
                "come to meet other high cards, and some must lose. That keeps the players from "
                "settling into winning in turn."
            )
    return f"this rule: “{change.old_words}”"


def _stalemate(setup: Setup) -> str:
    share = stalemate.share(setup)
    enough = "one" if stalemate.cards_needed(setup.variant) == 1 else "two"
    return (
        f"that {stalemate.reason(setup)} So if each player is dealt at least {enough} of them, "
        "neither can ever lose, in whatever order the cards are picked up. Such a game is called "
        f"a stalemate. Exactly {short_fraction(share)} of all deals are stalemates, which is "
        f"{percent(exactly(share))}."
    )


def _opposite_orders(setup: Setup, kinds: Sequence[LoopKind]) -> str:
    rules = setup.variant.rules
    examined = counted(count_loops(kinds), "endless game")
    others = " that are not stalemates" if stalemate.share(setup) else ""
    in_turn = count_loops_in_turn(kinds)
    return (
        "the order in which won cards are picked up. Take the pair of cards won in a round. P1 "
        f"will play them again {stacking(rules, 0)}, but P2 {stacking(rules, 1)}. So high cards "
        "come to meet low ones, until the players win in turn for ever and neither runs out. A "
        f"close look at {examined}{others} showed that {in_turn:,} went that way."
    )


def _test(cause: Cause, change: Change, rate: TieRate) -> str:
    outcome = "draw" if cause.explains == "draw" else "loop"
    share = getattr(rate, outcome)
    what = {"draw": "end in a draw", "loop": "never end"}[outcome]
    moves = "rises to" if cause.explains == "end" else "falls to"
    return (
        f"To test that, {change.clause} The share of games that {what} then "
        f"{moves} {at_least(share, rate)} ({how_known(share, rate)})."
    )

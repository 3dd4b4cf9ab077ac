"""What a lesson adds to the report on some rules, for someone who has never played."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from warchain.cycles.explanations.cards import card_words, listed, order_of_ranks
from warchain.cycles.explanations.cause_text import headline
from warchain.cycles.explanations.causes import difficulty
from warchain.cycles.explanations.figures import TieRate, clearly_above, fewest_ties_first
from warchain.cycles.explanations.rate_text import percent, without_loops
from warchain.cycles.explanations.rules_result import RulesExplanation, setup_of
from warchain.cycles.explanations.stacking import HIGH_FIRST, picked_up_first, stacking
from warchain.game.changes import changes_by_flag, rule_sentences
from warchain.game.rules import Rules
from warchain.game.setup import Setup
from warchain.result import counted

# These can wait for the rules in full, as long as they are the standard ones.
_FINE_PRINT = ("layout", "newest-first", "short", "both-short")
_IN_ORDER_OF_RANKS = ("ace-low", "low-beats-high")


class Pairs(NamedTuple):
    """Why pairs that the two players play back in opposite orders are won in turn."""

    high: str  # the player who plays the high card first
    low: str
    story: str  # of a king that beat a 3, and a queen that beat a 4
    moral: str


def title(own: TieRate) -> str:
    match headline(own):
        case ["end"] if own.undecided:
            return "Do these games of War end?"
        case ["end"]:
            return "Why these games of War end"
        case ["loop"]:
            share, what = own.loop, "never end"
        case ["draw"]:
            share, what = own.draw, "end in a draw"
        case _:
            share, what = own.tie, "have no winner"
    if share.value == 1 and share.exact is None:  # a sample cannot show that all do
        return f"Why these games of War {what}"
    whole = round(Fraction(share.value) * 100)
    text = f"{whole}%" if 10 <= whole < 100 else percent(share)
    if own.undecided:
        text = f"at least {text}"
    return f"Why {text} of these games of War {what}"


def opening(setup: Setup) -> str:
    """The game. Every rule that has an effect, but for the fine print, is in its own words."""
    sentences, standard = rule_sentences(setup.variant.rules), rule_sentences(Rules())
    first = sentences.pop("round")
    left_out = {option for option in _FINE_PRINT if sentences.get(option) == standard[option]}
    if "both-short" not in left_out:
        left_out.discard("short")  # the one sentence leans on the other
    left_out.update(_IN_ORDER_OF_RANKS)
    rest = [text for option, text in sentences.items() if option not in left_out]
    return " ".join([_dealing(setup), first, order_of_ranks(setup.variant), *rest])


def _dealing(setup: Setup) -> str:
    cards, (p1, p2) = setup.variant.deck.cards, map(len, setup.start.hands)
    text = f"War is a card game for two players, who share {cards} shuffled cards face down."
    if setup.held:
        held = listed([card_words(name) for name in setup.variant.write(setup.held)])
        return f"{text} The first gets {counted(p1, 'card')}, which must include these: {held}."
    return text if p1 == p2 else f"{text} The first gets {p1}, and the second {p2}."


def pairs(rules: Rules) -> Pairs:
    high, low = ("P1", "P2") if stacking(rules, 0) == HIGH_FIRST else ("P2", "P1")
    first = "P2" if picked_up_first(rules) else "P1"
    pile = ", and a pile is played back from its last card" if rules.discard == "reversed" else ""
    story = (
        f"Say {high}'s king beats a 3, and then {low}'s queen beats a 4. Each time, {first}'s card "
        f"is picked up first{pile}. So {high} will play the king and then the 3, but {low} will "
        "play the 4 and then the queen. Here those two pairs come up together."
    )
    moral = (
        "Each player wins one round and loses one, so neither gets ahead. And the new pairs are "
        "picked up in just the same way, ready to do it again. When every card in both hands is "
        "caught in this pattern, the game can never end."
    )
    return Pairs(high, low, story, moral)


def changes_in_words(result: RulesExplanation) -> dict[TieRate, str]:
    """Each change that has an effect, fewest ties first."""
    changes = changes_by_flag(setup_of(result))
    return {
        rate: changes[rate.label].words
        for rate in fewest_ties_first(result.changes)
        if changes[rate.label].has_effect
    }


def cures(own: TieRate, rates: Iterable[TieRate]) -> list[TieRate]:
    """The changes that clearly lower the share of loops.

    Those that leave the fewest games unfinished come first, and of those the easiest.
    """
    lower = (rate for rate in rates if clearly_above(own.loop, rate.loop))
    return sorted(
        lower, key=lambda rate: (rate.loop.value + rate.undecided_share, difficulty(rate.label))
    )


def cures_text(rates: Sequence[TieRate], tried: int) -> str:
    """`rates` are those of the cures, out of so many changes."""
    text = (
        f"Of {counted(tried, 'change')} to a single rule, {len(rates) or 'none'} clearly lowered "
        "the share of games that never end."
    )
    if whole := without_loops(rates):
        sampled = any(rate.games for rate in whole)
        rare = ", though a sample can miss very rare ones" if sampled else ""
        text += f" With {len(whole)} of them, no such game was found{rare}."
    return text

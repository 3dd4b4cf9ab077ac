"""Choosing between the stored chain and the solver here, or refusing a job that suits neither.

The stored chain plays any rules, and gives fractions, lengths and wars. But it tries every way that
each round can go, and with shuffled hands that number can be worked out beforehand.
"""

import shlex
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from math import factorial, prod

import psutil

from warchain import limits
from warchain.engine.shortcuts import SPLIT_SOLVER
from warchain.engine.sizes import count_starts
from warchain.errors import InputError, LimitError
from warchain.game.deck import SIZES
from warchain.game.question import DEALING, Question
from warchain.game.rules import without_idle_options
from warchain.game.setup import Setup
from warchain.odds.shuffled_hands.rounds import Game
from warchain.reports.digits import size_text

_QUICK_SECONDS = 10


def in_play(setup: Setup) -> dict[int, int]:
    """How many there are of each card, lowest first. A typed deal may have lost some."""
    return dict(sorted(Counter(chain(*setup.start.hands)).items()))


def count_splits(setup: Setup) -> int:
    """With the two in which one player has every card."""
    return prod(count + 1 for count in in_play(setup).values())


def game_of(setup: Setup) -> Game:
    rules = setup.variant.rules
    return Game(tuple(in_play(setup).values()), rules.face_down, rules.short)


def stores_chain(setup: Setup, method: str | None, last: int | None) -> bool:
    """Whether the stored chain is the one to answer. `last` is the last round to list."""
    return _is_small(setup) or bool(_needing_chain(setup, method, last))


def is_quick(setup: Setup) -> bool:
    """Whether the job's size promises an answer in seconds."""
    if stores_chain(setup, None, None):
        return _is_small(setup)
    if _why_not(setup, None, None):
        return False
    from warchain.odds.shuffled_hands.cost import cost

    return cost(game_of(setup)).seconds <= _QUICK_SECONDS


def check_splits(setup: Setup, method: str | None, last: int | None, writes_rows: bool) -> None:
    """Refuse a job that is too large. One that `writes_rows` has a row for each split."""

    def why_not(setup: Setup) -> str | None:
        why, rows = _why_not(setup, method, last), count_splits(setup) - 2
        if why is None and writes_rows and rows > limits.DEAL_ROWS:
            return f"it needs {rows:,} rows, and --out writes at most {limits.DEAL_ROWS:,}"
        return why

    why = why_not(setup)
    if why is None:
        return
    question = setup.question
    advice = f"Sample this one with `{_simulate_command(question)}`"
    if largest := _largest_deck(question, why_not):
        advice = f"The largest deck that works is --deck {largest}. {advice}"
    raise LimitError(f"deck {question.deck} is too large: {why}.\n{advice}")


def _needing_chain(setup: Setup, method: str | None, last: int | None) -> list[str]:
    """The flags that only the stored chain can follow."""
    asked = {
        "--cap": setup.cap,
        "--wars": setup.wars,
        "--lengths": last,
        "--method rational": method == "rational",
    }
    rules = without_idle_options(setup.variant.rules)
    unplayed = [] if SPLIT_SOLVER.plays(rules) else SPLIT_SOLVER.unplayed(rules) or ["these rules"]
    return [*unplayed, *(flag for flag, value in asked.items() if value)]


def _is_small(setup: Setup) -> bool:
    return _chain_fits(setup, limits.SMALL_SPLIT_WAYS)


def _why_not(setup: Setup, method: str | None, last: int | None) -> str | None:
    """Why the job is too large, if it is."""
    if _is_small(setup):
        return None
    if flags := _needing_chain(setup, method, last):
        if method != "rational" and _chain_fits(setup, limits.STORED_SPLIT_WAYS):
            return None
        return f"with {' and '.join(flags)} its whole chain must be stored, and would not fit"
    if (splits := count_splits(setup)) > limits.SPLITS:
        ways = f"its cards can be shared out in {size_text(splits)} ways"
        return f"{ways}, and the limit is {limits.SPLITS:,}"
    game = game_of(setup)
    if game.cards > limits.SPLIT_CARDS:
        return f"shuffled hands are solved for at most {limits.SPLIT_CARDS} cards"
    from warchain.odds.shuffled_hands.cost import cost  # it loads scipy, which is slow

    needed, free = cost(game).memory, psutil.virtual_memory().available
    if needed > free:
        return f"it takes {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free"
    return None


def _chain_fits(setup: Setup, most_ways: int) -> bool:
    if setup.variant.deck.cards > limits.CHAIN_CARDS or count_starts(setup) > limits.CHAIN_STARTS:
        return False
    return count_splits(setup) <= limits.CHAIN_STATES and count_ways(setup) <= most_ways


def count_ways(setup: Setup) -> int:
    """About how many ways a round can go, over all the states.

    A way lays some matched pairs and some other cards, in order, and leaves the rest in any state.
    Each of those counts is a product over the ranks, so the ranks are added one at a time.
    """
    rules, counts = setup.variant.rules, in_play(setup).values()
    has_wars = rules.on_tie == "war"
    loses_pairs = rules.on_tie == "discard" or (has_wars and rules.fault == "tied-cards-lost")
    loses_any = has_wars and rules.fault in ("war-cards-lost", "face-down-lost")

    def states(cards: int) -> int:
        lost = range(0, cards + 1, 1 if loses_any else 2) if loses_any or loses_pairs else [0]
        return sum(cards - each + 1 for each in lost)

    # By the matched pairs and the other cards laid, with each of the two groups in no order.
    unordered = defaultdict(Fraction, {(0, 0): Fraction(1)})
    for count in counts:
        before, unordered = unordered, defaultdict(Fraction)
        for (matches, others), ways in before.items():
            for matched in range(count // 2 + 1 if has_wars else 1):
                for other in range(count - 2 * matched + 1):
                    share = Fraction(1, factorial(matched) * factorial(other))
                    left = states(count - 2 * matched - other)
                    unordered[matches + matched, others + other] += ways * share * left
    total, cards = 0, sum(counts)
    for matches in range(cards // 2 + 1):
        others = 2 + 2 * rules.face_down * matches
        if others + 2 * matches > cards and rules.short in ("lose", "draw"):
            break
        laid = min(others, cards - 2 * matches)
        total += int(unordered[matches, laid] * factorial(matches) * factorial(laid))
        if laid < others:  # a short player has laid their last card
            break
    return total


def _largest_deck(question: Question, why_not: Callable[[Setup], str | None]) -> str | None:
    """Of those that are named by their size. The deal and the dealing are left out."""
    jokers = f"+{question.deck.jokers}" if question.deck.jokers else ""
    undealt = question.changed(deal=None, **dict.fromkeys(question.dealing))
    for deck in (f"{size}{jokers}" for size in reversed(SIZES)):
        with suppress(InputError):  # the rules need more ranks
            if not why_not(Setup.of(undealt.changed(deck=deck))):
                return deck
    return None


def _simulate_command(question: Question) -> str:
    words = ["warchain", "simulate"]
    for name, value in question.stated(["deck", "deal", *DEALING, "cap", "capped-as"]).items():
        words += [f"--{name}", str(value)]
    return f"{shlex.join(words)} {question.rules.flags}" + " --wars" * question.wars

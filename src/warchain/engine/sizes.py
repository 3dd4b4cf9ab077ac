"""Refusing a job that is too large, before any work is done or any kernel loaded."""

from collections import Counter

from warchain import limits
from warchain.errors import LimitError
from warchain.game.rules import draws_at_random
from warchain.game.setup import Setup
from warchain.reports.digits import size_text


def described(setup: Setup) -> str:
    """What a refusal calls the job."""
    deck = setup.variant.deck
    if setup.deal is not None:
        return f"this deal of {deck.cards} cards"
    held = " with this holding" if setup.question.holding else ""
    return f"deck {deck}{held} ({size_text(setup.deals)} deals)"


def too_large(setup: Setup, why: str, instead: str = "`warchain simulate`") -> LimitError:
    rules = setup.variant.rules
    cards = setup.variant.deck.cards
    smaller = "2x2" if cards <= 6 else "3x2" if rules.random and cards <= 12 else "3x4"
    return LimitError(
        f"{described(setup)} is too large: {why}.\n"
        f"Sample it with {instead}, or try a smaller --deck such as {smaller}"
    )


def fits_census(setup: Setup) -> bool:
    return setup.deals <= limits.CENSUS_DEALS


def is_small(setup: Setup) -> bool:
    """Whether a census settles it in moments."""
    return setup.deals <= limits.SMALL_DECK_DEALS


def check_census(setup: Setup, instead: str) -> None:
    if not fits_census(setup):
        raise too_large(
            setup, f"a census of every deal takes at most {limits.CENSUS_DEALS:,}", instead
        )


def check_one_pass(setup: Setup) -> None:
    if setup.deal is None and setup.variant.deck.cards > limits.ONE_PASS_CARDS:
        raise LimitError(
            f"deck {setup.variant.deck} is too large: one pass is solved for at most "
            f"{limits.ONE_PASS_CARDS} cards.\nSample it with `warchain simulate`"
        )


def check_exact_census(setup: Setup, is_long_job: bool) -> None:
    """A job that has a checkpoint or a cluster may take as long as it likes."""
    if setup.deals > limits.COUNTED_DEALS:
        raise too_large(setup, f"a census can count at most {size_text(limits.COUNTED_DEALS)}")
    if not (is_long_job or fits_census(setup)):
        raise too_large(
            setup,
            f"a census of every deal takes at most {limits.CENSUS_DEALS:,}, "
            "unless it has a --checkpoint FILE or a --scheduler",
        )


def check_chain(setup: Setup) -> None:
    if setup.variant.deck.cards > limits.CHAIN_CARDS:
        raise too_large(setup, f"a chain takes at most {limits.CHAIN_CARDS} cards")
    if setup.shuffled in ("deck", "others") and (splits := _splits(setup)) > limits.CHAIN_STARTS:
        raise too_large(
            setup,
            f"its chain has {size_text(splits)} states before the first round, "
            f"and may have {limits.CHAIN_STARTS:,}",
        )


def count_starts(setup: Setup) -> int:
    """In how many different states a game can start."""
    if draws_at_random(setup.variant.rules):
        return _splits(setup) if setup.shuffled in ("deck", "others") else 1
    return setup.deals


def _splits(setup: Setup) -> int:
    """How many different hands P1 can be dealt, order aside."""
    hands = [1] + [0] * (len(setup.start.hands[0]) - len(setup.held))  # by cards added
    for copies in (Counter(setup.variant.cards) - Counter(setup.held)).values():
        hands = [sum(hands[max(size - copies, 0) : size + 1]) for size in range(len(hands))]
    return hands[-1]

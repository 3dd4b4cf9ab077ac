"""Reading a mixture: from decks and weights, a result, or a saved strategy."""

import math
import os
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any, TypeVar

from warchain import limits
from warchain.errors import InputError, LimitError
from warchain.points.decks import check_lengths, read_deck, read_number
from warchain.points.mixtures import Mixture, mix
from warchain.points.solve_result import SolveResult
from warchain.points.strategy_file import read_strategy_file
from warchain.result import counted
from warchain.support.parsing import file_path, quote

_Read = TypeVar("_Read")


def read_mixture(against: Any, weights: Any = None) -> Mixture:
    if weights is not None and isinstance(against, os.PathLike | SolveResult | Mapping):
        raise InputError("this mixture has its own weights; leave the others out")
    if isinstance(against, os.PathLike):
        try:
            return _mixture(*read_strategy_file(file_path(against)))
        except InputError as error:
            raise InputError(f"cannot read {quote(against)}: {error}") from None
    if isinstance(against, SolveResult):
        return mix((part.deck, part.weight.exact or 0) for part in against.strategy)
    if isinstance(against, Mapping):
        return _mixture(list(against), list(against.values()))
    if isinstance(against, str) or not isinstance(against, Iterable):
        return _mixture([against], weights)
    items = list(against)  # decks, or the cards of one
    return _mixture(items if items and isinstance(items[0], Iterable) else [items], weights)


def _mixture(decks: list[Any], weights: Any) -> Mixture:
    if not decks:
        raise InputError("the mixture has no decks; give at least one")
    _check_size(len(decks), limits.POINTS_MIXTURE_DECKS, "")
    cards = _each(read_deck, decks)
    check_lengths(cards)
    size = len(cards[0])
    _check_size(len(decks), limits.POINTS_MIXTURE_WORK // size**2, f" for {size} cards")
    return mix(zip(cards, _read_weights(weights, len(decks)), strict=True))


def _check_size(decks: int, most: int, when: str) -> None:
    if decks > most:
        raise LimitError(f"a mixture of {decks:,} decks is beyond the limit of {most:,}{when}")


def _read_weights(weights: Any, decks: int) -> list[Fraction]:
    if weights is None:
        return [Fraction(1)] * decks
    if isinstance(weights, str) or not isinstance(weights, Iterable):
        weights = str(weights).replace(",", " ").split()
    shares = _each(lambda weight: read_number(weight, "a weight"), list(weights))
    if len(shares) != decks:
        given = f"{counted(len(shares), 'weight')} for {counted(decks, 'deck')}"
        raise InputError(f"{given}; give one for each")
    if not any(shares):
        raise InputError("every weight is 0; at least one must be above it")
    denominator, too_long = 1, 10**limits.POINTS_DIGITS
    for share in shares:  # checked at each step, since a huge one could take hours to find
        if (denominator := math.lcm(denominator, share.denominator)) >= too_long:
            raise LimitError(
                "the weights' common denominator is beyond the limit of "
                f"{limits.POINTS_DIGITS:,} digits; round them"
            )
    return shares


def _each(read: Callable[[Any], _Read], items: list[Any]) -> list[_Read]:
    """Read one item for each deck, and say which is at fault."""
    found = []
    for number, item in enumerate(items, 1):
        try:
            found.append(read(item))
        except InputError as error:
            raise InputError(f"deck {number}: {error}" if len(items) > 1 else str(error)) from None
    return found

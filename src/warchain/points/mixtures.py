"""A mixed strategy: decks, each with the chance that it is played."""

import json
import math
import os
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from warchain import limits
from warchain.errors import InputError, LimitError
from warchain.game.reading import file_path, quote, read_text_file
from warchain.points.decks import check_lengths, read_deck, read_number
from warchain.results.points import Cards, WeightedDeck
from warchain.results.points_solve import SolveResult
from warchain.results.quantity import exactly
from warchain.results.result import counted

Mixture = dict[Cards, Fraction]  # each deck in rising order; the weights total 1


def mix(pairs: Iterable[tuple[Iterable[int], Fraction | int]]) -> Mixture:
    """Decks in proportion to their weights."""
    weights: Mixture = {}
    for cards, weight in pairs:
        if weight:
            deck = tuple(sorted(cards))
            weights[deck] = weights.get(deck, Fraction(0)) + weight
    whole = sum(weights.values())
    return {deck: weight / whole for deck, weight in weights.items()}


def whole_weights(mixture: Mixture) -> tuple[list[int], int]:
    """The weights' numerators over their common denominator, and that denominator."""
    scale = math.lcm(*(weight.denominator for weight in mixture.values()))
    return [int(weight * scale) for weight in mixture.values()], scale


def listed(mixture: Mixture) -> tuple[WeightedDeck, ...]:
    ranked = sorted(mixture, key=lambda deck: (-mixture[deck], deck))
    return tuple(WeightedDeck(deck, exactly(mixture[deck])) for deck in ranked)


def levels(mixture: Mixture, total: int) -> list[int]:
    """The values worth playing: any other compares with every card as a lower one of these does."""
    values = {card + step for deck in mixture for card in deck for step in (0, 1)}
    return sorted(value for value in values | {0} if value <= total)


def read_mixture(against: Any, weights: Any = None) -> Mixture:
    decks, own = _decks_and_weights(against)
    if own is not None and weights is not None:
        raise InputError("this mixture has its own weights; leave the others out")
    if len(decks) > limits.POINTS_MIXTURE_DECKS:
        raise _too_many(len(decks), limits.POINTS_MIXTURE_DECKS)
    cards = [read_deck(deck) for deck in decks]
    if not cards:
        raise InputError("the mixture has no decks; give at least one")
    check_lengths(cards)
    if len(cards) > (most := limits.POINTS_MIXTURE_WORK // len(cards[0]) ** 2):
        raise _too_many(len(cards), most)
    shares = _read_weights(weights if own is None else own, len(cards))
    return mix(zip(cards, shares, strict=True))


def _decks_and_weights(against: Any) -> tuple[list[Any], list[Any] | None]:
    if isinstance(against, os.PathLike):
        return _read_file(against)
    if isinstance(against, SolveResult):
        against = {part.deck: part.weight.exact for part in against.strategy}
    if isinstance(against, Mapping):
        return list(against), list(against.values())
    if isinstance(against, str) or not isinstance(against, Iterable):
        return [against], None
    items = list(against)
    return (items if items and isinstance(items[0], Iterable) else [items]), None


def _read_file(path: os.PathLike[str]) -> tuple[list[Any], list[Any]]:
    try:
        saved = json.loads(read_text_file(file_path(path), limits.POINTS_MIXTURE_BYTES))
        parts = [(part["deck"], part["weight"]) for part in saved["strategy"]]
        weights = [weight["exact"] if isinstance(weight, dict) else weight for _, weight in parts]
    except InputError as error:
        raise InputError(f"cannot read {quote(path)}: {error}") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(
            f"{quote(path)} holds no strategy; save one with `warchain points solve --json`"
        ) from None
    return [deck for deck, _ in parts], weights


def _read_weights(weights: Any, decks: int) -> list[Fraction]:
    if weights is None:
        return [Fraction(1)] * decks
    if isinstance(weights, str) or not isinstance(weights, Iterable):
        weights = str(weights).replace(",", " ").split()
    shares = [read_number(weight, "a weight") for weight in weights]
    if len(shares) != decks:
        given = f"{counted(len(shares), 'weight')} for {counted(decks, 'deck')}"
        raise InputError(f"{given}; give one for each")
    if not any(shares):
        raise InputError("every weight is 0; at least one must be above it")
    return shares


def _too_many(decks: int, most: int) -> LimitError:
    return LimitError(f"a mixture of {decks:,} such decks is beyond the limit of {most:,}")

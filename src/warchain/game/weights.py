"""A user's own shuffle strategy: a weight for each rank, and a threshold on hand minus pile."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from warchain import limits
from warchain.errors import InputError
from warchain.parsing import quote, read_name

PREFIX = "weights"
_FORM = "write weights:W:W:...@THRESHOLD, lowest rank first, such as weights:0:0:1@0.25"
_NUMBER = re.compile(
    r"[+-]?((\d{1,40}\.?\d{0,40}|\.\d{1,40})(e[+-]?\d{1,2})?|\d{1,40}/0{0,9}[1-9]\d{0,39})",
    re.ASCII,
)


class Weights(NamedTuple):
    """Shuffle if the hand's mean weight, less the pile's, is above the threshold."""

    by_rank: tuple[Fraction, ...]
    threshold: Fraction

    def shuffles(self, hand: Sequence[int], pile: Sequence[int]) -> bool:
        """For these ranks, from 0. The mean weight of no cards is 0."""
        in_hand, in_pile = (
            Fraction(sum(self.by_rank[rank] for rank in ranks), len(ranks) or 1)
            for ranks in (hand, pile)
        )
        return in_hand - in_pile > self.threshold

    def whole(self) -> tuple[list[int], int]:
        """The same strategy in whole numbers."""
        scale = math.lcm(*(number.denominator for number in (*self.by_rank, self.threshold)))
        return [int(weight * scale) for weight in self.by_rank], int(self.threshold * scale)

    def __str__(self) -> str:
        return f"{PREFIX}:{':'.join(map(_text, self.by_rank))}@{_text(self.threshold)}"


def is_weighted(strategy: object) -> bool:
    return isinstance(strategy, Mapping) or str(strategy).strip().lower().startswith(PREFIX)


def read_weights(value: object) -> Weights:
    """From text, or from a table with the keys `weights` and `threshold`.

    >>> print(read_weights({"weights": [0, 0.5, "2/3"], "threshold": -1e-1}))
    weights:0:0.5:2/3@-0.1
    """
    by_rank, threshold = _from_table(value) if isinstance(value, Mapping) else _from_text(value)
    if not by_rank:
        raise InputError(f"strategy {quote(value)} has no weights; {_FORM}")
    weights = Weights(tuple(map(_number, by_rank)), _number(threshold))
    whole, bar = weights.whole()
    if max(map(abs, [*whole, bar])) > limits.WEIGHT:
        raise InputError(
            f"strategy {quote(value)} has numbers too large or too fine to compare exactly; "
            "keep them within a million, and round them to six decimals"
        )
    return weights


@lru_cache(64)
def weights_of(strategy: str) -> Weights:
    return read_weights(strategy)


def refuse_commas(text: str) -> None:
    """Commas part one strategy from the next, so between weights they would be misread."""
    if re.search(rf"{PREFIX}[\s:=]*[^\s:,@]*\s*,", text, re.IGNORECASE):
        raise InputError(f"strategy {quote(text)} has commas between its weights; {_FORM}")


def _from_text(value: object) -> tuple[list[object], object]:
    listed, at, threshold = str(value).strip()[len(PREFIX) :].partition("@")
    listed = listed.strip().removeprefix(":").removeprefix("=").strip()
    return [*re.split(r"\s*:\s*|\s+", listed)] if listed else [], threshold if at else 0


def _from_table(table: Mapping[object, object]) -> tuple[list[object], object]:
    known = {read_name(key, (PREFIX, "threshold"), "strategy key"): table[key] for key in table}
    by_rank = known.get(PREFIX, [])
    if isinstance(by_rank, str | bytes | Mapping | Set) or not isinstance(by_rank, Iterable):
        raise InputError(f"weights must be a list, such as [0, 0, 1], not {quote(by_rank)}")
    return list(by_rank), known.get("threshold", 0)


def _number(value: object) -> Fraction:
    """Held exactly. A float stands for the decimal it prints as."""
    text = str(value).strip().lower().replace("\N{MINUS SIGN}", "-")
    if not _NUMBER.fullmatch(text):
        raise InputError(
            f"a weight or threshold must be a number, such as -2, 0.5 or 1/3, not {quote(value)}"
        )
    return Fraction(text)


def _text(number: Fraction) -> str:
    if 10**6 % number.denominator:
        return str(number)
    return f"{Decimal(number.numerator) / number.denominator:f}"

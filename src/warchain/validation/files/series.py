"""What a column of numbers may be, going by its values alone."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import fmean

from warchain.parsing import quote
from warchain.validation.evidence.doubts import Answer, Doubt
from warchain.validation.evidence.labels import is_missing
from warchain.validation.files.assembly import whole

_LONGEST_GAME = 100_000  # larger numbers are such as seeds
_FEWEST_LENGTHS, _ENOUGH = 10, 5_000


def counts_up(values: Sequence[str]) -> bool:
    """Whether most are whole numbers that rise by ones, as those of games do."""
    numbers = _whole(values)
    steps = [two - one for one, two in pairwise(numbers) if one != two]
    return len(numbers) > len(values) / 2 and steps.count(1) > 0.9 * len(steps) > 1


def are_ids(values: Sequence[str]) -> bool:
    """Whether they number some things in any order, as workers finish them."""
    return len(set(values)) == len(values) and counts_up(sorted(values, key=lambda v: (len(v), v)))


def repeats(values: Sequence[object]) -> bool:
    """Whether many are the same as the last, as a game's number is in its rounds."""
    return sum(one == two for one, two in pairwise(values)) > len(values) / 3


def restarts(values: Sequence[str]) -> list[int]:
    """The places at which they begin to count, if they count afresh to the length of each game."""
    first = values[0]
    if first not in ("0", "1"):
        return []
    # If each round has one line, a repeat of the first number follows a game of one round.
    is_once = not any(one == two != first for one, two in pairwise(values))
    places, ends, slips = [0], list[str](), 0
    for at, (one, two) in enumerate(pairwise(values), 1):
        if two == first and (one != first or is_once):
            places.append(at)
            ends.append(one)
        elif one != two:
            slips += whole(two) != (whole(one) or 0) + 1
    return places if slips < len(places) / 20 and vary_as_lengths(ends) else []


def vary_as_lengths(values: Sequence[str]) -> bool:
    """Whether they differ widely, and none depends on the last as a score or a clock does."""
    values = values[:_ENOUGH]
    numbers = _whole(values)
    is_varied = len(set(numbers)) >= min(_FEWEST_LENGTHS, max(len(numbers) / 2, 3))
    if not is_varied or len(numbers) + sum(map(is_missing, values)) < 0.9 * len(values):
        return False
    mean = fmean(numbers)
    step = fmean(abs(two - one) for one, two in pairwise(numbers))
    is_independent = step > fmean(abs(number - mean) for number in numbers) / 2
    return is_independent and mean < _LONGEST_GAME and not counts_up(values)


def largest(columns: Mapping[str, Sequence[str]]) -> str:
    """The likeliest to hold lengths, since a game has more rounds than wars or cards left."""
    return max(columns, key=lambda name: fmean(_whole(columns[name])))


def length_doubt(name: str, it_is: Answer, columns: Sequence[str]) -> Doubt:
    """For the likeliest of some columns that could hold lengths."""
    it_is_not = Answer("the lengths are not given", {"columns": dict.fromkeys(columns, "ignore")})
    question = f"The numbers of {quote(name)} may be the lengths of the games."
    return Doubt(question, (it_is, it_is_not), complete=True, evident=1, of_lengths=True)


def _whole(values: Sequence[str]) -> list[int]:
    return [number for value in values if (number := whole(value)) is not None]

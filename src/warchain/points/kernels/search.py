"""Local search for a deck with a high edge: annealing on an estimate, then climbing on the edge.

`below[i, v]` is the number of cards under v in opposing deck i. A row of `luck` is one step's
uniform random numbers.
"""

import math

from warchain.points.kernels.edge import float_edge
from warchain.support.arrays import Array
from warchain.support.jit import helper, hot, kernel

LUCK = 7


@kernel
def anneal(
    deck: Array, below: Array, weights: Array, heat: float, luck: Array, trial: Array, groups: Array
) -> None:
    """Change `deck` in place, cooling a hundredfold."""
    now, cooling = _estimate(deck, below, weights, groups), 0.01 ** (1 / len(luck))
    for step in range(len(luck)):
        heat *= cooling
        if _move(deck, trial, luck[step]):
            then = _estimate(trial, below, weights, groups)
            if then >= now + heat * math.log(1 - luck[step, 6]):
                now = then
                _copy(trial, deck)


@kernel
def climb(
    deck: Array,
    below: Array,
    weights: Array,
    budget: int,
    luck: Array,
    trial: Array,
    groups: Array,
    others: Array,
    choose: Array,
    grid: Array,
    bands: Array,
) -> float:
    """Improve `deck` in place for so many steps of work, and return its edge."""
    now, guess = -2.0, -2.0
    for step in range(len(luck)):
        if step == 0:
            _copy(deck, trial)
        elif not _move(deck, trial, luck[step]):
            continue
        estimate = _estimate(trial, below, weights, groups)
        budget -= 100 * len(others)
        # The worse the estimate is here, the less it is trusted to rule a neighbour out.
        if estimate >= guess + (abs(now - guess) + 1e-4) * math.log(1 - luck[step, 6]):
            then = 0.0
            for number in range(len(others)):
                edge, work = float_edge(trial, others[number], choose, grid, bands)
                then, budget = then + weights[number] * edge, budget - work
            if then >= now:
                now, guess = then, estimate
                _copy(trial, deck)
        if budget < 0:
            break
    return now


@hot
def _copy(source: Array, target: Array) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@hot
def _size(most: int, luck: float) -> int:
    """From 1 to `most`, and mostly small."""
    return min(most, int((most + 1.0) ** (luck * luck)))


@hot
def _place(cards: int, luck: float) -> int:
    """Any card, but the ends more often: the odd ones out are there."""
    return min(cards - 1, int(cards * luck * luck * (3 - 2 * luck)))


@helper
def _move(deck: Array, trial: Array, luck: Array) -> bool:
    """Lower a run of cards, and spend what that saves on another run. Says if the deck changed."""
    cards = len(deck)
    _copy(deck, trial)
    start, saved = _place(cards, luck[0]), 0
    if deck[start] == 0:
        return False
    cut = _size(deck[start], luck[1])
    for index in range(start, start + (1 if luck[2] < 0.5 else _size(cards - start, luck[3]))):
        trial[index], saved = trial[index] - cut, saved + cut
    index, rise = _place(cards, luck[4]), _size(saved, min(1.0, 1.3 * luck[5]))
    while saved:
        step = min(rise, saved)
        trial[index], saved, index = trial[index] + step, saved - step, (index - 1) % cards
    for index in range(1, cards):
        card, place = trial[index], index
        while place and trial[place - 1] > card:
            trial[place], place = trial[place - 1], place - 1
        trial[place] = card
    changed = False
    for index in range(cards):
        changed |= trial[index] != deck[index]
    return changed


@helper
def _estimate(deck: Array, below: Array, weights: Array, groups: Array) -> float:
    """The edge by Edgeworth's series, from three moments of the margin."""
    size = 0
    for index in range(len(deck)):
        if index == 0 or deck[index] != deck[index - 1]:
            groups[size, 0], groups[size, 1], size = deck[index], 0, size + 1
        groups[size - 1, 1] += 1
    edge = 0.0
    for number in range(len(weights)):
        mean, variance, third = _moments(groups[:size], below[number], len(deck))
        spread = math.sqrt(max(variance - 1 / 12, 0.6 * variance, 1e-4))
        skew = max(-2.0, min(2.0, third / spread**3))
        for bound in (-0.5, 0.5):
            z = (mean + bound) / spread
            lean = skew * (z * z - 1) * math.exp(-z * z / 2) / (6 * math.sqrt(2 * math.pi))
            edge += weights[number] * (math.erf(z / math.sqrt(2)) / 2 + lean)
    return edge


@helper
def _moments(groups: Array, below: Array, cards: int) -> tuple[float, float, float]:
    """The margin's mean, variance and third central moment, for rows of (value, count).

    They come from the sums of squares and cubes of the table of results c, once its row means r
    and column means s are taken out. Each sum takes one pass over the values.
    """
    n, unit = float(cards), 1 / cards
    mean = squares = cubes = ties = tied_means = cross = lower = 0.0
    seen = met = 0
    for group in range(len(groups)):
        value, a = groups[group, 0], groups[group, 1]
        gap, b = below[value] - met, below[value + 1] - below[value]
        r, s = (2 * below[value] + b) * unit - 1, 1 - 2 * seen * unit
        tied = s - a * unit
        mean += a * r
        squares += a * r * r + gap * s * s + b * tied * tied
        cubes += a * r * r * r + gap * s * s * s + b * tied * tied * tied
        ties, tied_means = ties + a * b, tied_means + a * b * (r + tied)
        cross += a * r * (2 * (lower + gap * s) + b * tied)
        lower, seen, met = lower + gap * s + b * tied, seen + a, met + gap + b
    squares, cubes, cross = squares + (cards - met), cubes - (cards - met), cross - mean * mean
    second = n * n - ties - n * squares + 2 * mean * mean
    third = 3 * tied_means - 5 * n * mean + 2 * n * cubes + 6 * cross - 3 * mean * squares
    third += (3 * second - 2 * mean * mean) * mean * unit
    return mean, (second - mean * mean) / max(n - 1, 1), third * n / max((n - 1) * (n - 2), 1)

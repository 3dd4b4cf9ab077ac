"""Local search for a deck with a high edge against a mixture of decks, the *target*.

The *edge* is the chance of winning less the chance of losing. A deck is kept sorted. A *move*
lowers some cards and raises others by as much in all: (2, 2, 2) may become (0, 3, 3). The moved
deck is written to `trial`.

The *estimate* approximates the edge from three moments of the margin, and is far cheaper.
*Annealing* takes moves by the estimate, and some worse ones while the temperature is high.
*Climbing* proposed takes only moves that do not lower the edge itself, as `edge.py` computes it.

`groups` is room for a deck as rows of (value, count): (0, 3, 3) is (0, 1), (3, 2). A row of
`uniforms` is one step's random numbers in [0, 1): six choose the move, and the last whether to take
it.
"""

import math
from typing import NamedTuple

from warchain.jobs.arrays import Array
from warchain.jobs.compiling.jit import helper, hot, kernel
from warchain.points.kernels.edge import Workspace, float_edge

UNIFORMS_PER_STEP = 7
_CLIMBING_WORK = 3 * 10**7


class Target(NamedTuple):
    """The opposing mixture."""

    decks: Array  # one sorted deck in each row
    weights: Array  # they total 1
    below: Array  # [deck, value]: how many of its cards are lower than the value


@kernel
def anneal(
    deck: Array, target: Target, temperature: float, uniforms: Array, trial: Array, groups: Array
) -> None:
    """Change `deck` in place, cooling a hundredfold."""
    current = _estimate(deck, target, groups)
    cooling = 0.01 ** (1 / len(uniforms))
    for step in range(len(uniforms)):
        temperature *= cooling
        if _move(deck, trial, uniforms[step]):
            proposed = _estimate(trial, target, groups)
            if proposed >= current + temperature * math.log(1 - uniforms[step, 6]):
                current = proposed
                _copy(trial, deck)


@kernel
def climb(
    deck: Array, target: Target, uniforms: Array, trial: Array, groups: Array, space: Workspace
) -> float:
    """Improve `deck` in place until the steps or the work run out, and return its edge."""
    current, estimated, budget = -2.0, -2.0, _CLIMBING_WORK  # any edge is above -2
    for step in range(len(uniforms)):
        if step == 0:
            _copy(deck, trial)
        elif not _move(deck, trial, uniforms[step]):
            continue
        estimate = _estimate(trial, target, groups)
        budget -= 100 * len(target.decks)
        # The estimate screens out moves, and does so more leniently the further it is from the
        # edge of the current deck.
        tolerance = abs(current - estimated) + 1e-4
        if estimate >= estimated + tolerance * math.log(1 - uniforms[step, 6]):
            proposed = 0.0
            for number in range(len(target.decks)):
                edge, work = float_edge(trial, target.decks[number], space)
                proposed = proposed + target.weights[number] * edge
                budget = budget - work
            if proposed >= current:
                current, estimated = proposed, estimate
                _copy(trial, deck)
        if budget < 0:
            break
    return current


@hot
def _copy(source: Array, target: Array) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@hot
def _random_size(most: int, uniform: float) -> int:
    """From 1 to `most`, and mostly small."""
    return min(most, int((most + 1.0) ** (uniform * uniform)))


@hot
def _random_index(cards: int, uniform: float) -> int:
    """Any card, but more often near the ends, where a sorted deck's unusual cards are."""
    return min(cards - 1, int(cards * uniform * uniform * (3 - 2 * uniform)))


@helper
def _move(deck: Array, trial: Array, uniforms: Array) -> bool:
    """Lower a run of cards, and spend what that saves on another run. Says if the deck changed."""
    cards = len(deck)
    _copy(deck, trial)
    start = _random_index(cards, uniforms[0])
    saved = 0
    if deck[start] == 0:
        return False
    cut = _random_size(deck[start], uniforms[1])
    length = 1 if uniforms[2] < 0.5 else _random_size(cards - start, uniforms[3])
    for index in range(start, start + length):
        trial[index] = trial[index] - cut
        saved = saved + cut
    index = _random_index(cards, uniforms[4])
    rise = _random_size(saved, min(1.0, 1.3 * uniforms[5]))
    while saved:
        step = min(rise, saved)
        trial[index] = trial[index] + step
        saved = saved - step
        index = (index - 1) % cards
    for index in range(1, cards):
        card = trial[index]
        place = index
        while place and trial[place - 1] > card:
            trial[place] = trial[place - 1]
            place = place - 1
        trial[place] = card
    changed = False
    for index in range(cards):
        changed |= trial[index] != deck[index]
    return changed


@helper
def _estimate(deck: Array, target: Target, groups: Array) -> float:
    """The edge by Edgeworth's series, from three moments of the margin."""
    size = 0
    for index in range(len(deck)):
        if index == 0 or deck[index] != deck[index - 1]:
            groups[size, 0] = deck[index]
            groups[size, 1] = 0
            size = size + 1
        groups[size - 1, 1] += 1
    edge = 0.0
    for number in range(len(target.decks)):
        mean, variance, third = _moments(groups[:size], target.below[number], len(deck))
        spread = math.sqrt(max(variance - 1 / 12, 0.6 * variance, 1e-4))
        skew = max(-2.0, min(2.0, third / spread**3))
        for bound in (-0.5, 0.5):
            z = (mean + bound) / spread
            correction = skew * (z * z - 1) * math.exp(-z * z / 2) / (6 * math.sqrt(2 * math.pi))
            edge += target.weights[number] * (math.erf(z / math.sqrt(2)) / 2 + correction)
    return edge


@helper
def _moments(groups: Array, below: Array, cards: int) -> tuple[float, float, float]:
    """The margin's mean, variance and third central moment, for rows of (value, count).

    They come from the sums of squares and cubes of the n by n table of results (1, 0 or -1 for
    each of our cards against each of theirs), once its row means r and column means s are taken
    out. Each sum takes one pass over the values.
    """
    n = float(cards)
    unit = 1 / cards
    mean = squares = cubes = ties = tied_means = cross = lower = 0.0
    seen = met = 0
    for group in range(len(groups)):
        value, a = groups[group, 0], groups[group, 1]
        gap = below[value] - met
        b = below[value + 1] - below[value]
        r = (2 * below[value] + b) * unit - 1
        s = 1 - 2 * seen * unit
        tied = s - a * unit
        mean += a * r
        squares += a * r * r + gap * s * s + b * tied * tied
        cubes += a * r * r * r + gap * s * s * s + b * tied * tied * tied
        ties = ties + a * b
        tied_means = tied_means + a * b * (r + tied)
        cross += a * r * (2 * (lower + gap * s) + b * tied)
        lower = lower + gap * s + b * tied
        seen = seen + a
        met = met + gap + b
    squares, cubes, cross = squares + (cards - met), cubes - (cards - met), cross - mean * mean
    second = n * n - ties - n * squares + 2 * mean * mean
    third = 3 * tied_means - 5 * n * mean + 2 * n * cubes + 6 * cross - 3 * mean * squares
    third += (3 * second - 2 * mean * mean) * mean * unit
    return mean, (second - mean * mean) / max(n - 1, 1), third * n / max((n - 1) * (n - 2), 1)

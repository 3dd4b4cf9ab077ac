"""Where to draw a small loop: a *ring* of states, and the *tail* of states that leads into it.

Lengths are in pixels for text of 14 pixels, from the middle of the ring. A place is a complex
number, with its imaginary part pointing down, so that the ring runs clockwise as the angle grows.
"""

import cmath
import math
from itertools import combinations, pairwise
from typing import NamedTuple

from warchain.engine.playing.result import PlayResult
from warchain.game.deal import Deal, sides

_CARDS, _PERIOD, _ENTRY = 8, 12, 100  # the most that count as small
_TAIL = 3  # boxes; the middle one stands for the middle of a longer tail
_LETTER, _HEIGHT, _GAP = 7.0, 52.0, 24.0


class Line(NamedTuple):
    kind: str  # "when", "p1" or "p2"
    down: int  # from the middle of its box
    text: str


class Box(NamedTuple):
    """A state, or several of the tail."""

    place: complex
    rounds: list[tuple[int, int]]  # the first and last of each run of rounds that ends here
    lines: list[Line]


class Ring(NamedTuple):
    boxes: list[Box]
    size: complex  # of every box
    radius: float
    tail: list[complex]  # a line that ends on the ring
    arrows: list[list[complex]]  # a triangle for each step

    @property
    def caption(self) -> str:
        piles = any("|" in line.text for box in self.boxes for line in box.lines)
        text = "The hands after each round, with P1's above P2's"
        return f"{text}; a pile follows |" if piles else text

    @property
    def corners(self) -> tuple[complex, complex]:
        """The top left and bottom right of the drawing."""
        points = [box.place + side * self.size / 2 for box in self.boxes for side in (-1, 1)]
        points += [side * (self.radius + 8) * (1 + 1j) for side in (-1, 1)]
        xs, ys = [point.real for point in points], [point.imag for point in points]
        return complex(min(xs) - 2, min(ys) - 2), complex(max(xs) + 2, max(ys) + 2)


def ring_of(game: PlayResult) -> Ring | None:
    """The drawing, or None unless the game is a small loop."""
    entry, period = game.entry, game.period
    if entry is None or period is None or game.deal is None:
        return None
    if game.deck.cards > _CARDS or period > _PERIOD or entry > _ENTRY:
        return None
    hands = [sides(game.deal), *(sides(Deal(played.after)) for played in game.trace())]
    labels = [([(n, n)], _lines(n, *hands[n])) for n in range(entry + period)]
    labels[entry][0].append((entry + period, entry + period))
    if entry > _TAIL:
        lines = [Line("when", -8, "rounds"), Line("when", 8, f"1 to {entry - 2}")]
        labels[1 : entry - 1] = [([(1, entry - 2)], lines)]
    letters = max(len(side) for both in hands for side in both)
    size = complex(max(66, _LETTER * letters + 18), _HEIGHT)

    # The tail comes down into the top right of the ring, where nothing is in its way.
    turns = [cmath.rect(1, math.tau * (n / period - 1 / 8)) for n in range(period)]
    radius = 90.0
    while any(_crowded(radius * (a - b), size) for a, b in combinations(turns, 2)):
        radius += 2
    places = [radius * turn for turn in turns]
    above = min(-radius, *(place.imag - _HEIGHT / 2 for place in places)) - _HEIGHT / 2 - _GAP
    steps = range(min(entry, _TAIL))
    tail = [complex(places[0].real - n * (size.real + _GAP), above) for n in reversed(steps)]
    line = [*tail, places[0]]
    arrows = [_arrow((a + b) / 2, b - a) for a, b in pairwise(line)]
    for a, b in pairwise([*range(period), period]):
        middle = _clear_middle(radius, a / period - 1 / 8, b / period - 1 / 8, places, size)
        arrows.append(_arrow(middle, middle * 1j))
    boxes = [Box(place, *label) for place, label in zip(tail + places, labels, strict=True)]
    return Ring(boxes, size, radius, line, arrows)


def _lines(number: int, p1: str, p2: str) -> list[Line]:
    when = f"round {number}" if number else "the deal"
    return [Line("when", -16, when), Line("p1", -1, p1), Line("p2", 15, p2)]


def _crowded(apart: complex, size: complex) -> bool:
    return abs(apart.real) < size.real + _GAP and abs(apart.imag) < size.imag + _GAP


def _clear_middle(
    radius: float, start: float, stop: float, places: list[complex], size: complex
) -> complex:
    """The middle of what the boxes leave visible of an arc, whose ends are in whole turns."""
    arc = [cmath.rect(radius, math.tau * (start + (stop - start) * n / 60)) for n in range(61)]
    clear = [
        point
        for point in arc
        if all(
            abs((point - place).real) > size.real / 2 or abs((point - place).imag) > size.imag / 2
            for place in places
        )
    ]
    return clear[len(clear) // 2]


def _arrow(middle: complex, heading: complex) -> list[complex]:
    return [middle + heading / abs(heading) * corner for corner in (8, -6 + 7j, -6 - 7j)]

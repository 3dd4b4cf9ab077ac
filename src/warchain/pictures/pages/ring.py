"""A small loop as a ring in SVG, whose boxes light up as a player reaches them."""

from collections.abc import Iterable
from html import escape

from warchain.pictures.ring import Box, ring_of
from warchain.playing.result import PlayResult
from warchain.result import counted


def ring_figure(game: PlayResult) -> str:
    """The figure, or nothing unless the game is a small loop."""
    ring = ring_of(game)
    if ring is None:
        return ""
    start, end = ring.corners
    period = counted(game.period or 0, "round")
    parts = [
        f'<figure class="ring"><svg viewBox="{_points([start, end - start])}" '
        f'width="{(end - start).real * 1.15:.0f}" role="img" aria-label="A loop of {period}">',
        f'<polyline class="track" points="{_points(ring.tail)}"/>',
        f'<circle class="track loop" r="{ring.radius}"/>',
        f'<text class="loop" y="-9">a loop of</text><text class="loop" y="9">{period}</text>',
        *(f'<polygon class="when" points="{_points(arrow)}"/>' for arrow in ring.arrows),
        *(_box(box, ring.size) for box in ring.boxes),
        f"</svg><figcaption>{escape(ring.caption)}</figcaption></figure>",
    ]
    return "".join(parts)


def _box(box: Box, size: complex) -> str:
    lines = "".join(
        f'<text class="{kind}" y="{down}">{escape(text)}</text>' for kind, down, text in box.lines
    )
    return (
        f'<g transform="translate({_points([box.place])})" '
        f'data-rounds="{[list(run) for run in box.rounds]}">'
        f'<rect x="{-size.real / 2}" y="{-size.imag / 2}" width="{size.real}" '
        f'height="{size.imag}" rx="7"/>{lines}</g>'
    )


def _points(points: Iterable[complex]) -> str:
    return " ".join(f"{point.real:.1f} {point.imag:.1f}" for point in points)

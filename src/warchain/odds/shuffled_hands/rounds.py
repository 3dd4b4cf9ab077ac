"""The chances of one round with shuffled hands, as a product of small factors.

Face-down cards are never looked at, so they may be drawn last. The chance of a round is then the
number of *ways* to draw its face-up cards, which has one factor for each rank, times a *factor*
that depends only on the sizes of the hands and on its *depth*, the number of matches.

Only what favours P1 is described here. The rest is its mirror image.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import comb, factorial, perm, prod
from typing import NamedTuple

from warchain.errors import InputError

SHORT_RULES = ("lose", "draw", "last-card")

# Going up through the ranks, a round that P1 wins meets P2's deciding card, and later P1's.
NEITHER, LOSER, BOTH = PHASES = range(3)


class Move(NamedTuple):
    """The part that one rank plays in the face-up cards of a round."""

    matches: int
    before: int  # the phase
    after: int
    gain: int  # of cards of this rank, for P1


def moves(own: int, other: int) -> Iterator[tuple[Move, int]]:
    """Each move of a rank of which P1 and P2 hold so many cards, with its number of ways."""
    for matches in range(min(own, other) + 1):
        ways = comb(own, matches) * perm(other, matches)
        for phase in PHASES:
            yield Move(matches, phase, phase, matches), ways
        if other > matches:
            yield Move(matches, NEITHER, LOSER, matches + 1), ways * (other - matches)
        if own > matches:
            yield Move(matches, LOSER, BOTH, matches), ways * (own - matches)


@dataclass(frozen=True)
class Game:
    """A deck and its rules. `counts` runs from the lowest rank up, so any jokers come last.

    If both players are short, the one with more cards wins, and equal numbers draw.
    """

    counts: tuple[int, ...]
    face_down: int = 1
    short: str = "lose"

    def __post_init__(self) -> None:
        if self.cards < 2 or min(self.counts) < 1:
            raise InputError(f"counts {self.counts} must be positive, with two cards or more")
        if self.face_down < 0:
            raise InputError(f"face-down {self.face_down} must be 0 or more")
        if self.short not in SHORT_RULES:
            raise InputError(f"short '{self.short}' must be one of {', '.join(SHORT_RULES)}")

    @property
    def cards(self) -> int:
        return sum(self.counts)

    @property
    def splits(self) -> int:
        """The ways to share out the cards, with the two in which one player has them all."""
        return prod(count + 1 for count in self.counts)

    @property
    def most_matches(self) -> int:
        """No round has more."""
        pairs, half = sum(count // 2 for count in self.counts), self.cards // 2
        return max(n for n in range(pairs + 1) if n == 0 or self._can_lay(half, n - 1))

    @property
    def deepest(self) -> int:
        """The most matches in a round after which the game goes on."""
        sizes = range(self.cards + 1)
        depths = range(self.most_matches + 1)
        return max((n for n in depths if any(self.goes_on(size, n) for size in sizes)), default=0)

    def goes_on(self, size: int, matches: int) -> Fraction:
        """The factor if P1, with `size` cards, wins after these matches, and P2 has cards left."""
        return self._decided(size, matches) * (self.cards - size > self._laid(matches))

    def takes_all(self, size: int, matches: int) -> Fraction:
        """The factor if P1 wins after these matches, and P2 has no cards left."""
        return self._decided(size, matches) * (self.cards - size <= self._laid(matches))

    def outlasts(self, size: int, matches: int) -> Fraction:
        """The factor if the war cannot go on after these matches, and so P1 wins the game."""
        return self._unfinished(size, matches) * (self._lead(size, matches) > 0)

    def draws(self, size: int, matches: int) -> Fraction:
        """The factor if the war cannot go on after these matches, and so the game is drawn."""
        return self._unfinished(size, matches) * (self._lead(size, matches) == 0)

    def _decided(self, size: int, matches: int) -> Fraction:
        is_possible = self._can_lay(min(size, self.cards - size), matches)
        return self._factor(size, matches, matches + 1) if is_possible else Fraction(0)

    def _unfinished(self, size: int, matches: int) -> Fraction:
        fewer = min(size, self.cards - size)
        is_possible = (
            matches and self._can_lay(fewer, matches - 1) and not self._can_lay(fewer, matches)
        )
        return self._factor(size, matches, matches) if is_possible else Fraction(0)

    def _factor(self, size: int, matches: int, face_up: int) -> Fraction:
        return Fraction(factorial(matches), perm(size, face_up) * perm(self.cards - size, face_up))

    def _lead(self, size: int, matches: int) -> int:
        """How far ahead P1 counts as being, when a war cannot go on."""
        own, other = (max(held - self._laid(matches - 1), 0) for held in (size, self.cards - size))
        return 0 if self.short == "draw" else own - other

    def _laid(self, matches: int) -> int:
        """The cards that a player lays in a round with so many matches, if never short."""
        return 1 + matches * (self.face_down + 1)

    def _can_lay(self, size: int, matches: int) -> bool:
        """Whether a hand of this size can play the stage that follows so many matches."""
        if matches and self.short == "last-card":
            return size > self._laid(matches - 1)
        return size >= self._laid(matches)

"""A cap: the round after which a game is stopped, and what it then counts as."""

import re
from fractions import Fraction
from typing import NamedTuple

from warchain.errors import InputError, LimitError
from warchain.game.rules import Rules
from warchain.parsing import quote, read_count, read_time

CAPPED_AS = {
    "leader": "a win for the player with more cards",
    "draw": "a draw",
    "p1": "a win for P1",
    "p2": "a win for P2",
    "undecided": "a game whose outcome is unknown",
}
USUAL_SECONDS_A_ROUND = 5.0  # for a cap that is a time, unless the question has a pace
_MOST_ROUNDS = 10**15  # so that a game's flips fit a 64-bit integer


class Cap(NamedTuple):
    """A game that is still going after so many rounds stops, even one that would loop."""

    rounds: int
    capped_as: str

    @property
    def decides(self) -> bool:
        """Whether a capped game counts as one that ended, `rounds` long."""
        return self.capped_as != "undecided"

    def outcome(self, lead: int, rules: Rules) -> str:
        """Of a capped game, in which P1 has `lead` more cards than P2, hand and pile together.

        >>> [Cap(100, "leader").outcome(lead, Rules()) for lead in (-2, 0, 2)]
        ['p2', 'draw', 'p1']
        """
        outcome = self.capped_as
        if outcome == "leader":
            outcome = "p1" if lead > 0 else "p2" if lead < 0 else "draw"
        return "p2" if outcome == "draw" and rules.fault == "draw-to-p2" else outcome


class Time(NamedTuple):
    """A cap that was given as a time. Its rounds depend on how long one takes."""

    seconds: Fraction

    def rounds(self, seconds_a_round: float) -> int:
        """How many are over in this time.

        >>> Time(Fraction(60)).rounds(7)
        8
        """
        rounds = self.seconds // Fraction(str(seconds_a_round))
        if not rounds:
            raise InputError(
                f"--cap is shorter than one round of {seconds_a_round:g} s; "
                "give a longer time, or a lower --seconds-a-round"
            )
        return _within_limit(rounds)


def read_cap(value: object, what: str) -> int | Time:
    """A number of rounds, or a time with its unit."""
    text = str(value).strip()
    if number := re.fullmatch(r"([\d.]+) *m", text):
        raise InputError(
            f"--{what} {quote(value)} could be minutes or millions of rounds; "
            f"write {number[1]}min or {number[1]}M"
        )
    if re.fullmatch(r"[\d\s.,_e+-]*[kmbg]?", text, re.IGNORECASE):
        return _within_limit(read_count(value, what))
    try:
        return Time(read_time(value, what))
    except InputError:
        raise InputError(
            f"--{what} must be a whole number of rounds, or a time such as 90s, 20min or 1.5h, "
            f"not {quote(value)}"
        ) from None


def _within_limit(rounds: int) -> int:
    if rounds > _MOST_ROUNDS:
        raise LimitError(f"--cap {rounds:,} is beyond the limit of {_MOST_ROUNDS:,} rounds")
    return rounds

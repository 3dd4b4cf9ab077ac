"""A cap: the round after which a game is stopped, and what it then counts as."""

from typing import NamedTuple

from warchain.errors import InputError, LimitError
from warchain.game.rules import Rules
from warchain.support.parsing import read_count, read_name

CAPPED_AS = ("leader", "draw", "p1", "p2", "undecided")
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


def read_cap(rounds: int | str | None, capped_as: str | None) -> Cap | None:
    if rounds is None:
        if capped_as is not None:
            raise InputError("--capped-as says how a capped game counts; add --cap N, in rounds")
        return None
    name = "undecided" if capped_as is None else read_name(capped_as, CAPPED_AS, "capped-as")
    cap = Cap(read_count(rounds, "cap"), name)
    if cap.rounds > _MOST_ROUNDS:
        raise LimitError(f"--cap {cap.rounds:,} is beyond the limit of {_MOST_ROUNDS:,} rounds")
    return cap

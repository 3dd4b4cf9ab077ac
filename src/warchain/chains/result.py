"""What a chain reports besides its odds."""

from dataclasses import dataclass

from warchain.game.deal import Deal


@dataclass(frozen=True, kw_only=True)
class ClosedClass:
    """A set of states that a game never leaves, so that it never ends.

    Attributes
    ----------
    states : int
        How many states it has.
    state : Deal
        One of them.
    witness : Deal
        A deal that can lead into it.
    """

    states: int
    state: Deal
    witness: Deal

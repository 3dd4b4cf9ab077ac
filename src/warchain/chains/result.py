"""What a chain reports besides its odds."""

from dataclasses import dataclass

from warchain.game.deal import Deal


@dataclass(frozen=True, kw_only=True)
class ClosedClass:
    """States that a game never leaves: how many, one of them, and a deal that can lead there."""

    states: int
    state: Deal
    witness: Deal

"""What a long census and a long sample share: their identity, and the reason that they are slow."""

from dataclasses import dataclass
from typing import Any

from warchain.game.question import DEALING
from warchain.game.setup import Setup

# Games are long past this many rounds for the square of the cards. The usual rules take a tenth.
_LONG = 1


def job_of(command: str, setup: Setup) -> dict[str, Any]:
    """Flags, unlike the whole table of options, stay the same when a release adds an option."""
    return {
        "command": command,
        "deck": str(setup.variant.deck),
        "rules": setup.variant.rules.flags,
        "deal": setup.deal and str(setup.deal),
        **dict.fromkeys(DEALING),
        **setup.question.stated(DEALING),
        "cap": setup.cap and setup.cap.rounds,
        "capped-as": setup.cap and setup.cap.capped_as,
        "wars": "counted" if setup.wars else None,
    }


@dataclass
class Played:
    """A running count of games, to tell a user when it is their length that makes a job slow."""

    cards: int
    games: int = 0
    undecided: int = 0
    rounds: int = 0

    def add(self, games: int, undecided: int, rounds: int) -> None:
        self.games += games
        self.undecided += undecided
        self.rounds += rounds

    def cause(self) -> str | None:
        """A sentence, if the games are long.

        >>> Played(cards=52, games=10, undecided=1, rounds=500_000).cause()
        'Games are long under these rules: 50,000 rounds on average, and 10% are undecided.'
        """
        mean = self.rounds / max(self.games, 1)
        if mean <= _LONG * self.cards**2:
            return None
        text = f"Games are long under these rules: {mean:,.0f} rounds on average"
        if self.undecided >= self.games / 100:
            text += f", and {self.undecided / self.games:.0%} are undecided"
        return text + "."

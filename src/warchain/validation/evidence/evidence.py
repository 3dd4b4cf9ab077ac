"""All that is known of a simulator, from whichever source."""

from collections.abc import Callable
from dataclasses import dataclass, field

from warchain.validation.evidence.counting import Counting
from warchain.validation.evidence.doubts import Doubt
from warchain.validation.evidence.games import Games
from warchain.validation.evidence.runs import Options, Run


@dataclass
class Evidence:
    """`runs` are judged by statistical tests, and `games` by playing them again.

    `rules` has the options that were stated. `same_games` means that the only run is a summary of
    `games`, so that under fixed rules the replay makes testing it needless.

    `notes` say what was read. `doubts` are where it was read in the plain way, which is each one's
    first answer, though another could excuse a failure.
    """

    rules: Options
    runs: list[Run] = field(default_factory=list)
    games: Games | None = None
    same_games: bool = False
    counting: Counting = field(default_factory=Counting)
    notes: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    ask: Callable[..., Games] | None = None  # has the simulator play more deals, of any size
    varies: bool = False  # whether a program was seen to answer one deal in two ways
    interrupted: bool = False  # whether Ctrl-C stopped its program before it had played enough

    def close(self) -> None:
        if self.games:
            self.games.close()

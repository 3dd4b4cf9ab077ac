"""Whether a line that is not understood could be the ending of a game.

Games are independent. So the endings of games that were missed would fall at random into the
*gaps* between the games that were read. A line whose spread is unlike that is narration.
"""

import math
import re
from collections import defaultdict
from dataclasses import dataclass

from warchain.validation.files.assembly import COUNTER, Game

_NEARLY_ALL = 0.95
_SURE = 5  # standard errors
_OUTCOME = re.compile(r"w[io]n|los[et]|victor|beat|defeat")


@dataclass(slots=True)
class Spread:
    """Sums over the gaps that have one wording."""

    lines: int = 0
    inner: int = 0  # lines with a game on both sides
    gaps: int = 0
    crowded: int = 0  # gaps that have it more than once
    last: int = 0  # the last game before which it came, and how far apart those were
    step: int | None = None
    is_even: bool = True
    measured: int = 0  # lines before games with a length; their squares; and times that length
    squares: int = 0
    products: int = 0


class Spreads:
    def __init__(self) -> None:
        self.of: dict[str, Spread] = defaultdict(Spread)
        self.games = self._measured = self._total = self._squares = 0

    def add(self, game: Game, measure: str | None) -> None:
        """`measure` names the length of a game, if games have one."""
        self.games += 1
        length = None if game.word.mark else game.measures.get(measure or COUNTER)
        if length is not None:
            self._measured += 1
            self._total += length
            self._squares += length**2
        for wording, lines in (game.gap or {}).items():
            spread = self.of[wording]
            spread.lines += lines
            spread.inner += lines * (not game.is_first)
            spread.gaps += 1
            spread.crowded += lines > 1
            if spread.last:
                spread.step = spread.step or self.games - spread.last
                spread.is_even &= self.games - spread.last == spread.step
            spread.last = self.games
            if length is not None:
                spread.measured += lines
                spread.squares += lines**2
                spread.products += lines * length

    def fills_games(self, wording: str) -> bool:
        """Whether it comes in nearly every game, or more often in the longer ones."""
        return self.of[wording].gaps >= _NEARLY_ALL * self.games or self._follows_length(wording)

    def _follows_length(self, wording: str) -> bool:
        spread, games = self.of[wording], self._measured
        covariance = games * spread.products - spread.measured * self._total
        variances = (games * spread.squares - spread.measured**2) * (
            games * self._squares - self._total**2
        )
        return covariance * math.sqrt(games) > _SURE * math.sqrt(variances) > 0

    def is_narration(self, wording: str, of_games: bool) -> bool:
        """`of_games` is whether the results around it are surely those of games.

        If they might be of rounds, the line that really ends a game would never come twice either.
        """
        spread = self.of[wording]
        is_regular = spread.is_even and spread.gaps > _SURE and spread.lines % spread.gaps == 0
        if is_regular or self._follows_length(wording):
            return True
        # If only rare games were read, the usual ending too would come before nearly every one.
        if self.fills_games(wording):
            return not _OUTCOME.search(wording) or spread.lines - spread.gaps < _SURE
        by_chance = spread.gaps**2 / max(self.games, 1)  # gaps that would have it twice
        is_lone = by_chance - spread.crowded > _SURE * math.sqrt(by_chance)
        return (
            is_lone
            and spread.crowded < by_chance / 10
            and (of_games or 4 * spread.gaps > self.games)
        )

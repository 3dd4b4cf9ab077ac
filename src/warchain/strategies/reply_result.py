"""The result of searching for a best reply."""

from dataclasses import dataclass

from warchain.game.description import strategy_action
from warchain.result import Result
from warchain.strategies.tournament_result import SampledPairing, heading_without
from warchain.support.digits import cells
from warchain.support.quantity import Quantity
from warchain.support.report import Prose, Report, Table


@dataclass(frozen=True, kw_only=True, repr=False)
class ReplyResult(Result):
    """The best strategy that `reply` found, and how it did in fresh games.

    The fields that all results share are listed under `Result`.

    Attributes
    ----------
    method : str
        Always "sampled".
    opponent : str
        The strategy to beat.
    strategy : str
        The weights and threshold found, as text that `Rules` takes for a strategy.
    candidates, search_games : int
        How many strategies the search tried, and in how many games.
    games : int
        How many fresh games the strategy then played.
    score : Quantity
        Its mean score in those, with a 95% interval. A win scores 1 and a tie 1/2.
    better : bool
        Whether that whole interval is above 1/2.
    pairs : tuple of SampledPairing
        The fresh games, with the strategy as P1 and then as P2.
    """

    method: str = "sampled"
    opponent: str
    strategy: str
    candidates: int
    search_games: int
    games: int
    score: Quantity
    better: bool
    pairs: tuple[SampledPairing, ...]

    _IN_REPR = ("opponent", "strategy", "score", "better")

    def _report(self) -> Report:
        first, second = self.pairs
        rows = [
            ["wins as P1", *cells(first.p1, percent=True)],
            ["wins as P2", *cells(second.p2, percent=True)],
            ["score (a tie is half)", *cells(self.score, percent=True)],
        ]
        if self.better:
            verdict = f"It beats {self.opponent}. A search cannot show that no reply does better."
        else:
            verdict = f"The search found nothing that these games show to beat {self.opponent}."
        if undecided := sum(pair.counts["undecided"] for pair in self.pairs):
            verdict += f" The intervals allow for any outcome of {undecided:,} undecided games."
        return [
            f"{heading_without(self, 'strategy')}\nSampled: {self.candidates} candidates against "
            f"{self.opponent} in {self.search_games:,} games, seed {self.seed}",
            f"Best found: {self.strategy}",
            Prose(f"That player {strategy_action(self.strategy)}."),
            Table([f"in {self.games:,} fresh games", "rate", "95% interval"], rows, "<><"),
            Prose(verdict),
        ]

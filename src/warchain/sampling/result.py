"""The result of sampling games."""

from collections import Counter
from dataclasses import dataclass
from itertools import count

from warchain.result import OUTCOME_LABELS, RATES, Result, counted, heading, with_ties
from warchain.support.digits import cells
from warchain.support.quantity import Quantity
from warchain.support.report import BAR, Report, Table

_BINS = 14
_BAR_WIDTH = 40
_PERIODS_SHOWN = 6

Rates = tuple[Quantity | None, ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class SimulateResult(Result):
    """The estimates that `simulate` makes. Each `Quantity` has a 95% interval.

    Lengths are those of the games that ended, and are None if too few did. `Result` lists the
    inherited fields, such as `deck` and `seed`.

    Attributes
    ----------
    method : str
        Always "sampled".
    games : int
        How many games were played.
    max_rounds : int
        The rounds after which a game was left undecided.
    counts : dict of str to int
        How many games had each outcome: "p1", "p2", "draw", "loop" and "undecided".
    p1, p2, draw, loop, tie : Quantity or None
        The rate of each outcome, where a tie is a draw or a loop. The upper bounds allow for
        undecided games. None only if Ctrl-C came before the first game.
    mean_rounds, variance_rounds : Quantity or None
        The mean and variance of the number of rounds. A round includes its wars.
    mean_comparisons : Quantity or None
        The mean number of times that face-up cards were compared.
    mean_flips : Quantity or None
        The mean number of cards that P1 laid.
    longest : int or None
        The rounds in the longest game that ended.
    quantiles : dict of float to Quantity, or None
        For a share such as 0.5, the first round by which that share of the ended games had ended.
    lengths : dict of int to int
        How many games ended in each round.
    periods : dict of int to int
        How many loops had each period, in rounds.
    p1_by_top_cards, p1_by_bottom_cards, p1_by_top_three_ranks : tuple of (Quantity or None)
        Item n is P1's win rate when dealt n cards of the top rank, of the bottom rank, or of the
        top three ranks. It is None if no game was dealt so.
    """

    method: str = "sampled"
    games: int
    max_rounds: int
    counts: dict[str, int]
    p1: Quantity | None
    p2: Quantity | None
    draw: Quantity | None
    loop: Quantity | None
    tie: Quantity | None
    mean_rounds: Quantity | None
    variance_rounds: Quantity | None
    mean_comparisons: Quantity | None
    mean_flips: Quantity | None
    longest: int | None
    quantiles: dict[float, Quantity] | None
    lengths: dict[int, int]
    periods: dict[int, int]
    p1_by_top_cards: Rates
    p1_by_bottom_cards: Rates
    p1_by_top_three_ranks: Rates

    _IN_REPR = ("deck", "rules", "games", "seed", "tie")

    def _report(self) -> Report:
        how = f"Sampled: {counted(self.games, 'game')}, seed {self.seed}"
        if self.partial:
            how += " (PARTIAL: interrupted)"
        report: Report = [
            f"{heading(self.deck, self.rules, self.deal, self.holding, self.hand_size)}\n{how}"
        ]
        if self.games:
            report += [*self._outcomes(), *self._lengths(), *self._periods(), *self._by_cards()]
        return report

    def _outcomes(self) -> Report:
        counts = with_ties(self.counts)
        rows = [
            [OUTCOME_LABELS[name], f"{counts[name]:,}", *cells(getattr(self, name), percent=True)]
            for name in RATES
        ]
        rows.append(["undecided", f"{counts['undecided']:,}", "", ""])
        table = Table(["outcome", "games", "rate", "95% interval"], rows, "<>><")
        if not counts["undecided"]:
            return [table]
        return [
            table,
            f"Undecided games had neither ended nor repeated after {self.max_rounds:,} rounds. "
            "The upper bounds\nof rates allow for them; lengths leave them out. "
            "Raise --max-rounds to play on.",
        ]

    def _lengths(self) -> Report:
        if self.quantiles is None:
            return ["No game ended."]
        rows = [
            ["mean rounds", *cells(self.mean_rounds)],
            ["mean comparisons", *cells(self.mean_comparisons)],
            ["mean flips", *cells(self.mean_flips)],
            ["variance of rounds", *cells(self.variance_rounds)],
        ]
        for share, rounds in self.quantiles.items():
            known = rounds.low is not None and rounds.high is not None
            interval = f"{rounds.low:,.0f} to {rounds.high:,.0f}" if known else "too few games"
            rows.append([f"{share:.0%} end by round", f"{rounds.value:,.0f}", interval])
        rows.append(["longest seen", f"{self.longest:,}", ""])
        table = Table(["games that ended", "length", "95% interval"], rows, "<><")
        return [table, _histogram(self.lengths, int(self.quantiles[0.99].value))]

    def _periods(self) -> Report:
        commonest = Counter(self.periods).most_common()
        rows = [[f"{period:,}", f"{games:,}"] for period, games in commonest[:_PERIODS_SHOWN]]
        if rest := commonest[_PERIODS_SHOWN:]:
            label = f"{len(rest):,} more, up to {max(rest)[0]:,}"
            rows.append([label, f"{sum(games for _, games in rest):,}"])
        return [Table(["period", "loops"], rows, ">>")] if rows else []

    def _by_cards(self) -> Report:
        report: Report = []
        for title, rates in (
            ("top rank", self.p1_by_top_cards),
            ("bottom rank", self.p1_by_bottom_cards),
            ("top three ranks", self.p1_by_top_three_ranks),
        ):
            rows = [[str(n), *cells(rate, percent=True)] for n, rate in enumerate(rates) if rate]
            if len(rows) > 1:
                report.append(
                    Table([f"P1's cards of {title}", "P1 wins", "95% interval"], rows, ">><")
                )
        return report


def _histogram(lengths: dict[int, int], up_to: int) -> Table:
    """Bins of width 1, 2, 5, 10, 20 or the like cover lengths `up_to`. One more has the rest."""
    widths = (step * 10**power for power in count() for step in (1, 2, 5))
    width = next(width for width in widths if width * _BINS >= up_to)
    tail = (up_to - 1) // width + 1
    bins: Counter[int] = Counter()
    for rounds, games in lengths.items():
        bins[min((rounds - 1) // width, tail)] += games
    rows = []
    for number in range(min(bins), max(bins) + 1):
        low, high = number * width + 1, (number + 1) * width
        label = f"{low:,}" if width == 1 else f"{low:,} to {high:,}"
        bar = BAR * round(_BAR_WIDTH * bins[number] / max(bins.values()))
        rows.append([f"over {low - 1:,}" if number == tail else label, f"{bins[number]:,}", bar])
    return Table(["rounds", "games", ""], rows, ">><")

"""The result of sampling games."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import ClassVar

from warchain.game.deal import Deal
from warchain.odds.base import OddsResult, finished_report, length_report, length_sentences
from warchain.reports.digits import cells
from warchain.reports.quantity import Quantity
from warchain.reports.report import BAR, Details, Prose, Report, Table
from warchain.result import (
    RATES,
    UNITS,
    Result,
    counted,
    heading,
    how_ended,
    outcome_labels,
    ranks_named,
    wars_report,
    with_ties,
)

_BINS = 14
_BAR_WIDTH = 40
_PERIODS_LISTED = 6
_FEW_UNDECIDED = 0.01  # a greater share widens the intervals by cards dealt until they say little

Rates = tuple[Quantity | None, ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class SimulateResult(OddsResult, Result):
    """The estimates that `simulate` makes. Each `Quantity` has a 95% interval.

    Lengths are those of the games that ended, and are None if too few did. `Result` and
    `OddsResult` list the inherited fields, such as `seed`, `mean_rounds` and `quantiles`.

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
        games left undecided by `max_rounds`. None only if Ctrl-C came before the first game.
    variance_rounds : Quantity or None
        The variance of the number of rounds. A round includes its wars.
    mean_comparisons : Quantity or None
        The mean number of times that face-up cards were compared.
    mean_flips : Quantity or None
        The mean number of cards that P1 laid.
    lengths : dict of int to int
        How many games ended in each round.
    periods : dict of int to int
        How many loops had each period, in rounds. Stalemates with no known period are left out.
    p1_by_top_cards, p1_by_bottom_cards, p1_by_top_three_ranks : tuple of (Quantity or None)
        Item n is P1's win rate when dealt n cards of the top rank, of the bottom rank, or of the
        top three ranks. It is None if no game was dealt so.
    shortest : int or None
        The rounds in the shortest game that ended.
    longest_deal : Deal or None
        The deal of the first game that was `longest` rounds long. None also if that game was
        played before a checkpoint that did not keep its deal.
    longest_seed : int or None
        Under random rules, the seed with which `play` repeats that game.
    cap : int or None
        The rounds after which a game was stopped, if the question said.
    capped_as : str or None
        What a game that was stopped there counts as.
    capped : int or None
        How many games were stopped there.
    mean_wars : Quantity or None
        The mean number of wars in a game that ends, if they were asked for. A war is a round whose
        first cards are equal.
    wars_by_depth : dict of int to Quantity, or None
        The same for each depth, which is how often a war's face-up cards were equal. A depth never
        met is left out.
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
    variance_rounds: Quantity | None
    mean_comparisons: Quantity | None
    mean_flips: Quantity | None
    lengths: dict[int, int]
    periods: dict[int, int]
    p1_by_top_cards: Rates
    p1_by_bottom_cards: Rates
    p1_by_top_three_ranks: Rates
    shortest: int | None = None
    longest_deal: Deal | None = None
    longest_seed: int | None = None
    cap: int | None = None
    capped_as: str | None = None
    capped: int | None = None
    mean_wars: Quantity | None = None
    wars_by_depth: dict[int, Quantity] | None = None

    _IN_REPR: ClassVar[tuple[str, ...]] = ("deck", "rules", "games", "seed", "p1", "p2", "tie")

    def _report(self) -> Report:
        how = f"Sampled: {counted(self.games, 'game')}, seed {self.seed}"
        if self.partial:
            how += " (PARTIAL: interrupted)"
        asked = heading(self.question, more=how)
        if not self.games:
            return [asked]
        return [
            *finished_report(self, self.cap),
            self._outcomes(),
            Prose(" ".join([*self._stopped(), *length_sentences(self)])),
            *wars_report(self.mean_wars, self.wars_by_depth, self.bounds_title, self.which_ended),
            asked,
            Details([*self._lengths(), *self._periods(), *self._by_cards()]),
        ]

    @property
    def unfinished(self) -> int:
        """The games that `max_rounds` left undecided."""
        return 0 if self.cap and self.cap <= self.max_rounds else self.counts["undecided"]

    @property
    def which_ended(self) -> str:
        """What follows "games that end" to say which games are meant."""
        return how_ended(self.cap, self.capped_as, self.counts["undecided"] > 0, self.max_rounds)

    def rate_seen(self, outcome: str) -> Quantity | None:
        """An outcome's rate, with no allowance for what undecided games might have come to."""
        from warchain.reports import intervals  # it loads scipy, which a refusal does without

        return intervals.rate(with_ties(self.counts)[outcome], self.games)

    def _outcomes(self) -> Table:
        counts = with_ties(self.counts)
        within = self.max_rounds if self.unfinished else self.cap if counts["undecided"] else None
        if self.unfinished and self.capped and self.capped_as != "undecided":
            within = None  # loops were followed to the cap, and have outcomes from there
        labels, rows = outcome_labels(within), []
        for name in ("p1", "p2", "draw") if self.cap else RATES:
            rate = self.rate_seen(name) if within else getattr(self, name)
            rows.append([labels[name], f"{counts[name]:,}", *cells(rate, percent=True)])
        rate = self.rate_seen("undecided")
        rate_cells = cells(rate, percent=True) if counts["undecided"] else ["", ""]
        rows.append(["undecided", f"{counts['undecided']:,}", *rate_cells])
        return Table(["outcome", "games", "rate", "95% interval"], rows, "<>><")

    def _stopped(self) -> Iterator[str]:
        if self.deal and not self.rules.random:
            yield "These rules leave nothing to chance, so this deal always goes the same way."
        if self.capped is not None:
            yield f"The cap stopped {counted(self.capped, 'game')}."
        if self.unfinished:
            yield (
                f"Undecided games had neither ended nor repeated after {self.max_rounds:,} rounds. "
                "Raise --max-rounds to play on."
            )

    def _lengths(self) -> Report:
        if self.quantiles is None:
            return []
        more = {
            "mean comparisons": self.mean_comparisons,
            "mean flips": self.mean_flips,
            "variance of rounds": self.variance_rounds,
        }
        return [
            *length_report(self, more),
            Prose(f"The shortest game seen took {counted(self.shortest or 0, 'round')}. {UNITS}"),
            *self._longest_game(),
            _histogram(self.lengths, int(self.quantiles[0.99].value)),
        ]

    def _longest_game(self) -> Report:
        if self.longest_deal is None:
            return ["The longest game's deal is unknown: the checkpoint did not keep it."]
        if self.longest == self.cap or (self.deal and self.longest_seed is None):
            return []
        seed = "" if self.longest_seed is None else f" with --seed {self.longest_seed}"
        return [f'Longest game: "{self.longest_deal}"{seed}']

    def _periods(self) -> Report:
        commonest = Counter(self.periods).most_common()
        rows = [[f"{period:,}", f"{games:,}"] for period, games in commonest[:_PERIODS_LISTED]]
        if rest := commonest[_PERIODS_LISTED:]:
            label = f"{len(rest):,} more, up to {max(rest)[0]:,}"
            rows.append([label, f"{sum(games for _, games in rest):,}"])
        if unknown := self.counts["loop"] - sum(self.periods.values()):
            rows.append(["not known, in a stalemate", f"{unknown:,}"])
        return [Table(["rounds in which a loop repeats", "loops"], rows, ">>")] if rows else []

    def _by_cards(self) -> Report:
        report: Report = []
        if self.unfinished > _FEW_UNDECIDED * self.games:
            return report
        for title, rates in (
            ("top rank", self.p1_by_top_cards),
            ("bottom rank", self.p1_by_bottom_cards),
            ("top three ranks", self.p1_by_top_three_ranks),
        ):
            rows = [[str(n), *cells(rate, percent=True)] for n, rate in enumerate(rates) if rate]
            if len(rows) > 1:
                dealt = f"{ranks_named(self.deck, self.rules, title)} dealt to P1"
                report.append(Table([dealt, "P1 wins", "95% interval"], rows, ">><"))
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

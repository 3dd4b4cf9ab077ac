"""The result of sampling games."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import ClassVar

from warchain.game.deal import Deal
from warchain.result import (
    RATES,
    UNITS,
    Result,
    cap_line,
    counted,
    heading,
    mean_length_sentence,
    outcome_labels,
    ranks_named,
    wars_report,
    with_ties,
)
from warchain.support.digits import cells
from warchain.support.quantity import Quantity
from warchain.support.report import BAR, Details, Prose, Report, Table

_BINS = 14
_BAR_WIDTH = 40
_PERIODS_SHOWN = 6
_FEW_UNDECIDED = 0.01  # a greater share widens the intervals by cards dealt until they say little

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
        games left undecided by `max_rounds`. None only if Ctrl-C came before the first game.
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
        first cards tie.
    wars_by_depth : dict of int to Quantity, or None
        The same for each depth, which is a war's number of ties. A depth never met is left out.
    seconds_a_round : float or None
        How long a round takes, if the question said.
    mean_minutes : Quantity or None
        The mean length of a game that ends, at that pace.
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
    shortest: int | None = None
    longest_deal: Deal | None = None
    longest_seed: int | None = None
    cap: int | None = None
    capped_as: str | None = None
    capped: int | None = None
    mean_wars: Quantity | None = None
    wars_by_depth: dict[int, Quantity] | None = None
    seconds_a_round: float | None = None
    mean_minutes: Quantity | None = None

    _IN_REPR: ClassVar[tuple[str, ...]] = ("deck", "rules", "games", "seed", "p1", "p2", "tie")

    def _report(self) -> Report:
        how = f"Sampled: {counted(self.games, 'game')}, seed {self.seed}"
        if self.partial:
            how += " (PARTIAL: interrupted)"
        more = f"{cap_line(self.cap, self.capped_as)}\n{how}"
        asked = heading(self.deck, self.rules, self.deal, self.holding, self.hand_size, more=more)
        if not self.games:
            return [asked]
        return [
            self._outcomes(),
            Prose(" ".join([*self._stopped(), *self._length_sentences()])),
            *wars_report(self.mean_wars, self.wars_by_depth, "95% interval"),
            asked,
            Details([*self._lengths(), *self._periods(), *self._by_cards()]),
        ]

    @property
    def _unfinished(self) -> int:
        """The games that `max_rounds` left undecided."""
        return 0 if self.cap and self.cap <= self.max_rounds else self.counts["undecided"]

    def _rate_seen(self, outcome: str) -> Quantity | None:
        """With no allowance for what undecided games might have come to."""
        from warchain.support import intervals  # it loads scipy, which a refusal does without

        return intervals.rate(with_ties(self.counts)[outcome], self.games)

    def _outcomes(self) -> Table:
        counts = with_ties(self.counts)
        within = self.max_rounds if self._unfinished else self.cap if counts["undecided"] else None
        if self._unfinished and self.capped and self.capped_as != "undecided":
            within = None  # loops were followed to the cap, and have outcomes from there
        labels, rows = outcome_labels(within), []
        for name in ("p1", "p2", "draw") if self.cap else RATES:
            rate = self._rate_seen(name) if within else getattr(self, name)
            rows.append([labels[name], f"{counts[name]:,}", *cells(rate, percent=True)])
        rate = self._rate_seen("undecided")
        shown = cells(rate, percent=True) if counts["undecided"] else ["", ""]
        rows.append(["undecided", f"{counts['undecided']:,}", *shown])
        return Table(["outcome", "games", "rate", "95% interval"], rows, "<>><")

    def _stopped(self) -> Iterator[str]:
        if self.deal and not self.rules.random:
            yield "These rules leave nothing to chance, so this deal always goes the same way."
        if self.capped is not None:
            yield f"The cap stopped {counted(self.capped, 'game')}."
        if self._unfinished:
            yield (
                f"Undecided games had neither ended nor repeated after {self.max_rounds:,} rounds. "
                "Lengths leave them out. Raise --max-rounds to play on."
            )

    def _length_sentences(self) -> Iterator[str]:
        if self.quantiles is None:
            yield "No game ended."
            return
        if self.mean_rounds:
            yield mean_length_sentence(self.mean_rounds, "95% interval")
        if self.mean_minutes:
            minutes, bounds = cells(self.mean_minutes)
            yield f"At {self.seconds_a_round:g} s a round, that is {minutes} minutes ({bounds})."
        yield (
            f"Of those seen, half had ended by round {self.quantiles[0.5].value:,.0f}, "
            f"and the longest took {counted(self.longest or 0, 'round')}."
        )

    def _lengths(self) -> Report:
        if self.quantiles is None:
            return []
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
        rows.append(["shortest seen", f"{self.shortest:,}", ""])
        rows.append(["longest seen", f"{self.longest:,}", ""])
        table = Table(["games that ended", "length", "95% interval"], rows, "<><")
        histogram = _histogram(self.lengths, int(self.quantiles[0.99].value))
        return [table, Prose(UNITS), *self._longest_game(), histogram]

    def _longest_game(self) -> Report:
        if self.longest_deal is None:
            return ["The longest game's deal is unknown: the checkpoint did not keep it."]
        if self.longest == self.cap or (self.deal and self.longest_seed is None):
            return []
        seed = "" if self.longest_seed is None else f" with --seed {self.longest_seed}"
        return [f'Longest game: "{self.longest_deal}"{seed}']

    def _periods(self) -> Report:
        commonest = Counter(self.periods).most_common()
        rows = [[f"{period:,}", f"{games:,}"] for period, games in commonest[:_PERIODS_SHOWN]]
        if rest := commonest[_PERIODS_SHOWN:]:
            label = f"{len(rest):,} more, up to {max(rest)[0]:,}"
            rows.append([label, f"{sum(games for _, games in rest):,}"])
        return [Table(["rounds in which a loop repeats", "loops"], rows, ">>")] if rows else []

    def _by_cards(self) -> Report:
        report: Report = []
        if self._unfinished > _FEW_UNDECIDED * self.games:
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

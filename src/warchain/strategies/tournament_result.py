"""The result of a tournament."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from warchain.game.options import STRATEGIES
from warchain.game.weights import is_weighted
from warchain.odds.result import ExactResult
from warchain.result import Result, counted, heading
from warchain.sampling.result import SimulateResult
from warchain.support.digits import cells, margin_text, value_text
from warchain.support.quantity import Quantity
from warchain.support.report import Heading, Prose, Report, Table


@dataclass(frozen=True, kw_only=True, repr=False)
class SampledPairing(SimulateResult):
    """`face_down_lost` is the mean value of the cards that P1 and P2 lost face down, if any."""

    strategies: tuple[str, str]
    face_down_lost: tuple[Quantity | None, Quantity | None]

    _IN_REPR = ("strategies", "games", "p1", "p2", "tie")


@dataclass(frozen=True, kw_only=True, repr=False)
class ExactPairing(ExactResult):
    strategies: tuple[str, str]
    face_down_lost: None = None

    _IN_REPR = ("strategies", "p1", "p2", "tie")


@dataclass(frozen=True, kw_only=True)
class Standing:
    """An entrant's score against the others, and its lead over the next in the ranking.

    A race has no `score`. There a lead is the score against the next entrant alone, less 1/2.
    """

    name: str
    score: Quantity | None = None
    lead: Quantity | None
    apart: bool | None  # whether the lead is known to be above 0
    beaten_by: str | None = None  # who put it out of a race


Pairing = SampledPairing | ExactPairing
Figure = Callable[[Pairing], Quantity | None]


@dataclass(frozen=True, kw_only=True, repr=False)
class TournamentResult(Result):
    """`pairs` goes row by row, with P1's entrant as the row. An interrupted run has no ranking."""

    method: str
    option: str  # the rule that the entrants are values of
    entrants: tuple[str, ...]
    games: int | None = None
    race: bool = False
    pairs: tuple[Pairing, ...]
    ranking: tuple[str, ...]
    standings: tuple[Standing, ...]

    _IN_REPR = ("deck", "method", "seed", "ranking")

    def _report(self) -> Report:
        head = f"{heading_without(self, self.option)}\n{how_known(self)}"
        own = [f"{short} is {name}" for name, short in labels(self).items() if is_weighted(name)]
        return [head, *["\n".join(own)] * bool(own), *self._ranking(), *self._matrices()]

    def _ranking(self) -> Report:
        if len(self.standings) < 2:
            return []
        names, sampled = labels(self), self.method == "sampled"
        known = "95% interval" if sampled else "exactly or within"
        rows = []
        for place, each in enumerate(self.standings, 1):
            if self.race:
                middle = [f"out to {names[each.beaten_by]}" if each.beaten_by else "still in"]
            else:
                middle = cells(each.score, percent=True)
            lead = (
                cells(each.lead, percent=True)[: 1 + sampled] if each.lead else [""] * (1 + sampled)
            )
            rows.append([str(place), names[each.name], *middle, *lead, _verdict(each)])
        header = ["", self.option, *(["race"] if self.race else ["score", known]), "lead"]
        header += [*[known] * sampled, "apart from the next?"]
        align = "><" + ("<" if self.race else "><") + ">" + "<" * (1 + sampled)
        if self.race:
            note = (
                "An entrant is out once another beats it head to head. A lead is the score against "
                "the next entrant, in both seats, less 50%. These intervals hold together, over "
                "every pair and every look at the games."
            )
        else:
            note = "A score is against the other entrants, in both seats, and a lead is over the "
            note += "next score." + " These intervals hold together, over every pair." * sampled
        return [Heading("Ranking"), Table(header, rows, align), Prose(f"{note} A tie scores half.")]

    def _matrices(self) -> Report:
        report = self._matrix("P1 wins, % (P1 by row, P2 by column)", lambda pair: pair.p1, True)
        if any(pair.draw and pair.draw.value for pair in self.pairs):
            report += self._matrix("Draws, %", lambda pair: pair.draw, True)
        if any(pair.loop and pair.loop.value for pair in self.pairs):
            report += self._matrix("Loops, %", lambda pair: pair.loop, True)
        if self.method != "sampled":
            return report + self._matrix("Mean rounds", lambda pair: pair.mean_rounds)
        played = [pair for pair in self.pairs if isinstance(pair, SampledPairing)]
        if stuck := [pair for pair in played if pair.counts["undecided"]]:
            counts = {pair.strategies: f"{pair.counts['undecided']:,}" for pair in played}
            report += self._grid("Undecided games", counts)
            report += [
                Prose(
                    f"These had neither ended nor repeated after "
                    f"{min(pair.max_rounds for pair in stuck):,} rounds. Rates and scores allow "
                    "for any outcome of them; means leave them out. Raise --max-rounds to play on."
                )
            ]
        if self.race:
            report += self._grid("Games", {pair.strategies: f"{pair.games:,}" for pair in played})
        lengths = {pair.strategies: pair.mean_comparisons for pair in played}
        report += self._matrix("Mean comparisons", lambda pair: lengths[pair.strategies])
        lost = {pair.strategies: pair.face_down_lost[0] for pair in played}
        if any(lost.values()):
            title = "Mean value of the face-down cards that P1 lost"
            report += self._matrix(title, lambda pair: lost[pair.strategies])
        return [*report, "Each ± covers that figure's own 95% interval."]

    def _matrix(self, title: str, figure: Figure, percent: bool = False) -> Report:
        text = margin_text if self.method == "sampled" else value_text
        found = {pair.strategies: figure(pair) for pair in self.pairs}
        return self._grid(
            title, {key: text(each, percent).rstrip("%") for key, each in found.items() if each}
        )

    def _grid(self, title: str, texts: dict[tuple[str, str], str]) -> Report:
        names = labels(self)
        rows = [[names[p1], *(texts.get((p1, p2), "-") for p2 in names)] for p1 in names]
        header = ["", *(name.split()[0] for name in names.values())]
        return [Heading(title), Table(header, rows, "<" + ">" * len(names))]


def labels(result: TournamentResult) -> dict[str, str]:
    """Short names. The first word of each is enough to head a column."""
    own = [name for name in result.entrants if is_weighted(name)]
    short = {name: f"{number} {name}" for number, name in enumerate(STRATEGIES)}
    short |= {name: f"own-{number}" for number, name in enumerate(own, 1)}
    return {name: short.get(name, name) for name in result.entrants}


def heading_without(result: Result, option: str) -> str:
    """The deck and the rules, less the one that the entrants set."""
    return re.sub(rf" --{option} \S+", "", heading(result.deck, result.rules))


def how_known(result: TournamentResult) -> str:
    pairings = counted(len(result.pairs), "pairing")
    if result.method == "exact":
        how = f"Exact: {pairings}, each solved in fractions"
    elif result.method == "certified":
        how = f"Certified: {pairings}, each solved in fractions or with proved bounds"
    elif result.race:
        games = sum(pair.games for pair in result.pairs if isinstance(pair, SampledPairing))
        how = f"Sampled: a race of {counted(games, 'game')} over {pairings}, seed {result.seed}"
    else:
        how = f"Sampled: {pairings} of {counted(result.games or 0, 'game')}, seed {result.seed}"
    return how + " (PARTIAL: interrupted)" * result.partial


def _verdict(standing: Standing) -> str:
    if standing.lead is None:
        return ""
    if standing.apart:
        return "yes"
    if standing.lead.high is not None and standing.lead.high < 0:
        return "no: it loses to the next"
    return "no: equal" if standing.lead.exact == 0 else "too close to call"

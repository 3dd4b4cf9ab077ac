"""The result of a tournament."""

from dataclasses import dataclass

from warchain.game.options import STRATEGIES
from warchain.game.weights import is_weighted
from warchain.odds.result import ExactResult
from warchain.odds.sampling.result import SimulateResult
from warchain.reports.digits import cells, margin_text, value_text
from warchain.reports.quantity import Quantity
from warchain.reports.report import Heading, Prose, Report, Table
from warchain.result import Result, counted, heading, heading_text


@dataclass(frozen=True, kw_only=True, repr=False)
class SampledPairing(SimulateResult):
    """The sampled games of one entrant against another.

    Its other fields are listed under `SimulateResult` and `Result`.

    Attributes
    ----------
    strategies : tuple of two str
        P1's entrant and P2's.
    face_down_lost : tuple of two (Quantity or None)
        The mean value of the cards that P1 and P2 lost face down, in games that ended. It is None
        for a player who lost none.
    """

    strategies: tuple[str, str]
    face_down_lost: tuple[Quantity | None, Quantity | None]

    _IN_REPR = ("strategies", "games", "p1", "p2", "tie")


@dataclass(frozen=True, kw_only=True, repr=False)
class ExactPairing(ExactResult):
    """The solved odds of one entrant against another.

    Its other fields are listed under `ExactResult` and `Result`.

    Attributes
    ----------
    strategies : tuple of two str
        P1's entrant and P2's.
    face_down_lost : None
        Only sampling measures this.
    """

    strategies: tuple[str, str]
    face_down_lost: None = None

    _IN_REPR = ("strategies", "p1", "p2", "tie")


@dataclass(frozen=True, kw_only=True)
class Standing:
    """One entrant's line in a ranking.

    Attributes
    ----------
    name : str
        The entrant.
    score : Quantity or None
        Its mean score against the others in both seats, where a win is 1 and a tie 1/2. None in a
        race, or if there are no others.
    lead : Quantity or None
        Its score less that of the next in the ranking. In a race, its score against that entrant
        alone, less 1/2. None for the last.
    apart : bool or None
        Whether the lead is known to be above 0. None for the last.
    beaten_by : str or None
        The entrant that put it out of a race, if one did.
    """

    name: str
    score: Quantity | None = None
    lead: Quantity | None
    apart: bool | None
    beaten_by: str | None = None


Pairings = tuple[SampledPairing | ExactPairing, ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class TournamentResult(Result):
    """The ranking and the pairings that `tournament` returns.

    The fields that all results share are listed under `Result`.

    Attributes
    ----------
    method : {"sampled", "exact", "certified"}
        Whether the figures have 95% intervals, are all fractions, or include proved bounds.
    option : {"strategy", "pickup"}
        The rule option that the entrants are values of.
    entrants : tuple of str
        Their names, in the order entered.
    games : int or None
        The games asked for in each pairing. None if the pairings were solved.
    race : bool
        Whether beaten entrants were dropped on the way.
    pairs : tuple of SampledPairing or of ExactPairing
        The pairings, row by row, with P1's entrant as the row and P2's as the column.
    ranking : tuple of str
        The entrants, best first. It is empty if the run was interrupted.
    standings : tuple of Standing
        Their scores and leads, in the order of `ranking`.
    """

    method: str
    option: str
    entrants: tuple[str, ...]
    games: int | None = None
    race: bool = False
    pairs: Pairings
    ranking: tuple[str, ...]
    standings: tuple[Standing, ...]

    _IN_REPR = ("deck", "method", "seed", "ranking")

    def _report(self) -> Report:
        own = [f"{short} is {name}" for name, short in labels(self).items() if is_weighted(name)]
        key = ["\n".join(own)] if own else []
        asked = heading(self.question, more=_how_known(self), varied=self.option)
        return [asked, *key, *self._ranking(), *self._matrices()]

    def _ranking(self) -> Report:
        if len(self.standings) < 2:
            return []
        names = labels(self)
        sampled = self.method == "sampled"
        known = "95% interval" if sampled else "fraction or proved bounds"
        lead_header = ["lead", known] if sampled else ["lead"]
        rows = []
        for place, each in enumerate(self.standings, 1):
            if self.race:
                middle = [f"out to {names[each.beaten_by]}" if each.beaten_by else "still in"]
            else:
                middle = cells(each.score, percent=True)
            lead = (cells(each.lead, percent=True) if each.lead else ["", ""])[: len(lead_header)]
            rows.append([str(place), names[each.name], *middle, *lead, _verdict(each)])
        header = ["", self.option, *(["race"] if self.race else ["score", known])]
        header += [*lead_header, "ahead of the next?"]
        align = "><" + ("<" if self.race else "><") + ">" + "<" * len(lead_header)
        if self.race:
            note = (
                "An entrant is out once another beats it head to head. A lead is the score against "
                "the next entrant, in both seats, less 50%. With 95% confidence, all these "
                "intervals are right at once, however often the race looked at them."
            )
        else:
            note = (
                "A score is the share of games won against the other entrants, as P1 and as P2, "
                "and a lead is over the next score."
            )
            if sampled:
                note += " With 95% confidence, all these intervals are right at once."
        note += " A tie scores half. `warchain tournament --help-all` says what each entrant does."
        return [Heading("Ranking"), Table(header, rows, align), Prose(note)]

    def _matrices(self) -> Report:
        report = self._matrix("P1 wins, % (P1 by row, P2 by column)", "p1", percent=True)
        for outcome, name in (("draw", "Draws, %"), ("loop", "Loops, %")):
            if any(rate.value for rate in figures(self, outcome).values()):
                report += self._matrix(name, outcome, percent=True)
        if self.method != "sampled":
            return report + self._matrix("Mean rounds", "mean_rounds")
        played = [pair for pair in self.pairs if isinstance(pair, SampledPairing)]
        if stuck := [pair for pair in played if pair.counts["undecided"]]:
            counts = {pair.strategies: f"{pair.counts['undecided']:,}" for pair in played}
            report += self._grid("Undecided games", counts)
            rounds = min(pair.max_rounds for pair in stuck)
            note = (
                f"These had neither ended nor repeated after {rounds:,} rounds. Rates and scores "
                "allow for any outcome of them; means leave them out. Raise --max-rounds to "
                "play on."
            )
            report.append(Prose(note))
        if self.race:
            report += self._grid("Games", {pair.strategies: f"{pair.games:,}" for pair in played})
        report += self._matrix("Mean comparisons of face-up cards in a game", "mean_comparisons")
        lost = {pair.strategies: pair.face_down_lost[0] for pair in played}
        if texts := {pair: margin_text(mean, percent=False) for pair, mean in lost.items() if mean}:
            report += self._grid("Mean value of the face-down cards that P1 lost", texts)
        return [*report, "Each ± covers that figure's own 95% interval."]

    def _matrix(self, caption: str, figure: str, percent: bool = False) -> Report:
        text = margin_text if self.method == "sampled" else value_text
        texts = {pair: text(q, percent).rstrip("%") for pair, q in figures(self, figure).items()}
        return self._grid(caption, texts)

    def _grid(self, caption: str, texts: dict[tuple[str, str], str]) -> Report:
        names = labels(self)
        rows = [[names[p1], *(texts.get((p1, p2), "-") for p2 in names)] for p1 in names]
        header = ["", *(name.split()[0] for name in names.values())]
        return [Heading(caption), Table(header, rows, "<" + ">" * len(names))]


def figures(result: TournamentResult, name: str) -> dict[tuple[str, str], Quantity]:
    """One figure, such as "p1", of each pairing that has it."""
    return {pair.strategies: figure for pair in result.pairs if (figure := getattr(pair, name))}


def labels(result: TournamentResult) -> dict[str, str]:
    """Short names. The first word of each is enough to head a column."""
    own = [name for name in result.entrants if is_weighted(name)]
    short = {name: f"{number} {name}" for number, name in enumerate(STRATEGIES)}
    short |= {name: f"own-{number}" for number, name in enumerate(own, 1)}
    return {name: short.get(name, name) for name in result.entrants}


def title(result: TournamentResult) -> str:
    """The deck, the rules in brief, and how the figures are known."""
    return heading_text(result.question, more=_how_known(result), varied=result.option)


def _how_known(result: TournamentResult) -> str:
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
    partial = " (PARTIAL: interrupted)" if result.partial else ""
    return how + partial


def _verdict(standing: Standing) -> str:
    if standing.lead is None:
        return ""
    if standing.apart:
        return "yes"
    if standing.lead.high is not None and standing.lead.high < 0:
        return "no: it loses to the next"
    return "no: equal" if standing.lead.exact == 0 else "too close to call"

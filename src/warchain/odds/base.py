"""What all results that hold odds share: how they are known, and how long the games last."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from warchain.reports.digits import cells
from warchain.reports.minutes import in_minutes, minutes_text, read_seconds_a_round
from warchain.reports.quantity import Quantity
from warchain.reports.report import Prose, Report, Table
from warchain.result import counted, span_text, time_text


@dataclass(frozen=True, kw_only=True, repr=False)
class OddsResult(ABC):
    """The part of a game's odds that does not depend on its rules or its number of players.

    Lengths are those of the games that end, and are None if none does.

    Attributes
    ----------
    method : str
        How the odds were found. "sampled" gives 95% intervals, "certified" gives proved bounds, and
        every other method is exact.
    counts : dict of str to int, or None
        How many deals, or games of a sample, had each outcome. None if a chain was solved.
    mean_rounds : Quantity or None
        The mean length in rounds.
    quantiles : dict of float to Quantity, or None
        For a share such as 0.5, the first round by which that share of the games that end have
        ended. A share is missing if a chain was not followed so far.
    longest : int or None
        The rounds in the longest game. None also if a chain was solved.
    seconds_a_round : float or None
        How long a round takes, if the question said.
    mean_minutes : Quantity or None
        The mean length at that pace.
    quantile_minutes : dict of float to Quantity, or None
        The `quantiles` at that pace.
    finished : Quantity or None
        Under a cap, the share of games that ended before it could stop them.
    """

    method: str
    counts: dict[str, int] | None = None
    mean_rounds: Quantity | None
    quantiles: dict[float, Quantity] | None = None
    longest: int | None = None
    seconds_a_round: float | None = None
    mean_minutes: Quantity | None = None
    quantile_minutes: dict[float, Quantity] | None = None
    finished: Quantity | None = None

    @property
    @abstractmethod
    def which_ended(self) -> str:
        """What follows "games that end" to say which games are meant, such as a cap's rounds."""

    @property
    def is_sampled(self) -> bool:
        """Whether the figures are estimates from a sample."""
        return self.method == "sampled"

    @property
    def median_rounds(self) -> Quantity | None:
        """The first round by which half of the games that end have ended."""
        return (self.quantiles or {}).get(0.5)

    @property
    def median_minutes(self) -> Quantity | None:
        """The same in minutes, if a round has a length."""
        return (self.quantile_minutes or {}).get(0.5)

    @property
    def bounds_title(self) -> str:
        """What to call the fraction or the bounds that go with each figure."""
        return {"sampled": "95% interval", "certified": "proved bounds"}.get(self.method, "exactly")

    def at_pace(self, seconds_a_round: float | str | None) -> Self:
        """This result with its lengths in minutes too, for rounds of so many seconds."""
        seconds = read_seconds_a_round(seconds_a_round)
        quantiles = {
            share: minutes
            for share, rounds in (self.quantiles or {}).items()
            if (minutes := in_minutes(rounds, seconds))
        }
        return replace(
            self,
            seconds_a_round=seconds,
            mean_minutes=in_minutes(self.mean_rounds, seconds),
            quantile_minutes=quantiles or None,
        )


def finished_report(odds: OddsResult, cap: int | None) -> Report:
    """The share of games that were over in time, with which an answer under a cap opens."""
    if odds.finished is None or cap is None:
        return []
    share, bounds = cells(odds.finished, percent=True)
    span = span_text(cap, odds.seconds_a_round)
    return [Prose(f"{share} of games ({odds.bounds_title} {bounds}) are over within {span}.")]


def length_sentences(odds: OddsResult) -> list[str]:
    """The mean, the median and the longest, for a summary."""
    if odds.mean_rounds is None:
        return ["No game ended." if odds.is_sampled else f"No game ends{odds.which_ended}."]
    sentences = [_mean_sentence(odds, odds.mean_rounds)]
    median = None if odds.median_rounds is None else _moment_text(odds, odds.median_rounds)
    longest = None if odds.longest is None else counted(odds.longest, "round")
    if odds.longest and odds.seconds_a_round:
        longest = f"{time_text(odds.longest, odds.seconds_a_round)} ({longest})"
    if odds.is_sampled:
        games = "those games" if odds.which_ended else "those seen"
        sentences.append(f"Of {games}, half had ended {median}, and the longest took {longest}.")
    elif median and longest:
        sentences.append(f"Half have ended {median}, and the longest takes {longest}.")
    elif median:
        sentences.append(f"Half have ended {median}.")
    return sentences


def length_report(odds: OddsResult, more: Mapping[str, Quantity | None] | None = None) -> Report:
    """The table of lengths, if any game ends. `more` has other figures to list, by label."""
    if odds.mean_rounds is None:
        return []
    figures: dict[str, Quantity | None] = {"mean rounds": odds.mean_rounds}
    if odds.mean_minutes is not None:
        figures[f"mean minutes, at {odds.seconds_a_round:g} s a round"] = odds.mean_minutes
    figures.update(more or {})
    rows = [[label, *cells(figure)] for label, figure in figures.items() if figure is not None]
    pace = odds.seconds_a_round
    unit = "by minute" if pace else "by round"
    for share, rounds in (odds.quantiles or {}).items():
        interval = _range_text(rounds, pace) if odds.is_sampled else ""
        rows.append([f"{share:.0%} end {unit}", _quantile_text(odds, rounds, pace), interval])
    if odds.longest is not None:
        label = "longest" + " seen" * odds.is_sampled + (", in minutes" if pace else "")
        rows.append([label, _length_text(odds.longest, pace), ""])
    header = [f"games that end{odds.which_ended}", "length", odds.bounds_title]
    return [Table(header, rows, "<><")]


def _mean_sentence(odds: OddsResult, mean: Quantity) -> str:
    value, bounds = cells(mean)
    ended = odds.which_ended
    games = f"Games that end{ended} last" if ended else "A game that ends lasts"
    how = f"{odds.bounds_title} {bounds}"
    if mean.low is None:
        how = "no interval, as only one length was seen"
    text = f"{games} {value} rounds on average ({how})"
    if (minutes := odds.mean_minutes) is None:
        return f"{text}."
    time, bounds = cells(minutes)
    interval = f" ({bounds})" if minutes.exact is None and minutes.low is not None else ""
    return f"{text}, which is {time} minutes{interval} at {odds.seconds_a_round:g} s a round."


def _moment_text(odds: OddsResult, rounds: Quantity) -> str:
    in_rounds = f"by round {_quantile_text(odds, rounds, None)}"
    if odds.seconds_a_round is None:
        return in_rounds
    return f"within {_quantile_text(odds, rounds, odds.seconds_a_round)} minutes ({in_rounds})"


def _quantile_text(odds: OddsResult, rounds: Quantity, pace: float | None) -> str:
    """Proved bounds may leave a range."""
    if odds.is_sampled or rounds.exact is not None:
        return _length_text(rounds.value, pace)
    return _range_text(rounds, pace)


def _range_text(rounds: Quantity, pace: float | None) -> str:
    if rounds.low is None or rounds.high is None:
        return "too few games"
    return f"{_length_text(rounds.low, pace)} to {_length_text(rounds.high, pace)}"


def _length_text(rounds: float, pace: float | None) -> str:
    """In minutes if there is a pace, and otherwise in rounds."""
    return minutes_text(rounds, pace) if pace else f"{rounds:,.0f}"

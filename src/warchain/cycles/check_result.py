"""The result of checking a certificate."""

from dataclasses import dataclass

from warchain.result import PERIOD, Result, heading
from warchain.support.report import Report


@dataclass(frozen=True, kw_only=True, repr=False)
class CheckResult(Result):
    """Whether a certificate proves what it claims.

    It also has the attributes of `Result`.

    Attributes
    ----------
    valid : bool
        Whether the deal loops with exactly this entry and period.
    fault : str or None
        If it is not valid, the first thing found wrong.
    entry, period : int
        As claimed: the rounds before the cycle, and the rounds in it.
    """

    valid: bool
    fault: str | None
    entry: int
    period: int

    _IN_REPR = ("valid", "fault")

    def _report(self) -> Report:
        proved = f"Valid: the game loops, with entry {self.entry:,} and period {self.period:,}."
        verdict = f"{proved}\n{PERIOD}" if self.valid else f"Not valid: {self.fault}."
        return [heading(self.deck, self.rules, self.deal), verdict]

"""The result of checking a certificate."""

from dataclasses import dataclass

from warchain.result import Result, heading
from warchain.support.report import Report


@dataclass(frozen=True, kw_only=True, repr=False)
class CheckResult(Result):
    """`entry` and `period` are what the certificate claims; `fault` says why it is not valid."""

    valid: bool
    fault: str | None
    entry: int
    period: int

    _IN_REPR = ("valid", "fault")

    def _report(self) -> Report:
        proved = f"Valid: the game loops, with entry {self.entry:,} and period {self.period:,}."
        verdict = proved if self.valid else f"Not valid: {self.fault}."
        return [heading(self.deck, self.rules, self.deal), verdict]

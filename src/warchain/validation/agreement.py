"""The one rule for a verdict: every reasonable reading of the input must give it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from warchain import limits
from warchain.errors import InputError
from warchain.validation.evidence.doubts import Doubt, Given, Unclear, answered
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.gather import Reader
from warchain.validation.judging.checks import RATE_NAMES
from warchain.validation.validate_result import ValidateResult

Judge = Callable[[Evidence], ValidateResult]

_OUTCOME_CHECKS = {*RATE_NAMES.values(), "ties"}
_PLAINLY = "Read in the plain way, it is inconsistent."


def plain_reading(read: Reader, given: Given) -> Evidence:
    """The one reading for a search, which cannot be made under each answer to a doubt."""
    for _ in range(limits.READINGS):
        try:
            evidence = read(given)
            break
        except Unclear as unclear:
            if not unclear.doubts[0].evident:
                raise
            given = answered(given, unclear.doubts[0].answers[0])
    else:
        evidence = read(given)
    if doubts := [doubt for doubt in evidence.doubts if not (doubt.complete or doubt.of_lengths)]:
        raise Unclear(*doubts)
    return evidence


class Agreement:
    """Reads and judges an input under each answer to its doubts, up to a limit."""

    def __init__(self, read: Reader, judge: Judge) -> None:
        self._read, self._judge, self._left = read, judge, limits.READINGS

    def verdict(self, given: Given) -> tuple[ValidateResult, Evidence]:
        """The result, and the first reading that gave it. Raises `Unclear` if it has none."""
        self._left -= 1
        try:
            evidence = self._read(given)
        except Unclear as unclear:
            return self._agreed(unclear.doubts, given, unclear.account)
        result = self._judge(evidence)
        failed = {check.name for check in result.checks if not check.passed}
        doubts = [d for d in evidence.doubts if not (d.of_lengths and failed & _OUTCOME_CHECKS)]
        if not failed or not doubts:
            return result, evidence
        if open_ended := [doubt for doubt in doubts if not doubt.complete]:
            raise Unclear(*open_ended, account=_PLAINLY)
        return self._agreed(doubts[:1], given, _PLAINLY)

    def _agreed(
        self, doubts: Sequence[Doubt], given: Given, account: str
    ) -> tuple[ValidateResult, Evidence]:
        doubt = doubts[0]
        if doubt.evident and self._left > 0:
            with suppress(InputError):
                result, evidence = self.verdict(answered(given, doubt.answers[0]))
                if result.verdict != "inconsistent":
                    note = f"{doubt.question} It is taken that {doubt.answers[0].condition}."
                    return replace(result, notes=(*result.notes, note)), evidence
        if doubts[1:] or not doubt.complete or self._left < len(doubt.answers):
            raise Unclear(*doubts, *self._next_doubts(doubts, given), account=account)
        found, errors = {}, list[InputError]()
        for at, answer in enumerate(doubt.answers):
            try:
                found[at] = self.verdict(answered(given, answer))
            except Unclear as later:
                raise Unclear(doubt, *later.doubts, account=account or later.account) from None
            except InputError as error:  # that reading is not a reasonable one
                errors.append(error)
        if not found:
            raise errors[0]
        verdicts = {result.verdict for result, _ in found.values()}
        if len(verdicts) > 1 or (verdicts == {"inconclusive"} and len(found) > 1):
            answers = [
                answer._replace(condition=f"{answer.condition} ({found[at][0].verdict})")
                for at, answer in enumerate(doubt.answers)
                if at in found
            ]
            answers.sort(key=lambda answer: answer.condition.endswith("(inconsistent)"))
            raise Unclear(doubt._replace(answers=tuple(answers)), account=account)
        result, first = next(iter(found.values()))
        note = f"{doubt.question} Every reading gives this verdict."
        return replace(result, notes=(*result.notes, note)), first

    def _next_doubts(self, doubts: Sequence[Doubt], given: Given) -> list[Doubt]:
        """Those that the likeliest answers would lead to, so that one command can settle all."""
        found: list[Doubt] = []
        for _ in range(limits.READINGS):
            for doubt in doubts:
                given = answered(given, doubt.answers[0])
            try:
                self._read(given)
                break
            except Unclear as unclear:
                asked = {doubt.question for doubt in (*doubts, *found)}
                doubts = [doubt for doubt in unclear.doubts if doubt.question not in asked]
                found += doubts
            except InputError:  # an answer has a blank for the user to fill in
                break
            if not doubts:
                break
        return found

"""The one rule for a verdict: every reasonable reading of the input must give it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from warchain import limits
from warchain.errors import InputError
from warchain.validation.evidence.doubts import Answer, Doubt, Given, Unclear, answered
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.gather import Reader
from warchain.validation.judging.checks import RATE_NAMES
from warchain.validation.validate_result import ValidateResult

Judge = Callable[[Evidence], ValidateResult]

_OUTCOME_CHECKS = {*RATE_NAMES.values(), "ties"}
_PLAINLY = "Read in the plain way, it is inconsistent."
_LOOK_AHEAD = 4  # readings; a command that needed more would be too long to check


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


class _Judged(NamedTuple):
    answer: Answer
    result: ValidateResult
    evidence: Evidence


def _is_moot(doubt: Doubt, result: ValidateResult) -> bool:
    """Whether a check has failed that no answer bears on."""
    failed = {check.name for check in result.checks if not check.passed}
    return doubt.of_lengths and bool(failed & _OUTCOME_CHECKS)


def _ignores(answer: Answer) -> bool:
    return "ignore" in answer.given.get("columns", {}).values()


def _passes_untested(judged: _Judged, likeliest: Answer) -> bool:
    """Whether it finds no fault, having left out figures that the likeliest answer would test."""
    is_fewer = _ignores(judged.answer) and not _ignores(likeliest)
    return is_fewer and judged.result.verdict != "inconsistent"


def _is_settled(doubt: Doubt, judged: Sequence[_Judged], unreasonable: int) -> bool:
    """Whether the readings so far agree, and those that are left need no trying."""
    verdicts, tried = {each.result.verdict for each in judged}, len(judged) + unreasonable
    if len(verdicts) != 1:
        return False
    if verdicts != {"inconsistent"} and tried == doubt.evident:
        return True
    # If every reading has too few games, they may have been misread.
    is_last = tried == len(doubt.answers) and (verdicts != {"inconclusive"} or len(judged) == 1)
    return doubt.complete and (is_last or _is_moot(doubt, judged[0].result))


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
        doubts = [doubt for doubt in evidence.doubts if not _is_moot(doubt, result)]
        if result.verdict != "inconsistent" or not doubts:
            return result, evidence
        if open_ended := [doubt for doubt in doubts if not doubt.complete]:
            raise Unclear(*open_ended, account=_PLAINLY)
        return self._agreed(doubts[:1], given, _PLAINLY)

    def _agreed(
        self, doubts: Sequence[Doubt], given: Given, account: str
    ) -> tuple[ValidateResult, Evidence]:
        """The verdict that the answers to the first doubt agree on. Each raises the rest again."""
        doubt = doubts[0]
        can_settle = all(each.complete or each.evident for each in doubts)
        answers = doubt.answers if doubt.complete else doubt.answers[: doubt.evident]
        judged, errors = list[_Judged](), list[InputError]()
        for answer in answers if can_settle and len(answers) <= self._left else ():
            try:
                judged.append(_Judged(answer, *self.verdict(answered(given, answer))))
            except Unclear as later:
                raise Unclear(doubt, *later.doubts, account=account or later.account) from None
            except InputError as error:  # that reading is not a reasonable one
                errors.append(error)
            if errors and judged and _passes_untested(judged[0], answers[0]):
                raise errors[0]
            if _is_settled(doubt, judged, len(errors)):
                answer, result, evidence = judged[0]
                note = f"{doubt.question} It is taken that {answer.condition}."
                note += " The other readings give the same verdict." * (len(judged) > 1)
                return replace(result, notes=(*result.notes, note)), evidence
        if not doubt.complete or not (judged or errors):
            raise Unclear(*doubts, *self._next_doubts(doubts, given), account=account)
        if not judged:
            raise errors[0]
        answers = tuple(
            answer._replace(condition=f"{answer.condition} ({result.verdict})")
            for answer, result, _ in judged
        )
        raise Unclear(doubt._replace(answers=answers), account=account)

    def _next_doubts(self, doubts: Sequence[Doubt], given: Given) -> list[Doubt]:
        """Those that the likeliest answers would lead to, so that one command can settle all."""
        found: list[Doubt] = []
        for _ in range(_LOOK_AHEAD):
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

"""How the reports of `validate` and `diagnose` say what was asked."""

from collections.abc import Sequence

from warchain.game.deck import Deck
from warchain.game.rules import Rules
from warchain.game.setup import set_up
from warchain.result import Question, counted, question
from warchain.validation.evidence.counting import MEANINGS, Counting
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.runs import Run
from warchain.validation.inputs import Inputs

_CAPPED = {
    "loop": "counted as loops, and so as ties",
    "tie": "counted as ties",
    "draw": "counted as draws",
    "p1": "counted as wins for P1",
    "p2": "counted as wins for P2",
    "undecided": "counted apart, as undecided",
    "leader": "given to whoever held more cards",
    "dropped": "left out of the games",
}


def subject(evidence: Evidence, inputs: Inputs) -> Question:
    """The fields of `Result` that say what was asked."""
    if evidence.runs and not inputs.get("command"):
        return question(evidence.runs[0].setup(evidence.rules)) | {"rules": Rules(evidence.rules)}
    deck = inputs.get("deck")
    if deck is None and evidence.games and evidence.same_games:
        rules = Rules(evidence.rules)
        deck = evidence.games.numbered(next(iter(evidence.games)), rules)[0].deck
    return question(set_up(deck or Deck(), evidence.rules))


def run_title(run: Run, evidence: Evidence) -> str:
    """A run's name, with what sets it apart."""
    values = run.setup(evidence.rules).variant.rules.to_dict()
    apart = [flag(name, values[name]) for name in run.own]
    if run.deck != evidence.runs[0].deck and str(run.deck) not in run.name:
        apart.append(f"--deck {run.deck or Deck()}")
    if run.hand_size and run.hand_size != evidence.runs[0].hand_size:
        apart.append(f"--hand-size {run.hand_size}")
    if run.counting != evidence.runs[0].counting:
        apart.append(str(run.counting) or "no cap")
    return f"{run.name} ({' '.join(apart)})" if apart else run.name


def flag(name: str, value: object) -> str:
    if isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    return f"--{name} {value}"


def unit_notes(units: Sequence[str], usual: Sequence[Sequence[str]]) -> list[str]:
    """A sentence for each column of lengths that is not in a unit that its name allows."""
    return [
        f"The simulator counts {MEANINGS[unit]} (--unit {unit})."
        for unit, allowed in zip(units, usual, strict=True)
        if unit not in allowed
    ]


def counting_sentences(counting: Counting) -> list[str]:
    sentences = []
    if counting.cap:
        sentences.append(
            f"Games unfinished after {counted(counting.cap, counting.cap_unit[:-1])} are cut off "
            f"and {_CAPPED[counting.capped_as]}."
        )
    if counting.unit:
        sentences.append(f"The simulator counts {MEANINGS[counting.unit]}.")
    return sentences


def counting_notes(evidence: Evidence) -> list[str]:
    counting = evidence.runs[0].counting if evidence.runs else evidence.counting
    notes = []
    if counting.cap:
        notes.append(
            f"Games unfinished after {counted(counting.cap, counting.cap_unit[:-1])} are taken as "
            f"cut off and {_CAPPED[counting.capped_as]} (--capped-as {counting.capped_as})."
        )
    vague = [each.units for run in evidence.runs for each in run.lengths if len(each.units) > 1]
    if vague and not counting.unit:
        notes.append(
            f"The lengths are most likely {vague[0][0]}, but do not say, so "
            f"{' and '.join(vague[0][1:])} pass too. The checks name the unit taken; "
            "--unit fixes it."
        )
    return notes

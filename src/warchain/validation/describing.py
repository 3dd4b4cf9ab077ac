"""How the reports of `validate` and `diagnose` say what was asked."""

from collections.abc import Sequence
from dataclasses import replace

from warchain.game.deck import Deck
from warchain.game.question import Question
from warchain.game.rules import Rules
from warchain.result import QuestionFields, answering, counted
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


def subject(evidence: Evidence, inputs: Inputs) -> QuestionFields:
    """The fields of `Result` that say what was asked."""
    if evidence.runs and not inputs.get("command"):
        return answering(replace(evidence.runs[0], own={}).setup(evidence.rules).question)
    deck = inputs.get("deck")
    if deck is None and evidence.games and evidence.same_games:
        rules = Rules(evidence.rules)
        deck = evidence.games.numbered(next(iter(evidence.games)), rules)[0].deck
    return answering(Question(deck, evidence.rules))


def run_title(run: Run, evidence: Evidence) -> str:
    """A run's name, with what sets it apart."""
    values = run.setup(evidence.rules).variant.rules.to_dict()
    apart = [flag(name, values[name]) for name in run.own]
    if run.deck != evidence.runs[0].deck and str(run.deck) not in run.name:
        apart.append(f"--deck {run.deck or Deck()}")
    for name, value in run.dealing.items():
        if value != evidence.runs[0].dealing.get(name):
            apart.append(flag(name.replace("_", "-"), value))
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
            f"cut off and {_CAPPED[counting.capped_as]}."
        )
    if not counting.unit and any(e.units[1:] for run in evidence.runs for e in run.lengths):
        notes += ["The lengths do not name their unit, and are tested as rounds."] * (
            not evidence.games
        )
    return notes

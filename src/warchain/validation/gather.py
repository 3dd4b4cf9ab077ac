"""From what the user gives to the evidence: typed figures, a file or a program."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from math import inf
from pathlib import Path
from typing import Any

from warchain.errors import InputError
from warchain.game.keywords import stated_options
from warchain.game.rules import RulesLike
from warchain.game.setup import set_up
from warchain.game.weights import is_weighted
from warchain.support.parsing import file_path, quote, read_chance
from warchain.validation.describing import run_title
from warchain.validation.evidence.counting import read_counting
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.figures import located
from warchain.validation.evidence.runs import FIGURES, typed_run, with_sums
from warchain.validation.files.claims import read_claims
from warchain.validation.files.results_file import read_results
from warchain.validation.inputs import File, Inputs
from warchain.validation.programs.examine import examine
from warchain.validation.programs.rerun import run_program

_FILE_ONLY = ("columns", "decimal", "sheet", "chosen-deals")


@contextmanager
def gathered(
    file: File | None,
    rules: RulesLike,
    inputs: Inputs,
    seed: int,
    in_search: bool,
    deadline: float = inf,
) -> Iterator[Evidence]:
    """The evidence that the arguments give. Its temporary file lasts until the block ends."""
    given = {
        name.replace("_", "-"): value
        for name, value in inputs.items()
        if value is not None and value is not False
    }
    evidence = Evidence(stated_options(rules))
    try:
        if file is not None:
            _from_file(evidence, file_path(file), given)
        elif "run" in given:
            _refuse(given, (*FIGURES, "sheet", "command"), "--run")
            run_program(evidence, given)
        elif "command" in given:
            _refuse(given, (*FIGURES, *_FILE_ONLY, "deal", "holding", "hand-size"), "--command")
            variant = set_up(inputs.get("deck"), evidence.rules).variant
            if any(map(is_weighted, variant.rules.strategy)):  # weights fit no smaller deck
                given = {**given, "deck": variant.deck}
            evidence.counting = read_counting(given)
            examine(evidence, given, seed, in_search, deadline)
        else:
            _from_figures(evidence, given)
        evidence.runs = [replace(run, name=run_title(run, evidence)) for run in evidence.runs]
        yield evidence
    finally:
        if evidence.games:
            evidence.games.close()


def read_share(value: object, what: str) -> float:
    try:
        share = read_chance(value, what)
    except InputError:
        share = Fraction(0)
    if not Fraction(1, 10**6) <= share <= Fraction(1, 2):
        raise InputError(f"{what} must be from 0.0001% to 50%, such as 1%, not {quote(value)}")
    return float(share)


def _refuse(given: Mapping[str, Any], names: tuple[str, ...], source: str) -> None:
    for name in filter(given.__contains__, names):
        flag = {"columns": "column", "labels": "label"}.get(name, name)
        raise InputError(f"--{flag} does not go with {source}; leave one of them out")


def _from_figures(evidence: Evidence, given: Mapping[str, Any]) -> None:
    if not given.keys() & set(FIGURES):
        raise InputError(
            "there is nothing to check; give a FILE, --run CMD, --command CMD, "
            "or figures such as --games 1M --ties 46.8%"
        )
    _refuse(given, (*_FILE_ONLY, "labels", "timeout"), "typed figures")
    if "games" not in given:
        raise InputError("typed figures need --games N: how many the simulator played")
    evidence.runs = [typed_run(given, evidence.rules)]
    evidence.counting = evidence.runs[0].counting


def _from_file(evidence: Evidence, path: Path, given: Mapping[str, Any]) -> None:
    _refuse(given, (*FIGURES, "command", "run", "timeout"), "a FILE")
    claims = path.name.lower().endswith((".toml", ".toml.gz"))
    if claims:
        _refuse(given, (*_FILE_ONLY, "labels"), "a claims file")
    with located(f"{'claims file' if claims else 'file'} {str(path)!r}"):
        if claims:
            evidence.rules, evidence.runs = read_claims(path, given, evidence.rules)
        else:
            read_results(evidence, path, given)
        evidence.runs = with_sums(evidence.runs)

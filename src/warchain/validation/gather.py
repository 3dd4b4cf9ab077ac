"""From what the user gives to the evidence: typed figures, files or a program."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from warchain.errors import InputError
from warchain.game.keywords import stated_options
from warchain.game.question import DEALING
from warchain.game.rules import Rules, RulesLike
from warchain.game.setup import set_up
from warchain.game.weights import is_weighted
from warchain.parsing import file_path, quote, read_chance
from warchain.validation.describing import run_title
from warchain.validation.evidence.counting import MEANINGS
from warchain.validation.evidence.doubts import Answer, Doubt, Given
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.figures import FIGURES
from warchain.validation.evidence.numbers import located
from warchain.validation.evidence.runs import Options, typed_run, with_sums
from warchain.validation.files.claims import read_claims
from warchain.validation.files.results_file import read_files, sources
from warchain.validation.inputs import Files
from warchain.validation.judging.sample import Sampling
from warchain.validation.programs.examine import examine
from warchain.validation.programs.rerun import printed_by

Reader = Callable[[Given], Evidence]  # may be called again, with the answers to its doubts

_FILE_ONLY = ("columns", "decimal", "sheet", "chosen-deals")


def stated(inputs: Mapping[str, Any]) -> Given:
    return {
        name.replace("_", "-"): value
        for name, value in inputs.items()
        if value is not None and value is not False
    }


@contextmanager
def reader(
    files: Files | None,
    rules: RulesLike,
    given: Given,
    sampling: Sampling,
    enough: int,
    in_search: bool = False,
) -> Iterator[Reader]:
    """A context in which the evidence can be read. A program is run for `enough` games first."""
    options = stated_options(rules)
    with ExitStack() as stack:
        read: Reader = partial(_typed, options)
        if files is not None:
            read = stack.enter_context(_of_files(files, options, given))
        elif "run" in given:
            _refuse(given, (*FIGURES, "sheet", "command"), "--run")
            printed = stack.enter_context(printed_by(options, given, enough, sampling.jobs))
            read = partial(printed.read, options)
        elif "command" in given:
            _refuse(given, (*FIGURES, *_FILE_ONLY, "deal", *DEALING), "--command")
            read = partial(_examined, options, sampling.seed, in_search, sampling.deadline)
        yield lambda given: stack.enter_context(closing(_finished(read(given))))


def read_share(value: object, what: str) -> float:
    try:
        share = read_chance(value, what)
    except InputError:
        share = Fraction(0)
    if not Fraction(1, 10**6) <= share <= Fraction(1, 2):
        raise InputError(f"{what} must be from 0.0001% to 50%, such as 1%, not {quote(value)}")
    return float(share)


def _finished(evidence: Evidence) -> Evidence:
    runs = [replace(run, name=run_title(run, evidence)) for run in evidence.runs]
    return replace(evidence, runs=runs, doubts=[*_unit_doubts(evidence), *evidence.doubts])


def _unit_doubts(evidence: Evidence) -> list[Doubt]:
    """Lengths that do not name their unit. Where deals are played again, those prove it."""
    units = [each.units for run in evidence.runs for each in run.lengths]
    # A round is often called a flip or a comparison too.
    vague = [(*dict.fromkeys([*each, "rounds"]),) for each in units if each != ("rounds",)]
    is_replayed = evidence.games and not Rules(evidence.rules).random
    if (
        not (vague and evidence.notes)
        or is_replayed
        or any(r.counting.unit or r.lengths[1:] for r in evidence.runs)
    ):
        return []
    answers = (Answer(f"they count {MEANINGS[unit]}", {"unit": unit}) for unit in vague[0])
    return [
        Doubt(
            "It is not clear what the lengths count.", (*answers,), complete=True, of_lengths=True
        )
    ]


def _refuse(given: Given, names: tuple[str, ...], source: str) -> None:
    for name in filter(given.__contains__, names):
        flag = {"columns": "column", "labels": "label"}.get(name, name)
        raise InputError(f"--{flag} does not go with {source}; leave one of them out")


def _typed(rules: Options, given: Given) -> Evidence:
    if not given.keys() & set(FIGURES):
        raise InputError(
            "there is nothing to check; give a FILE, --run CMD, --command CMD, "
            "or figures such as --games 1M --ties 46.8%"
        )
    _refuse(given, (*_FILE_ONLY, "labels", "timeout"), "typed figures")
    run = typed_run(given, rules)
    return Evidence(rules, [run], counting=run.counting)


def _examined(
    rules: Options, seed: int, in_search: bool, deadline: float, given: Given
) -> Evidence:
    variant = set_up(given.get("deck"), rules).variant
    if any(map(is_weighted, variant.rules.strategy)):  # weights fit no smaller deck
        given = {**given, "deck": variant.deck}
    return examine(rules, given, seed, in_search, deadline)


@contextmanager
def _of_files(files: Files, rules: Options, given: Given) -> Iterator[Reader]:
    _refuse(given, (*FIGURES, "command", "run", "timeout"), "a FILE")
    paths = list(map(file_path, files if isinstance(files, list | tuple) else [files]))
    claims = [path for path in paths if path.name.lower().endswith((".toml", ".toml.gz"))]
    if not paths or (claims and paths[1:]):
        raise InputError("give one claims file, or else one or more results files")
    if not claims:
        with sources(paths) as opened:
            yield partial(read_files, opened, rules)
        return
    _refuse(given, (*_FILE_ONLY, "labels"), "a claims file")
    with located(f"claims file {str(claims[0])!r}"):
        shared, runs = read_claims(claims[0], given, rules)
    yield lambda given: Evidence(shared, with_sums(runs))

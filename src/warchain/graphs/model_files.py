"""A chain for model checkers: Storm's DRN, and the PRISM language.

Both add a last state that deals. It is the initial state, and takes no round.
"""

from collections.abc import Iterator
from fractions import Fraction

from warchain.graphs.export_result import ENDINGS, ExportResult, Row, about, each_row
from warchain.support.quantity import fraction_text

_PRISM_INTEGERS = 2**31


def drn_lines(result: ExportResult) -> Iterator[str]:
    initial = len(result.rows)
    yield from _comments(result)
    yield "@type: DTMC\n@parameters\n\n@reward_models\nrounds\n"
    yield f"@nr_states\n{initial + 1}\n@nr_choices\n{initial + 1}\n@model\n"
    for node, action in enumerate(each_row(result, _drn_action)):
        if node < len(ENDINGS):
            yield f"state {node} [0] {ENDINGS[node]} end\n{action}"
        else:
            yield f"state {node} [1]\n// {result.labels[node]}\n{action}"
    yield f"state {initial} [0] init\n{_drn_action(_deal(result))}"


def prism_lines(result: ExportResult) -> Iterator[str]:
    initial = len(result.rows)
    yield from _comments(result)
    yield f"dtmc\n\nmodule war\n  s : [0..{initial}] init {initial};\n\n"
    for node, update in enumerate(each_row(result, _prism_update)):
        yield f"  [] s={node} -> {update}; // {result.labels[node]}\n"
    yield f"  [] s={initial} -> {_prism_update(_deal(result))}; // the deal\nendmodule\n\n"
    for node, ending in enumerate(ENDINGS):
        yield f'label "{ending}" = s={node};\n'
    yield f'label "end" = s<{len(ENDINGS)};\n\n'
    yield f'rewards "rounds"\n  s>={len(ENDINGS)} & s<{initial} : 1;\nendrewards\n'


def _comments(result: ExportResult) -> Iterator[str]:
    return (f"// {name}: {fact}\n" for name, fact in about(result).items())


def _deal(result: ExportResult) -> Row:
    return tuple((node, share) for node, share in enumerate(result.start) if share)


def _drn_action(row: Row) -> str:
    # Storm misreads a fraction unless the colon has a space on each side.
    return "\taction 0 [0]\n" + "".join(f"\t\t{node} : {fraction_text(p)}\n" for node, p in row)


def _prism_update(row: Row) -> str:
    return " + ".join(f"{_prism_number(p)}:(s'={node})" for node, p in row)


def _prism_number(number: Fraction) -> str:
    text = fraction_text(number)
    # PRISM's integers have 32 bits, so larger ones are written as reals.
    return text if number.denominator < _PRISM_INTEGERS else text.replace("/", ".0/") + ".0"

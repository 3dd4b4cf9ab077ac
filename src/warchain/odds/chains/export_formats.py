"""A chain as a file for another tool.

GraphML and DOT are for graph tools. Storm's DRN and the PRISM language are for model checkers, and
add a last state that deals: it is the initial state, and takes no round. The .npz is one that
`scipy.sparse.load_npz` reads, with labels beside the matrix.
"""

import html
import json
import zipfile
from collections.abc import Iterator
from fractions import Fraction
from typing import IO

from warchain.markov.explore import Row
from warchain.odds.chains.export_result import ENDINGS, ExportResult, about, each_row, edges
from warchain.reports.quantity import fraction_text

_PRISM_INTEGERS = 2**31
_GRAPHML_VERSION = 2
_GRAPHML_KEYS = (
    ("node", "label", "string"),
    ("node", "ending", "boolean"),
    ("node", "start", "string"),
    ("edge", "probability", "string"),
    ("edge", "weight", "double"),
)


def graphml_lines(result: ExportResult) -> Iterator[str]:
    facts = about(result) | {"warchain_format": str(_GRAPHML_VERSION)}
    # An id must be an XML name token, so it cannot hold a label's spaces and slash.
    names = [*ENDINGS, *(f"n{node}" for node in range(len(ENDINGS), len(result.labels)))]
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, key, kind in (*(("graph", key, "string") for key in facts), *_GRAPHML_KEYS):
        yield f'  <key id="{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>\n'
    yield f'  <graph edgedefault="directed">\n    {_data(**facts)}\n'
    for node, label in enumerate(result.labels):
        ending = "true" if node < len(ENDINGS) else "false"
        data = _data(label=label, ending=ending, start=fraction_text(result.start[node]))
        yield f'    <node id="{names[node]}">{data}</node>\n'
    for node, target, p in edges(result):
        data = _data(probability=fraction_text(p), weight=repr(float(p)))
        yield f'    <edge source="{names[node]}" target="{names[target]}">{data}</edge>\n'
    yield "  </graph>\n</graphml>\n"


def dot_lines(result: ExportResult) -> Iterator[str]:
    yield "digraph war {\n"
    for name, fact in about(result).items():
        yield f"  {name}={json.dumps(fact)};\n"
    yield "  node [shape=box, style=rounded];\n"
    for node, label in enumerate(result.labels):
        style = ", shape=doublecircle" if node < len(ENDINGS) else ""
        if share := result.start[node]:
            style = f', penwidth=2, dealt="{fraction_text(share)}"'  # `start` is Graphviz's own
        yield f"  {node} [label={json.dumps(label)}{style}];\n"
    for node, target, p in edges(result):
        label = "" if p == 1 else f' [label="{fraction_text(p)}"]'
        yield f"  {node} -> {target}{label};\n"
    yield "}\n"


def _data(**values: str) -> str:
    return "".join(f'<data key="{key}">{html.escape(text)}</data>' for key, text in values.items())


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


def write_npz(result: ExportResult, file: IO[bytes]) -> None:
    import numpy as np

    matrix = result.matrix()
    arrays = {
        "format": b"csr",
        "_is_array": True,
        "shape": matrix.shape,
        "data": matrix.data,
        "indices": matrix.indices,
        "indptr": matrix.indptr,
        "labels": result.labels,
        "start": [float(share) for share in result.start],
        **about(result),
    }
    # numpy's own writer compresses harder, which takes several times as long.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, np.asarray(array), allow_pickle=False)

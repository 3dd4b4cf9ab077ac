"""The state graph for graph tools: GraphML and Graphviz's DOT."""

import html
import json
from collections.abc import Iterator

from warchain.graphs.export_result import ENDINGS, ExportResult, about, edges
from warchain.support.quantity import fraction_text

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

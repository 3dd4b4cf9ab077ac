"""Write the state graph or chain for networkx, Graphviz, scipy, Storm or PRISM."""

import argparse

import warchain
from warchain.cli.flags import Parser, given, rules_of, with_meanings
from warchain.cli.output import show_result

EXAMPLE = "warchain export war.drn --deck 3x2 --pickup shuffled"
_SHARED = ("deck", "deal", "holding", "hand-size")
_FORMATS = {
    ".graphml": "a graph for networkx or Gephi",
    ".dot, .gv": "a graph for Graphviz",
    ".npz": "a sparse matrix for scipy",
    ".drn": "a model for the model checker Storm",
    ".prism, .pm": "a model in the PRISM language",
}


def add_flags(parser: Parser) -> None:
    text = with_meanings("the file to write, whose suffix picks the format", _FORMATS)
    parser.add_argument("file", metavar="FILE", help=text)
    parser.add_shared(*_SHARED)
    parser.add_output(plot=False)


def run(arguments: argparse.Namespace) -> None:
    flags = given(arguments, *_SHARED)
    show_result(warchain.export(arguments.file, rules=rules_of(arguments), **flags), arguments)

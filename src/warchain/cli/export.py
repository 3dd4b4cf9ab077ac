"""Write the state graph or chain for networkx, Graphviz, scipy, Storm or PRISM."""

import argparse

import warchain
from warchain.cli.flags import add_output, add_shared, rules_of, typed_keywords
from warchain.cli.output import show_result
from warchain.cli.parser import Parser
from warchain.game.question import DEALING

EXAMPLE = "warchain export war.drn --deck 3x2 --pickup shuffled"
COMMON = ("deck", "deal", "details", "json")
_SHARED = ("deck", "deal", *DEALING)
_FORMATS = {
    ".graphml": "a graph for networkx or Gephi",
    ".dot, .gv": "a graph for Graphviz",
    ".npz": "a sparse matrix for scipy",
    ".drn": "a model for the model checker Storm",
    ".prism, .pm": "a model in the PRISM language",
}


def add_flags(parser: Parser) -> None:
    formats = [f"  {suffixes}: {kind}" for suffixes, kind in _FORMATS.items()]
    text = "\n".join(["the file to write, whose suffix picks the format", *formats])
    parser.add_argument("file", metavar="FILE", help=text)
    add_shared(parser, *_SHARED)
    add_output(parser, plot=False)


def run(arguments: argparse.Namespace) -> None:
    flags = typed_keywords(arguments, *_SHARED)
    show_result(warchain.export(arguments.file, rules=rules_of(arguments), **flags), arguments)

"""A tiny deck's Markov chain as in a textbook: states, Q, R and the fundamental matrix."""

import argparse

import warchain
from warchain.cli.flags import Parser, given, rules_of
from warchain.cli.output import show_result
from warchain.cli.terminal import show
from warchain.errors import InputError

EXAMPLE = "warchain chain --deck 2x2 --pickup shuffled"
_SHARED = ("deck", "deal", "holding", "hand-size")


def add_flags(parser: Parser) -> None:
    parser.add_shared(*_SHARED)
    parser.add_argument("--latex", action="store_true", help="print a LaTeX document")
    parser.add_output()


def run(arguments: argparse.Namespace) -> None:
    if arguments.latex and arguments.json:
        raise InputError("--latex and --json both say what to print; give one of them")
    result = warchain.chain(rules=rules_of(arguments), **given(arguments, *_SHARED))
    if arguments.plot:  # first, so that a refusal is not lost under pages of matrices
        warchain.plot(result, arguments.plot)
        arguments.plot = None
    if arguments.latex:
        show(result.latex())
    else:
        show_result(result, arguments)

"""A tiny deck's Markov chain as in a textbook: states, Q, R and the fundamental matrix."""

import argparse

import warchain
from warchain.cli.flags import add_output, add_shared, rules_of, typed_keywords
from warchain.cli.output import show_result
from warchain.cli.parser import Parser
from warchain.cli.terminal import show
from warchain.errors import InputError
from warchain.game.question import DEALING

EXAMPLE = "warchain chain --deck 2x2 --pickup shuffled"
COMMON = ("deck", "deal", "latex", "details", "json", "plot")
_SHARED = ("deck", "deal", *DEALING)


def add_flags(parser: Parser) -> None:
    add_shared(parser, *_SHARED)
    parser.add_argument("--latex", action="store_true", help="print a LaTeX document")
    add_output(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.latex and arguments.json:
        raise InputError("--latex and --json both say what to print; give one of them")
    result = warchain.chain(rules=rules_of(arguments), **typed_keywords(arguments, *_SHARED))
    if arguments.plot:  # first, so that a refusal is not lost under pages of matrices
        warchain.plot(result, arguments.plot)
        arguments.plot = None
    if arguments.latex:
        show(result.latex())
    else:
        show_result(result, arguments)

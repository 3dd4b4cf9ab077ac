"""Exact odds and lengths over every deal of a reduced deck."""

import argparse

import warchain
from warchain.cli.flags import Parser, given, rules_of, show_result

EXAMPLE = "warchain exact --deck 3x4 --pickup shuffled"
_SHARED = ("deck", "deal", "holding", "jobs")


def add_flags(parser: Parser) -> None:
    parser.add_shared(*_SHARED)
    text = "census, rational or certified (chosen to suit the rules and the size)"
    parser.add_argument("--method", metavar="NAME", help=text)
    parser.add_output()


def run(arguments: argparse.Namespace) -> None:
    result = warchain.exact(rules=rules_of(arguments), **given(arguments, *_SHARED, "method"))
    show_result(result, arguments)

"""Check a proof that a deal never ends, as saved by `explain --certificate`."""

import argparse
from pathlib import Path

import warchain
from warchain.cli.flags import add_output
from warchain.cli.output import show_result
from warchain.cli.parser import Parser

EXAMPLE = "warchain check proof.json"
TAKES_RULES = False  # a certificate brings its own
NOT_VALID = 1


def add_flags(parser: Parser) -> None:
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="the certificate: that proof, as JSON"
    )
    add_output(parser, plot=False)


def run(arguments: argparse.Namespace) -> int:
    result = warchain.check(arguments.file)
    show_result(result, arguments)
    return 0 if result.valid else NOT_VALID

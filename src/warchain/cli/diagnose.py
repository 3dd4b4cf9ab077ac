"""Find the rules, fault or cap that would give a simulator's results."""

import argparse

import warchain
from warchain.cli.flags import Parser, given
from warchain.cli.output import show_result
from warchain.cli.simulator_flags import add_simulator_flags, simulator_inputs

EXAMPLE = "warchain diagnose results.csv --face-down 3"
NOTHING_FITS = 1


def add_flags(parser: Parser) -> None:
    add_simulator_flags(parser)
    text = "the most changes to make to the rules stated (3 for figures, any number for deals)"
    parser.add_argument("--departures", metavar="N", help=text)
    text = "stop after so long, such as 30 or 10min, and give what was found (2min)"
    parser.add_argument("--time-limit", metavar="TIME", help=text)


def run(arguments: argparse.Namespace) -> int:
    flags = given(arguments, "departures", "time-limit")
    result = warchain.diagnose(**simulator_inputs(arguments), **flags)
    show_result(result, arguments)
    return 0 if result.candidates else NOTHING_FITS

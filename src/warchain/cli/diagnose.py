"""Find the rules, fault or cap that would give a simulator's results."""

import argparse

import warchain
from warchain.cli.flags import typed_keywords
from warchain.cli.output import show_result
from warchain.cli.parser import Parser
from warchain.cli.simulator_flags import MAIN_FLAGS, add_simulator_flags, simulator_inputs

EXAMPLE = "warchain diagnose results.csv --face-down 3"
COMMON = (*MAIN_FLAGS, "time-limit")
NOTHING_FITS, NO_BEST_FIT = 1, 4


def add_flags(parser: Parser) -> None:
    add_simulator_flags(parser)
    text = "the most changes to make to the rules stated (3 for figures, any number for deals)"
    parser.add_argument("--departures", metavar="N", help=text)
    text = "stop after so long, such as 30 or 10min, and give what was found (2min)"
    parser.add_argument("--time-limit", metavar="TIME", help=text)


def run(arguments: argparse.Namespace) -> int:
    flags = typed_keywords(arguments, "departures", "time-limit")
    result = warchain.diagnose(**simulator_inputs(arguments), **flags)
    show_result(result, arguments)
    if not result.candidates:
        return NOTHING_FITS
    return 0 if result.settled else NO_BEST_FIT

"""Check a simulator's figures, results file or program against the rules."""

import argparse

import warchain
from warchain import limits
from warchain.cli.flags import Parser, given
from warchain.cli.output import show_result
from warchain.cli.simulator_flags import add_simulator_flags, simulator_inputs

EXAMPLE = "warchain validate --games 1M --ties 46.8% --loops 45%"
_EXIT_CODES = {"consistent": 0, "inconsistent": 1, "inconclusive": 4}


def add_flags(parser: Parser) -> None:
    add_simulator_flags(parser)
    text = f"pass only with games enough to show a rate this far off ({limits.DEFAULT_TOLERANCE}%)"
    parser.add_argument("--tolerance", metavar="P", help=text)
    text = "games to sample where the odds are not exact (four times those claimed)"
    parser.add_argument("--reference-games", metavar="N", help=text)
    parser.add_shared("max-rounds")
    parser.add_details()


def run(arguments: argparse.Namespace) -> int:
    flags = given(arguments, "tolerance", "reference-games", "max-rounds")
    result = warchain.validate(**simulator_inputs(arguments), **flags)
    show_result(result, arguments)
    return _EXIT_CODES[result.verdict]

"""Check a simulator's figures, results file or program against the rules."""

import argparse

import warchain
from warchain import limits
from warchain.cli.flags import add_shared, typed_keywords
from warchain.cli.output import show_result
from warchain.cli.parser import Parser
from warchain.cli.simulator_flags import MAIN_FLAGS, add_simulator_flags, simulator_inputs

EXAMPLE = "warchain validate --games 1M --ties 46.8% --loops 45%"
COMMON = (*MAIN_FLAGS, "details")
_EXIT_CODES = {"consistent": 0, "inconsistent": 1, "inconclusive": 4}


def add_flags(parser: Parser) -> None:
    add_simulator_flags(parser)
    text = f"pass only with games enough to show a rate this far off ({limits.DEFAULT_TOLERANCE}%)"
    parser.add_argument("--tolerance", metavar="P", help=text)
    text = "games to sample where the odds are not exact (four times those claimed)"
    parser.add_argument("--reference-games", metavar="N", help=text)
    add_shared(parser, "max-rounds")


def run(arguments: argparse.Namespace) -> int:
    flags = typed_keywords(arguments, "tolerance", "reference-games", "max-rounds")
    try:
        result = warchain.validate(**simulator_inputs(arguments), **flags)
    except warchain.Interrupted as stop:
        show_result(stop.partial, arguments)
        raise
    show_result(result, arguments)
    return _EXIT_CODES[result.verdict]

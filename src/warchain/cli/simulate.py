"""Sample games of any deck: rates and lengths, with 95% intervals."""

import argparse
import logging

import warchain
from warchain import limits
from warchain.cli.flags import ODDS_FLAGS, add_output, add_shared, rules_of, typed_keywords
from warchain.cli.output import show_result
from warchain.cli.parser import Parser

EXAMPLE = "warchain simulate --games 1M --face-down 3"
COMMON = ("deck", "games", "players", "cap", "seed", "out", "details", "json", "plot")
_SHARED = ("deck", "deal", *ODDS_FLAGS, "max-rounds", "seed", "checkpoint", "jobs", "scheduler")

_log = logging.getLogger(__name__)


def add_flags(parser: Parser) -> None:
    text = f"how many games to play, such as 50000 or 1M ({limits.DEFAULT_GAMES:,}; "
    text += f"{limits.CUSTOM_GAMES:,} with more than two players)"
    parser.add_argument("--games", metavar="N", help=text)
    add_shared(parser, *_SHARED)
    parser.add_argument("--out", metavar="FILE", help="write a row a game: .csv, .tsv or .jsonl")
    add_output(parser)


def run(arguments: argparse.Namespace) -> None:
    flags = typed_keywords(arguments, *_SHARED, "games", "out")
    try:
        show_result(warchain.simulate(rules=rules_of(arguments), **flags), arguments)
    except warchain.Interrupted as stop:
        show_result(stop.partial, arguments)
        for path in filter(None, (arguments.out, arguments.plot)):
            _log.warning("%r was not written, since it would be incomplete", str(path))
        raise

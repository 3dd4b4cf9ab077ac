"""Shuffle strategies or pick-up orders against each other, sampled or exact."""

import argparse
import logging

import warchain
from warchain import limits
from warchain.cli.flags import add_output, add_shared, rules_of, typed_keywords
from warchain.cli.output import show_result
from warchain.cli.parser import Parser
from warchain.errors import InputError
from warchain.game.question import DEALING

EXAMPLE = "warchain tournament --strategies 2,3,5 --games 1M"
COMMON = ("deck", "strategies", "pickups", "games", "exact", "seed", "details", "json", "plot")
RULES = "maskset"
PICKUPS = "high,low,winner,loser,shuffled"
MAX_ROUNDS = (
    f"call a game undecided after this many rounds ({limits.DEFAULT_MAX_ROUNDS:,}, "
    "or fewer in a pairing where many games drag on)"
)
SHARED = ("deck", *DEALING, "seed", "jobs")
_FLAGS = (*SHARED, "strategies", "pickups", "games", "race", "exact", "max-rounds")

_log = logging.getLogger(__name__)


def add_flags(parser: Parser) -> None:
    text = "the entrants: values of --strategy (see --help-all), with commas between (0 to 8)"
    parser.add_argument("--strategies", metavar="LIST", help=text)
    text = f"enter values of --pickup instead ({PICKUPS})"
    parser.add_argument("--pickups", metavar="LIST", nargs="?", const=PICKUPS, help=text)
    parser.add_argument(
        "--games", metavar="N", help=f"to play in each pairing ({limits.DEFAULT_GAMES:,})"
    )
    text = "drop clear losers, and spend their games on the close contests"
    parser.add_argument("--race", action="store_true", help=text)
    parser.add_argument("--exact", action="store_true", help="solve each pairing of a small --deck")
    parser.add_argument("--max-rounds", metavar="N", help=MAX_ROUNDS)
    add_shared(parser, *SHARED)
    add_output(parser)


def run(arguments: argparse.Namespace) -> None:
    rules = rules_of(arguments)
    if arguments.pickups is None:
        option, flag = "strategy", "strategies"
    else:
        option, flag = "pickup", "pickups"
    if getattr(arguments, option) is not None:
        raise InputError(f"--{option} is what the entrants differ in; list them with --{flag}")
    try:
        show_result(
            warchain.tournament(rules=rules, **typed_keywords(arguments, *_FLAGS)), arguments
        )
    except warchain.Interrupted as stop:
        show_result(stop.partial, arguments)
        if arguments.plot:
            _log.warning("%r was not written, since it would be incomplete", str(arguments.plot))
        raise

"""Search for a shuffle strategy that beats a given one, and test it on fresh games."""

import argparse

import warchain
from warchain import limits
from warchain.cli.flags import Parser, given, rules_of
from warchain.cli.output import show_result
from warchain.cli.tournament import MAX_ROUNDS, SHARED
from warchain.errors import InputError

EXAMPLE = "warchain reply strong-mean"
RULES = "maskset"


def add_flags(parser: Parser) -> None:
    text = "the strategy to beat: a value of --strategy, below (strong-mean)"
    parser.add_argument("opponent", nargs="?", metavar="STRATEGY", help=text)
    parser.add_argument(
        "--games", metavar="N", help=f"games to search with ({limits.REPLY_GAMES:,})"
    )
    text = f"fresh games to test the winner with ({limits.CONFIRMING_GAMES:,})"
    parser.add_argument("--confirm", metavar="N", help=text)
    parser.add_argument("--max-rounds", metavar="N", help=MAX_ROUNDS)
    parser.add_shared(*SHARED)
    parser.add_output(plot=False)


def run(arguments: argparse.Namespace) -> None:
    rules = rules_of(arguments)
    if arguments.strategy is not None:
        raise InputError(f"name the strategy to beat without --strategy, as in `{EXAMPLE}`")
    flags = given(arguments, *SHARED, "opponent", "games", "confirm", "max-rounds")
    show_result(warchain.reply(rules=rules, **flags), arguments)

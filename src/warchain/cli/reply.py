"""Beat one habit: search for a better strategy, solve best play, or play from memory."""

import argparse

import warchain
from warchain import limits
from warchain.cli.flags import add_output, add_shared, typed_keywords
from warchain.cli.output import show_result
from warchain.cli.parser import Parser
from warchain.cli.tournament import MAX_ROUNDS, SHARED
from warchain.errors import InputError
from warchain.game.options import OPTIONS

EXAMPLE = "warchain reply strong-mean"
COMMON = ("deck", "exact", "memory", "games", "confirm", "seed", "details", "json")
RULES = "maskset"
_FLAGS = (*SHARED, "opponent", "exact", "memory", "games", "confirm", "max-rounds")


def add_flags(parser: Parser) -> None:
    text = (
        "the habit to beat: a value of --strategy, which --help-all lists (strong-mean). With "
        "--exact or --memory it may be a value of --pickup, and --rules is then standard by default"
    )
    parser.add_argument("opponent", nargs="?", metavar="HABIT", help=text)
    text = "solve best play on a small --deck, for a player who remembers every card"
    parser.add_argument("--exact", action="store_true", help=text)
    text = "sample such a player on any deck, against a pick-up order that does not shuffle"
    parser.add_argument("--memory", action="store_true", help=text)
    text = (
        f"games to search with ({limits.REPLY_GAMES:,}), "
        f"or to play with --memory ({limits.MEMORY_GAMES:,})"
    )
    parser.add_argument("--games", metavar="N", help=text)
    text = f"fresh games to test a search's winner with ({limits.CONFIRMING_GAMES:,})"
    parser.add_argument("--confirm", metavar="N", help=text)
    parser.add_argument("--max-rounds", metavar="N", help=MAX_ROUNDS)
    add_shared(parser, *SHARED)
    add_output(parser, plot=False)


def run(arguments: argparse.Namespace) -> None:
    is_replaced = arguments.opponent is not None and (arguments.exact or arguments.memory)
    if arguments.strategy is not None and not is_replaced:
        raise InputError(f"name the strategy to beat without --strategy, as in `{EXAMPLE}`")
    rules = vars(arguments).get("typed_rules")  # if none were typed, the habit decides
    keywords = typed_keywords(arguments, *_FLAGS, *OPTIONS)
    show_result(warchain.reply(rules=rules, **keywords), arguments)

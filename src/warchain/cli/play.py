"""Play one deal, typed or random: who wins and when, or where it starts to loop."""

import argparse
import sys
from pathlib import Path

import warchain
from warchain.cli.flags import Parser, given, read_deal, rules_of
from warchain.cli.output import draw_result, show_result
from warchain.playing.trace import trace_json, trace_lines
from warchain.support.files import check_target

EXAMPLE = 'warchain play "1 3 5 / 2 4" --pickup winner --trace'
_SHARED = ("deck", "holding", "hand-size", "cap", "capped-as", "max-rounds", "seed")


def add_flags(parser: Parser) -> None:
    parser.add_deal("*")
    parser.add_argument("--trace", action="store_true", help="show each round")
    text = "write a web page on which to watch the game"
    parser.add_argument("--html", metavar="FILE", type=Path, help=text)
    parser.add_shared(*_SHARED)
    parser.add_output()


def run(arguments: argparse.Namespace) -> None:
    if arguments.html:
        check_target(arguments.html)
    deal = read_deal(arguments) if arguments.deal else None
    result = warchain.play(deal, rules_of(arguments), **given(arguments, *_SHARED))
    if arguments.html:  # first, since a long trace is often cut short
        warchain.article(result, arguments.html)
    if not arguments.trace:
        return show_result(result, arguments)
    if arguments.json:
        sys.stdout.writelines(trace_json(result))
    else:
        sys.stdout.writelines(line + "\n" for line in trace_lines(result))
    draw_result(result, arguments)

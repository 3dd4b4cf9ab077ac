"""Play one deal: who wins and when, or where it starts to loop."""

import argparse
import sys

import warchain
from warchain.cli.flags import Parser, given, rules_of, show_result
from warchain.game.reading import decode
from warchain.views.terminal import show
from warchain.views.trace import trace_json, trace_lines

EXAMPLE = 'warchain play "1 3 5 / 2 4" --pickup winner --trace'
_SHARED = ("deck", "max-rounds", "seed")
_MOST_BYTES = 1_000_000


def add_flags(parser: Parser) -> None:
    text = "P1's hand, a slash and P2's hand, top card first; or - to read it from standard input"
    parser.add_argument("deal", nargs="+", metavar="DEAL", help=text)
    parser.add_argument("--trace", action="store_true", help="show each round")
    parser.add_shared(*_SHARED)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> None:
    deal = " ".join(arguments.deal)
    if deal == "-":
        deal = decode(sys.stdin.buffer.read(_MOST_BYTES))
    result = warchain.play(deal, rules_of(arguments), **given(arguments, *_SHARED))
    if not arguments.trace:
        show_result(result, arguments.json)
    elif arguments.json:
        sys.stdout.writelines(trace_json(result))
    else:
        for line in trace_lines(result):
            show(line)

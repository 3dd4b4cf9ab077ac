"""Exact odds and lengths over every deal of a reduced deck."""

import argparse

import warchain
from warchain.cli import sweep
from warchain.cli.flags import Parser, given, rules_of
from warchain.cli.output import report_text, show_result
from warchain.errors import InputError
from warchain.game.options import SYMBOL
from warchain.odds.result import length_table
from warchain.odds.sweep_rows import COUNTS
from warchain.support.report import as_text

EXAMPLE = "warchain exact --deck 3x4 --pickup shuffled"
_SHARED = ("deck", "deal", "holding", "hand-size", "checkpoint", "jobs", "scheduler")


def add_flags(parser: Parser) -> None:
    parser.add_shared(*_SHARED)
    text = "census, rational, certified, symbolic or one-pass (chosen to suit the question)"
    parser.add_argument("--method", metavar="NAME", help=text)
    text = "show the chance of ending in each round up to N"
    parser.add_argument("--lengths", metavar="N", help=text)
    text = "skip counting the different cycles that a census's loops fall into, to save time"
    parser.add_argument("--no-cycles", action="store_true", help=text)
    text = "with --shuffle-chance p: print the formulas as LaTeX"
    parser.add_argument("--latex", action="store_true", help=text)
    text = "print CSV, a row a deck: --deck also takes a range, such as 2..12x1"
    parser.add_argument("--csv", action="store_true", help=text)
    text = f"print one count for each deck as an OEIS b-file: {', '.join(COUNTS)}"
    parser.add_argument("--b-file", metavar="NAME", help=text)
    parser.add_details()
    parser.add_output()


def run(arguments: argparse.Namespace) -> None:
    rules = rules_of(arguments)
    if ".." in (arguments.deck or "") or arguments.csv or arguments.b_file:
        return sweep.run(arguments, rules)
    if arguments.latex and rules.shuffle_chance != SYMBOL:
        raise InputError("--latex prints closed forms; add --shuffle-chance p")
    options = given(arguments, *_SHARED, "method", "lengths")
    result = warchain.exact(rules=rules, cycles=not arguments.no_cycles, **options)
    text = None
    if arguments.latex and isinstance(result, warchain.SymbolicResult):
        text = result.latex()
    elif arguments.lengths:
        text = as_text([report_text(result, arguments), length_table(result)])
    show_result(result, arguments, text)

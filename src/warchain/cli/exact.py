"""Exact odds and lengths over every deal of a small deck."""

import argparse

import warchain
from warchain.cli.flags import ODDS_FLAGS, add_output, add_shared, rules_of, typed_keywords
from warchain.cli.output import show_result
from warchain.cli.parser import Parser
from warchain.errors import InputError
from warchain.game.options import SYMBOL
from warchain.odds.result import length_table
from warchain.reports.report import as_summary, as_text
from warchain.result import report_of

EXAMPLE = "warchain exact --deck 3x4 --pickup shuffled"
COMMON = ("deck", "deal", "players", "cap", "wars", "out", "csv", "details", "json", "plot")
_SHARED = ("deck", "deal", *ODDS_FLAGS, "checkpoint", "jobs", "scheduler")
_METHODS = {
    "census": "find how every deal ends; for rules with no shuffling",
    "rational": "solve a Markov chain in fractions",
    "certified": "solve it in floats, with proved bounds; for larger decks",
    "symbolic": "solve it in formulas; for --shuffle-chance p",
    "one-pass": "count the deals without playing them; for --one-pass",
}
_COUNTS = {
    "deals": "all deals",
    "p1, p2": "deals that this player wins",
    "draw, loop, tie": "deals that end with no winner, that never end, or either",
    "longest": "rounds in the longest game that ends",
    "cycles": "different cycles that looping games fall into",
    "undecided": "deals that --cap leaves undecided",
}


def add_flags(parser: Parser) -> None:
    add_shared(parser, *_SHARED)
    text = "how to find the answer (chosen to suit the question)"
    parser.add_flag("method", "NAME", text, _METHODS)
    text = "show the chance of ending in each round up to N"
    parser.add_argument("--lengths", metavar="N", help=text)
    text = "write the odds and the mean length of each deal to a .csv file"
    parser.add_argument("--out", metavar="FILE", help=text)
    text = "skip counting the different cycles that looping games fall into, to save time"
    parser.add_argument("--no-cycles", action="store_true", help=text)
    text = "with --shuffle-chance p: print the formulas as LaTeX"
    parser.add_argument("--latex", action="store_true", help=text)
    text = "print CSV, a row a deck: --deck also takes a range, such as 2..12x1"
    parser.add_argument("--csv", action="store_true", help=text)
    text = "print one count for each deck, as a b-file for the OEIS"
    parser.add_flag("b-file", "NAME", text, _COUNTS)
    add_output(parser)


def run(arguments: argparse.Namespace) -> None:
    rules = rules_of(arguments)
    if ".." in (arguments.deck or "") or arguments.csv or arguments.b_file:
        from warchain.cli import sweep  # it loads scipy, which a refusal should not wait for

        return sweep.run(arguments, rules)
    if arguments.latex and rules.shuffle_chance != SYMBOL:
        raise InputError("--latex prints formulas in p; add --shuffle-chance p")
    options = typed_keywords(arguments, *_SHARED, "method", "lengths", "out")
    result = warchain.exact(rules=rules, cycles=not arguments.no_cycles, **options)
    text = None
    if arguments.latex and isinstance(result, warchain.SymbolicResult):
        text = result.latex()
    elif arguments.lengths:
        report = [*report_of(result), length_table(result)]
        text = as_text(report) if arguments.details else as_summary(report)
    show_result(result, arguments, text)

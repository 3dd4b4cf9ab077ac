"""Exact odds and lengths over every deal of a small deck."""

import argparse

import warchain
from warchain.cli.flags import ODDS_FLAGS, Parser, given, rules_of, with_meanings
from warchain.cli.output import show_result
from warchain.errors import InputError
from warchain.game.options import SYMBOL
from warchain.odds.result import length_table
from warchain.support.report import as_summary, as_text

EXAMPLE = "warchain exact --deck 3x4 --pickup shuffled"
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
    parser.add_shared(*_SHARED)
    parser.add_wars()
    text = with_meanings("how to find the answer (chosen to suit the question)", _METHODS)
    parser.add_argument("--method", metavar="NAME", help=text)
    text = "show the chance of ending in each round up to N"
    parser.add_argument("--lengths", metavar="N", help=text)
    text = "skip counting the different cycles that looping games fall into, to save time"
    parser.add_argument("--no-cycles", action="store_true", help=text)
    text = "with --shuffle-chance p: print the formulas as LaTeX"
    parser.add_argument("--latex", action="store_true", help=text)
    text = "print CSV, a row a deck: --deck also takes a range, such as 2..12x1"
    parser.add_argument("--csv", action="store_true", help=text)
    text = with_meanings("print one count for each deck, as a b-file for the OEIS", _COUNTS)
    parser.add_argument("--b-file", metavar="NAME", help=text)
    parser.add_details()
    parser.add_output()


def run(arguments: argparse.Namespace) -> None:
    rules = rules_of(arguments)
    if ".." in (arguments.deck or "") or arguments.csv or arguments.b_file:
        from warchain.cli import sweep  # it loads scipy, which a refusal should not wait for

        return sweep.run(arguments, rules)
    if arguments.latex and rules.shuffle_chance != SYMBOL:
        raise InputError("--latex prints formulas in p; add --shuffle-chance p")
    options = given(arguments, *_SHARED, "method", "lengths", "wars")
    result = warchain.exact(rules=rules, cycles=not arguments.no_cycles, **options)
    text = None
    if arguments.latex and isinstance(result, warchain.SymbolicResult):
        text = result.latex()
    elif arguments.lengths:
        text = (as_text if arguments.details else as_summary)(
            [*result._report(), length_table(result)]
        )
    show_result(result, arguments, text)

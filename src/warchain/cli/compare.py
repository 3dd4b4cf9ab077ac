"""Rule sets by decks in one table: exact where that is quick, and otherwise sampled."""

import argparse

import warchain
from warchain import limits
from warchain.cli.flags import ODDS_FLAGS, Parser, given
from warchain.cli.output import show_result
from warchain.errors import InputError
from warchain.game.options import OPTIONS

EXAMPLE = 'warchain compare --deck 3x4 13x4 --rules standard --rules "--pickup winner"'
TAKES_RULES = False  # since it takes several sets of them
_SHARED = (*ODDS_FLAGS, "max-rounds", "seed", "jobs")
_FORMS = {"csv": "CSV", "markdown": "a Markdown table", "latex": "a LaTeX table"}


def add_flags(parser: Parser) -> None:
    text = "decks and ranges of decks, such as 3x4 13x4 or 2..13x4 (13x4)"
    parser.add_argument("--deck", metavar="DECK", nargs="+", action="extend", help=text)
    text = f"how many to play for each row that is sampled ({limits.DEFAULT_GAMES:,})"
    parser.add_argument("--games", metavar="N", help=text)
    parser.add_shared(*_SHARED)
    parser.add_wars()
    for form, text in _FORMS.items():
        parser.add_argument(f"--{form}", action="store_true", help=f"print {text}")
    parser.add_output()
    parser.add_rules(several=True)


def run(arguments: argparse.Namespace) -> None:
    forms = [form for form in _FORMS if getattr(arguments, form)]
    if len(forms) + arguments.json > 1:
        raise InputError("--json, --csv, --markdown and --latex all say what to print; give one")

    def show(result: warchain.CompareResult) -> None:
        show_result(result, arguments, getattr(result, forms[0])() if forms else None)

    flags = given(arguments, *_SHARED, "games", "wars", *OPTIONS)
    try:
        show(warchain.compare(arguments.deck or "13x4", arguments.rules or "standard", **flags))
    except warchain.Interrupted as stop:
        show(stop.partial)
        raise

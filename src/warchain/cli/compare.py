"""Rule sets by decks in one table: exact where that is quick, and otherwise sampled."""

import argparse

import warchain
from warchain import limits
from warchain.cli.flags import ODDS_FLAGS, add_output, add_rules, add_shared, typed_keywords
from warchain.cli.output import show_result
from warchain.cli.parser import Parser
from warchain.errors import InputError
from warchain.game.options import OPTIONS

EXAMPLE = 'warchain compare --deck 3x4 13x4 --rules standard --rules "--pickup winner"'
COMMON = ("deck", "changes", "hand-size", "games", "cap", "csv", "details", "json", "plot")
TAKES_RULES = False  # since it takes several sets of them
_SHARED = (*ODDS_FLAGS, "max-rounds", "seed", "jobs")
_FORMS = {"csv": "CSV", "markdown": "a Markdown table", "latex": "a LaTeX table"}


def add_flags(parser: Parser) -> None:
    text = "decks and ranges of decks, such as 3x4 13x4 or 2..13x4 (13x4)"
    parser.add_argument("--deck", metavar="DECK", nargs="+", action="extend", help=text)
    text = (
        "add each single change of the rules, and smaller decks, and put the shortest games first"
    )
    text += f"; --max-rounds is then {limits.CHANGES_MAX_ROUNDS:,}"
    parser.add_flag("changes", None, text)
    text = f"how many to play for each row that is sampled ({limits.DEFAULT_GAMES:,}; "
    text += f"{limits.CHANGES_GAMES:,} with --changes or more than two players)"
    parser.add_argument("--games", metavar="N", help=text)
    add_shared(parser, *_SHARED)
    for form, text in _FORMS.items():
        parser.add_argument(f"--{form}", action="store_true", help=f"print {text}")
    add_output(parser)
    add_rules(parser, several=True)


def run(arguments: argparse.Namespace) -> None:
    forms = [form for form in _FORMS if getattr(arguments, form)]
    if len(forms) + arguments.json > 1:
        raise InputError("--json, --csv, --markdown and --latex all say what to print; give one")

    def show(result: warchain.CompareResult) -> None:
        show_result(result, arguments, getattr(result, forms[0])() if forms else None)

    flags = typed_keywords(arguments, *_SHARED, "games", "changes", *OPTIONS)
    try:
        show(warchain.compare(arguments.deck, arguments.rules or "standard", **flags))
    except warchain.Interrupted as stop:
        show(stop.partial)
        raise

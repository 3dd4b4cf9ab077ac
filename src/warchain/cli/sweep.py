"""`exact` over a range of decks."""

import argparse
import json
import shlex
import sys

import warchain
from warchain.cli.flags import ODDS_FLAGS, typed_keywords
from warchain.cli.terminal import show
from warchain.errors import InputError, LimitError
from warchain.game.deck import range_text, read_deck_list, read_decks
from warchain.game.description import describe
from warchain.game.options import SYMBOL, flag_text
from warchain.game.question import CAPPING, DEALING, SEATING, Question
from warchain.game.rules import Rules, settings_of, values_of
from warchain.odds.exact import choose_method
from warchain.odds.result import ExactResult
from warchain.odds.table import COUNTS, Columns, csv_row, how_known, odds_row
from warchain.parsing import read_name
from warchain.reports.digits import size_text
from warchain.reports.spreadsheet import csv_line
from warchain.result import SCHEMA, how_ended, rules_lines
from warchain.tables import Row


def run(arguments: argparse.Namespace, rules: Rules) -> None:
    for flag in ("deal", "lengths", "latex", "plot", "out"):
        if getattr(arguments, flag):
            raise InputError(f"--{flag} is for one deck; leave out the range, --csv or --b-file")
    if sum(map(bool, (arguments.json, arguments.csv, arguments.b_file))) > 1:
        raise InputError("--json, --csv and --b-file all say what to print; give one of them")
    if rules.shuffle_chance == SYMBOL and not arguments.json:
        raise InputError("formulas in p do not fit in a row; add --json, or give one deck")
    decks = arguments.deck or str(settings_of(rules).get("deck", "13x4"))
    options = (*ODDS_FLAGS, "method", "checkpoint", "jobs", "scheduler")
    results = warchain.sweep(
        decks, rules, cycles=not arguments.no_cycles, **typed_keywords(arguments, *options)
    )
    question = Question(read_deck_list(decks)[0], rules, **typed_keywords(arguments, *ODDS_FLAGS))
    columns = Columns(question)
    stated = question.stated([*SEATING, *DEALING, *CAPPING])
    dealt = "".join(f" {_typed_flag(name, value)}" for name, value in stated.items())
    if arguments.json:
        head = {"schema": SCHEMA, "version": warchain.__version__, "flags": rules.flags}
        head |= {"deck": decks, "rules": rules.to_dict(), "seed": None, "partial": False}
        head |= {"rules_text": describe(values_of(rules), players=question.players)}
        return show(json.dumps(head | {"results": [result.to_dict() for result in results]}))
    if arguments.b_file:
        name = read_name(arguments.b_file, tuple(COUNTS), "b-file column")
        if choose_method(arguments.method, rules) not in ("census", "one-pass"):
            raise InputError(
                "a b-file counts deals, so it needs fixed rules, with no shuffling; try --csv"
            )
        if name == "cycles" and arguments.no_cycles:
            raise InputError("--b-file cycles needs the cycles counted; leave out --no-cycles")
        if name == "cycles" and arguments.cap:
            raise InputError("--b-file cycles has nothing to list, as no game loops under --cap")
        if hasattr(sys.stdout, "reconfigure"):  # a b-file has LF and no BOM, on Windows too
            sys.stdout.reconfigure(encoding="utf-8", newline="\n")
        show(f"# {name} of warchain exact --deck {range_text(decks)} {rules}{dealt}")
        indexed = zip(read_decks(decks), results, strict=True)
        lines = (_b_file_line(index, result, name) for index, result in indexed)
    elif arguments.csv:
        names = columns.csv_names(compared=False)
        show(csv_line(names))
        lines = (csv_row(odds_row(result), names) for result in results)
    else:
        show(_text_header(rules, dealt, columns, arguments.details))
        lines = (_text_row(odds_row(result), columns) for result in results)
    for line in lines:
        show(line)
        sys.stdout.flush()


def _typed_flag(name: str, value: object) -> str:
    return flag_text(name, shlex.quote(value) if isinstance(value, str) else value)


def _b_file_line(index: int, result: ExactResult, name: str) -> str:
    if (value := odds_row(result).get(COUNTS[name])) is None:
        raise LimitError(
            f"deck {result.deck} has no value for {name}, so the b-file ends before it"
        )
    return f"{index} {value}"


def _text_header(rules: Rules, dealt: str, columns: Columns, in_full: bool) -> str:
    lines = [
        rules_lines(rules, in_full=in_full, players=columns.question.players),
        f"Flags: {rules}{dealt}",
    ]
    cap, capped_as = columns.question.cap, columns.question.capped_as
    if cap:
        ended = how_ended(cap, capped_as, undecided=capped_as == "undecided")
        lines.append(f"Means and the longest are of the games that end{ended}.")
    titles = _aligned("deck", "deals", list(columns.titles().values()), "longest", "how known")
    return "\n".join([*lines, "", titles])


def _text_row(row: Row, columns: Columns) -> str:
    deals = "" if row["deals"] is None else size_text(row["deals"])
    longest = "" if row["longest"] is None else f"{row['longest']:,}"
    return _aligned(row["deck"], deals, columns.text_cells(row), longest, how_known(row))


def _aligned(deck: str, deals: str, figures: list[str], longest: str, how: str) -> str:
    """The widths are fixed, since each row is printed before the next is known."""
    middle = " ".join(f"{figure:>12}" for figure in figures)
    return f"{deck:>6}  {deals:>17} {middle}  {longest:>7}  {how}"

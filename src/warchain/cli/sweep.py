"""`exact` over a range of decks."""

import argparse
import json
import shlex
import sys

import warchain
from warchain.cli.flags import given
from warchain.cli.terminal import show
from warchain.errors import InputError, LimitError
from warchain.game.deck import range_text, read_decks
from warchain.game.options import SYMBOL
from warchain.game.rules import Rules
from warchain.odds import sweep_rows
from warchain.odds.exact import choose_method
from warchain.odds.result import ExactResult
from warchain.result import SCHEMA
from warchain.support.parsing import read_name


def run(arguments: argparse.Namespace, rules: Rules) -> None:
    for flag in ("deal", "lengths", "latex", "plot"):
        if getattr(arguments, flag):
            raise InputError(f"--{flag} is for one deck; leave out the range, --csv or --b-file")
    if sum(map(bool, (arguments.json, arguments.csv, arguments.b_file))) > 1:
        raise InputError("--json, --csv and --b-file all say what to print; give one of them")
    if rules.shuffle_chance == SYMBOL and not arguments.json:
        raise InputError("formulas in p do not fit in a row; add --json, or give one deck")
    decks = arguments.deck or "13x4"
    options: tuple[str, ...] = ("holding", "hand-size", "method", "checkpoint", "jobs", "scheduler")
    options += ("cap", "capped-as", "wars", "seconds-a-round")
    more = sweep_rows.added(arguments.cap, arguments.wars, arguments.seconds_a_round)
    results = warchain.sweep(
        decks, rules, cycles=not arguments.no_cycles, **given(arguments, *options)
    )
    dealt = "".join(
        f" --{name.replace('_', '-')} {shlex.quote(' '.join(value.split()))}"
        for name, value in given(arguments, "holding", "hand-size", "cap", "capped-as").items()
    )
    if arguments.json:
        head = {"schema": SCHEMA, "version": warchain.__version__, "flags": rules.flags}
        head |= {"deck": decks, "rules": rules.to_dict(), "seed": None, "partial": False}
        head |= {"rules_text": rules.describe()}
        return show(json.dumps(head | {"results": [result.to_dict() for result in results]}))
    if arguments.b_file:
        name = read_name(arguments.b_file, sweep_rows.COUNTS, "b-file column")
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
        show(",".join([*sweep_rows.CSV_COLUMNS, *sweep_rows.added_columns(more)]))
        lines = (sweep_rows.csv_row(result, more) for result in results)
    else:
        show(sweep_rows.text_header(rules, dealt, more))
        lines = (sweep_rows.text_row(result, more) for result in results)
    for line in lines:
        show(line)
        sys.stdout.flush()


def _b_file_line(index: int, result: ExactResult, name: str) -> str:
    if (value := sweep_rows.count(result, name)) is None:
        raise LimitError(
            f"deck {result.deck} has no value for {name}, so the b-file ends before it"
        )
    return f"{index} {value}"

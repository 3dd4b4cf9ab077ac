"""List the deals that never end: all of a small deck's, or those in a sample."""

import argparse
import logging
import sys
from contextlib import closing, nullcontext

from warchain import limits
from warchain.cli.flags import add_shared, rules_of, typed_keywords
from warchain.cli.parser import Parser
from warchain.cli.terminal import show
from warchain.cycles import loop_rows
from warchain.cycles.loops import loops
from warchain.game.question import DEALING
from warchain.jobs.progress import shown_by, stages

EXAMPLE = "warchain loops --deck 3x4 --cycles"
COMMON = ("deck", "games", "limit", "cycles", "construct", "seed", "csv", "json")
_SHARED = ("deck", *DEALING, "max-rounds", "seed", "checkpoint", "jobs")
NONE_FOUND = 1

_log = logging.getLogger(__name__)


def add_flags(parser: Parser) -> None:
    parser.add_argument("--games", metavar="N", help="sample this many deals instead of trying all")
    text = f"stop after N rows; a deck too large to try whole gets {limits.DEFAULT_GAMES:,} games"
    parser.add_argument("--limit", metavar="N", help=text)
    text = "list each cycle (a run of states that repeats) once, with how many deals lead to it"
    parser.add_argument("--cycles", action="store_true", help=text)
    parser.add_argument("--period", metavar="N", help="keep only loops that repeat every N rounds")
    text = "one row for each period (a cycle's length in rounds), counting deals and cycles"
    parser.add_argument("--by-period", action="store_true", help=text)
    text = (
        "build looping deals from patterns of wins that can repeat, "
        "where sampling finds none (--limit is then 1)"
    )
    parser.add_argument("--construct", action="store_true", help=text)
    usual = f"{limits.CONSTRUCT_SECONDS}; {limits.SMALL_DECK_SECONDS} for a small deck"
    text = f"for --construct: seconds, or such as 10min or 1h ({usual})"
    parser.add_argument("--time-limit", metavar="TIME", help=text)
    text = f"for --construct: the longest pattern, in cards that P1 lays ({limits.PATTERN_FLIPS})"
    parser.add_argument("--max-flips", metavar="N", help=text)
    add_shared(parser, *_SHARED, "details")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--csv", action="store_true", help="print CSV")
    form.add_argument("--json", action="store_true", help="print JSON Lines, a row a line")


def run(arguments: argparse.Namespace) -> int:
    flags = typed_keywords(arguments, *_SHARED, "games", "limit", "cycles", "period", "by-period")
    flags |= typed_keywords(arguments, "construct", "time-limit", "max-flips")
    search = loops(rules=rules_of(arguments), **flags).search  # to print a batch at a time
    if arguments.json:
        write = loop_rows.json_row
    elif arguments.csv:
        write = loop_rows.csv_row
        show(loop_rows.csv_header(search))
    else:
        write = loop_rows.text_row
        show(loop_rows.text_header(search, in_full=arguments.details))
    for_machine = arguments.json or arguments.csv
    if for_machine and search.games and not arguments.construct:
        _log.info("Sampling %s games, seed %s", f"{search.games:,}", search.seed)

    rows = 0
    # A bar would be drawn over rows that go to a terminal or a pager.
    no_bar = nullcontext() if search.cycles else shown_by(None)
    limit = stages(search.limit) if search.limit else nullcontext(lambda rows: None)
    with no_bar, limit as advance, closing(search.batches()) as batches:
        for batch in filter(None, batches):
            rows += len(batch)
            advance(len(batch))
            show("\n".join(map(write, batch)))
            sys.stdout.flush()
    if not for_machine:
        show("\n" + loop_rows.text_footer(search, rows))
    elif not rows or (arguments.construct and rows != search.limit):
        _log.info(loop_rows.text_footer(search, rows))
    return NONE_FOUND if arguments.construct and not rows else 0

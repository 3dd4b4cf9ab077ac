"""Play one deal, typed or random: who wins and when, or where it starts to loop."""

import argparse
import logging
import sys
from pathlib import Path

import warchain
from warchain import limits
from warchain.cli.flags import add_deal, add_output, add_shared, read_deal, rules_of, typed_keywords
from warchain.cli.output import draw_result, show_result
from warchain.cli.parser import Parser
from warchain.engine.playing.result import PlayResult, traced_rounds
from warchain.engine.playing.trace import trace_bytes, trace_json, trace_lines
from warchain.errors import LimitError
from warchain.game.question import CAPPING, DEALING, SEATING
from warchain.game.rules import settings_of
from warchain.game.seating import read_players, refuse_for_many
from warchain.pictures.formats import PAGE
from warchain.reports.files import check_target

EXAMPLE = 'warchain play "1 3 5 / 2 4" --pickup winner --trace'
COMMON = ("trace", "html", "deck", "players", "cap", "seed", "details", "json")
_SHARED = ("deck", *SEATING, *DEALING, *CAPPING, "max-rounds", "seed")

_log = logging.getLogger(__name__)


def add_flags(parser: Parser) -> None:
    add_deal(parser)
    parser.add_argument("--trace", action="store_true", help="show each round")
    text = "write a web page on which to watch the game"
    parser.add_argument("--html", metavar="FILE", type=Path, help=text)
    add_shared(parser, *_SHARED)
    add_output(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.html:
        check_target(arguments.html, PAGE)
    rules = rules_of(arguments)
    players = read_players(arguments.players or settings_of(rules).get("players", 2), "players")
    if players > 2:
        refuse_for_many({"html": arguments.html, "plot": arguments.plot})
    deal = read_deal(arguments, players) if arguments.deal else None
    result = warchain.play(deal, rules, **typed_keywords(arguments, *_SHARED))
    if arguments.trace:
        _announce_long_trace(result, as_json=arguments.json)
    if arguments.html:  # first, since a long trace is often cut short
        warchain.article(result, arguments.html)
    if not arguments.trace:
        return show_result(result, arguments)
    if arguments.json:
        sys.stdout.writelines(trace_json(result))
    else:
        sys.stdout.writelines(line + "\n" for line in trace_lines(result, arguments.details))
    draw_result(result, arguments)


def _announce_long_trace(result: PlayResult, as_json: bool) -> None:
    """On a terminal, a notice would scroll away before it could be read."""
    length = trace_bytes(result, trace_json if as_json else trace_lines)
    if length <= limits.LONG_TRACE:
        return
    size = f"{traced_rounds(result):,} rounds, or about {length / 1e6:,.0f} MB"
    if sys.stdout.isatty():
        raise LimitError(
            f"this trace has {size}, which is too long for a terminal.\n"
            "Add > FILE or | more, or show only its start with --max-rounds 100"
            + ("" if result.seed is None else f". This game is that of --seed {result.seed}")
        )
    _log.info("This trace has %s", size)

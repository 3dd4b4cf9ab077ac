"""Build-your-own-deck War: exact odds, best replies and optimal play."""

import argparse
from pathlib import Path

import warchain
from warchain import limits
from warchain.cli.flags import add_output, add_shared, typed_keywords
from warchain.cli.output import show_result
from warchain.cli.parser import Parser
from warchain.errors import InputError, Interrupted
from warchain.parsing import read_name

EXAMPLE = "warchain points score 1000,0:99 10:100"
TAKES_RULES = False
_DECK = "values, each with an optional count: 1000,0:99 is one 1000 and 99 zeros"
_SEARCH = ("objective", "seconds", "seed", "jobs")


def add_flags(parser: Parser) -> None:
    parser.formatter_class = argparse.RawTextHelpFormatter
    text = "\n".join(f"{name:<12}{action.__doc__}" for name, (action, *_) in _ACTIONS.items())
    parser.add_argument("action", metavar="ACTION", nargs="?", help=text)
    text = "`warchain points ACTION --help` lists its flags"
    parser.add_argument("words", metavar="...", nargs=argparse.REMAINDER, help=text)


def run(arguments: argparse.Namespace) -> None:
    if arguments.action is None:
        raise InputError(f"points needs an action; choose from {', '.join(_ACTIONS)}")
    name = read_name(arguments.action, _ACTIONS, "action")
    action, operands, example = _ACTIONS[name]
    parser = Parser(
        prog=f"warchain points {name}",
        usage=f"%(prog)s {operands}[flags]",
        description=action.__doc__,
        epilog=f"example: warchain points {name} {example}",
    )
    parser.allow_negative_decks()
    action(parser, arguments.words)


def _score(parser: Parser, words: list[str]) -> None:
    """The exact odds of one deck against another."""
    parser.add_argument("a", metavar="A", help=_DECK)
    parser.add_argument("b", metavar="B", help="its opponent, with as many cards")
    parser.add_argument("--in-order", action="store_true", help="play the lists unshuffled")
    add_output(parser, details=False)
    arguments = parser.read(words)
    show_result(warchain.points.score(**typed_keywords(arguments, "a", "b", "in-order")), arguments)


def _respond(parser: Parser, words: list[str]) -> None:
    """The best deck against a deck, or against one drawn from several."""
    parser.add_argument("decks", metavar="B", nargs="*", help=f"{_DECK}. Several are a mixture")
    parser.add_argument("--weights", metavar="LIST", help="how likely each is, such as 2,1 (equal)")
    text = "in place of B, a strategy saved by `points solve --json`"
    parser.add_argument("--mixture", metavar="FILE", type=Path, help=text)
    parser.add_argument(
        "--total", metavar="N", help="the sum of the reply's cards (the opponent's)"
    )
    arguments = _read_search(parser, words)
    if bool(arguments.decks) == bool(arguments.mixture):
        parser.error("give either decks or --mixture FILE")
    settings = typed_keywords(arguments, "weights", "total", *_SEARCH)
    result = warchain.points.respond(arguments.mixture or arguments.decks, **settings)
    show_result(result, arguments)


def _solve(parser: Parser, words: list[str]) -> None:
    """A strategy that no deck beats: usually a random choice among decks."""
    parser.add_argument("--cards", metavar="N", help="the cards in a deck (100)")
    parser.add_argument("--total", metavar="N", help="the sum of a deck's cards (1000)")
    text = "end a search after so many steps; with --seed, it repeats an earlier one"
    parser.add_argument("--iterations", metavar="N", help=text)
    arguments = _read_search(parser, words)
    try:
        result = warchain.points.solve(
            **typed_keywords(arguments, "cards", "total", "iterations", *_SEARCH)
        )
    except Interrupted as stop:
        show_result(stop.partial, arguments)
        raise
    show_result(result, arguments)


def _continuous(parser: Parser, words: list[str]) -> None:
    """The score of one function on [0, 1] against another."""
    text = "a polynomial such as 3*x**2/2, or corners x:y such as 0:0,1/2:0,1:2"
    parser.add_argument("f", metavar="F", help=text)
    parser.add_argument("g", metavar="G", nargs="?", help="its opponent (x)")
    add_output(parser, plot=False, details=False)
    arguments = parser.read(words)
    show_result(warchain.points.continuous(**typed_keywords(arguments, "f", "g")), arguments)


def _read_search(parser: Parser, words: list[str]) -> argparse.Namespace:
    goals = {
        "score": "the mean margin: a deck's points less its opponent's",
        "win": "the chance of winning less that of losing",
    }
    text = "what to make as high as possible (score)"
    parser.add_flag("objective", "NAME", text, goals)
    text = f"the time limit, if it comes to a search ({limits.POINTS_SECONDS})"
    parser.add_argument("--seconds", metavar="N", help=text)
    add_shared(parser, "seed", "jobs")
    add_output(parser, details=False)
    return parser.read(words)


_ACTIONS = {
    "score": (_score, "A B ", "1000,0:99 10:100"),
    "respond": (_respond, "B [B ...] ", "1,3,5,7,9 --objective win"),
    "solve": (_solve, "", "--cards 8 --total 24 --objective win"),
    "continuous": (_continuous, "F [G] ", '"3*x**2/2" x'),
}

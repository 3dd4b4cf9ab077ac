"""The flags with which `validate` and `diagnose` are told of a simulator."""

import argparse
from typing import Any

from warchain import limits
from warchain.cli.flags import CAPPED_AS, Parser, given, with_meanings
from warchain.errors import InputError
from warchain.game.options import OPTIONS, split_flags
from warchain.game.rules import Rules
from warchain.support.parsing import quote

_SHARED = ("deck", "deal", "holding", "hand-size", "seed", "jobs")
_RATE = "a count, or a percentage such as 46.8%%"
_CAPPED_AS = CAPPED_AS | {
    "loop": "a game that never ends",
    "tie": "a draw or a loop",
    "dropped": "nothing: it left the game out",
}
_UNITS = {
    "rounds": "rounds, each with its wars",
    "comparisons": "the times that two face-up cards were compared",
    "flips": "the cards that P1 laid, face up or down",
    "completed": "rounds in which the cards were picked up",
    "rounds+1, completed+1": "one more than those",
}
# By heading in the help, then by flag: its placeholder (None for a switch) and its help.
_GROUPS: dict[str, dict[str, tuple[str | None, str]]] = {
    "typed figures (any may be a range, such as 440-445)": {
        "games": ("N", "how many the simulator played"),
        "p1-wins": ("X", _RATE),
        "p2-wins": ("X", "the same for P2"),
        "draws": ("X", "games that ended without a winner"),
        "loops": ("X", "games that never end"),
        "ties": ("X", "draws and loops together"),
        "undecided": ("X", "games cut off, with --capped-as undecided"),
        "mean-rounds": ("X", "the mean length of games that ended"),
        "mean-comparisons": ("X", "the same, counting each stage of a war"),
        "mean-flips": ("X", "the same, counting each card that P1 laid"),
        "longest": ("N", "the longest game, in the unit of the mean"),
        "shortest": ("N", "the shortest game, in the same unit"),
        "median-rounds": ("X", "the median length of games that ended"),
        "quantile": ("SHARE=X", "so many of them were no longer than X, such as 90%%=812"),
        "mean-wars": ("X", "the mean number of rounds whose first cards tied"),
        "stronger-hand-wins": ("X", "games won by the hand dealt the higher sum of ranks"),
        "p1-by-cards": ("RANK:CARDS=X", "P1's win rate with so many of a rank, such as K:3=55%%"),
        "p1-by-top-cards": (
            "CARDS=X",
            "P1's win rate with so many aces (the top rank), such as 3=78%%",
        ),
    },
    "how the simulator counts": {
        "cap": ("N", "it gave up after N rounds"),
        "capped-as": ("AS", with_meanings("and counted such a game as", _CAPPED_AS)),
        "capped-in-mean": (None, "and took its length to be N rounds in the mean"),
        "unit": ("UNIT", with_meanings("what its lengths count", _UNITS)),
        "cap-unit": (
            "UNIT",
            "what its cap counts: rounds, comparisons or flips, as above (rounds)",
        ),
    },
    "reading a FILE": {
        "column": ("ROLE=NAME", "such as outcome=who or flips=turns; ignore=NAME leaves one out"),
        "label": ("LABEL=OUTCOME", "such as Alice=p1; OUTCOME may also be p2, draw, loop or tie"),
        "decimal": ("MARK", "point or comma, where 1.234 could be read either way"),
        "sheet": ("NAME", "the sheet of a workbook to read, if several hold results"),
        "chosen-deals": (None, "the deals are not meant to be random: just replay them"),
    },
    "running a program": {
        "run": ("CMD", "deals for itself and prints who won; it is run for --games N, or a minute"),
        "command": ("CMD", "reads a deal a line; prints its outcome, then optionally the rounds"),
        "timeout": ("SECONDS", f"stop it if it is silent for so long ({limits.DEFAULT_TIMEOUT})"),
    },
}
# Repeatable flags of the form A=B, with the keyword that takes each as a mapping.
_PAIRS = {"p1-by-top-cards": "p1_by_top_cards", "column": "columns", "label": "labels"}
_PAIRS |= {"quantile": "quantile", "p1-by-cards": "p1_by_cards"}


def add_simulator_flags(parser: Parser) -> None:
    text = "results (CSV, JSON, a workbook, a log; - is standard input) or claims (TOML)"
    parser.add_argument("file", nargs="?", metavar="FILE", help=text)
    text = f"how often a correct simulator may be failed ({limits.DEFAULT_LEVEL}%)"
    parser.add_argument("--level", metavar="P", help=text)
    parser.add_shared(*_SHARED)
    parser.add_output(plot=False)
    for title, flags in _GROUPS.items():
        group = parser.add_argument_group(title)
        for name, (placeholder, text) in flags.items():
            if placeholder is None:
                group.add_argument(f"--{name}", action="store_true", help=text)
            else:
                action = "append" if name in _PAIRS else "store"
                group.add_argument(f"--{name}", action=action, metavar=placeholder, help=text)


def simulator_inputs(arguments: argparse.Namespace) -> dict[str, Any]:
    """The flags that were typed, as keywords for `validate` or `diagnose`."""
    plain = [name for flags in _GROUPS.values() for name in flags if name not in _PAIRS]
    inputs = given(arguments, "file", "level", *_SHARED, *plain)
    for name, keyword in _PAIRS.items():
        if words := getattr(arguments, name.replace("-", "_")):
            inputs[keyword] = dict(_pair(name, word) for word in words)
    # Only what was typed, so that a file can supply the rest.
    typed = {name.replace("_", "-"): value for name, value in given(arguments, *OPTIONS).items()}
    return inputs | {"rules": split_flags(Rules(arguments.rules).flags) | typed}


def _pair(flag: str, word: str) -> tuple[str, str]:
    """A key and its value. `--column ROLE=NAME` is keyed by the name, which may hold an "="."""
    left, equals, right = word.partition("=") if flag == "column" else word.rpartition("=")
    if not equals:
        form = next(flags[flag][0] for flags in _GROUPS.values() if flag in flags)
        raise InputError(f"--{flag} takes {form}, not {quote(word)}")
    return (right, left) if flag == "column" else (left, right)

"""The flags with which `validate` and `diagnose` are told of a simulator."""

import argparse
from typing import Any

from warchain import limits
from warchain.cli.flags import add_output, add_shared, typed_keywords
from warchain.cli.parser import Parser
from warchain.errors import InputError
from warchain.game.cap import CAPPED_AS
from warchain.game.options import OPTIONS, split_flags
from warchain.game.question import DEALING
from warchain.game.rules import Rules, settings_of
from warchain.parsing import quote
from warchain.validation.evidence.figures import FIGURES

MAIN_FLAGS = ("deck", "games", "ties", "p1-wins", "mean-rounds", "cap", "run", "command", "json")
_SHARED = ("deck", "deal", *DEALING, "seed", "jobs")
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
_MEANINGS = {"capped-as": _CAPPED_AS, "unit": _UNITS}
# By heading in the help, then by flag: its placeholder (None for a switch) and its help.
_GROUPS: dict[str, dict[str, tuple[str | None, str]]] = {
    "typed figures (any may be a range, such as 440-445)": {
        "games": ("N", "how many the simulator played, unless every outcome is counted"),
        **{name: (k.placeholder, k.help.replace("%", "%%")) for name, k in FIGURES.items()},
    },
    "how the simulator counts": {
        "cap": ("N", "it gave up after N rounds"),
        "capped-as": ("AS", "and counted such a game as"),
        "capped-in-mean": (None, "and took its length to be N rounds in the mean"),
        "unit": ("UNIT", "what its lengths count"),
        "cap-unit": (
            "UNIT",
            "what its cap counts: rounds, comparisons or flips, as above (rounds)",
        ),
    },
    "reading a FILE": {
        "column": ("ROLE=NAME", "such as outcome=who or flips=turns; ignore=NAME leaves one out"),
        "label": (
            "TEXT=MEANING",
            "such as Alice=p1; also p2, draw, loop, tie, game, rounds, counter or ignore",
        ),
        "decimal": ("MARK", "point or comma, where 1.234 could be read either way"),
        "sheet": ("NAME", "the sheet of a workbook to read, if several hold results"),
        "chosen-deals": (None, "the deals are not meant to be random: just replay them"),
    },
    "running a program": {
        "run": (
            "CMD",
            "deals for itself and prints who won; it is run until there is a verdict",
        ),
        "command": ("CMD", "reads a deal a line; prints its outcome, then optionally the rounds"),
        "timeout": (
            "SECONDS",
            f"stop a run that ends no game in so long ({limits.DEFAULT_TIMEOUT})",
        ),
    },
}
# Repeatable flags of the form A=B, with the keyword that takes each as a mapping.
_PAIRS = {
    "column": "columns",
    "label": "labels",
    "quantile": "quantile",
    "p1-by-cards": "p1_by_cards",
    "p1-by-top-cards": "p1_by_top_cards",
}


def add_simulator_flags(parser: Parser) -> None:
    text = "tables or logs, read as one (- is standard input), or a claims file (TOML)"
    parser.add_argument("file", nargs="*", metavar="FILE", help=text)
    text = f"how often a correct simulator may be failed ({limits.DEFAULT_LEVEL}%)"
    parser.add_argument("--level", metavar="P", help=text)
    add_shared(parser, *_SHARED)
    add_output(parser, plot=False)
    for title, flags in _GROUPS.items():
        group = parser.add_argument_group(title)
        for name, (placeholder, text) in flags.items():
            settings = {"action": "append"} if name in _PAIRS else {}
            parser.add_flag(name, placeholder, text, _MEANINGS.get(name), group, **settings)


def simulator_inputs(arguments: argparse.Namespace) -> dict[str, Any]:
    """The flags that were typed, as keywords for `validate` or `diagnose`."""
    plain = [name for flags in _GROUPS.values() for name in flags if name not in _PAIRS]
    inputs = typed_keywords(arguments, "level", *_SHARED, *plain) | {"file": arguments.file or None}
    for name, keyword in _PAIRS.items():
        if words := getattr(arguments, name.replace("-", "_")):
            inputs[keyword] = dict(_pair(name, word) for word in words)
    # Only what was typed, so that a file can supply the rest.
    typed = {
        name.replace("_", "-"): value for name, value in typed_keywords(arguments, *OPTIONS).items()
    }
    rules = Rules(arguments.rules)
    return inputs | {"rules": split_flags(rules.flags) | settings_of(rules) | typed}


def _pair(flag: str, word: str) -> tuple[str, str]:
    """A key and its value. `--column ROLE=NAME` is keyed by the name, which may hold an "="."""
    left, equals, right = word.partition("=") if flag == "column" else word.rpartition("=")
    if not equals:
        form = next(flags[flag][0] for flags in _GROUPS.values() if flag in flags)
        raise InputError(f"--{flag} takes {form}, not {quote(word)}")
    return (right, left) if flag == "column" else (left, right)

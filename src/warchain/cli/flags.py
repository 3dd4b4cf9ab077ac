"""The flags that several commands share, and their values as keywords."""

import argparse
from pathlib import Path
from typing import Any

from warchain import limits
from warchain.cli.parser import Parser
from warchain.errors import InputError
from warchain.game.chance import WORD
from warchain.game.deal_text import read_as
from warchain.game.options import OPTIONS, PRESETS, refuse_second_base
from warchain.game.question import CAPPING, COUNTING, DEALING, PARAMETERS, SEATING
from warchain.game.rules import Rules
from warchain.game.seating import refuse_for_many
from warchain.parsing import keyword_of, quote, read_count
from warchain.pictures.formats import PICTURES
from warchain.reports.reading import STANDARD_INPUT, read_text_file

# What `exact`, `simulate` and `compare` all take: the players, the dealing, caps and counts.
ODDS_FLAGS = (*SEATING, *DEALING, *CAPPING, *COUNTING)
_READINGS = {
    "in-turn": "it is one deck, dealt a card at a time to P1 and P2",
    "cut": "it is one deck, and P1 gets the first half",
    "counted": "it has counts of cards, as in a programming contest",
    "uncounted": "every number in it is a card",
    "unspaced": "its cards have no spaces between them",
    "zero-is-ten": "a 0 with a suit is a ten",
    "as-written": "a long number is one card, and a 0 is the lowest rank",
}


_SHARED: dict[str, tuple[str | None, str]] = {
    "details": (None, "print every table, and the rules in full"),
    "max-rounds": (
        "N",
        f"call a game undecided after this many rounds ({limits.DEFAULT_MAX_ROUNDS:,}; "
        f"{limits.CUSTOM_MAX_ROUNDS:,} with more than two players)",
    ),
    "seed": ("N", "repeat an earlier run, by the seed that it printed (a fresh one)"),
    "jobs": ("N", "threads to use (one for each core)"),
    "checkpoint": ("FILE", "save progress in this file, and go on from it if it exists"),
    "scheduler": ("ADDRESS", "run on this dask cluster, such as tcp://HOST:8786"),
}


class _OneBase(argparse.Action):
    """Stores `--rules`, and refuses another."""

    def __call__(
        self, parser: object, arguments: argparse.Namespace, value: Any, flag: str | None = None
    ) -> None:
        refuse_second_base(vars(arguments).get("typed_rules"), value)
        arguments.rules = arguments.typed_rules = value


def add_shared(parser: Parser, *names: str) -> None:
    """Add parameters of the question, or other flags that mean the same in every command."""
    for name in names:
        if parameter := PARAMETERS.get(name):
            parser.add_flag(name, parameter.placeholder, parameter.help, parameter.meanings)
        else:
            parser.add_flag(name, *_SHARED[name])


def add_deal(parser: Parser) -> None:
    text = "P1's hand, a slash and P2's hand, top card first; or - to read standard input"
    parser.add_argument("deal", nargs="*", metavar="DEAL", help=text)
    text = "how to read a deal that could be meant in two ways"
    parser.add_flag("read-as", "HOW", text, _READINGS, action="append")


def add_output(parser: Parser, plot: bool = True, details: bool = True) -> None:
    parser.set_defaults(plot=None, details=False)
    if details:
        add_shared(parser, "details")
    parser.add_flag("json", None, "print one JSON object")
    if plot:
        parser.add_flag("plot", "FILE", f"draw a picture: {', '.join(PICTURES)}", type=Path)


def add_rules(parser: Parser, preset: str = "standard", several: bool = False) -> None:
    """With `several`, `--rules` may be repeated, and gives a list."""
    group = parser.add_argument_group("rules (P1 and P2 are the players; defaults are in brackets)")
    text = f"a TOML file of rules or a named set, which the flags below change ({preset})"
    presets = {name: flags or "every option at its usual value" for name, flags in PRESETS.items()}
    if several:
        text = f"once for each rule set: quoted flags, {text}"
        parser.add_flag("rules", "NAME", text, presets, group, action="append")
        parser.rules_may_be_flags = True
    else:
        parser.add_flag("rules", "NAME", text, presets, group, action=_OneBase, default=preset)
    defaults = Rules(preset).to_dict()
    for name, option in OPTIONS.items():
        if option.placeholder:
            text = f"{option.help} ({defaults[name]})"
            parser.add_flag(name, option.placeholder, text, option.meanings, group)
        else:
            group.add_argument(f"--{name}", action=argparse.BooleanOptionalAction, help=option.help)


def typed_keywords(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    """The flags among these that were typed, as keyword arguments. `--seed` becomes `rng`."""
    values = {keyword: getattr(arguments, keyword) for keyword in map(keyword_of, names)}
    if (seed := values.pop("seed", None)) is not None:
        values["rng"] = _read_seed(seed)
    return {name: value for name, value in values.items() if value is not None}


def rules_of(arguments: argparse.Namespace) -> Rules:
    """The rules of `--rules`, changed by any other rule flags."""
    return Rules(arguments.rules, **typed_keywords(arguments, *OPTIONS))


def read_deal(arguments: argparse.Namespace, players: int = 2) -> str:
    deal = " ".join(arguments.deal)
    if deal == "-":
        try:
            deal = read_text_file(STANDARD_INPUT, limits.DEAL_BYTES)
        except InputError as error:
            raise InputError(f"cannot read a deal from standard input: {error}") from None
    if players > 2:
        refuse_for_many({"read-as": bool(arguments.read_as)})
        return deal
    return read_as(deal, arguments.read_as or ())


def _read_seed(text: str) -> int:
    digits = text.replace("_", "")
    if digits.isascii() and digits.isdigit() and len(digits) <= 20 and int(digits) < WORD:
        return int(digits)
    if digits.isdigit():
        raise InputError(f"seed must be a whole number below 2**64, not {quote(text)}")
    return read_count(text, "seed", least=0)

"""Flags that several commands share, and a parser whose errors are one line."""

import argparse
import difflib
import logging
import os
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn

from warchain import limits
from warchain.errors import InputError
from warchain.game.chance import WORD
from warchain.game.deal_text import doubts, read_as
from warchain.game.options import OPTIONS, PRESETS, note_second_base
from warchain.game.rules import Rules
from warchain.pictures.formats import SUFFIXES, picture_format
from warchain.support.parsing import file_path, quote, read_count
from warchain.support.reading import STANDARD_INPUT, read_text_file

# What `exact`, `simulate` and `compare` all take: how cards are dealt, and games stopped and timed.
ODDS_FLAGS = ("holding", "hand-size", "cap", "capped-as", "seconds-a-round")
_FILE_FLAGS = ("plot", "out", "checkpoint", "html", "certificate")
_READINGS = {
    "in-turn": "it is one deck, dealt a card at a time to P1 and P2",
    "cut": "it is one deck, and P1 gets the first half",
    "counted": "it has counts of cards, as in a programming contest",
    "uncounted": "every number in it is a card",
    "unspaced": "its cards have no spaces between them",
    "zero-is-ten": "a 0 with a suit is a ten",
}
CAPPED_AS = {
    "leader": "a win for the player with more cards",
    "draw": "a draw",
    "p1": "a win for P1",
    "p2": "a win for P2",
    "undecided": "a game whose outcome is unknown",
}


def with_meanings(text: str, meanings: Mapping[str, str]) -> str:
    """A flag's help, followed by a line for each of its values."""
    return "\n".join([text, *(f"  {value}: {meaning}" for value, meaning in meanings.items())])


_SHARED = {
    "deck": (
        "DECK",
        "3x4 is 3 ranks with 4 cards of each; 4,4,3,1 counts each rank, lowest first; +2 after "
        "either adds two jokers (13x4, the usual 52 cards)",
    ),
    "deal": ("DEAL", "just this deal: P1's hand and P2's, top card first, as in \"A K 3 / 2 5 9\""),
    "holding": ("CARDS", "P1 has these cards and P2 the rest, both shuffled"),
    "hand-size": ("N", "deal P1 this many cards (half); with --holding, those and random others"),
    "cap": ("N", "stop a game that is still going after this many rounds, even a loop"),
    "capped-as": (
        "NAME",
        with_meanings("what a game stopped by --cap counts as (undecided)", CAPPED_AS),
    ),
    "seconds-a-round": ("S", "also give the mean length in minutes, at this pace"),
    "max-rounds": (
        "N",
        f"call a game undecided after this many rounds ({limits.DEFAULT_MAX_ROUNDS:,})",
    ),
    "seed": ("N", "repeat an earlier run, by the seed that it printed (a fresh one)"),
    "jobs": ("N", "threads to use (one for each core)"),
    "checkpoint": ("FILE", "save progress in this file, and go on from it if it exists"),
    "scheduler": ("ADDRESS", "run on this dask cluster, such as tcp://HOST:8786"),
}


class _OneBase(argparse.Action):
    """Stores `--rules`, with a warning if it replaces another."""

    def __call__(
        self, parser: object, arguments: argparse.Namespace, value: Any, flag: str | None = None
    ) -> None:
        note_second_base(vars(arguments).get("typed_rules"), value)
        arguments.rules = arguments.typed_rules = value


class _Lines(argparse.HelpFormatter):
    """Keeps the lines of a flag's help apart, and wraps each under its own start."""

    def _split_lines(self, text: str, width: int) -> list[str]:
        return [
            wrapped
            for line in text.splitlines()
            for wrapped in textwrap.wrap(
                line, width, subsequent_indent="    " * line.startswith(" "), break_on_hyphens=False
            )
        ]


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(allow_abbrev=False, formatter_class=_Lines, **settings)
        self._rules_may_be_flags = False

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")

    def read(self, words: list[str]) -> argparse.Namespace:
        """Parse the words, and refuse unknown flags and clashing files before any work is done."""
        if self._rules_may_be_flags:  # argparse would take a lone "--ace-low" for the next flag
            rest = iter(words)
            words = [f"{w}={v}" if w == "--rules" and (v := next(rest, "")) else w for w in rest]
        arguments, unknown = self.parse_known_args(words)
        for word in unknown:
            flag = word.partition("=")[0]
            if flag.startswith("-"):
                known = [name for action in self._actions for name in action.option_strings]
                if flag == "--out" and "--csv" in known:
                    self.error("there is no --out here; add --csv > FILE")
                if close := difflib.get_close_matches(flag, known, n=1, cutoff=0.7):
                    raise InputError(f"unknown flag {quote(flag)}; did you mean '{close[0]}'?")
                self.error(f"unknown flag {quote(flag)}")
        if unknown:
            self.error(
                f"unexpected {quote(' '.join(unknown))}: a value goes after its flag, quoted"
            )
        if getattr(arguments, "plot", None):
            picture_format(arguments.plot)
        files = [getattr(arguments, name, None) for name in _FILE_FLAGS]
        paths = [os.path.realpath(file_path(file)) for file in files if file]
        if len(set(paths)) < len(paths):
            raise InputError("two flags name the same file; give each its own")
        return arguments

    def has_flag(self, flag: str) -> bool:
        return any(flag in action.option_strings for action in self._actions)

    def add_shared(self, *names: str) -> None:
        for name in names:
            placeholder, text = _SHARED[name]
            self.add_argument(f"--{name}", metavar=placeholder, help=text)

    def add_details(self) -> None:
        text = "print every table, not just the answer"
        self.add_argument("--details", action="store_true", help=text)

    def add_wars(self) -> None:
        text = "also count the wars in a game: those with one tie, those with two, and so on"
        self.add_argument("--wars", action="store_true", default=None, help=text)

    def add_deal(self, how_many: str) -> None:
        text = "P1's hand, a slash and P2's hand, top card first; or - to read standard input"
        self.add_argument("deal", nargs=how_many, metavar="DEAL", help=text)
        text = with_meanings("how to read a deal that could be meant in two ways", _READINGS)
        self.add_argument("--read-as", action="append", metavar="HOW", help=text)

    def add_output(self, plot: bool = True) -> None:
        self.add_argument("--json", action="store_true", help="print one JSON object")
        self.set_defaults(plot=None)
        if plot:
            text = f"draw a picture: {', '.join(SUFFIXES)}"
            self.add_argument("--plot", metavar="FILE", type=Path, help=text)

    def add_rules(self, preset: str = "standard", several: bool = False) -> None:
        """With `several`, `--rules` may be repeated, and gives a list."""
        group = self.add_argument_group(
            "rules (P1 and P2 are the players; defaults are in brackets)"
        )
        defaults = Rules(preset).to_dict()
        text = f"a TOML file of rules or a named set, which the flags below change ({preset})"
        how: dict[str, Any] = {"action": _OneBase, "default": preset}
        if several:
            how, text = {"action": "append"}, f"once for each rule set: quoted flags, {text}"
        meanings = {
            name: flags or "every option at its usual value" for name, flags in PRESETS.items()
        }
        group.add_argument("--rules", metavar="NAME", help=with_meanings(text, meanings), **how)
        self._rules_may_be_flags = several
        for name, option in OPTIONS.items():
            if option.placeholder:
                text = with_meanings(f"{option.help} ({defaults[name]})", option.meanings)
                group.add_argument(f"--{name}", metavar=option.placeholder, help=text)
            else:
                switch = argparse.BooleanOptionalAction
                group.add_argument(f"--{name}", action=switch, help=option.help)


def given(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    """The flags among these that were typed, as keyword arguments. `--seed` becomes `rng`."""
    values = {name: getattr(arguments, name.replace("-", "_")) for name in names}
    if (seed := values.pop("seed", None)) is not None:
        values["rng"] = _read_seed(seed)
    return {name.replace("-", "_"): value for name, value in values.items() if value is not None}


def rules_of(arguments: argparse.Namespace) -> Rules:
    """The rules of `--rules`, changed by any other rule flags."""
    return Rules(arguments.rules, **given(arguments, *OPTIONS))


def read_deal(arguments: argparse.Namespace) -> str:
    deal = " ".join(arguments.deal)
    if deal == "-":
        try:
            deal = read_text_file(STANDARD_INPUT, limits.DEAL_BYTES)
        except InputError as error:
            raise InputError(f"cannot read a deal from standard input: {error}") from None
    if arguments.read_as:
        return read_as(deal, arguments.read_as)
    for notice in doubts(deal):
        logging.getLogger(__name__).warning(notice)
    return deal


def _read_seed(text: str) -> int:
    if text.isascii() and text.isdigit() and len(text) <= 20 and int(text) < WORD:
        return int(text)
    if text.isdigit():
        raise InputError(f"seed must be a whole number below 2**64, not {quote(text)}")
    return read_count(text, "seed", least=0)

"""A parser whose errors are one line, and whose help comes in two lengths."""

import argparse
import difflib
import os
import re
import textwrap
from collections.abc import Callable, Collection, Mapping
from typing import Any, NoReturn

from warchain.errors import InputError
from warchain.parsing import file_path, quote
from warchain.pictures.formats import check_picture

_FILE_FLAGS = ("plot", "out", "checkpoint", "html", "certificate")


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


class _Help(argparse.Action):
    """Calls its `const`, which prints help, and exits."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        print_help: Callable[[], None] = self.const
        print_help()
        parser.exit()


class Parser(argparse.ArgumentParser):
    """`--help` shows the `common` flags, or all if none is named. `--help-all` shows them all."""

    def __init__(self, common: Collection[str] = (), **settings: Any) -> None:
        super().__init__(allow_abbrev=False, add_help=False, formatter_class=_Lines, **settings)
        self.rules_may_be_flags = False
        self._common = {f"--{name}" for name in common}
        self._meanings: dict[argparse.Action, Mapping[str, str]] = {}
        text = "show every flag, and what each of its values means" if common else argparse.SUPPRESS
        usual = self._print_common if common else self._print_all
        helping: dict[str, Any] = {"action": _Help, "nargs": 0, "default": argparse.SUPPRESS}
        self.add_argument("-h", "--help", const=usual, help=argparse.SUPPRESS, **helping)
        self.add_argument("--help-all", const=self._print_all, help=text, **helping)

    def add_flag(
        self,
        name: str,
        placeholder: str | None,
        text: str,
        meanings: Mapping[str, str] | None = None,
        group: Any = None,
        **settings: Any,
    ) -> None:
        """A flag with no placeholder is a switch. `meanings` explains the values that are names."""
        settings |= {"metavar": placeholder} if placeholder else {"action": "store_true"}
        action = (group or self).add_argument(f"--{name}", help=text, **settings)
        if meanings:
            self._meanings[action] = meanings

    def allow_negative_decks(self) -> None:
        """Or argparse would take a deck that starts with a negative card for an unknown flag."""
        self._negative_number_matcher = re.compile(r"-[\d.x(]")

    def has_flag(self, flag: str) -> bool:
        return flag in self._flags()

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")

    def read(self, words: list[str]) -> argparse.Namespace:
        """Parse the words, and refuse unknown flags and clashing files before any work is done."""
        if self.rules_may_be_flags:
            words = _joined_to_rules(words)
        arguments, unknown = self.parse_known_args(words)
        for word in unknown:
            if word.startswith("-"):
                self._refuse_flag(word.partition("=")[0])
        if unknown:
            self.error(
                f"unexpected {quote(' '.join(unknown))}: a value goes after its flag, quoted"
            )
        if getattr(arguments, "plot", None):
            check_picture(arguments.plot)
        files = [getattr(arguments, name, None) for name in _FILE_FLAGS]
        paths = [os.path.realpath(file_path(file)) for file in files if file]
        if len(set(paths)) < len(paths):
            raise InputError("two flags name the same file; give each its own")
        return arguments

    def _flags(self) -> list[str]:
        return [flag for action in self._actions for flag in action.option_strings]

    def _refuse_flag(self, flag: str) -> NoReturn:
        if flag == "--out" and self.has_flag("--csv"):
            self.error("there is no --out here; add --csv > FILE")
        if close := difflib.get_close_matches(flag, self._flags(), n=1, cutoff=0.7):
            raise InputError(f"unknown flag {quote(flag)}; did you mean '{close[0]}'?")
        raise InputError(f"unknown flag {quote(flag)}; see `{self.prog} --help-all`")

    def _print_common(self) -> None:
        for action in self._actions:
            flags = action.option_strings
            if flags and flags[0] not in {*self._common, "--help-all"}:
                action.help = argparse.SUPPRESS
            elif action in self._meanings:
                action.help = f"{action.help}\n  one of: {', '.join(self._meanings[action])}"
        self.print_help()

    def _print_all(self) -> None:
        for action, meanings in self._meanings.items():
            lines = [f"  {value}: {meaning}" for value, meaning in meanings.items()]
            action.help = "\n".join([str(action.help), *lines])
        self.print_help()


def _joined_to_rules(words: list[str]) -> list[str]:
    """Each `--rules VALUE` as one word, or argparse would take "--ace-low" for the next flag."""
    joined, rest = [], iter(words)
    for word in rest:
        value = next(rest, "") if word == "--rules" else ""
        joined.append(f"{word}={value}" if value else word)
    return joined

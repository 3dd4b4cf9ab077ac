"""Doubts: places where the input could be read in more than one way.

Each way is an *answer*, which is just the flags that state it. So a reader needs no other means of
reading an input in a second way: it is called again with those flags, as the user would call it.
"""

import math
import os
import shlex
import subprocess
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from warchain.errors import InputError

Given = Mapping[str, Any]  # what the user stated, by flag name


class Answer(NamedTuple):
    condition: str  # follows "If", as in "If it counts flips"
    given: Given


class Doubt(NamedTuple):
    """The likeliest answer is first. They are `complete` if no other would be reasonable.

    The input itself may single out the first few, whatever the rules are, and `evident` is how
    many. Any others are then worth a thought only as excuses for a failure.
    """

    question: str
    answers: tuple[Answer, ...]
    complete: bool = False
    evident: int = 0
    of_lengths: bool = False  # whether the outcomes are the same under every answer


class Unclear(InputError):
    """No verdict can be given until the user answers these doubts."""

    def __init__(self, *doubts: Doubt, account: str = "") -> None:
        self.doubts, self.account = doubts, account
        super().__init__(self.asked(as_keywords, lambda given: f"add {as_keywords(given)}"))

    def asked(self, spelled: Callable[[Given], str], command: Callable[[Given], str]) -> str:
        """The questions. `spelled` writes an answer, and `command` all that the user must type."""
        lines = ["there is no verdict yet, since the input can be read in more than one way."]
        lines += [self.account] if self.account else []
        likeliest: Given = {}
        for doubt in self.doubts:
            lines += ["", doubt.question]
            likeliest = answered(likeliest, doubt.answers[0])
            for condition, given in doubt.answers:
                if len(self.doubts) == 1:
                    lines += [f"  If {condition}:", f"    {command(given)}"]
                else:
                    lines.append(f"  If {condition}: {spelled(given)}")
        if len(self.doubts) > 1:
            lines += ["", "If the first answer to each is right:", f"    {command(likeliest)}"]
        return "\n".join(lines)


def answered(given: Given, answer: Answer) -> Given:
    """What is stated once this answer is added."""
    merged = dict(given)
    for name, value in answer.given.items():
        merged[name] = {**given.get(name, {}), **value} if isinstance(value, Mapping) else value
    return merged


def as_flags(given: Given) -> str:
    """As they are typed in a shell."""
    words: list[str] = []
    for name, value in given.items():
        if name == "labels":
            words += [w for text, to in value.items() for w in _flag("--label", f"{text}={to}")]
        elif name == "columns":
            words += [w for text, role in value.items() for w in ("--column", f"{role}={text}")]
        elif isinstance(value, bool):
            words.append(f"--{name}" if value else f"--no-{name}")
        else:
            words += [f"--{name}", ",".join(value) if isinstance(value, tuple) else str(value)]
    return command_line(words)


def _flag(name: str, value: str) -> list[str]:
    """A value that starts with a dash is joined on, or it would be taken for a flag."""
    return [f"{name}={value}"] if value.startswith("-") else [name, value]


def command_line(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def as_keywords(given: Given) -> str:
    return ", ".join(f"{name.replace('-', '_')}={value!r}" for name, value in given.items())


def label_answer(condition: str, text: str, meaning: str) -> Answer:
    return Answer(condition, {"labels": {text: meaning}})


def column_answer(condition: str, name: str, role: str) -> Answer:
    return Answer(condition, {"columns": {name: role}})


def too_few_to_matter(games: int) -> float:
    """So many games move no rate by over a fifth of its standard error. One may be cut off."""
    return max(math.sqrt(games) / 10, 1)


def listed(items: Sequence[str], most: int = 6) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def printable(text: str) -> str:
    """A user's text, with anything that a terminal would act on spelled out."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)

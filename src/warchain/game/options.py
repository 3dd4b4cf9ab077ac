"""The rule options: their values, how they are read, and the presets.

`OPTIONS` is the only list of them. Flags, rules files, keyword arguments, the kernels' record of
the rules, the property tests, `explain` and `diagnose` all take theirs from it.
"""

import logging
import numbers
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from warchain.errors import InputError
from warchain.game.weights import is_weighted, read_weights, refuse_commas
from warchain.support.parsing import quote, read_chance, read_count, read_name

PICKUPS = ("p1", "p2", "winner", "loser", "high", "low", "shuffled", "shuffled-packets")
STRATEGIES = (
    "when-out",
    "always",
    "never",
    "strong-mean",
    "weak-mean",
    "strong-aces",
    "weak-aces",
    "strong-faces",
    "weak-faces",
    "none",
)

SYMBOL = "p"  # a shuffle chance left unknown

PRESETS = {
    "standard": "",
    "casual": "--pickup shuffled",
    "maskset": (
        "--face-down 3 --pickup shuffled-packets --newest-first --short last-card --strategy never"
    ),
    "bataille": "--face-down 0 --pickup winner --newest-first",
    "codingame": "--face-down 3 --layout piles --short draw",
}


class Option(NamedTuple):
    read: Callable[[object, str], object]  # called with the value and the option's name
    default: object
    placeholder: str | None  # None for a switch
    help: str
    values: Sequence[object]  # every value that has a name, or a few typical numbers
    diagnosed: Sequence[object] | None = None  # the values that `diagnose` tries, if not all
    compared: Sequence[object] | None = None  # the values that `explain` compares, if not all


def _named(names: str, placeholder: str, text: str) -> Option:
    """An option that takes one of some names. The first is its default."""
    values = names.split()
    return Option(_one_of(values), values[0], placeholder, f"{text}: {', '.join(values)}", values)


def _switch(text: str) -> Option:
    return Option(_true_or_false, False, None, text, (False, True))


def _one_of(names: Sequence[str]) -> Callable[[object, str], str]:
    return lambda value, what: read_name(value, names, what)


def split_values(value: object) -> list[object]:
    """A list, or text with commas. A table is one value."""
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, Mapping):
        return [value]
    refuse_commas(str(value))
    return list(str(value).split(","))


def _per_player(read: Callable[[object, str], str]) -> Callable[[object, str], tuple[str, str]]:
    def read_both(value: object, what: str) -> tuple[str, str]:
        values = split_values(value)
        if len(values) not in (1, 2):
            raise InputError(f"{what} takes one value, or two for P1 and P2, not {quote(value)}")
        return read(values[0], what), read(values[-1], what)

    return read_both


def _strategy(value: object, what: str) -> str:
    if is_weighted(value):
        return str(read_weights(value))
    numbered = {str(number): name for number, name in enumerate(STRATEGIES[:-1])}
    return numbered.get(str(value).strip()) or read_name(value, STRATEGIES, what)


def _chance_or_symbol(value: object, what: str) -> object:
    is_symbol = not isinstance(value, numbers.Number) and str(value).strip().lower() == SYMBOL
    return SYMBOL if is_symbol else read_chance(value, what)


def _true_or_false(value: object, what: str) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "false"):
        raise InputError(f"{what} must be true or false, not {quote(value)}")
    return word == "true"


# A new option goes last, with a default that changes nothing, so that stored files keep their
# meaning.
OPTIONS = {
    "face-down": Option(
        partial(read_count, least=0),
        default=1,
        placeholder="N",
        help="cards laid face down in each stage of a war",
        values=(0, 1, 2, 3, 4),
        compared=(0, 1, 2, 3),
    ),
    "pickup": Option(
        _per_player(_one_of(PICKUPS)),
        default="p1",
        placeholder="ORDER",
        help=f"order of won cards, or two orders for P1,P2: {', '.join(PICKUPS)}",
        values=PICKUPS,
    ),
    "layout": _named("pairs piles packets blocks", "NAME", "how a war's cards are gathered"),
    "newest-first": _switch("gather the last cards laid first"),
    "shuffle-chance": Option(
        _chance_or_symbol,
        default=0,
        placeholder="P",
        help="chance that a pick-up is shuffled instead; p for a formula",
        values=("0", "1/100", "1/10", "1/2"),
        compared=("0", "1/100"),
    ),
    "short": _named(
        "lose draw last-card shrink reuse", "RULE", "when a player runs short in a war"
    ),
    "discard": _named("none shuffled reversed", "PILE", "keep won cards on a pile"),
    "strategy": Option(
        _per_player(_strategy),
        default="none",
        placeholder="NAME",
        help="when to shuffle the pile in, by name or 0-8, or two for P1,P2: "
        f"{', '.join(STRATEGIES)}, or your own, as weights:W:W:...@THRESHOLD",
        values=STRATEGIES,
        diagnosed=("none", "when-out", "always", "never"),
        compared=("none", "always", "never"),
    ),
    "fault": _named(
        "none war-cards-lost face-down-lost tied-cards-lost draw-to-p2", "BUG", "a simulator's bug"
    ),
    "low-beats-high": _switch("the lowest rank beats the highest"),
    "suits-ranked": _switch("suits decide equal ranks, so there are no wars"),
    "ace-low": _switch("read and write A as 1")._replace(compared=()),
    "both-short": _named("more-cards draw p1 p2", "RULE", "who wins if both run short in a war"),
    "on-tie": _named("war return discard p1 p2", "RULE", "when a round's first cards are equal"),
    "one-pass": _switch("play the hands once; whoever has won more cards wins"),
    "deciders-first": _switch("gather the two cards that decided a war first"),
}

# These say how won cards come back into play, or how a war goes on without enough cards.
IDLE_IN_ONE_PASS = (
    "pickup",
    "layout",
    "newest-first",
    "shuffle-chance",
    "short",
    "discard",
    "strategy",
    "both-short",
    "deciders-first",
)


def read_option(key: object, value: object) -> tuple[str, object]:
    """An option's standard name and its checked value."""
    name = read_name(str(key).removeprefix("--"), OPTIONS, "rule")
    return name, OPTIONS[name].read(value, name)


def split_flags(text: str) -> dict[str, object]:
    """Command-line flags as unchecked values by name.

    >>> split_flags("--face-down=3 --no-ace-low --pickup high")
    {'face-down': '3', 'ace-low': False, 'pickup': 'high'}
    """
    switches = {name for name, option in OPTIONS.items() if option.placeholder is None}
    known = ["--rules", *(f"--{name}" for name in OPTIONS), *(f"--no-{name}" for name in switches)]
    words = _words(text)
    values: dict[str, object] = {}
    while words:
        flag, equals, value = words.pop(0).partition("=")
        name = read_name(flag, known, "flag").removeprefix("--")
        if name.removeprefix("no-") in switches:
            if equals:
                raise InputError(f"--{name} takes no value, but has {quote(value)}")
            values[name.removeprefix("no-")] = name in switches
        elif equals or words:
            value = value if equals else words.pop(0)
            if name == "rules":
                note_second_base(values.get(name), value)
            values[name] = value
        else:
            raise InputError(f"--{name} needs a value after it")
    return values


def note_second_base(earlier: object, later: object) -> None:
    """A second `--rules` would seem to add to the first, so say that it replaces it."""
    if earlier not in (None, later):
        logging.getLogger(__name__).warning(
            "--rules is given twice, so %s is ignored and only %s counts; "
            "to combine rules, give one --rules and change it with other flags",
            quote(earlier),
            quote(later),
        )


def _words(text: str) -> list[str]:
    """Split as a shell does, except that a backslash escapes only a space or a quote.

    Any other belongs to a Windows path, so it is hidden from shlex as NUL, which no path can hold.
    """
    try:
        words = shlex.split(re.sub(r"""\\(?![\s'"])""", "\0", text))
    except ValueError as error:
        raise InputError(f"cannot read flags {quote(text)}: {str(error).lower()}") from None
    return [word.replace("\0", "\\") for word in words]

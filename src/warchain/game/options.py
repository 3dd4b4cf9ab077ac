"""The rule options: their values, how they are read, and the presets.

`OPTIONS` is the only list of them. Flags, rules files, keyword arguments, the kernels' record of
the rules, the property tests, `explain` and `diagnose` all take theirs from it.
"""

import numbers
import os
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from warchain.errors import InputError
from warchain.game.weights import is_weighted, read_weights, refuse_commas
from warchain.parsing import quote, read_chance, read_count, read_name

_PICKUPS = {
    "p1": "P1's card first",
    "p2": "P2's card first",
    "winner": "the winner's card first",
    "loser": "the loser's card first",
    "high": "sorted, highest first",
    "low": "sorted, lowest first",
    "shuffled": "in random order",
    "shuffled-packets": "each face-up pair, and each lot of face-down cards, shuffled by itself",
}
_STRATEGIES = {
    "when-out": "(or 0) shuffle the hand, first adding the pile if the hand is too small",
    "always": "(or 1) shuffle pile and hand together",
    "never": "(or 2) put the pile under the hand if that is too small, and do not shuffle",
    "strong-mean": "(or 3) as always if the hand's mean rank is above the pile's, else as never",
    "weak-mean": "(or 4) the opposite of strong-mean",
    "strong-aces": "(or 5) as strong-mean, comparing the shares of aces (the top rank)",
    "weak-aces": "(or 6) the opposite of strong-aces",
    "strong-faces": "(or 7) as strong-mean, comparing the shares of J, Q, K and A",
    "weak-faces": "(or 8) the opposite of strong-faces",
    "none": "no strategy, so --discard says where won cards go",
}
PICKUPS, STRATEGIES = tuple(_PICKUPS), tuple(_STRATEGIES)

SYMBOL = "p"  # a shuffle chance left unknown

PRESETS = {
    "standard": "",
    "casual": "--pickup shuffled",
    "family": "--face-down 3 --discard shuffled --short last-card",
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
    meanings: Mapping[str, str] = {}  # of the values that have names, for --help


def _named(placeholder: str, text: str, meanings: Mapping[str, str]) -> Option:
    """An option that takes one of the names in `meanings`. The first is its default."""
    values = list(meanings)
    return Option(_one_of(values), values[0], placeholder, text, values, meanings=meanings)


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
        help="cards that each player lays face down in a war, before turning up another",
        values=(0, 1, 2, 3, 4),
        compared=(0, 1, 2, 3),
    ),
    "pickup": Option(
        _per_player(_one_of(PICKUPS)),
        default="p1",
        placeholder="ORDER",
        help="the order in which won cards are picked up; two, as in high,low, are for P1 and P2",
        values=PICKUPS,
        meanings=_PICKUPS,
    ),
    "layout": _named(
        "NAME",
        "how the cards of a war are stacked, starting with the player whom --pickup names",
        {
            "pairs": "the two players' cards alternate",
            "piles": "all of one player's cards, then all of the other's",
            "packets": "for each step of the war: one player's face-down cards, the other's, "
            "then the face-up pair",
            "blocks": "for each step of the war: one player's cards, then the other's",
        },
    ),
    "newest-first": _switch("after a war, pick up the last cards laid first"),
    "shuffle-chance": Option(
        _chance_or_symbol,
        default=0,
        placeholder="P",
        help="the chance, such as 0.01 or 1/3, that a round's won cards are shuffled instead; "
        "with the letter p, `exact` gives formulas in p",
        values=("0", "1/100", "1/10", "1/2"),
        compared=("0", "1/100"),
    ),
    "short": _named(
        "RULE",
        "what happens when a player has too few cards for a war",
        {
            "lose": "that player loses",
            "draw": "the game is a draw",
            "last-card": "they lay all that they have, the last face up; with none, they lose",
            "shrink": "both lay only as many as that player has; with none, that player loses",
            "reuse": "as last-card, but with none they use their last face-up card again",
        },
    ),
    "discard": _named(
        "PILE",
        "whether won cards wait on a pile until the hand runs out",
        {
            "none": "no pile: they go straight under the hand",
            "shuffled": "the pile is shuffled, and becomes the hand",
            "reversed": "the pile becomes the hand, last card first",
        },
    ),
    "strategy": Option(
        _per_player(_strategy),
        default="none",
        placeholder="NAME",
        help="won cards wait on a pile, and this is what each player does whenever either hand "
        "is too small to play on; two, as in always,never, are for P1 and P2",
        values=STRATEGIES,
        diagnosed=("none", "when-out", "always", "never"),
        compared=("none", "always", "never"),
        meanings=_STRATEGIES
        | {
            "weights:W:W:...@T": "your own: weigh each rank, lowest first, and act as always if "
            "the hand's mean weight less the pile's is above T, else as never"
        },
    ),
    "fault": _named(
        "BUG",
        "copy a bug that real simulators have",
        {
            "none": "no bug",
            "war-cards-lost": "all but the first two cards of a war leave the game",
            "face-down-lost": "the face-down cards of a war leave the game",
            "tied-cards-lost": "the equal face-up cards of a war leave the game",
            "draw-to-p2": "every draw is scored as a win for P2",
            "won-on-top": "won cards go on top of the hand, unless they wait on a pile",
            "stops-at-one-card": "a player who is down to one card after a round has lost",
        },
    ),
    "low-beats-high": _switch("the lowest rank beats the highest, as a 2 beats an ace"),
    "suits-ranked": _switch(
        "between equal ranks the higher suit wins (clubs, diamonds, hearts, spades, from the "
        "lowest), so there are no wars"
    ),
    "ace-low": _switch("the ace is the lowest card, so A stands for 1")._replace(compared=()),
    "both-short": _named(
        "RULE",
        "what happens when both players have too few cards for a war",
        {
            "more-cards": "whoever has more cards wins, and equal numbers draw",
            "draw": "the game is a draw",
            "p1": "P1 wins",
            "p2": "P2 wins",
        },
    ),
    "on-tie": _named(
        "RULE",
        "what happens when a round's first two cards are equal",
        {
            "war": "a war: each player lays more cards, and the winner takes them all",
            "return": "each player takes their own card back",
            "discard": "both cards leave the game",
            "p1": "P1 wins the round",
            "p2": "P2 wins the round",
        },
    ),
    "one-pass": _switch("play through the hands just once; whoever has won more cards wins"),
    "deciders-first": _switch("after a war, pick up the two cards that decided it first"),
    "shuffle-hands": _switch(
        "shuffle both hands before every round, so that each card is drawn at random"
    ),
}

# Every statement of the rules has these, even at their defaults, since players differ most on them.
MAIN_OPTIONS = ("face-down", "pickup", "short")

# These say in what order won cards are stacked.
PICKING_UP = ("pickup", "layout", "newest-first", "shuffle-chance", "deciders-first")

# These say how won cards come back into play, or how a war goes on without enough cards.
IDLE_IN_ONE_PASS = (*PICKING_UP, "short", "discard", "strategy", "both-short", "shuffle-hands")

_QUOTED = re.compile(r"""^(['"])(.*)\1$""")


def read_option(key: object, value: object) -> tuple[str, object]:
    """An option's standard name and its checked value."""
    name = read_name(str(key).removeprefix("--"), OPTIONS, "rule")
    return name, OPTIONS[name].read(value, name)


def plain_value(value: object) -> object:
    """A checked value as JSON holds it, and as `read_option` reads it back."""
    if isinstance(value, tuple):
        return value[0] if value[0] == value[1] else ",".join(value)
    return str(value) if isinstance(value, Fraction) else value


def flag_text(name: str, value: object) -> str:
    """The flag that gives an option this checked value.

    >>> flag_text("pickup", ("high", "low")), flag_text("ace-low", True)
    ('--pickup high,low', '--ace-low')
    """
    if isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    return f"--{name} {plain_value(value)}"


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
                refuse_second_base(values.get(name), value)
            values[name] = value
        else:
            raise InputError(f"--{name} needs a value after it")
    return values


def split_base(text: str) -> tuple[str | None, dict[str, object]]:
    """The preset or file that some rules start from, if any, and the flags that change it.

    >>> split_base("my war.toml --short lose"), split_base("--ace-low --rules casual")
    (('my war.toml', {'short': 'lose'}), ('casual', {'ace-low': True}))
    """
    text = text.strip()
    if os.path.isfile(text) and not text.startswith("--"):  # noqa: PTH113 (Path's own can raise)
        return text, {}
    name, *rest = re.split(r"(?:^|\s+)(?=--)", text, maxsplit=1)
    name, flags = _QUOTED.sub(r"\2", name), split_flags("".join(rest))
    if "rules" in flags:
        refuse_second_base(name or None, flags["rules"])
        name = str(flags.pop("rules"))
    return name or None, flags


def refuse_second_base(earlier: object, later: object) -> None:
    """A second `--rules` would seem to add to the first, but could only replace it."""
    if earlier not in (None, later):
        raise InputError(
            f"--rules is given twice, as {quote(earlier)} and {quote(later)}; give one and change "
            "it with other flags, or use `warchain compare` to set them side by side"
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

"""A complete, checked set of rules."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias, TypedDict

from warchain.errors import InputError
from warchain.game.description import describe
from warchain.game.options import IDLE_IN_ONE_PASS, OPTIONS, PRESETS, read_option, split_flags
from warchain.game.rules_file import read_rules_file
from warchain.support.parsing import quote, read_name

RulesLike: TypeAlias = "Rules | str | os.PathLike[str] | Mapping[str, Any]"

_ALWAYS_SHOWN = ("face-down", "pickup", "short")


@dataclass(frozen=True, init=False, repr=False)
class Rules:
    """A complete set of rules, checked and frozen. docs/rules.md defines each option.

    Parameters
    ----------
    base : str, path, mapping or Rules, default "standard"
        Where to start: a preset's name, flags as typed on the command line, a TOML file, a
        mapping from options to values, or other rules.
    **options
        Any of the attributes below, but for `random` and `flags`. They override `base`.

    Attributes
    ----------
    face_down : int
        How many cards each player lays face down in each stage of a war.
    pickup : (str, str)
        The order in which P1, and P2, will play the cards that they win.
    layout : str
        How the cards of a war are gathered.
    newest_first : bool
        Whether the last cards laid are gathered first.
    shuffle_chance : Fraction or "p"
        The chance that a pick-up is shuffled instead. "p" asks `exact` for a formula.
    short : str
        What happens when a player has too few cards for a war.
    discard : str
        Whether won cards wait on a pile, and how that pile becomes the hand.
    strategy : (str, str)
        When P1, and P2, shuffle their pile into their hand.
    fault : str
        A bug of real simulators to copy, or "none".
    low_beats_high : bool
        Whether the lowest rank beats the highest.
    suits_ranked : bool
        Whether suits decide between equal ranks.
    ace_low : bool
        Whether A stands for 1.
    both_short : str
        Who wins when a war ends the game with both players short.
    on_tie : str
        What happens when a round's first two cards are equal.
    one_pass : bool
        Whether won cards are set aside, and decide the game when a hand runs out.
    deciders_first : bool
        Whether the two cards that decided a round are gathered first.
    random : bool
        Whether chance plays a part after the deal.
    flags : str
        The flags that turn the defaults into these rules.

    Examples
    --------
    >>> Rules("casual", face_down=3)
    Rules('--face-down 3 --pickup shuffled')
    >>> Rules("--pickup winner,high").pickup
    ('winner', 'high')
    """

    face_down: int
    pickup: tuple[str, str]
    layout: str
    newest_first: bool
    shuffle_chance: Any
    short: str
    discard: str
    strategy: tuple[str, str]
    fault: str
    low_beats_high: bool
    suits_ranked: bool
    ace_low: bool
    both_short: str
    on_tie: str
    one_pass: bool
    deciders_first: bool

    def __init__(self, base: RulesLike = "standard", /, **options: Any) -> None:
        defaults = {name: option.default for name, option in OPTIONS.items()}
        for layer in (defaults, _options_of(base), options):
            for key, value in layer.items():
                name, checked = read_option(key, value)
                object.__setattr__(self, name.replace("-", "_"), checked)
        if self.strategy.count("none") == 1:
            raise InputError(
                f"strategy '{','.join(self.strategy)}' gives only one player a strategy; "
                "use 'never' for a player who does not shuffle"
            )
        if self.strategy[0] != "none" and self.discard != "none":
            raise InputError(
                f"strategy '{self._values['strategy']}' brings its own pile, so it excludes "
                f"discard '{self.discard}'; set one of them to none"
            )

    @property
    def random(self) -> bool:
        """Whether chance plays a part after the deal. Other rules are called fixed."""
        return not self.one_pass and (
            any(order.startswith("shuffled") for order in self.pickup)
            or self.shuffle_chance != 0
            or self.discard == "shuffled"
            or self.strategy[0] != "none"
        )

    @cached_property
    def flags(self) -> str:
        """The flags that turn the defaults into these rules."""
        return self._flags(())

    def describe(self) -> str:
        """The rules in plain English, leaving out the options that have no effect.

        Examples
        --------
        >>> Rules(on_tie="p1").describe().split(". ")[1]
        'P1 wins a round with equal cards'
        """
        return self._description

    @cached_property
    def _description(self) -> str:
        return describe({name: value_of(self, name) for name in OPTIONS})

    def to_dict(self) -> dict[str, Any]:
        """Every option under its flag's name, as plain values that `Rules` reads back."""
        return dict(self._values)

    @cached_property
    def _values(self) -> dict[str, Any]:
        values = {}
        for name in OPTIONS:
            value = value_of(self, name)
            if isinstance(value, tuple):
                value = value[0] if value[0] == value[1] else ",".join(value)
            values[name] = str(value) if isinstance(value, Fraction) else value
        return values

    def _flags(self, shown: tuple[str, ...]) -> str:
        return " ".join(
            f"--{name}" if value is True else f"--{name} {value}"
            for name, value in self._values.items()
            if name in shown or str(value) != str(OPTIONS[name].default)
        )

    def __str__(self) -> str:
        return self._flags(("face-down",) if self.one_pass else _ALWAYS_SHOWN)

    def __repr__(self) -> str:
        return f"Rules('{self.flags or 'standard'}')"


class RuleOptions(TypedDict, total=False):
    """What each option may be given as, for type checkers, which cannot read `OPTIONS`."""

    face_down: int | str
    pickup: str | Sequence[str]
    layout: str
    newest_first: bool
    shuffle_chance: float | Fraction | str
    short: str
    discard: str
    strategy: int | str | Mapping[str, Any] | Sequence[int | str | Mapping[str, Any]]
    fault: str
    low_beats_high: bool
    suits_ranked: bool
    ace_low: bool
    both_short: str
    on_tie: str
    one_pass: bool
    deciders_first: bool


def has_piles(rules: Rules) -> bool:
    return rules.one_pass or rules.discard != "none" or rules.strategy[0] != "none"


def without_idle_options(rules: Rules) -> Rules:
    """The same game. Under `--one-pass`, the options that have no effect are at their defaults.

    >>> without_idle_options(Rules("casual", face_down=2, one_pass=True))
    Rules('--face-down 2 --one-pass')
    """
    if not rules.one_pass:
        return rules
    return Rules(rules, **{name: OPTIONS[name].default for name in IDLE_IN_ONE_PASS})


def value_of(rules: Rules, option: str) -> Any:
    """The value of an option, named as its flag is."""
    return getattr(rules, option.replace("-", "_"))


def _options_of(base: object) -> Mapping[str, object]:
    if isinstance(base, Rules):
        return {name: value_of(base, name) for name in OPTIONS}
    if isinstance(base, Mapping):
        return base
    if isinstance(base, os.PathLike):
        return read_rules_file(Path(base))
    if not isinstance(base, str):
        raise InputError(f"cannot read rules {quote(base)}; give a preset, flags or a TOML file")
    text = base.strip()
    if not text or text.startswith("--"):
        options = split_flags(text)
        return {**_options_of(options.pop("rules")), **options} if "rules" in options else options
    is_file = any(mark in text for mark in "./\\") or os.path.isfile(text)  # noqa: PTH113
    if is_file and text not in PRESETS:
        return read_rules_file(Path(text))
    return split_flags(PRESETS[read_name(text, PRESETS, "preset")])

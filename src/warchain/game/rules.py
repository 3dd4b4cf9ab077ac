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
from warchain.game.options import (
    IDLE_IN_ONE_PASS,
    MAIN_OPTIONS,
    OPTIONS,
    PICKING_UP,
    PRESETS,
    flag_text,
    plain_value,
    read_option,
    split_base,
    split_flags,
)
from warchain.game.rules_file import SETTINGS, read_key, read_rules_file
from warchain.parsing import keyword_of, quote, read_name

RulesLike: TypeAlias = "Rules | str | os.PathLike[str] | Mapping[str, Any]"


@dataclass(frozen=True, init=False, repr=False)
class Rules:
    """A complete set of rules, checked and frozen. docs/rules.md defines each option.

    Parameters
    ----------
    base : str, path, mapping or Rules, default "standard"
        Where to start: a preset's name or a TOML file, flags as typed on the command line, either
        of those names followed by flags, a mapping from options to values, or other rules.
        A file or mapping may also hold a `deck` and `players`, for questions that give none.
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
    shuffle_hands : bool
        Whether both hands are shuffled before every round.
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
    shuffle_hands: bool

    def __init__(self, base: RulesLike = "standard", /, **options: Any) -> None:
        defaults = {name: option.default for name, option in OPTIONS.items()}
        values = dict(
            read_key(key, value)
            for layer in (defaults, *layers_of(base))
            for key, value in layer.items()
        )
        values.update(read_option(key, value) for key, value in options.items())
        settings = {name: values.pop(name) for name in SETTINGS if name in values}
        vars(self).update({keyword_of(name): v for name, v in values.items()}, _settings=settings)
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
        for name in ("discard", "strategy") if self.shuffle_hands else ():
            if self._values[name] != "none":
                raise InputError(
                    f"--shuffle-hands puts won cards in the hand, and --{name} "
                    f"{self._values[name]} puts them on a pile; give --{name} none, or "
                    "leave out --shuffle-hands"
                )

    @property
    def random(self) -> bool:
        """Whether chance plays a part after the deal. Other rules are called fixed."""
        return not self.one_pass and (
            any(order.startswith("shuffled") for order in self.pickup)
            or self.shuffle_chance != 0
            or self.discard == "shuffled"
            or self.strategy[0] != "none"
            or self.shuffle_hands
        )

    @cached_property
    def flags(self) -> str:
        """The flags that turn the defaults into these rules."""
        return _flags(self, always=())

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
        return describe(values_of(self))

    def to_dict(self) -> dict[str, Any]:
        """Every option under its flag's name, as plain values that `Rules` reads back."""
        return dict(self._values)

    @cached_property
    def _values(self) -> dict[str, Any]:
        return {name: plain_value(value) for name, value in values_of(self).items()}

    def __str__(self) -> str:
        return stated_flags(self)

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
    shuffle_hands: bool


def settings_of(rules: Rules) -> dict[str, Any]:
    """Any deck and number of players that came with the rules, as a question's defaults."""
    return dict(vars(rules)["_settings"])


def has_piles(rules: Rules) -> bool:
    return rules.one_pass or rules.discard != "none" or rules.strategy[0] != "none"


def draws_at_random(rules: Rules) -> bool:
    """Whether hands have no order. A state then lists each from its lowest card up."""
    return rules.shuffle_hands and not rules.one_pass


def without_idle_options(rules: Rules) -> Rules:
    """The same game, less the options that `--one-pass` or `--shuffle-hands` leaves without effect.

    >>> without_idle_options(Rules("casual", face_down=2, one_pass=True))
    Rules('--face-down 2 --one-pass')
    """
    idle: tuple[str, ...] = ()
    if rules.one_pass:
        idle = IDLE_IN_ONE_PASS
    elif rules.shuffle_hands:
        idle = (*PICKING_UP, "fault") if rules.fault == "won-on-top" else PICKING_UP
    return Rules(rules, **{name: OPTIONS[name].default for name in idle}) if idle else rules


def value_of(rules: Rules, option: str) -> Any:
    """The value of an option, named as its flag is."""
    return getattr(rules, keyword_of(option))


def values_of(rules: Rules) -> dict[str, Any]:
    return {name: value_of(rules, name) for name in OPTIONS}


def stated_flags(rules: Rules, without: str | None = None) -> str:
    """The flags that a report shows: the main options, and any other that is not at its default."""
    idle = IDLE_IN_ONE_PASS if rules.one_pass else PICKING_UP if rules.shuffle_hands else ()
    return _flags(rules, tuple(name for name in MAIN_OPTIONS if name not in idle), without)


def _flags(rules: Rules, always: tuple[str, ...], without: str | None = None) -> str:
    return " ".join(
        flag_text(name, value)
        for name, value in rules.to_dict().items()
        if name != without and (name in always or str(value) != str(OPTIONS[name].default))
    )


def layers_of(base: object) -> tuple[Mapping[str, object], Mapping[str, object]]:
    """The options that come from a preset or a `Rules`, and those that are written out over them.

    >>> layers_of("casual --face-down 2")
    ({'pickup': 'shuffled'}, {'face-down': '2'})
    """
    if isinstance(base, Rules):
        return values_of(base) | settings_of(base), {}
    if isinstance(base, Mapping):
        return {}, base
    if isinstance(base, os.PathLike):
        return read_rules_file(Path(base))
    if not isinstance(base, str):
        raise InputError(f"cannot read rules {quote(base)}; give a preset, flags or a TOML file")
    name, flags = split_base(base)
    if name is None:
        return {}, flags
    if name != base.strip():
        preset, written = layers_of(name)
        return preset, {**written, **flags}
    is_file = any(mark in name for mark in "./\\") or os.path.isfile(name)  # noqa: PTH113
    if is_file and name not in PRESETS:
        return read_rules_file(Path(name))
    return split_flags(PRESETS[read_name(name, PRESETS, "preset")]), {}

"""The keywords that public functions share: `**options`, and `seed` as another name for `rng`."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from warchain.errors import KeywordError
from warchain.game.options import read_option, split_base, split_flags
from warchain.game.rules import RuleOptions, Rules, RulesLike, settings_of
from warchain.game.rules_file import SETTINGS
from warchain.game.seating import refuse_more_players
from warchain.parsing import refuse_keywords


def check_keywords(function: Callable[..., Any], options: Mapping[str, Any], allowed: type) -> None:
    """Refuse any of a function's `**options` that is not a key of the TypedDict `allowed`."""
    *own, _ = inspect.signature(function).parameters
    refuse_keywords(function.__name__, options, known=[*own, *allowed.__annotations__])


def rng_or_seed(rng: Any, seed: Any) -> Any:
    if rng is not None and seed is not None:
        raise KeywordError("seed is another name for rng; give only one of them")
    return rng if seed is None else seed


def split_rule_options(keywords: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The rule options among some keywords, and the others."""
    options = {key: value for key, value in keywords.items() if key in RuleOptions.__annotations__}
    others = {key: value for key, value in keywords.items() if key not in options}
    return options, others


def with_deck_of(rules: RulesLike, keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords of a job for two players, with a rules file's deck if they give no cards."""
    settings = settings_of(Rules(rules))
    refuse_more_players(settings.get("players", 2))
    if "deck" not in settings or any(keywords.get(name) is not None for name in ("deck", "deal")):
        return dict(keywords)
    return {**keywords, "deck": settings["deck"]}


def stated_options(rules: RulesLike, **changes: Any) -> dict[str, object]:
    """Just the options that the user set, since a file of results may set the rest."""
    named = split_flags(Rules(rules).flags)
    if isinstance(rules, Mapping):
        named |= {key: value for key, value in rules.items() if key not in SETTINGS}
    elif isinstance(rules, str):
        named |= split_base(rules)[1]
    return dict(read_option(key, value) for key, value in [*named.items(), *changes.items()])

"""The keywords that public functions share: rule options on top of `rules`, and `seed` for `rng`.

A function declares them to type checkers with `**options: Unpack[...]`. Its decorator, `keywords`,
folds them into `rules` and `rng`, so its body never sees them.
"""

import inspect
import re
import textwrap
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, TypedDict, TypeVar, cast, get_args

from warchain.errors import InputError
from warchain.game.options import OPTIONS, read_option, split_flags
from warchain.game.rules import RuleOptions, Rules, RulesLike
from warchain.support.parsing import suggest

Function = TypeVar("Function", bound=Callable[..., Any])

_RULE_KEYWORDS = tuple(name.replace("-", "_") for name in OPTIONS)
_SEED_HELP = "seed : int, optional\n    Another name for `rng`.\n"
_RULES_HELP = (
    textwrap.fill(", ".join(_RULE_KEYWORDS), 88)
    + "\n    Rule options, as `Rules` takes them. Any that are given override `rules`.\n"
)


class Seed(TypedDict, total=False):
    seed: Any


class RuleOptionsAndSeed(RuleOptions, Seed, total=False):
    pass


class KeywordError(InputError, TypeError):
    """A wrong keyword. Python raises `TypeError` for one, and `Rules` raises `InputError`."""


class _FromRules:
    """The default of a rule option. None cannot be that, since `discard=None` means no pile."""

    def __repr__(self) -> str:
        return "<from rules>"


_FROM_RULES = _FromRules()


def keywords(function: Function) -> Function:
    """Let a function with `rules` take rule options, and one with `rng` take `seed`."""
    return _extended(function, fold_options=True)


def keywords_for_rule_sets(function: Function) -> Function:
    """The same for a function whose `rules` may be a list. It gets the options themselves."""
    return _extended(function, fold_options=False)


def stated_options(rules: RulesLike) -> dict[str, object]:
    """Just the options that the user set, since a file of results may set the rest."""
    named = split_flags(Rules(rules).flags)
    if isinstance(rules, Mapping):
        named |= rules
    elif isinstance(rules, str) and rules.strip().startswith("--"):
        named |= {key: value for key, value in split_flags(rules).items() if key != "rules"}
    return dict(read_option(key, value) for key, value in named.items())


def _extended(function: Function, fold_options: bool) -> Function:
    signature = inspect.signature(function)
    *named, rest = signature.parameters.values()
    own = [each.name for each in named]
    # A function's own parameter keeps its meaning, even if a rule option has the same name.
    options = [name for name in _RULE_KEYWORDS if "rules" in own and name not in own]
    added = (["seed"] if "rng" in own else []) + options
    others = [name for name in get_args(rest.annotation)[0].__annotations__ if name not in added]
    known = [*own, *others, *added]

    @wraps(function)
    def call(*arguments: Any, **given: Any) -> Any:
        for name in given:
            if name not in known:
                raise KeywordError(
                    f"{function.__name__}() has no keyword {name!r}; {suggest(name, known)}"
                )
        if (seed := given.pop("seed", None)) is not None:
            if given.get("rng") is not None:
                raise KeywordError("seed is another name for rng; give only one of them")
            given["rng"] = seed
        chosen = {name: given.pop(name) for name in list(given) if name in options}
        chosen = {name: value for name, value in chosen.items() if value is not _FROM_RULES}
        if not (chosen and fold_options):
            return function(*arguments, **given, **chosen)
        bound = signature.bind(*arguments, **given)
        bound.apply_defaults()
        overrides = dict(read_option(name, value) for name, value in chosen.items())
        bound.arguments["rules"] = stated_options(bound.arguments["rules"]) | overrides
        return function(*bound.args, **bound.kwargs)

    named += [
        inspect.Parameter(name, rest.KEYWORD_ONLY, default=_FROM_RULES if name in options else None)
        for name in added
    ]
    vars(call)["__signature__"] = signature.replace(parameters=[*named, rest] if others else named)
    described = _SEED_HELP * ("seed" in added) + _RULES_HELP * bool(options)
    doc = inspect.getdoc(function) or ""
    call.__doc__ = re.sub(r"(?m)^(?=\n(Returns|Yields)\n-)", described, doc, count=1)
    return cast(Function, call)

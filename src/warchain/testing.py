"""An assertion for the tests of your own War simulator."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from warchain.game.rules import RulesLike
    from warchain.validation.validate_result import ValidateResult

__all__ = ["assert_plays_war"]


def assert_plays_war(
    function: Callable[[list[Any], list[Any]], Any],
    rules: "RulesLike" = "standard",
    *,
    rng: Any = 0,
    **options: Any,
) -> "ValidateResult":
    """Fail unless `function(p1, p2)` plays War by these rules.

    It gets two lists of integer ranks, top card first, and returns the outcome ("p1", "p2",
    "draw" or "loop"), or the outcome and the rounds. `options` are those of `warchain.validate`,
    such as `cap` and `deck`. The deals are the same on every run unless `rng` is changed.

    >>> assert_plays_war(lambda p1, p2: "p1")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    AssertionError: ...
    """
    __tracebackhide__ = True  # pytest then points at the caller
    from warchain.errors import InputError
    from warchain.validation.disagreement import with_trace
    from warchain.validation.validate import validate

    if not callable(function):
        raise InputError(f"give the function that plays a deal, not {function!r}")
    result = validate(rules=rules, command=function, rng=rng, **options)
    if result.verdict != "consistent":
        raise AssertionError(f"the simulator is {result.verdict}\n\n{with_trace(result)}")
    return result

"""An assertion for the tests of your own War simulator."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Unpack

from warchain.game.keywords import keywords
from warchain.validation.inputs import File, SharedInputs, documents_inputs

if TYPE_CHECKING:
    from warchain.game.rules import RulesLike
    from warchain.validation.validate_result import ValidateResult

__all__ = ["assert_plays_war"]


class _Options(SharedInputs, total=False):
    file: File | None
    level: float | str
    tolerance: float | str
    reference_games: int | str | None
    max_rounds: int | str
    jobs: int | str | None


@keywords
@documents_inputs
def assert_plays_war(
    function: Callable[[list[Any], list[Any]], Any],
    rules: "RulesLike" = "standard",
    *,
    rng: Any = 0,
    **options: Unpack[_Options],
) -> "ValidateResult":
    """Fail unless `function(p1, p2)` plays War by these rules.

    This is `warchain.validate` with the function as its `command`, and it takes the same keywords.
    Those that describe a file or typed figures, or say how the games were dealt (`deal`, `holding`
    and `hand_size`), are refused.

    Parameters
    ----------
    function : callable
        It gets two lists of integer ranks, top card first. It returns the outcome ("p1", "p2",
        "draw" or "loop"), or a pair of the outcome and the rounds.
    rules : Rules, str or mapping, default "standard"
        The rules that the simulator is meant to play: a preset, a string of flags or a rules file.
    rng : int or numpy.random.Generator, default 0
        The seed for the deals, which are the same on every run unless it is changed.
    file : None
        A file does not go with a function.
    level : float or str, default "1%"
        The significance level: the greatest chance that a correct simulator is called inconsistent.
    tolerance : float or str, default "5%"
        A pass needs games enough to show, nine times in ten, a rate that is off by this much.
    reference_games : int or str, optional
        How many games to sample where exact odds would be slow. The default is four times the games
        claimed, within limits.
    max_rounds : int or str, default 10,000,000
        The rounds after which warchain leaves one of its own games undecided.
    jobs : int or str, optional
        How many threads to use. The default is one for each core.
    <inputs>

    Returns
    -------
    ValidateResult
        The checks that were made. Its verdict is "consistent".

    Raises
    ------
    AssertionError
        For any other verdict. The message has the report and, if a deal differs, its right game.

    Examples
    --------
    >>> assert_plays_war(lambda p1, p2: "p1")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    AssertionError: ...
    """
    __tracebackhide__ = True  # pytest then points at the caller
    from warchain.errors import InputError
    from warchain.validation.validate import validate

    if not callable(function):
        raise InputError(f"give the function that plays a deal, not {function!r}")
    result = validate(rules=rules, command=function, rng=rng, **options)
    if result.verdict != "consistent":
        raise AssertionError(f"the simulator is {result.verdict}\n\n{result.details()}")
    return result

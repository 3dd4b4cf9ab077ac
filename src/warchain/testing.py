"""An assertion for the tests of your own War simulator."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Unpack

from warchain.game.keywords import check_keywords, rng_or_seed
from warchain.jobs.notices import reported
from warchain.validation.inputs import File, SharedInputs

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


@reported
def assert_plays_war(
    function: Callable[[list[Any], list[Any]], Any],
    rules: "RulesLike" = "standard",
    *,
    rng: Any = 0,
    seed: Any = None,
    **options: Unpack[_Options],
) -> "ValidateResult":
    """Fail unless `function(p1, p2)` plays War by these rules.

    This is `warchain.validate` with the function as its `command`, and it takes the same keywords.
    Those that describe a file or typed figures, or say how the games were dealt, are refused.

    Parameters
    ----------
    function : callable
        It gets two lists of integer ranks, top card first. It returns the outcome ("p1", "p2",
        "draw" or "loop"), or a pair of the outcome and the rounds.
    rules : Rules, str or mapping, default "standard"
        The rules that the simulator is meant to play: a preset, a string of flags or a rules file.
    rng : int or numpy.random.Generator, default 0
        The seed for the deals, which are the same on every run unless it is changed.
    seed : int, optional
        Another name for `rng`.
    **options
        The other keywords of `validate`, such as `deck`, `games` and `level`, and any option of
        `Rules`, which changes `rules`.

    Returns
    -------
    ValidateResult
        The checks that were made. Its verdict is "consistent".

    Raises
    ------
    AssertionError
        For any other verdict. The message has the report, any keyword that would explain it and,
        if a deal differs, its right game.

    Examples
    --------
    >>> assert_plays_war(lambda p1, p2: "p1")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    AssertionError: ...
    """
    __tracebackhide__ = True  # pytest then points at the caller
    from warchain.errors import InputError
    from warchain.validation.validate import validate
    from warchain.validation.validate_result import failure_text

    check_keywords(assert_plays_war, options, _Options)
    if seed is not None:
        rng = rng_or_seed(None if rng == 0 else rng, seed)
    if not callable(function):
        raise InputError(f"give the function that plays a deal, not {function!r}")
    result = validate(rules=rules, command=function, rng=rng, **options)
    if result.verdict != "consistent":
        raise AssertionError(failure_text(result))
    return result

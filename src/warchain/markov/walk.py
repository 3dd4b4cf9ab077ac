"""One walk through a chain that is given by its rule for a step. A string is an exit."""

from collections.abc import Callable
from typing import Any, NamedTuple

# Gives the next state, and whether chance had a part in it.
Step = Callable[[Any], tuple[Any, bool]]


class Walk(NamedTuple):
    last: Any  # the exit, or else the state in which the walk was left
    steps: int
    is_trapped: bool = False  # whether it is proved to reach no exit
    period: int | None = None  # of the cycle that traps it, if chance has no part in that


def walk(
    step: Step,
    start: object,
    most_steps: int,
    horizon: int | None = None,
    proves_trap: Callable[[Any, int, bool], bool] = lambda state, steps, has_recurred: has_recurred,
) -> Walk:
    """Go on until an exit, a trap or `most_steps`. Under a `horizon`, a trap is followed up to it.

    `proves_trap` is asked if a state has recurred with no chance in between, and otherwise now and
    then.

    >>> def step(state):
    ...     return (state + 1) % 3, False
    >>> walk(step, 0, 100).period, walk(step, 0, 100, horizon=10**9).last
    (3, 1)
    """
    # As in Brent's method, each state is compared with that after step 1, 2, 4, 8, ...
    state = saved = start
    saved_at, chance_since = 0, False
    last_step = min(most_steps, horizon or most_steps)
    for steps in range(1, last_step + 1):
        state, by_chance = step(state)
        if isinstance(state, str):
            return Walk(state, steps)
        chance_since = chance_since or by_chance
        if not chance_since and state == saved and proves_trap(state, steps, True):
            period = steps - saved_at
            if horizon is None:
                return Walk(state, steps, is_trapped=True, period=period)
            for _ in range((horizon - steps) % period):
                state, _ = step(state)
            return Walk(state, horizon)
        if steps >= 2 * saved_at:
            if chance_since and horizon is None and proves_trap(state, steps, False):
                return Walk(state, steps, is_trapped=True)
            saved, saved_at, chance_since = state, steps, False
    return Walk(state, last_step)

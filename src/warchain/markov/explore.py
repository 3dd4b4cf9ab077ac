"""Finding a chain from its rule for one step, in plain Python.

A *state* is anything hashable. Its *step* gives each state that can come next, with the chance of
going there, and may give the same one several times. States are numbered as they are met, breadth
first, and a state's *row* has the number and total chance of each state that can come next.
"""

from collections.abc import Callable, Generator, Hashable, Iterable, Iterator
from fractions import Fraction
from typing import Generic, TypeVar

from warchain.jobs.progress import likely_total, progress

State = TypeVar("State", bound=Hashable)
Row = tuple[tuple[int, Fraction], ...]  # (target, chance), by rising target

_STATES_A_REPORT = 100


class Search(Generic[State]):
    """A search under way. Taking the next of its `rows` adds what that row finds to `states`."""

    def __init__(self, states: list[State], rows: Iterator[Row]) -> None:
        self.states, self.rows = states, rows

    def rows_with_progress(self) -> Generator[Row, None, None]:
        with progress("states", None) as task:
            task.note = "A chain's size is not known until it is explored, so its total is a guess."
            for done, row in enumerate(self.rows, 1):
                yield row
                if done % _STATES_A_REPORT == 0:
                    task.total = likely_total(len(self.states), done=done)
                    task(_STATES_A_REPORT)


def explore(
    step: Callable[[State], Iterable[tuple[State, Fraction]]],
    starts: Iterable[State],
    *,
    admit: Callable[[State], None] = lambda state: None,
    signature: Callable[[State], Hashable] | None = None,
) -> Search[State]:
    """Search for all the states that these different `starts` can lead to.

    `admit` is called once on each state that is not a start, and may raise to refuse it. States
    with the same `signature`, None aside, must have the same row, which is then found only once.

    >>> half = Fraction(1, 2)
    >>> search = explore(lambda n: [(n // 2, half), (0, half)] if n else [], [2])
    >>> list(search.rows)
    [((1, Fraction(1, 2)), (2, Fraction(1, 2))), ((2, Fraction(1, 1)),), ()]
    >>> search.states
    [2, 1, 0]
    """
    states = list(starts)
    numbers = {state: number for number, state in enumerate(states)}
    rows_by_signature: dict[Hashable, Row] = {}

    def row_of(state: State) -> Row:
        chances: dict[int, Fraction] = {}
        for after, chance in step(state):
            target = numbers.setdefault(after, len(states))
            if target == len(states):
                admit(after)
                states.append(after)
            chances[target] = chances[target] + chance if target in chances else chance
        return tuple(sorted(chances.items()))

    def rows() -> Iterator[Row]:
        for state in states:  # the list grows meanwhile, and so is the search's queue
            if signature is None or (key := signature(state)) is None:
                yield row_of(state)
                continue
            if key not in rows_by_signature:
                rows_by_signature[key] = row_of(state)
            yield rows_by_signature[key]

    return Search(states, rows())

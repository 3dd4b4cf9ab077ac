"""Playing the games of many pairings as one job, so that no core waits between them."""

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import NamedTuple

from warchain import limits
from warchain.engine.batches import BatchPlayer, batch_size, deal
from warchain.engine.endings import LOSSES
from warchain.game.setup import Setup
from warchain.strategies.pairing import Pairing, Totals
from warchain.support.arrays import Array
from warchain.support.chunks import run_chunks
from warchain.support.progress import Advance


class GameRange(NamedTuple):
    """Some of a pairing's games, by number."""

    pairing: Pairing
    numbers: range
    max_rounds: int


def first_budget(setup: Setup) -> int:
    """The rounds that a game gets at first, if the user set no limit."""
    least, times = limits.FIRST_BUDGET
    return min(max(least, times * (setup.variant.deck.cards // 2) ** 2), limits.DEFAULT_MAX_ROUNDS)


def play_to(
    games: Mapping[Pairing, int], max_rounds: int | None, jobs: int | None, advance: Advance
) -> None:
    """Bring each pairing up to so many games.

    An endless game that keeps shuffling cannot be proved a loop, and would use the whole default
    budget. So with no `max_rounds`, games get fewer rounds, and the default only if few need it.
    """
    first = [
        GameRange(pairing, range(pairing.games, total), max_rounds or first_budget(pairing.setup))
        for pairing, total in games.items()
    ]
    again = []
    for span, totals in _played(first, jobs, advance):
        if not max_rounds and 0 < totals.counts["undecided"] <= limits.LONG_GAMES:
            again.append(span._replace(max_rounds=limits.DEFAULT_MAX_ROUNDS))
        else:
            span.pairing.add(totals, span.max_rounds)
    for span, totals in _played(again, jobs, lambda games: None):
        span.pairing.add(totals, span.max_rounds)


def _played(
    spans: list[GameRange], jobs: int | None, advance: Advance
) -> Iterator[tuple[GameRange, Totals]]:
    """Each range of games with its totals, in order."""
    if not spans:
        return
    waiting = deque(spans)

    def take(size: int) -> GameRange | None:
        if not waiting:
            return None
        span = waiting.popleft()
        if rest := span.numbers[size:]:
            waiting.appendleft(span._replace(numbers=rest))
        return span._replace(numbers=span.numbers[:size])

    def work(part: GameRange, halt: Array) -> Totals | None:
        setup = part.pairing.setup
        dealt = deal(setup, part.pairing.seed, part.numbers)
        batch = BatchPlayer(setup.variant, part.max_rounds, LOSSES).play(*dealt, halt)
        return None if halt[0] else Totals.of(batch, setup.variant)

    with closing(run_chunks(take, work, jobs, batch_size(spans[0].pairing.setup))) as parts:
        for span in spans:
            totals = Totals.empty(span.pairing.setup.variant)
            while totals.tally.games < len(span.numbers):
                part = next(parts)
                assert part is not None  # `halt` is set only once this loop has been left
                totals.add(part)
                advance(part.tally.games)
            yield span, totals

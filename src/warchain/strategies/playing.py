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


class Stretch(NamedTuple):
    """Some of a pairing's games, by number."""

    pairing: Pairing
    numbers: range
    max_rounds: int


def patience(setup: Setup) -> int:
    least, times = limits.PATIENCE
    return min(max(least, times * (setup.variant.deck.cards // 2) ** 2), limits.DEFAULT_MAX_ROUNDS)


def play_to(
    games: Mapping[Pairing, int], max_rounds: int | None, jobs: int | None, advance: Advance
) -> None:
    """Bring each pairing up to so many games.

    An endless game that keeps shuffling cannot be proved a loop, and would use the whole default
    budget. So with no `max_rounds`, games get fewer rounds, and the default only if few need it.
    """
    first = [
        Stretch(pairing, range(pairing.games, total), max_rounds or patience(pairing.setup))
        for pairing, total in games.items()
    ]
    again = []
    for stretch, totals in _played(first, jobs, advance):
        if not max_rounds and 0 < totals.counts["undecided"] <= limits.STRAGGLERS:
            again.append(stretch._replace(max_rounds=limits.DEFAULT_MAX_ROUNDS))
        else:
            stretch.pairing.add(totals, stretch.max_rounds)
    for stretch, totals in _played(again, jobs, lambda games: None):
        stretch.pairing.add(totals, stretch.max_rounds)


def _played(
    stretches: list[Stretch], jobs: int | None, advance: Advance
) -> Iterator[tuple[Stretch, Totals]]:
    """Each stretch with its totals, in order."""
    if not stretches:
        return
    waiting = deque(stretches)

    def take(size: int) -> Stretch | None:
        if not waiting:
            return None
        stretch = waiting.popleft()
        if rest := stretch.numbers[size:]:
            waiting.appendleft(stretch._replace(numbers=rest))
        return stretch._replace(numbers=stretch.numbers[:size])

    def work(part: Stretch, halt: Array) -> Totals | None:
        setup = part.pairing.setup
        dealt = deal(setup, part.pairing.seed, part.numbers)
        batch = BatchPlayer(setup.variant, part.max_rounds, LOSSES).play(*dealt, halt)
        return None if halt[0] else Totals.of(batch, setup.variant)

    with closing(run_chunks(take, work, jobs, batch_size(stretches[0].pairing.setup))) as parts:
        for stretch in stretches:
            totals = Totals.empty(stretch.pairing.setup.variant)
            while totals.tally.games < len(stretch.numbers):
                part = next(parts)
                assert part is not None  # the halt is raised only when nobody is reading
                totals.add(part)
                advance(part.tally.games)
            yield stretch, totals

"""Playing batches of games in the kernels: given deals, or deals sampled from a seed."""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import TypeVar

import numpy as np

from warchain.engine.dealer import deal_games
from warchain.engine.deciding import Batch as Batch
from warchain.engine.deciding import Decider
from warchain.engine.encode import blank_keys, encode_state
from warchain.engine.endings import ENTRIES, LEAST, LOSSES
from warchain.engine.jobs import Played
from warchain.engine.layout import ENDING, KEY_HEAD, UNDECIDED
from warchain.engine.replaying import replayed
from warchain.engine.small_batches import expect_games, play_small
from warchain.game.setup import Setup
from warchain.game.variant import Variant
from warchain.support.arrays import Array
from warchain.support.chunks import run_chunks
from warchain.support.progress import progress
from warchain.support.waiting import interruptibly
from warchain.support.workers import Jobs

Summary = TypeVar("Summary")

_BATCH_CARDS = 1 << 20  # small enough for a batch to stay in the processor's cache
_SHORT_CAP = 100  # rounds: up to this, it is quicker not to look for loops first


class BatchPlayer:
    """Plays batches under one set of rules."""

    def __init__(self, variant: Variant, max_rounds: int, detail: int) -> None:
        self._variant, self._max_rounds, self._detail = variant, max_rounds, detail

    def play(self, deals: Array, seeds: Array, halt: Array) -> Batch:
        if not self._detail & LOSSES:
            endings = np.empty(len(deals), ENDING)
            cycles = np.empty_like(deals if self._detail & LEAST else deals[:0])
            rows = {"deals": deals, "seeds": seeds, "endings": endings, "cycles": cycles}
            if play_small(self._variant, self._max_rounds, **rows):
                return Batch(deals, seeds, endings, cycles)
        return Decider(self._variant, self._max_rounds, self._detail, halt).decide(deals, seeds)


def play_deals(
    setup: Setup, deals: Array, seeds: Array, max_rounds: int, detail: int, halt: Array
) -> Batch:
    """Play these deals under the setup's cap, and count their wars if it asks for that."""
    if setup.cap:
        max_rounds, detail = min(max_rounds, setup.cap.rounds), ENTRIES
    if setup.cap and setup.cap.rounds == max_rounds <= _SHORT_CAP:
        endings = np.zeros(len(deals), ENDING)
        endings["outcome"], endings["rounds"] = UNDECIDED, max_rounds
        batch = Batch(deals, seeds, endings, deals[:0])
    else:
        batch = BatchPlayer(setup.variant, max_rounds, detail).play(deals, seeds, halt)
    if halt[0] or not (setup.cap or setup.wars):
        return batch
    return replayed(setup, batch, max_rounds, halt)


def play_start(setup: Setup, seed: int, max_rounds: int, detail: int) -> Batch:
    """A batch of just the setup's own deal."""
    deals = encode_state(setup.start, setup.variant)[np.newaxis]
    seeds, halt = np.array([seed], np.uint64), np.zeros(1, np.uint8)
    try:
        return interruptibly(play_deals, setup, deals, seeds, max_rounds, detail, halt)
    finally:
        halt[0] = 1


def batch_size(setup: Setup) -> int:
    return _BATCH_CARDS // (KEY_HEAD + setup.variant.deck.cards)


def sample(
    setup: Setup,
    games: int,
    seed: int,
    max_rounds: int,
    detail: int,
    jobs: Jobs,
    summarise: Callable[[Batch], Summary],
    first: int = 0,
) -> Generator[Summary, None, None]:
    """Deal and play games in order of their number. Each batch is summarised where it ran."""
    left = range(first, games)
    expect_games(len(left), setup.variant)

    def take(size: int) -> range | None:
        nonlocal left
        taken, left = left[:size], left[size:]
        return taken or None

    def work(numbers: range, halt: Array) -> tuple[tuple[int, int, int], Summary | None]:
        batch = play_deals(setup, *deal(setup, seed, numbers), max_rounds, detail, halt)
        return _counts(batch), None if halt[0] else summarise(batch)

    chunks = run_chunks(take, work, jobs, batch_size(setup))
    played = Played(setup.variant.deck.cards)
    with progress("games", len(left)) as task, closing(chunks):
        for counts, summary in chunks:
            assert summary is not None  # the halt is raised only when nobody is reading
            played.add(*counts)
            task.note = played.cause()
            task.quicker = "a lower --max-rounds" if task.note else None
            task(counts[0])
            yield summary


def _counts(batch: Batch) -> tuple[int, int, int]:
    """The arguments of `Played.add`."""
    endings = batch.endings
    if batch.capped is not None:  # a capped loop was not played out, so its rounds cost nothing
        return len(endings), 0, int(endings["rounds"][~batch.capped].sum())
    undecided = np.count_nonzero(endings["outcome"] == UNDECIDED)
    return len(endings), int(undecided), int(endings["rounds"].sum())


def deal(setup: Setup, seed: int, numbers: range) -> tuple[Array, Array]:
    """The deals of these games, and the seeds of their shuffles."""
    p1, p2 = map(len, setup.start.hands)
    shuffled = {
        "deck": [(KEY_HEAD, p1 + p2)],
        "others": [(KEY_HEAD + len(setup.held), p1 + p2 - len(setup.held)), (KEY_HEAD, p1)],
        "hands": [(KEY_HEAD, p1), (KEY_HEAD + p1, p2)],
        "nothing": [],
    }
    runs = np.array(shuffled[setup.shuffled], np.int64).reshape(-1, 2)
    deals, seeds = blank_keys(len(numbers), setup.variant), np.empty(len(numbers), np.uint64)
    deals[:] = encode_state(setup.start, setup.variant)
    dealer = deal_games.unless_small(python_seconds=4e-6 * deals.size)
    dealer(runs, np.uint64(seed), numbers.start, deals, seeds)
    return deals, seeds

"""Playing batches of games in the kernels: given deals, or deals sampled from a seed."""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import NamedTuple, TypeVar

import numpy as np

from warchain.game.setup import Setup
from warchain.kernels.dealer import deal_games
from warchain.kernels.encode import blank_games, blank_keys, encode_rules, encode_state
from warchain.kernels.records import ENDING, KEY_HEAD, Array
from warchain.kernels.whole_game import play_games
from warchain.work.chunks import run_chunks
from warchain.work.progress import progress

Summary = TypeVar("Summary")

_BATCH_CARDS = 1 << 20  # small enough for a batch to stay in the processor's cache


class Batch(NamedTuple):
    """Games as rows. Entries and cycles are filled in only where loops were described."""

    deals: Array
    seeds: Array
    endings: Array
    cycles: Array


def batch_size(setup: Setup) -> int:
    return _BATCH_CARDS // (KEY_HEAD + setup.pack.deck.cards)


def play_batch(
    rules: Array, deals: Array, seeds: Array, max_rounds: int, describe: bool, halt: Array
) -> Batch:
    endings = np.empty(len(deals), ENDING)
    cycles = np.empty_like(deals if describe else deals[:0])
    play_games(rules, blank_games(), deals, seeds, max_rounds, describe, endings, cycles, halt)
    return Batch(deals, seeds, endings, cycles)


def sample(
    setup: Setup,
    games: int,
    seed: int,
    max_rounds: int,
    describe: bool,
    jobs: int | None,
    summarise: Callable[[Batch], Summary],
) -> Generator[Summary, None, None]:
    """Deal and play games in order of their number. Each batch is summarised where it ran."""
    rules, start = encode_rules(setup.pack), encode_state(setup.start, setup.pack)
    p1, p2 = map(len, setup.start.hands)
    shuffled = {
        "deck": [(KEY_HEAD, p1 + p2)],
        "hands": [(KEY_HEAD, p1), (KEY_HEAD + p1, p2)],
        "nothing": [],
    }
    runs = np.array(shuffled[setup.shuffled], np.int64).reshape(-1, 2)
    left = range(games)

    def take(size: int) -> range | None:
        nonlocal left
        taken, left = left[:size], left[size:]
        return taken or None

    def work(numbers: range, halt: Array) -> tuple[int, Summary | None]:
        deals, seeds = blank_keys(len(numbers), setup.pack), np.empty(len(numbers), np.uint64)
        deal_games(start, runs, np.uint64(seed), numbers.start, deals, seeds)
        batch = play_batch(rules, deals, seeds, max_rounds, describe, halt)
        return len(numbers), None if halt[0] else summarise(batch)

    chunks = run_chunks(take, work, jobs, batch_size(setup))
    with progress("games", games) as advance, closing(chunks):
        for played, summary in chunks:
            assert summary is not None  # the halt is raised only when nobody is reading
            advance(played)
            yield summary

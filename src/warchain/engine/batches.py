"""Playing batches of games in the kernels: given deals, or deals sampled from a seed."""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import TypeVar

import numpy as np

from warchain import limits
from warchain.engine import stalemate
from warchain.engine.dealer import deal_games
from warchain.engine.deciding import Batch as Batch
from warchain.engine.deciding import Decider
from warchain.engine.encode import blank_keys, encode_state
from warchain.engine.endings import ENTRIES, LEAST, LOSSES, play_games
from warchain.engine.jobs import Played
from warchain.engine.layout import ENDING, KEY_HEAD, LOOP, UNDECIDED
from warchain.engine.recording import record_games
from warchain.engine.replaying import replayed
from warchain.engine.small_batches import plain_seconds, play_small
from warchain.game.setup import Setup
from warchain.game.variant import Variant
from warchain.jobs.arrays import Array
from warchain.jobs.chunks import run_chunks, until_interrupted
from warchain.jobs.compiling.modes import COMPILED, Mode, choose_mode
from warchain.jobs.progress import progress
from warchain.jobs.workers import Cluster, Jobs

Summary = TypeVar("Summary")

_BATCH_CARDS = 1 << 21  # enough that a batch's fixed costs hardly count
_RANDOM_ROUNDS = 1_000  # for which a stalemate is played under random rules
_SHORT_CAP = 100  # rounds: up to this, it is quicker not to look for loops first


def sample_mode(setup: Setup, games: int, jobs: Jobs = None) -> Mode:
    """Whether a job of so many games compiles."""
    if isinstance(jobs, Cluster):
        return COMPILED
    kernels = [play_games, record_games] if setup.cap or setup.wars else [play_games]
    return choose_mode(plain_seconds(setup.variant, games), *kernels)


class BatchPlayer:
    """Plays batches under one set of rules."""

    def __init__(
        self, variant: Variant, max_rounds: int, detail: int, mode: Mode = COMPILED
    ) -> None:
        self._variant = variant
        self._max_rounds = max_rounds
        self._detail = detail
        self._mode = mode

    def play(self, deals: Array, seeds: Array, halt: Array) -> Batch:
        asked = self._variant, self._max_rounds, self._detail
        if self._mode.is_plain and not self._detail & LOSSES:
            if batch := play_small(*asked, deals, seeds, self._mode):
                return batch
            self._mode.compile_from_now()
        return Decider(*asked, halt).decide(deals, seeds)

    def play_but_stalemates(self, deals: Array, seeds: Array, halt: Array) -> Batch:
        """Stalemates are played only briefly. They are loops, with period 0 if none was found."""
        stuck = are_stalemates(deals, self._variant)
        if not stuck.any():
            return self.play(deals, seeds, halt)
        is_random = self._variant.rules.random  # then a state can hardly recur for certain
        rounds = min(self._max_rounds, _RANDOM_ROUNDS if is_random else limits.STALEMATE_ROUNDS)
        brief = BatchPlayer(self._variant, rounds, self._detail, self._mode)
        endings = np.empty(len(deals), ENDING)
        endings[~stuck] = self.play(deals[~stuck], seeds[~stuck], halt).endings
        endings[stuck] = brief.play(deals[stuck], seeds[stuck], halt).endings
        endings["outcome"][stuck] = LOOP
        return Batch(deals, seeds, endings, deals[:0])


def are_stalemates(keys: Array, variant: Variant) -> Array:
    needed = stalemate.cards_needed(variant)
    if needed is None:
        return np.zeros(len(keys), bool)
    # By the end of each part of a key: two piles, and then two hands.
    tops_so_far = np.cumsum(keys[:, KEY_HEAD:] >= variant.lowest_of_top(1), axis=1, dtype=np.int16)
    ends = np.cumsum(keys[:, :KEY_HEAD], axis=1, dtype=np.int64)
    by_ends = np.take_along_axis(np.pad(tops_so_far, [(0, 0), (1, 0)]), ends, axis=1)
    pile1, pile2, hand1, hand2 = np.diff(by_ends, prepend=0).T
    return np.minimum(pile1 + hand1, pile2 + hand2) >= needed


def play_deals(
    setup: Setup,
    deals: Array,
    seeds: Array,
    max_rounds: int,
    detail: int,
    halt: Array,
    mode: Mode = COMPILED,
) -> Batch:
    """Play these deals under the setup's cap, and count their wars if it asks for that."""
    if setup.cap:
        max_rounds = min(max_rounds, setup.cap.rounds)
        detail = ENTRIES
    if setup.cap and setup.cap.rounds == max_rounds <= _SHORT_CAP and not mode.is_plain:
        endings = np.zeros(len(deals), ENDING)
        endings["outcome"] = UNDECIDED
        endings["rounds"] = max_rounds
        batch = Batch(deals, seeds, endings, deals[:0])
    else:
        player = BatchPlayer(setup.variant, max_rounds, detail, mode)
        # A stalemate's proof tells neither who leads at a cap, nor which cycle the game is on.
        play = player.play if setup.cap or detail & LEAST else player.play_but_stalemates
        batch = play(deals, seeds, halt)
    if halt[0] or not (setup.cap or setup.wars):
        return batch
    return replayed(setup, batch, max_rounds, halt, mode)


def play_start(
    setup: Setup, seed: int, max_rounds: int, detail: int, mode: Mode = COMPILED
) -> Batch:
    """A batch of just the setup's own deal."""
    deals = encode_state(setup.start, setup.variant)[np.newaxis]
    seeds = np.array([seed], np.uint64)
    return until_interrupted(
        lambda halt: play_deals(setup, deals, seeds, max_rounds, detail, halt, mode)
    )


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
    mode: Mode | None = None,
) -> Generator[Summary, None, None]:
    """Deal and play games in order of their number. Each batch is summarised where it ran.

    A caller that needs the `sample_mode` itself passes it on.
    """
    left = range(first, games)
    chosen = mode or sample_mode(setup, len(left), jobs)

    def take(size: int) -> range | None:
        nonlocal left
        taken, left = left[:size], left[size:]
        return taken or None

    def work(numbers: range, halt: Array) -> tuple[tuple[int, int, int], Summary | None]:
        deals, seeds = deal(setup, seed, numbers, chosen)
        batch = play_deals(setup, deals, seeds, max_rounds, detail, halt, chosen)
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
    # A lower --max-rounds is no advice for stalemates, which are never played for that long.
    is_bare_stalemate = (endings["outcome"] == LOOP) & (endings["period"] == 0)
    return len(endings), int(undecided), int(endings["rounds"].sum(where=~is_bare_stalemate))


def deal(setup: Setup, seed: int, numbers: range, mode: Mode = COMPILED) -> tuple[Array, Array]:
    """The deals of these games, and the seeds of their shuffles."""
    p1, p2 = map(len, setup.start.hands)
    shuffled = {
        "deck": [(KEY_HEAD, p1 + p2)],
        "others": [(KEY_HEAD + len(setup.held), p1 + p2 - len(setup.held)), (KEY_HEAD, p1)],
        "hands": [(KEY_HEAD, p1), (KEY_HEAD + p1, p2)],
        "nothing": [],
    }
    runs = np.array(shuffled[setup.shuffled], np.int64).reshape(-1, 2)
    deals = blank_keys(len(numbers), setup.variant)
    seeds = np.empty(len(numbers), np.uint64)
    deals[:] = encode_state(setup.start, setup.variant)
    mode.runner(deal_games)(runs, np.uint64(seed), numbers.start, deals, seeds)
    return deals, seeds

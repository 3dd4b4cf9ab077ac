"""The file that `exact --out` writes: the odds and the mean length from each deal.

Under `--shuffle-hands` there is a row for each split instead, whether or not it can be dealt.
"""

from collections.abc import Iterable, Iterator
from itertools import islice, product
from pathlib import Path

import numpy as np

from warchain import limits
from warchain.engine.batches import batch_size, play_deals, sample_mode
from warchain.engine.encode import encode_state
from warchain.engine.endings import COUNTS
from warchain.engine.layout import LOOP, UNDECIDED
from warchain.engine.sizes import described
from warchain.errors import InputError, LimitError
from warchain.game.deal import sides
from warchain.game.options import SYMBOL
from warchain.game.rules import draws_at_random
from warchain.game.setup import Setup
from warchain.game.state import State
from warchain.jobs.arrays import Array
from warchain.jobs.chunks import until_interrupted
from warchain.jobs.progress import progress
from warchain.markov.absorption import BudgetExceeded
from warchain.markov.each_start import absorbed_from, stopped_from
from warchain.markov.proof import Proved
from warchain.odds.by_capped_chain import verdicts_at_cap
from warchain.odds.chains.packet_chain import chain_from
from warchain.odds.chains.ways import every_start
from warchain.odds.shuffled_hands.choosing import count_splits, game_of, in_play, stores_chain
from warchain.odds.shuffled_hands.solve import solve
from warchain.reports.digits import size_text
from warchain.reports.files import check_target, whole_file
from warchain.reports.spreadsheet import csv_line
from warchain.reports.targets import Kind, kind_by_suffix

# Version 1 of the format. The header is what tells one version from another.
COLUMNS = ("p1_hand", "p2_hand", "chance", "p1", "p2", "draw", "loop", "mean_rounds")
_KIND = Kind("a table of odds from `exact`", ",".join(COLUMNS).encode() + rb"(,undecided)?\r?\n")
_MOST_NOISE = 1e-13  # so that writing a chance as 0 leaves its first 12 decimals right

# A start, and its row of a table as in `markov.each_start`.
Solved = tuple[State, list[float]]


def check_rows(path: Path, setup: Setup) -> None:
    """Refuse a file that could not be written, before the work is done."""
    rules = setup.variant.rules
    if rules.shuffle_chance == SYMBOL:
        raise InputError("--out needs a number for --shuffle-chance, such as 0.01, not p")
    rows = _count_rows(setup)
    if rows > limits.DEAL_ROWS:
        raise LimitError(
            f"{described(setup)} needs {size_text(rows)} rows, and --out writes at most "
            f"{limits.DEAL_ROWS:,}.\nTry a smaller --deck, or ask about one position with --deal"
        )
    check_target(path, kind_by_suffix(path, {".csv": _KIND}))


def write_rows(path: Path, setup: Setup, jobs: int | None) -> None:
    rules, deals = setup.variant.rules, setup.deals
    if draws_at_random(rules):
        dealt, solved = dict(every_start(setup)), _splits_solved(setup, jobs)
    else:
        dealt, starts = None, (start for start, _ in every_start(setup))
        solved = _by_chain(setup, [*starts], jobs) if rules.random else _by_playing(setup, starts)
    with whole_file(path, _KIND) as file, progress("rows", _count_rows(setup)) as task:
        file.write(csv_line([*COLUMNS, "undecided"] if setup.cap else COLUMNS) + "\n")
        for start, (p1, p2, draw, no_result, mean) in task.through(solved):
            ways = setup.weight(start.hands[0]) if dealt is None else dealt.get(start, 0)
            rest = (0, mean, no_result) if setup.cap else (no_result, mean)
            numbers = map(_rounded, (ways / deals, p1, p2, draw, *rest))
            file.write(csv_line([*sides(setup.variant.deal(start)), *numbers]) + "\n")


def _count_rows(setup: Setup) -> int:
    """At most: with a holding, several of `setup.deals` may look alike."""
    return count_splits(setup) - 2 if draws_at_random(setup.variant.rules) else setup.deals


def _rounded(number: float) -> float:
    """To the digits that a spreadsheet keeps."""
    return float(f"{number:.15g}")


def _splits_solved(setup: Setup, jobs: int | None) -> Iterable[Solved]:
    if stores_chain(setup, None, None):
        return _by_chain(setup, [*_every_split(setup)], jobs)
    solution = solve(game_of(setup), jobs, finest=True)
    odds = solution.of_splits(np.arange(1, solution.game.splits - 1))
    p1, p2, draw = map(_without_noise, (odds.p1, odds.p2, odds.draw))
    table = np.column_stack([p1, p2, draw, np.zeros_like(p1), odds.mean_rounds.values])
    return _paired(_every_split(setup), table)


def _without_noise(chances: Proved) -> Array:
    """Rounding would otherwise show an impossible outcome as possible."""
    return np.where(chances.values > min(float(chances.error), _MOST_NOISE), chances.values, 0)


def _every_split(setup: Setup) -> Iterator[State]:
    """Those in which both players have cards, in the order in which the solver numbers them."""
    shares = (
        [((card,) * held, (card,) * (count - held)) for held in range(count + 1)]
        for card, count in in_play(setup).items()
    )
    for parts in product(*shares):
        p1, p2 = (sum(hand, ()) for hand in zip(*parts, strict=True))
        if p1 and p2:
            yield State((p1, p2))


def _by_chain(setup: Setup, starts: list[State], jobs: int | None) -> Iterable[Solved]:
    cap, unordered = setup.cap, draws_at_random(setup.variant.rules)
    built = chain_from(setup, starts, unordered, limits.CHAIN_EDGES, fold=not cap, jobs=jobs)
    try:
        if cap:
            verdicts = verdicts_at_cap(setup, cap, built) if cap.decides else None
            table = stopped_from(built.chain, built.starts, cap.rounds, verdicts)
        else:
            table = absorbed_from(built.chain, built.starts)
    except BudgetExceeded as why:
        raise LimitError(f"cannot solve each deal for --out: {why}") from None
    return _paired(starts, table)


def _by_playing(setup: Setup, starts: Iterator[State]) -> Iterator[Solved]:
    mode = sample_mode(setup, setup.deals)

    def play(batch: list[State]) -> Array:
        keys = np.array([encode_state(start, setup.variant) for start in batch])
        asked = setup, keys, np.zeros(len(keys), np.uint64), limits.DEFAULT_MAX_ROUNDS, COUNTS
        played = until_interrupted(lambda halt: play_deals(*asked, halt, mode))
        outcomes = played.endings["outcome"]
        capped = False if played.capped is None else played.capped
        if ((outcomes == UNDECIDED) & ~np.asarray(capped)).any():
            raise LimitError(f"a game is undecided after {limits.DEFAULT_MAX_ROUNDS:,} rounds")
        chances = np.eye(LOOP + 1)[np.minimum(outcomes, LOOP)]
        rounds = np.where(outcomes < LOOP, played.endings["rounds"], np.nan)
        return np.column_stack([chances, rounds])

    while batch := list(islice(starts, batch_size(setup))):
        yield from _paired(batch, play(batch))


def _paired(starts: Iterable[State], table: Array) -> Iterator[Solved]:
    return zip(starts, map(np.ndarray.tolist, table), strict=True)

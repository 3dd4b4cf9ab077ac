"""The file that `simulate --out` writes: a row for each game."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from warchain.engine.batches import Batch
from warchain.game.deal import sides
from warchain.game.round import OUTCOMES
from warchain.game.state import State
from warchain.game.variant import Variant
from warchain.result import SCHEMA
from warchain.support.files import check_target, whole_file

COLUMNS = (
    *("game", "p1_hand", "p2_hand", "outcome", "rounds", "comparisons", "flips"),
    *("entry", "period", "seed", "schema"),
)
_SEPARATORS = {".csv": ",", ".tsv": "\t", ".jsonl": None}  # between cells; JSON Lines has none


@contextmanager
def game_rows(path: Path, variant: Variant) -> Iterator[Callable[[Batch], None]]:
    """A context whose value writes a batch's games. The file appears only if the block finishes.

    Cells are numbers and card names, so none needs quoting or can pass for a formula.
    """
    separator, numbers = _SEPARATORS[check_target(path, _SEPARATORS)], count(1)

    def line(row: Sequence[object]) -> str:
        if separator:
            return separator.join(["" if cell is None else str(cell) for cell in row]) + "\n"
        return json.dumps(dict(zip(COLUMNS, row, strict=True))) + "\n"

    with whole_file(path) as file:
        if separator:
            file.write(line(COLUMNS))
        yield lambda batch: file.writelines(map(line, _rows(batch, variant, numbers)))


def _rows(batch: Batch, variant: Variant, numbers: Iterator[int]) -> Iterator[Sequence[object]]:
    """The `COLUMNS` of each game. A loop has an entry and a period in place of lengths."""
    random = variant.rules.random
    columns = batch.deals.tolist(), batch.endings.tolist(), batch.seeds.tolist()
    for deal, (outcome, *lengths, entry, period, _), seed in zip(*columns, strict=True):
        facts = (None, None, None, entry, period) if period else (*lengths, None, None)
        hands = sides(variant.deal(State.from_key(deal)))
        yield next(numbers), *hands, OUTCOMES[outcome], *facts, seed if random else None, SCHEMA

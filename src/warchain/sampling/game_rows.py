"""The file that `simulate --out` writes: a row for each game."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from warchain.engine.batches import Batch
from warchain.game.deal import sides
from warchain.game.round import OUTCOMES
from warchain.game.state import State
from warchain.game.variant import Variant
from warchain.result import SCHEMA
from warchain.support.files import check_target

COLUMNS = (
    *("game", "p1_hand", "p2_hand", "outcome", "rounds", "comparisons", "flips"),
    *("entry", "period", "seed", "schema"),
)
_SEPARATORS = {".csv": ",", ".tsv": "\t", ".jsonl": None}


def separator_for(path: Path) -> str | None:
    """What goes between cells, or None for JSON Lines."""
    return _SEPARATORS[check_target(path, _SEPARATORS)]


class GameRows:
    """Cells are numbers and card names, so none needs quoting or can pass for a formula."""

    def __init__(self, file: IO[str], separator: str | None, variant: Variant) -> None:
        self._file, self._separator, self._variant = file, separator, variant
        self._games = 0
        if separator:
            file.write(separator.join(COLUMNS) + "\n")

    def write(self, batch: Batch) -> None:
        for row in self._rows(batch):
            if self._separator:
                line = self._separator.join(["" if cell is None else str(cell) for cell in row])
            else:
                line = json.dumps(dict(zip(COLUMNS, row, strict=True)))
            self._file.write(line + "\n")

    def _rows(self, batch: Batch) -> Iterator[tuple[int | str | None, ...]]:
        random = self._variant.rules.random
        columns = batch.deals.tolist(), batch.endings.tolist(), batch.seeds.tolist()
        for deal, (outcome, *lengths, entry, period, _), seed in zip(*columns, strict=True):
            self._games += 1
            facts = (None, None, None, entry, period) if period else (*lengths, None, None)
            hands = sides(self._variant.deal(State.from_key(deal)))
            yield self._games, *hands, OUTCOMES[outcome], *facts, seed if random else None, SCHEMA

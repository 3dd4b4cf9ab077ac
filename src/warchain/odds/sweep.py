"""Exact results for a run of decks."""

import os
from collections.abc import Iterator
from typing import Any

from warchain.engine.sizes import check_census, check_chain
from warchain.game.deck import read_decks
from warchain.game.options import SYMBOL
from warchain.game.rules import Rules, RulesLike
from warchain.game.setup import set_up
from warchain.odds.exact import exact, is_census
from warchain.odds.result import ExactResult
from warchain.support.files import check_target
from warchain.support.parsing import file_path


def sweep(
    decks: str,
    rules: RulesLike = "standard",
    *,
    method: str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    jobs: int | str | None = None,
    scheduler: str | None = None,
) -> Iterator[ExactResult]:
    """`exact` for each deck of a range, such as "2..12x1" or "3x1..4", as each is finished.

    Each deck has a checkpoint of its own: "run.ckpt" stands for "run-2x1.ckpt" and so on.

    >>> [result.counts["loop"] for result in sweep("4..7x1", "--pickup winner")]
    [0, 30, 0, 2304]
    """
    rules, listed = Rules(rules), read_decks(decks)
    check_size = check_census if is_census(method, rules) else check_chain
    known = Rules(rules, shuffle_chance=1) if rules.shuffle_chance == SYMBOL else rules
    for deck in listed:  # so that the last is not refused after hours
        check_size(set_up(deck, known))
    options: dict[str, Any] = {"method": method, "jobs": jobs, "scheduler": scheduler}
    path = None if checkpoint is None else file_path(checkpoint)
    if path:
        check_target(path)
    return (
        exact(
            deck,
            rules,
            checkpoint=path and path.parent / f"{path.stem}-{deck}{path.suffix}",
            **options,
        )
        for deck in listed
    )

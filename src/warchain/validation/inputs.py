"""The keywords that `validate`, `diagnose` and `assert_plays_war` share."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from warchain.game.deal import Deal
from warchain.game.question import DealingOptions, DeckLike

File = str | os.PathLike[str]
Files = File | list[File] | tuple[File, ...]
Command = str | Sequence[str] | Callable[[list[Any], list[Any]], Any]
Number = int | float | str | None  # as a user would type it, such as 1000, "1M" or "46.8%"


class SharedInputs(DealingOptions, total=False):
    """All but the simulator itself. The docstring of `validate` describes them."""

    deck: DeckLike | None
    deal: Deal | str | None
    games: Number
    p1_wins: Number
    p2_wins: Number
    draws: Number
    loops: Number
    ties: Number
    undecided: Number
    mean_rounds: Number
    mean_comparisons: Number
    mean_flips: Number
    longest: Number
    shortest: Number
    median_rounds: Number
    quantile: Mapping[Any, Number] | None
    mean_wars: Number
    stronger_hand_wins: Number
    p1_by_top_cards: Mapping[Any, str] | None
    p1_by_cards: Mapping[str, str] | None
    cap: Number
    capped_as: str | None
    capped_in_mean: bool
    unit: str | None
    cap_unit: str | None
    columns: Mapping[str, str] | None
    labels: Mapping[str, str] | None
    decimal: str | None
    sheet: str | None
    chosen_deals: bool
    timeout: Number


class Inputs(SharedInputs, total=False):
    command: Command | None
    run: str | Sequence[str] | None

"""Rules and states, put into the kernels' form."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from warchain import limits
from warchain.engine import layout as records
from warchain.engine.fast.window_table import fill_windows
from warchain.engine.layout import FLIGHT, KEY, KEY_HEAD
from warchain.game import options
from warchain.game.chance import WORD
from warchain.game.player import card_worth
from warchain.game.rules import Rules, has_piles
from warchain.game.state import State
from warchain.game.variant import Variant
from warchain.game.weights import is_weighted, weights_of
from warchain.support.arrays import Array


def encode_rules(variant: Variant, counts_losses: bool = False) -> Array:
    """The rules as an array of one record, which is shared and must not be changed."""
    return _encoded(variant, limits.FIRST_PROOF, counts_losses)


@lru_cache(8)
def _encoded(variant: Variant, first_proof: int, counts_losses: bool) -> Array:
    rules = variant.rules
    if rules.strategy == ("never", "never") and all("shuffled" in each for each in rules.pickup):
        # Such a pile only ever goes under the hand. It could tell states apart, but none recurs.
        rules = Rules(rules, strategy="none")
    if rules.strategy[0] == "none":
        return _shared(replace(variant, rules=rules), first_proof, counts_losses)
    # The windows take a while to fill, and are the same for all strategies.
    anyone = replace(variant, rules=Rules(rules, strategy="always"))
    array = _shared(anyone, first_proof, counts_losses).copy()
    record = array[0]
    for seat, strategy in enumerate(rules.strategy):
        if is_weighted(strategy):
            by_rank, record["threshold"][seat] = weights_of(strategy).whole()
            record["worth"][seat, : len(variant.ranks)] = [by_rank[rank] for rank in variant.ranks]
            record["strategy"][seat] = records.WEIGHTED
            continue
        record["strategy"][seat] = options.STRATEGIES.index(strategy)
        if strategy.startswith(("strong-", "weak-")):
            record["worth"][seat, : len(variant.ranks)] = card_worth(
                strategy.partition("-")[2], variant
            )
    return array


@lru_cache(8)
def _shared(variant: Variant, first_proof: int, counts_losses: bool) -> Array:
    """All but the strategies."""
    rules = variant.rules
    array = np.zeros(1, records.RULES)
    record = array[0]
    pickup = ("shuffled", "shuffled") if rules.shuffle_chance == 1 else rules.pickup
    record["face_down"] = min(rules.face_down, limits.CARDS)
    record["pickup"] = [options.PICKUPS.index(order) for order in pickup]
    record["layout"] = options.LAYOUTS.index(rules.layout)
    record["newest_first"] = rules.newest_first
    if 0 < rules.shuffle_chance < 1:
        record["tosses"] = True
        record["toss_below"] = int(rules.shuffle_chance * WORD)
    record["short"] = options.SHORTS.index(rules.short)
    record["discard"] = options.DISCARDS.index(rules.discard)
    record["fault"] = options.FAULTS.index(rules.fault)
    record["first_proof"] = 2 * limits.COUNT if rules.random else first_proof
    record["may_loop"] = min(record["pickup"]) < records.SHUFFLED and not record["tosses"]
    record["piles"] = has_piles(rules)
    record["low_end"] = variant.ranks.count(0) if rules.low_beats_high else 0
    record["high_start"] = variant.lowest_of_top(1) if rules.low_beats_high else records.SPAN
    record["counts_losses"] = counts_losses and rules.face_down > 0
    record["ranks"][: len(variant.ranks)] = variant.ranks
    record["strategy"] = records.NO_STRATEGY
    fill_windows(record, variant)
    return array


def blank_keys(count: int, variant: Variant) -> Array:
    return np.empty((count, KEY_HEAD + variant.deck.cards), KEY)


def encode_state(state: State, variant: Variant) -> Array:
    key = state.key()
    return np.array(key + (0,) * (KEY_HEAD + variant.deck.cards - len(key)), KEY)


def decode_state(key: Array) -> State:
    return State.from_key(key.tolist())


def blank_games(count: int = FLIGHT + 1) -> Array:
    """Room for so many games, and a saved state for each."""
    return np.zeros(2 * count, records.GAME)


def blank_flight() -> Array:
    """Which games are in flight, in turn, and then which are free."""
    return np.arange(FLIGHT, dtype=np.uint64)

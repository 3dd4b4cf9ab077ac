"""Rules and states, put into the kernels' form."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from warchain import limits
from warchain.engine import shortcuts
from warchain.engine.fast.window_table import fill_windows
from warchain.engine.layout import GAME, INTERLEAVED, KEY, KEY_HEAD, RULES, SPAN, WEIGHTED, bits
from warchain.game.chance import WORD
from warchain.game.options import OPTIONS, SYMBOL
from warchain.game.player import card_worth
from warchain.game.rules import Rules, has_piles, value_of, without_idle_options
from warchain.game.state import Hand, State
from warchain.game.variant import Variant
from warchain.game.weights import is_weighted, weights_of
from warchain.jobs.arrays import Array, Record, aligned_zeros


def encode_rules(variant: Variant, counts_losses: bool = False) -> Array:
    """The rules as an array of one record, which is shared and must not be changed."""
    return _encoded(variant, counts_losses, tuple(shortcuts.switched_off))


@lru_cache(8)
def _encoded(variant: Variant, counts_losses: bool, settings: tuple[object, ...]) -> Array:
    """`settings` serves only to keep the cache from outliving a change to them."""
    rules = without_idle_options(variant.rules)
    shuffles = rules.shuffle_hands or all("shuffled" in order for order in rules.pickup)
    never_repeats = bool(shuffles or rules.shuffle_chance) and shortcuts.NO_REPEATS.plays(rules)
    if never_repeats and shuffles and rules.strategy == ("never", "never"):
        # Such a pile only ever goes under the hand, and the game is quicker without it. Where the
        # hand ends would matter only in telling whether a state has recurred.
        rules = Rules(rules, strategy="none")
    # The windows take a while to fill, and are the same for all strategies that they play.
    alike = rules.strategy[0] != "none" and shortcuts.WINDOWS.plays(rules)
    typical = Rules(rules, strategy="always") if alike else rules
    array = aligned_zeros(1, RULES)
    array[:] = _with_windows(replace(variant, rules=typical), counts_losses, settings)
    record = array[0]
    record["strategy"] = _code("strategy", rules.strategy)
    for seat, strategy in enumerate(rules.strategy):
        worth = record["worth"][seat, : len(variant.ranks)]
        if is_weighted(strategy):
            by_rank, record["threshold"][seat] = weights_of(strategy).whole()
            worth[:] = [by_rank[rank] for rank in variant.ranks]
        elif strategy.startswith(("strong-", "weak-")):
            worth[:] = card_worth(strategy.partition("-")[2], variant)
    record["may_loop"] = not never_repeats
    record["battles"] = not record["windows"] and shortcuts.BATTLES.plays(rules)
    if shortcuts.DRAWS.plays(rules) and not counts_losses:
        record["most_drawn"] = SPAN if shortcuts.DRAWN_WARS.plays(rules) else 1
        record["kinds"] = len(variant.names)
    return array


@lru_cache(8)
def _with_windows(variant: Variant, counts_losses: bool, settings: tuple[object, ...]) -> Array:
    rules = variant.rules
    array = np.zeros(1, RULES)
    record = array[0]
    encode_options(record, rules)
    record["low_end"] = variant.ranks.count(0) if rules.low_beats_high else 0
    record["high_start"] = variant.lowest_of_top(1) if rules.low_beats_high else SPAN
    record["counts_losses"] = counts_losses and rules.face_down > 0
    record["ranks"][: len(variant.ranks)] = variant.ranks
    if shortcuts.WINDOWS.plays(rules):
        fill_windows(record, variant)
    return array


def encode_options(record: Record, rules: Rules) -> None:
    """Fill in the part of the rules' record that is the same for every deck."""
    for name in OPTIONS:
        record[name.replace("-", "_")] = _code(name, value_of(rules, name))
    if rules.shuffle_chance == 1:
        record["pickup"] = bits("pickup", "shuffled")
    elif rules.shuffle_chance == SYMBOL:  # only a chain takes it, and follows each toss both ways
        record["tosses"] = True
    elif rules.shuffle_chance:
        record["tosses"] = True
        record["toss_below"] = int(rules.shuffle_chance * WORD)
    record["piles"] = has_piles(rules)
    # Only the general round can end a game in which both players still have cards.
    record["reserve"] = 2 if rules.fault == "stops-at-one-card" else 0


def _code(option: str, value: Any) -> Any:
    """A name becomes its bit. No count matters beyond the number of cards."""
    if isinstance(value, tuple):
        return [_code(option, each) for each in value]
    if value == SYMBOL:
        return 0
    if isinstance(value, str):
        return WEIGHTED if is_weighted(value) else bits(option, value)
    return min(int(value), limits.CARDS)


def blank_keys(count: int, variant: Variant) -> Array:
    return np.empty((count, KEY_HEAD + variant.deck.cards), KEY)


def encode_state(state: State, variant: Variant) -> Array:
    key = state.key()
    return np.array(key + (0,) * (KEY_HEAD + variant.deck.cards - len(key)), KEY)


def decode_state(key: Array) -> State:
    return State.from_key(key.tolist())


def state_of(game: Record) -> State:
    """The state of a game that a kernel has played."""

    def cards(seat: int, start: str, stop: str) -> Hand:
        places = np.arange(game[start][seat], game[stop][seat])
        return tuple(game["cards"][seat].take(places, mode="wrap").tolist())

    hands = cards(0, "head", "split"), cards(1, "head", "split")
    piles = cards(0, "split", "tail"), cards(1, "split", "tail")
    return State(hands, piles)


def blank_games(count: int = INTERLEAVED + 1) -> Array:
    """Room for so many games, and a saved state for each."""
    return aligned_zeros(2 * count, GAME)

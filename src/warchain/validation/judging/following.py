"""Playing given deals, of any mixture of decks, and noting the events of each game."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from warchain.engine.batches import BatchPlayer
from warchain.engine.encode import blank_games, encode_options, encode_rules
from warchain.engine.endings import COUNTS, ENTRIES, play_games
from warchain.engine.layout import KEY, KEY_HEAD, LOOP, RULES, UNDECIDED
from warchain.engine.recording import RECORDING, plans_to, record
from warchain.engine.small_batches import plain_seconds
from warchain.game.rules import Rules, without_idle_options
from warchain.game.variant import Variant
from warchain.jobs.arrays import Array
from warchain.jobs.chunks import until_interrupted
from warchain.jobs.compiling.modes import choose_mode
from warchain.validation.evidence.counting import BASE_UNITS, Counting

LONG = 16  # an event besides those of `recording`: the game loops or meets a cap

_ROUNDS_A_DECK = 200_000  # take about as long to follow as the engine takes to prepare a deck
_LEAST_ROUNDS = 64  # are followed even of a loop, for its events
_QUICK_ROUNDS = 10**7  # too few to keep Ctrl-C waiting


class Deals(NamedTuple):
    """Deals as the kernels take them. Each array has a row for each deal."""

    variants: Sequence[Variant]
    variant: Array  # an index into `variants`
    keys: Array  # padded to the largest deck
    extremes: Array  # where the cards of the lowest rank end, and those of the highest start
    ranks: Array  # how many the deck has
    seeds: Array

    @classmethod
    def of(cls, groups: Sequence[tuple[Variant, Array, Array]]) -> "Deals":
        """Each group has a variant, a row of its cards for each deal, and how many are P1's."""
        variants = [variant for variant, _, _ in groups]
        which = np.repeat(np.arange(len(groups)), [len(split) for _, _, split in groups])
        keys = np.zeros((len(which), KEY_HEAD + max(v.deck.cards for v in variants)), KEY)
        start = 0
        for _, cards, split in groups:
            part, size = keys[start : start + len(split)], cards.shape[1]
            part[:, 2], part[:, 3] = split, size - split
            part[:, KEY_HEAD : KEY_HEAD + size] = cards
            start += len(split)
        extremes = np.array([(v.ranks.count(0), v.lowest_of_top(1)) for v in variants], np.int64)
        ranks = np.array([variant.deck.ranks for variant in variants])
        seeds = np.zeros(len(keys), np.uint64)
        return cls(variants, which, keys, extremes[which], ranks=ranks[which], seeds=seeds)

    def part(self, which: slice | Array) -> "Deals":
        return Deals(self.variants, *(column[which] for column in self[1:]))

    @property
    def cards(self) -> Array:
        sizes: Array = self.keys[:, :KEY_HEAD].sum(axis=1, dtype=np.int64)
        return sizes

    def playable(self, rules: Rules) -> Array:
        """The lowest rank cannot beat the highest unless there is one between them."""
        allowed: Array = (self.ranks >= 3) | (not rules.low_beats_high)
        return allowed


class Follower:
    """Follows games under one rule set after another, in the same memory."""

    def __init__(self) -> None:
        self._games, self._rules = blank_games(1), np.zeros(1, RULES)

    def follow(self, deals: Deals, rules: Rules, stops: Array) -> Array:
        """Rows of `RECORDING`. A game is undecided if its stop came before its end or a repeat."""
        if not rules.random:
            encode_options(self._rules[0], without_idle_options(rules))
            return self._run(self._rules, deals, stops)
        found = np.zeros(len(stops), RECORDING)
        for at in np.unique(deals.variant):  # a strategy needs the worth of each card
            chosen, variant = deals.variant == at, replace(deals.variants[at], rules=rules)
            records = encode_rules(variant).copy()
            found[chosen] = self._run(records, deals.part(chosen), stops[chosen])
        return found

    def _run(self, records: Array, deals: Deals, stops: Array) -> Array:
        plans = plans_to(stops, len(stops))
        plans["low_end"], plans["high_start"] = deals.extremes.T
        arguments = records, self._games, deals.keys, deals.seeds, plans
        follow = partial(record, *arguments, seeks_repeats=True)
        if stops.sum(dtype=float) < _QUICK_ROUNDS:
            return follow(np.zeros(1, np.uint8))
        return until_interrupted(follow)


def decide(deals: Deals, rules: Rules, max_rounds: Array | int) -> Array:
    """Like `Follower.follow`, but long games go to the engine, which proves loops far sooner.

    A stalemate in which no state was seen to recur is a loop whose `rounds` are past the limit.
    """
    most, follower = np.broadcast_to(max_rounds, len(deals.keys)), Follower()
    share = _ROUNDS_A_DECK // np.bincount(deals.variant)[deals.variant]
    found = follower.follow(deals, rules, np.minimum(most, np.maximum(share, _LEAST_ROUNDS)))
    left = (found["outcome"] == UNDECIDED) & deals.playable(rules)
    for at in np.unique(deals.variant[left]):
        places = np.flatnonzero(left & (deals.variant == at))
        part, variant = deals.part(places), replace(deals.variants[at], rules=rules)
        limit = int(most[places].max())
        endings = _engine_endings(variant, part, limit, COUNTS)
        ended = endings["outcome"] < LOOP
        found["outcome"][places] = endings["outcome"]
        found["rounds"][places] = endings["rounds"] + endings["period"]
        found["rounds"][places[(endings["outcome"] == LOOP) & (endings["period"] == 0)]] = limit + 1
        rounds = endings["rounds"][ended]
        found[places[ended]] = follower.follow(part.part(ended), rules, rounds)
    return found


def leaders_at_cap(deals: Deals, rules: Rules, counting: Counting) -> Array:
    """For each deal, the label of the outcomes that going to the leader may give it."""
    leaders, unit = np.zeros(len(deals.keys), np.int64), BASE_UNITS.index(counting.cap_unit)
    for at in np.unique(deals.variant):
        chosen, variant = deals.variant == at, replace(deals.variants[at], rules=rules)
        part = deals.part(chosen)
        plans = plans_to((counting.cap or 0) + 1, len(part.keys))
        arguments = encode_rules(variant), blank_games(1), part.keys, part.seeds, plans
        # Programs differ on just when they look, so it is whoever leads within one of the cap.
        recordings = until_interrupted(partial(record, *arguments, unit=unit, near=2))
        leaders[chosen] = recordings["leaders"]
    return leaders


def first_repeats(deals: Deals, rules: Rules, max_rounds: int) -> Array:
    """For deals that loop, the round in which a state first recurs, or else one past the limit."""
    rounds = np.zeros(len(deals.keys), np.int64)
    for at in np.unique(deals.variant):
        chosen, variant = deals.variant == at, replace(deals.variants[at], rules=rules)
        endings = _engine_endings(variant, deals.part(chosen), max_rounds, ENTRIES)
        recurs = endings["period"] > 0
        rounds[chosen] = np.where(recurs, endings["entry"] + endings["period"], max_rounds + 1)
    return rounds


def _engine_endings(variant: Variant, deals: Deals, max_rounds: int, detail: int) -> Array:
    keys = np.ascontiguousarray(deals.keys[:, : KEY_HEAD + variant.deck.cards])
    mode = choose_mode(plain_seconds(variant, len(keys)), play_games)
    player = BatchPlayer(variant, max_rounds, detail, mode)
    return until_interrupted(partial(player.play_but_stalemates, keys, deals.seeds)).endings

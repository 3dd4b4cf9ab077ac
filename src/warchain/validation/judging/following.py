"""Playing given deals, of any mixture of decks, and noting the events of each game."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from warchain.engine.batches import BatchPlayer
from warchain.engine.encode import blank_games, encode_options, encode_rules
from warchain.engine.endings import COUNTS, ENTRIES
from warchain.engine.layout import KEY, KEY_HEAD, LOOP, RULES, UNDECIDED
from warchain.game.rules import Rules, without_idle_options
from warchain.game.variant import Variant
from warchain.support.arrays import Array
from warchain.support.waiting import interruptibly
from warchain.validation.judging.kernels import FOLLOWED, follow_games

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
        """Rows of `FOLLOWED`. A game is undecided if its stop came before its end or a repeat."""
        if not rules.random:
            encode_options(self._rules[0], without_idle_options(rules))
            return self._run(self._rules, deals, stops)
        found = np.zeros(len(stops), FOLLOWED)
        for at in np.unique(deals.variant):  # a strategy needs the worth of each card
            chosen, variant = deals.variant == at, replace(deals.variants[at], rules=rules)
            record = encode_rules(variant).copy()
            found[chosen] = self._run(record, deals.part(chosen), stops[chosen])
        return found

    def _run(self, record: Array, deals: Deals, stops: Array) -> Array:
        found = np.empty(len(stops), FOLLOWED)
        arguments = record, self._games, deals.keys, deals.seeds, deals.extremes, stops, found
        if stops.sum(dtype=float) < _QUICK_ROUNDS:
            follow_games(*arguments)
        else:
            interruptibly(follow_games, *arguments)
        return found


def decide(deals: Deals, rules: Rules, max_rounds: Array | int) -> Array:
    """Like `Follower.follow`, but long games go to the engine, which proves loops far sooner."""
    most, follower = np.broadcast_to(max_rounds, len(deals.keys)), Follower()
    share = _ROUNDS_A_DECK // np.bincount(deals.variant)[deals.variant]
    found = follower.follow(deals, rules, np.minimum(most, np.maximum(share, _LEAST_ROUNDS)))
    left = (found["outcome"] == UNDECIDED) & deals.playable(rules)
    for at in np.unique(deals.variant[left]):
        places = np.flatnonzero(left & (deals.variant == at))
        part, variant = deals.part(places), replace(deals.variants[at], rules=rules)
        endings = _engine_endings(variant, part, int(most[places].max()), COUNTS)
        ended = endings["outcome"] < LOOP
        found["outcome"][places] = endings["outcome"]
        found["rounds"][places] = endings["rounds"] + endings["period"]
        rounds = endings["rounds"][ended]
        found[places[ended]] = follower.follow(part.part(ended), rules, rounds)
    return found


def first_repeats(deals: Deals, rules: Rules, max_rounds: int) -> Array:
    """For deals that loop, the round in which a state first recurs, or else one past the limit."""
    rounds = np.zeros(len(deals.keys), np.int64)
    for at in np.unique(deals.variant):
        chosen, variant = deals.variant == at, replace(deals.variants[at], rules=rules)
        endings = _engine_endings(variant, deals.part(chosen), max_rounds, ENTRIES)
        loops = endings["outcome"] == LOOP
        rounds[chosen] = np.where(loops, endings["entry"] + endings["period"], max_rounds + 1)
    return rounds


def _engine_endings(variant: Variant, deals: Deals, max_rounds: int, detail: int) -> Array:
    keys = np.ascontiguousarray(deals.keys[:, : KEY_HEAD + variant.deck.cards])
    player, halt = BatchPlayer(variant, max_rounds, detail), np.zeros(1, np.uint8)
    try:
        return interruptibly(player.play, keys, deals.seeds, halt).endings
    finally:
        halt[0] = 1

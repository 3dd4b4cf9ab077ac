"""How winning in turn builds up, pass by pass, in games that loop and in games that end.

A round is *in turn* if its winner lost the round before, and a *pass* is a fixed number of rounds.
Winners P1 P2 P2 P1 make two rounds in turn.
"""

from functools import partial

import numpy as np

from warchain.cycles.explanations.figures import Pass
from warchain.cycles.explanations.games import Sample, parts
from warchain.engine.encode import blank_games, encode_rules
from warchain.engine.endings import COUNTS
from warchain.engine.layout import LOOP
from warchain.engine.recording import UNFINISHED, plans_to, record
from warchain.game.setup import Setup
from warchain.jobs.arrays import Array
from warchain.jobs.chunks import until_interrupted
from warchain.reports import intervals
from warchain.reports.quantity import Quantity

_PASSES = (1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 48, 64)
_FEWEST_GAMES = 30  # for an interval on a mean to be worth giving


def pass_rounds(setup: Setup) -> int:
    return max(2, setup.variant.deck.cards // 2)


def passes(sample: Sample) -> tuple[Pass, ...]:
    rules, length = encode_rules(sample.setup.variant), pass_rounds(sample.setup)

    def turns_of(deals: Array, seeds: Array) -> Array:
        """For each game and pass, the rounds in turn, or -1 if the game does not outlast it."""
        rounds = _PASSES[-1] * length
        winners = np.full((len(deals), rounds), UNFINISHED, np.int8)
        plans = plans_to(rounds, len(deals))
        if len(deals):
            games = blank_games(1)
            until_interrupted(partial(record, rules, games, deals, seeds, plans, winners=winners))
        in_turn = np.zeros(winners.shape, bool)
        in_turn[:, 1:] = winners[:, 1:] + winners[:, :-1] == 1  # the two seats are 0 and 1
        turns = in_turn.reshape(len(deals), _PASSES[-1], length).sum(axis=2)
        return np.where(winners[:, length - 1 :: length] == UNFINISHED, -1, turns)

    counted = []
    for played, (deals, seeds) in parts(sample, COUNTS):
        counted.append((turns_of(played.deals, played.seeds), played.endings["outcome"]))
        counted.append((turns_of(deals, seeds), np.full(len(deals), LOOP)))
    turns, outcomes = map(np.concatenate, zip(*counted, strict=True))
    rows = []
    for number in _PASSES:
        # The game's first round follows no other.
        chances = length - 1 if number == 1 else length
        counts = turns[:, number - 1]
        looping = _share(counts[outcomes == LOOP], chances)
        ending = _share(counts[outcomes < LOOP], chances)
        if looping or ending:
            rows.append(Pass(number, looping, ending))
    return tuple(rows)


def _share(counts: Array, chances: int) -> Quantity | None:
    counts = counts[counts >= 0]
    sums = len(counts), int(counts.sum()), int(counts @ counts)
    mean = intervals.unless_flat(intervals.mean(*sums))
    if len(counts) < _FEWEST_GAMES or mean is None:
        return None
    if mean.low is None or mean.high is None:
        return Quantity(mean.value / chances, None, None)
    low, high = max(mean.low / chances, 0.0), min(mean.high / chances, 1.0)
    return Quantity(mean.value / chances, low, high)

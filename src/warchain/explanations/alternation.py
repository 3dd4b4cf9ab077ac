"""How winning in turn builds up, pass by pass, in games that loop and in games that end."""

import numpy as np

from warchain.engine.batches import Batch, sample
from warchain.engine.encode import blank_games, encode_rules
from warchain.engine.endings import COUNTS
from warchain.engine.layout import LOOP
from warchain.explanations.kernels import count_turns
from warchain.explanations.result import Pass
from warchain.game.chance import Stream
from warchain.game.pickup import Laid, pick_up
from warchain.game.rules import Rules
from warchain.game.setup import Setup
from warchain.support import intervals
from warchain.support.arrays import Array
from warchain.support.quantity import Quantity

_PASSES = (1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 48, 64)
_RISK = 0.025
_FEWEST_GAMES = 30  # for an interval on a mean to be worth giving


def pass_rounds(setup: Setup) -> int:
    return max(2, setup.variant.deck.cards // 2)


def passes(
    setup: Setup, games: int, seed: int, max_rounds: int, jobs: int | None
) -> tuple[Pass, ...]:
    rules, length = encode_rules(setup.variant), pass_rounds(setup)

    def summarise(batch: Batch) -> tuple[Array, Array]:
        turns = np.full((len(batch.deals), _PASSES[-1]), -1)
        count_turns(rules, blank_games(), batch.deals, batch.seeds, length=length, turns=turns)
        return turns, batch.endings["outcome"]

    parts = sample(setup, games, seed, max_rounds, COUNTS, jobs, summarise)
    turns, outcomes = map(np.concatenate, zip(*parts, strict=True))
    found = []
    for number in _PASSES:
        # The game's first round follows no other.
        counts, chances = turns[:, number - 1], length - (number == 1)
        looping, ending = (_share(counts[f], chances) for f in (outcomes == LOOP, outcomes < LOOP))
        if looping or ending:
            found.append(Pass(number, looping, ending))
    return tuple(found)


def _share(counts: Array, chances: int) -> Quantity | None:
    counts = counts[counts >= 0]
    mean = intervals.mean(len(counts), int(counts.sum()), int(counts @ counts))
    if len(counts) < _FEWEST_GAMES or mean is None or mean.low is None or mean.high is None:
        return None
    low, high = mean.low, mean.high
    if low == high:
        # Every game had the same count. Bound the share of games that could differ unseen, and let
        # them differ as much as possible.
        unseen = 1 - _RISK ** (1 / len(counts))
        low, high = low * (1 - unseen), high + unseen * (chances - high)
    return Quantity(mean.value / chances, low / chances, min(high / chances, 1.0))


def stacking(rules: Rules, winner: int) -> str:
    """The order in which a player will play the two cards of a won battle."""
    if rules.one_pass:
        return "never"
    shuffled_pile = rules.discard == "shuffled" or rules.strategy[winner] in ("always", "when-out")
    if shuffled_pile or rules.pickup[winner].startswith("shuffled") or rules.shuffle_chance == 1:
        return "in random order"
    battle = Laid((), (1 - winner,)), Laid((), (winner,))
    won = pick_up([battle], winner, Rules(rules, shuffle_chance=0), Stream(0))
    order = "high card first" if won[rules.discard == "reversed"] else "low card first"
    if rules.strategy[winner].startswith(("strong", "weak", "weights")):
        return f"{order} or, when the strategy shuffles, in random order"
    return order

"""The chain on ordered states: a breadth-first search from the deals."""

import math
from collections.abc import Hashable, Iterator
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from warchain import limits
from warchain.engine.shortcuts import SHARED_SUCCESSORS
from warchain.engine.sizes import count_starts, described
from warchain.errors import LimitError
from warchain.game.deck import orders
from warchain.game.rules import draws_at_random, has_piles
from warchain.game.setup import Setup
from warchain.game.state import State
from warchain.jobs.progress import stages
from warchain.markov.explore import Row, explore
from warchain.odds.chains.export_result import ENDINGS
from warchain.odds.chains.ways import TooManyWays, every_start, every_way
from warchain.reports.digits import size_text

Target = State | str  # a state, or the name of an ending

_CERTAIN = Fraction(1)


class Limit(NamedTuple):
    """How large a chain may be for one purpose, and how to refuse a larger one."""

    job: str  # completes "is too large to ..."
    deals: int
    states: int
    transitions: int
    instead: str  # the advice that ends the refusal


@dataclass(frozen=True)
class OrderedChain:
    """The endings come first, then the deals in dictionary order, then states as found."""

    setup: Setup
    nodes: list[Target]
    rows: list[Row]  # by node; equal rows are often one object
    transitions: int
    weights: dict[int, int]  # by the node of each deal, how many of `setup.deals` it stands for

    def start(self) -> tuple[Fraction, ...]:
        """The probability of starting at each node."""
        shares = {each: Fraction(each, self.setup.deals) for each in {0, *self.weights.values()}}
        return tuple(shares[self.weights.get(node, 0)] for node in range(len(self.nodes)))

    def labels(self) -> tuple[str, ...]:
        deal = self.setup.variant.deal
        return tuple(node if isinstance(node, str) else str(deal(node)) for node in self.nodes)


def build_ordered_chain(setup: Setup, limit: Limit) -> OrderedChain:
    most_states = min(limit.states, limits.ORDERED_CARDS // setup.variant.deck.cards)
    return _Builder(setup, limit._replace(states=most_states)).build()


class _Builder:
    """Plays the rounds for a search, and stops it at the limits."""

    def __init__(self, setup: Setup, limit: Limit) -> None:
        self._setup, self._limit = setup, limit
        rules = setup.variant.rules
        self._shares_rows = rules.random and SHARED_SUCCESSORS.plays(rules)
        self._positions = _positions(setup)
        # Random rules reach most positions. If those are over the limit, the search will very
        # probably fail, so it gives up early.
        self._likely_too_large = rules.random and self._positions > limit.states
        self._rows: list[Row] = []
        self._states = 0
        self._ways = 0  # rounds played so far: one for each way that each round can go

    def build(self) -> OrderedChain:
        setup, limit = self._setup, self._limit
        if count_starts(setup) > limit.deals:
            raise self._refusal(f"the limit is {limit.deals:,} deals")
        deals = dict(every_start(setup))
        self._states = len(deals)
        starts: list[Target] = [*ENDINGS, *deals]
        signature = self._signature if self._shares_rows else None
        search = explore(self._step, starts, admit=self._admit, signature=signature)
        transitions = -len(ENDINGS)  # an ending's step to itself is not counted
        with stages(None), closing(search.rows_with_progress()) as rows:
            for row in rows:
                self._rows.append(row)
                transitions += len(row)
                if transitions > limit.transitions:
                    raise self._refusal(f"it has more than {limit.transitions:,} transitions")
        weights = dict(enumerate(deals.values(), len(ENDINGS)))
        return OrderedChain(setup, search.states, self._rows, transitions, weights)

    def _step(self, state: Target) -> Iterator[tuple[Target, Fraction]]:
        if isinstance(state, str):
            yield state, _CERTAIN
            return
        try:
            for way, (played, chance) in enumerate(every_way(state, self._setup.variant)):
                if way or not self._shares_rows:  # or else `_signature` has counted it
                    self._count_way()
                if played.outcome and self._shares_rows:  # no pick-up can change the outcome
                    yield played.outcome, _CERTAIN
                    return
                yield played.outcome or played.after, chance.probability
        except TooManyWays:
            raise self._refusal(f"one round can go more than {limits.BRIEF_WAYS:,} ways") from None

    def _signature(self, state: Target) -> Hashable:
        """Without piles, only the pick-up is left to chance.

        So rounds that leave the same hands, with the same cards to pick up in the same groups, have
        the same row.
        """
        if isinstance(state, str):
            return None
        played, chance = next(every_way(state, self._setup.variant))
        self._count_way()
        if played.outcome or chance.next_script() is None:  # it can lead to only one node
            return played.outcome or played.after
        return played.after.hands, played.winner, len(played.won), *chance.shuffled

    def _admit(self, state: Target) -> None:
        self._states += 1
        if self._states > self._limit.states:
            raise self._refusal(f"it has more than {self._limit.states:,} states")

    def _count_way(self) -> None:
        self._ways += 1
        if self._ways <= limits.BRIEF_WAYS:
            return
        if self._likely_too_large:
            most = f"{size_text(self._positions)} states"
            raise self._refusal(f"it may have {most}, and the limit is {self._limit.states:,}")
        expected: float = self._ways
        if not self._shares_rows:  # the states still waiting will cost as much each
            expected *= (len(ENDINGS) + self._states) / len(self._rows)
        if expected > limits.ORDERED_WAYS:
            raise self._refusal(f"its rounds can go about {limits.ORDERED_WAYS:,} ways or more")

    def _refusal(self, why: str) -> LimitError:
        job = f"the chain of {described(self._setup)} is too large to {self._limit.job}"
        return LimitError(f"{job}: {why}.\n{self._limit.instead}")


def _positions(setup: Setup) -> int:
    """The ways to order the whole deck and cut it into two hands, and piles if there are any."""
    if draws_at_random(setup.variant.rules):
        return math.prod(copies + 1 for copies in setup.variant.copies)
    cards = setup.variant.deck.cards
    cuts = math.comb(cards + 1, 3) if has_piles(setup.variant.rules) else cards - 1
    return orders(setup.variant.copies) * cuts

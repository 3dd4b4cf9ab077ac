"""The chain on ordered states: a breadth-first search from the deals."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from warchain import limits
from warchain.engine.shortcuts import SHARED_SUCCESSORS
from warchain.engine.sizes import described
from warchain.errors import LimitError
from warchain.game.deck import orders
from warchain.game.rules import has_piles
from warchain.game.setup import Setup
from warchain.game.state import State
from warchain.graphs.deals import every_deal
from warchain.graphs.export_result import ENDINGS, Row
from warchain.graphs.successors import TooManyWays, every_way
from warchain.support.digits import size_text
from warchain.support.progress import likely_total, progress, stages

Target = State | str  # a state, or the name of an ending

_CERTAIN = Fraction(1)
_STATES_A_REPORT = 2_000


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


def build_chain(setup: Setup, limit: Limit) -> OrderedChain:
    states = min(limit.states, limits.ORDERED_CARDS // setup.variant.deck.cards)
    search = _Search(setup, limit._replace(states=states))
    try:
        with stages(None), progress("states", None) as task:
            while len(search.rows) < len(search.nodes):
                search.expand_next()
                if len(search.rows) % _STATES_A_REPORT == 0:
                    task.total = likely_total(len(search.nodes), done=len(search.rows))
                    task(_STATES_A_REPORT)
    except TooManyWays:
        raise search.refusal(f"one round can go more than {limits.BRIEF_WAYS:,} ways") from None
    return OrderedChain(
        setup,
        nodes=search.nodes,
        rows=search.rows,
        transitions=search.transitions,
        weights=search.weights,
    )


class _Search:
    def __init__(self, setup: Setup, limit: Limit) -> None:
        self._setup, self._limit = setup, limit
        if setup.deals > limit.deals:
            raise self.refusal(f"the limit is {limit.deals:,} deals")
        deals = every_deal(setup)
        self.nodes: list[Target] = [*ENDINGS, *deals]
        self.weights = {
            node: setup.weight(deal.hands[0]) for node, deal in enumerate(deals, len(ENDINGS))
        }
        self.rows: list[Row] = [((node, _CERTAIN),) for node in range(len(ENDINGS))]
        self.transitions = 0
        self._numbers = {target: node for node, target in enumerate(self.nodes)}
        self._shares_rows = SHARED_SUCCESSORS.plays(setup.variant.rules)
        self._rows_by_signature: dict[Hashable, Row] = {}
        self._ways = 0  # rounds played so far: one for each way that each round can go
        self._positions = _positions(setup)
        # Random rules reach most positions. If those are over the limit, the search will very
        # probably fail, so it gives up early.
        self._likely_too_large = setup.variant.rules.random and self._positions > limit.states

    def expand_next(self) -> None:
        state = self.nodes[len(self.rows)]
        assert isinstance(state, State)
        row = self._row(state)
        self.rows.append(row)
        self.transitions += len(row)
        if self.transitions > self._limit.transitions:
            raise self.refusal(f"it has more than {self._limit.transitions:,} transitions")

    def _row(self, state: State) -> Row:
        ways = every_way(state, self._setup.variant)
        played, chance = next(ways)
        self._count_way()
        if chance.next_script() is None or (played.outcome and self._shares_rows):
            return ((self._number(played.outcome or played.after), _CERTAIN),)
        # Without piles, only the pick-up is left to chance. So rounds that leave the same hands,
        # with the same cards to pick up in the same groups, have the same row.
        signature = played.after.hands, played.winner, len(played.won), *chance.shuffled
        if signature in self._rows_by_signature:
            return self._rows_by_signature[signature]
        found = {self._number(played.outcome or played.after): chance.probability}
        for played, chance in ways:
            self._count_way()
            node, probability = self._number(played.outcome or played.after), chance.probability
            found[node] = found[node] + probability if node in found else probability
        row = tuple(sorted(found.items()))
        if self._shares_rows:
            self._rows_by_signature[signature] = row
        return row

    def _number(self, target: Target) -> int:
        node = self._numbers.setdefault(target, len(self.nodes))
        if node == len(self.nodes):
            self.nodes.append(target)
            if len(self.nodes) - len(ENDINGS) > self._limit.states:
                raise self.refusal(f"it has more than {self._limit.states:,} states")
        return node

    def _count_way(self) -> None:
        self._ways += 1
        if self._ways <= limits.BRIEF_WAYS:
            return
        if self._likely_too_large:
            most = f"{size_text(self._positions)} states"
            raise self.refusal(f"it may have {most}, and the limit is {self._limit.states:,}")
        # If no rows are shared, the states still waiting will cost as much each.
        expected = self._ways * (1 if self._shares_rows else len(self.nodes) / len(self.rows))
        if expected > limits.ORDERED_WAYS:
            raise self.refusal(f"its rounds can go about {limits.ORDERED_WAYS:,} ways or more")

    def refusal(self, why: str) -> LimitError:
        job = f"the chain of {described(self._setup)} is too large to {self._limit.job}"
        return LimitError(f"{job}: {why}.\n{self._limit.instead}")


def _positions(setup: Setup) -> int:
    """The ways to order the whole deck and cut it into two hands, and piles if there are any."""
    cards = setup.variant.deck.cards
    cuts = math.comb(cards + 1, 3) if has_piles(setup.variant.rules) else cards - 1
    return orders(setup.variant.copies) * cuts

"""The game in which P1 chooses, as a decision process on the packet states of `odds.chains`.

A packet is just what a player with perfect memory knows: which cards it has, but not their order.
"""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from warchain import limits
from warchain.engine.encode import blank_games, encode_rules
from warchain.engine.layout import CHOSEN, KEY
from warchain.game.rules import Rules, value_of
from warchain.game.setup import Setup
from warchain.game.variant import Variant
from warchain.jobs.arrays import Array
from warchain.jobs.compiling.key_table import KeyTable
from warchain.jobs.compiling.modes import Mode
from warchain.jobs.progress import likely_total, progress
from warchain.markov.absorption import BudgetExceeded
from warchain.markov.chain import DRAW, EXITS
from warchain.markov.decisions import Process
from warchain.odds.chains.packet_chain import exits_table, start_key
from warchain.strategies.kernels.choices import ACTION, DENOMINATOR, NUMERATOR, TARGET, list_edges

# What P1 chooses between, by rule option. The kernels number the two in this order.
CHOICES = {"pickup": ("high", "low"), "strategy": ("never", "always")}

_SCORES = Fraction(1), Fraction(0), Fraction(1, 2)  # of a win, a loss and a draw
_EDGES_A_CALL = 1 << 16


class ChoiceGame(NamedTuple):
    """The states of the process are those with `keys`, and then a node for each choice.

    Its actions are one for each key, exits aside, and then two for each node.
    """

    process: Process
    starts: dict[int, int]  # the states that are dealt, each with its weight
    keys: Array


def with_habit(variant: Variant, option: str, habit: str) -> Variant:
    """The variant with this value of the option for P1."""
    rival = value_of(variant.rules, option)[1]
    return replace(variant, rules=Rules(variant.rules, **{option: (habit, rival)}))


def choosing_rules(variant: Variant, option: str) -> Array:
    """The kernels' record of the rules, with P1's value of the option left to P1."""
    rules = encode_rules(with_habit(variant, option, CHOICES[option][1])).copy()
    rules[option][0, 0] = CHOSEN
    return rules


def explore_choices(setup: Setup, rules: Array, mode: Mode) -> ChoiceGame:
    """Search breadth first from the deals, under a record of rules that may leave P1 choices."""
    states = exits_table(setup.variant, mode)
    deals, ways = zip(*setup.splits(), strict=True)
    starts = [start_key(deal, setup.variant, unordered=True) for deal in deals]
    dealt = states.number(np.array(starts, KEY))
    weights = KeyTable(2, np.int64, mode)
    columns = []  # for each call of the kernel: actions, targets and entries
    edges = np.empty((_EDGES_A_CALL, 4), np.int64)
    key = np.zeros_like(states.padded_keys[0])
    path = np.zeros(setup.variant.deck.cards, np.int64)
    source, nodes, total = EXITS, 0, 0
    with progress("states", None) as task:
        task.note = "A game's size is not known until it is explored, so its total is a guess."
        while source < len(states):
            reached, nodes, count = mode.runner(list_edges)(
                rule_records=rules,
                games=blank_games(1),
                table=states.with_room(len(edges)),
                sources=states.padded_keys,
                source=source,
                nodes=nodes,
                key=key,
                words=key.view(np.uint64),
                path=path,
                edges=edges,
            )
            listed = edges[:count]
            entries = weights.number(listed[:, [NUMERATOR, DENOMINATOR]])
            columns.append(np.array([listed[:, ACTION], listed[:, TARGET], entries], np.int32))
            total += count
            if total + len(edges) > limits.DECISION_EDGES:
                raise BudgetExceeded(f"it has over {limits.DECISION_EDGES:,} transitions")
            if reached == source:  # this one state has more edges than there is room for
                edges = np.empty((4 * len(edges), 4), np.int64)
            task.total = likely_total(len(states), done=reached)
            task(reached - source)
            source = reached
    if not weights.keys[:, 1].all():
        raise BudgetExceeded("a round's probabilities have denominators over 2**52")

    actions, targets, entries = np.concatenate(columns, axis=1)
    keyed = len(states)
    owners = np.append(np.arange(EXITS, keyed), keyed + np.arange(2 * nodes) // 2)
    process = Process(
        owners=owners.astype(np.int32),
        actions=np.where(actions < 0, keyed - 1 - actions, actions) - EXITS,
        targets=np.where(targets < 0, keyed - 1 - targets, targets),
        entries=entries,
        weights=tuple(Fraction(*ratio) for ratio in weights.keys.tolist()),
        payoffs=_SCORES,
        endless=DRAW,
    )
    return ChoiceGame(process, dict(zip(dealt.tolist(), ways, strict=True)), states.keys)

"""Slow, obvious twins of the census and the packet chain, on the plain definition alone."""

from collections import Counter
from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from itertools import permutations, product
from math import inf

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import splu

from warchain.engine import shortcuts
from warchain.game.round import play_round
from warchain.game.state import State
from warchain.game.whole_game import play_out
from warchain.jobs.compiling import jit, modes

SHORTCUTS = [each for each in vars(shortcuts).values() if isinstance(each, shortcuts.Shortcut)]


@contextmanager
def only_shortcuts(*kept):
    with pytest.MonkeyPatch.context() as patch:
        off = {each.name for each in SHORTCUTS if each not in kept}
        patch.setattr(shortcuts, "switched_off", off)
        yield


@contextmanager
def uncompiled():
    """Every job runs in plain Python, as a newcomer's small ones do. Calling a kernel fails."""

    def refuse(kernel, *positional, **named):
        raise AssertionError(f"{kernel.__name__} would be compiled")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(modes, "PLAIN_SECONDS", inf)
        patch.setattr(jit.Kernel, "is_ready", lambda kernel: False)
        patch.setattr(jit.Kernel, "__call__", refuse)
        yield


@cache
def orders_of(cards):
    return sorted(set(permutations(cards)))


def every_deal(setup):
    p1, p2 = setup.start.hands
    if setup.shuffled == "deck":
        return [State((deck[: len(p1)], deck[len(p1) :])) for deck in orders_of(p1 + p2)]
    if setup.shuffled == "hands":
        return [State(hands) for hands in product(orders_of(p1), orders_of(p2))]
    if setup.shuffled == "others":  # held cards are told from the rest, so deals come repeatedly
        cards = [(card, at < len(setup.held)) for at, card in enumerate(p1 + p2)]
        decks = (deck for deck in orders_of(tuple(cards)) if not any(c[1] for c in deck[len(p1) :]))
        plain = (tuple(card for card, _ in deck) for deck in decks)
        return [State((deck[: len(p1)], deck[len(p1) :])) for deck in plain]
    return [setup.start]


def every_ending(setup):
    return [(deal, play_out(deal, setup.variant, 0, 10**6)) for deal in every_deal(setup)]


class Scripted:
    """Chance that takes given choices, then first ones, and notes what else it could have taken."""

    def __init__(self, script):
        self.script, self.taken, self.others, self.probability = script, [], [], Fraction(1)

    def choose(self, ways):
        if len(self.taken) < len(self.script):
            self.taken.append(self.script[len(self.taken)])
        else:
            self.others += [[*self.taken, way] for way in range(1, ways)]
            self.taken.append(0)
        return self.taken[-1]

    def shuffle(self, cards):
        orders = orders_of(tuple(sorted(cards)))
        self.probability /= len(orders)
        cards[:] = orders[self.choose(len(orders))]

    def happens(self, chance):
        if chance in (0, 1):
            return chance == 1
        happened = self.choose(2) == 1
        self.probability *= chance if happened else 1 - chance
        return happened

    def pick(self, cards):
        kinds = sorted(set(cards))
        card = kinds[self.choose(len(kinds))]
        self.probability *= Fraction(cards.count(card), len(cards))
        return cards.index(card)


def every_round(state, variant):
    """Each way that a round can go, with its probability."""
    scripts = [[]]
    while scripts:
        chance = Scripted(scripts.pop())
        yield play_round(state, variant, chance), chance.probability
        scripts += chance.others


def successors(state, variant):
    found = Counter()
    for played, probability in every_round(state, variant):
        found[played.outcome or played.after] += probability
    return found


def ordered_chain(setup):
    """Odds by deal, and the mean and variance of length, from the chain on ordered states."""
    outcomes, deals = ["p1", "p2", "draw"], every_deal(setup)
    graph, queue = nx.DiGraph(), list(deals)
    graph.add_nodes_from(outcomes + deals)
    while queue:
        state = queue.pop()
        for target, probability in successors(state, setup.variant).items():
            if target not in graph:
                queue.append(target)
            graph.add_edge(state, target, weight=float(probability))
    can_end = set().union(*(nx.ancestors(graph, outcome) for outcome in outcomes))
    live = [state for state in graph if state in can_end]
    odds = {deal: np.zeros(3) for deal in deals}
    if not live:
        return odds, None, None
    matrix = nx.to_scipy_sparse_array(graph, outcomes + live)[3:]
    solve = splu(sparse.csc_array(sparse.eye_array(len(live)) - matrix[:, 3:])).solve
    absorbed = solve(matrix[:, :3].toarray())
    odds |= {state: row for state, row in zip(live, absorbed, strict=True) if state in odds}
    dealt = Counter(deals)
    start = np.array([dealt[state] for state in live], float)
    ends = absorbed.sum(axis=1)
    first = solve(ends)
    second = solve(ends + 2 * (matrix[:, 3:] @ first))
    mean = start @ first / (start @ ends)
    return odds, mean, start @ second / (start @ ends) - mean**2

"""The sets of states that a game can never leave, each with a deal that can lead into it."""

from collections import Counter
from itertools import pairwise

import numpy as np

from warchain import limits
from warchain.chains.build import PacketChain, build_chain
from warchain.chains.kernels.explore import find_way
from warchain.chains.result import ClosedClass
from warchain.engine.encode import blank_games, decode_state, encode_rules
from warchain.engine.layout import JOINED
from warchain.engine.shortcuts import treats_seats_alike
from warchain.errors import LimitError
from warchain.game.setup import Setup
from warchain.game.state import Hand, State
from warchain.markov.chain import search
from warchain.support.arrays import Array


def closed_classes(setup: Setup, built: PacketChain) -> tuple[int | None, tuple[ClosedClass, ...]]:
    """How many there are, or None if that is beyond the limits, and the first few."""
    if treats_seats_alike(setup.variant.rules):  # folding takes a class and its image for one
        try:
            built = build_chain(setup, limits.CHAIN_EDGES, fold=False)
        except LimitError:
            return None, ()
    chain, rules = built.chain, encode_rules(setup.variant)
    parents = search(chain.graph(), [start.state for start in built.starts])
    classes, found = chain.closed_classes(), []
    for members in classes[: limits.CLOSED_CLASSES]:
        path = [members[0]]
        while parents[path[-1]] != path[-1]:
            path.append(parents[path[-1]])
        found.append(
            ClosedClass(
                states=len(members),
                state=setup.variant.deal(_any_order(built.keys[members[0]])),
                witness=setup.deal or setup.variant.deal(_witness(built.keys[path[::-1]], rules)),
            )
        )
    return len(classes), tuple(found)


def _any_order(key: Array) -> State:
    return decode_state(key & (JOINED - 1))


def _witness(path: Array, rules: Array) -> State:
    """The deal whose cards come in the order in which a path draws them."""
    drawn: list[list[int]] = [[], []]
    for source, target in pairwise(path):
        games = blank_games()
        stages = find_way.unless_small(python_seconds=0.02)(
            rules, games, source, target, np.empty_like(source)
        )
        if not stages:
            raise ArithmeticError("no round leads along an edge of the chain")
        for seat in (0, 1):
            drawn[seat] += games["laid"][0, seat, : games["stage"][0, seat, stages]].tolist()
    p1, p2 = map(_in_order, _any_order(path[0]).hands, drawn)
    return State((p1, p2))


def _in_order(hand: Hand, drawn: list[int]) -> Hand:
    """The hand, with the cards that were drawn from it first.

    Once a card is drawn that is not left in the hand, the hand was used up or shuffled, so later
    draws say nothing of its order.
    """
    left, order = Counter(hand), []
    for card in drawn:
        if not left[card]:
            break
        left[card] -= 1
        order.append(card)
    return (*order, *left.elements())

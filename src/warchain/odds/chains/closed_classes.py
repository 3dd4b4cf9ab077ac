"""The sets of states that a game can never leave, each with a deal that can lead into it."""

from collections import Counter
from itertools import pairwise

import numpy as np

from warchain import limits
from warchain.engine.encode import blank_games, decode_state, encode_rules
from warchain.engine.layout import JOINED
from warchain.engine.shortcuts import treats_seats_alike
from warchain.errors import LimitError
from warchain.game.rules import has_piles
from warchain.game.setup import Setup
from warchain.game.state import Hand, State
from warchain.game.variant import Variant
from warchain.jobs.arrays import Array
from warchain.jobs.compiling.modes import Mode, choose_mode
from warchain.markov.chain import search
from warchain.odds.chains.kernels.explore import find_way
from warchain.odds.chains.packet_chain import PacketChain, build_packet_chain
from warchain.odds.result import ClosedClass

_WITNESS_SECONDS = 0.05  # in plain Python


def closed_classes(setup: Setup, built: PacketChain) -> tuple[int | None, tuple[ClosedClass, ...]]:
    """How many there are, or None if that is beyond the limits, and the first few."""
    if treats_seats_alike(setup.variant.rules):  # folding takes a class and its image for one
        try:
            built = build_packet_chain(setup, limits.CHAIN_EDGES, fold=False)
        except LimitError:
            return None, ()
    chain, variant = built.chain, setup.variant
    parents = search(chain.graph(), [start.state for start in built.starts])
    classes, examples = chain.closed_classes(), []
    listed = classes[: limits.CLOSED_CLASSES]
    mode = choose_mode(_WITNESS_SECONDS * len(listed), find_way)
    for members in listed:
        path = [members[0]]
        while parents[path[-1]] != path[-1]:
            path.append(parents[path[-1]])
        examples.append(
            ClosedClass(
                states=len(members),
                state=variant.deal(_any_order(built.keys[members[0]])),
                witness=setup.deal or variant.deal(_witness(built.keys[path[::-1]], variant, mode)),
            )
        )
    return len(classes), tuple(examples)


def _any_order(key: Array) -> State:
    return decode_state(key & (JOINED - 1))


def _witness(path: Array, variant: Variant, mode: Mode) -> State:
    """The deal whose cards come in the order in which a path draws them."""
    rules, dealt = encode_rules(variant), _any_order(path[0]).hands
    on_top = variant.rules.fault == "won-on-top" and not has_piles(variant.rules)
    drawn: list[list[int]] = [[], []]
    for source, target in pairwise(path):
        games = blank_games()
        stages = mode.runner(find_way)(rules, games, source, target, np.empty_like(source))
        if not stages:
            raise ArithmeticError("no round leads along an edge of the chain")
        for seat, hand in enumerate(_any_order(source).hands):
            laid = games["laid"][0, seat, : games["stage"][0, seat, stages]].tolist()
            # Won cards that lie on top of the dealt ones say nothing of the deal.
            won = len(hand) - (len(dealt[seat]) - len(drawn[seat])) if on_top else 0
            drawn[seat] += laid[won:]
    p1, p2 = map(_in_order, dealt, drawn)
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

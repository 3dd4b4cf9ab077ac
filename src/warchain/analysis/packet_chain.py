"""Building the absorbing chain on packet states."""

from collections.abc import Iterator
from fractions import Fraction
from math import comb
from typing import NoReturn

import numpy as np

from warchain import limits
from warchain.analysis.sizes import too_large
from warchain.game.rules import treats_seats_alike
from warchain.game.setup import Setup
from warchain.game.state import Hand, State
from warchain.kernels import chain as kernels
from warchain.kernels.encode import blank_games, blank_keys, encode_rules, encode_state
from warchain.kernels.key_table import KeyTable
from warchain.kernels.records import JOINED, KEY, KEY_HEAD, Array
from warchain.markov.absorption import Start
from warchain.markov.chain import EXITS, Chain
from warchain.work.progress import progress

_EDGES_A_CALL = 1 << 17


def build_chain(setup: Setup) -> tuple[Chain, list[list[Start]]]:
    """The chain whose exits are P1's win, P2's and a draw, and its starts by top cards dealt."""
    pack = setup.pack
    folded = treats_seats_alike(pack.rules)
    states = KeyTable(KEY_HEAD + pack.deck.cards, KEY)
    # The exits come first, under keys that no state has: both hands are empty.
    exits = [encode_state(State(((), ()), ((0,) * n, ())), pack) for n in range(EXITS)]
    states.number(np.array(exits))

    starts, weights = zip(*_starts(setup), strict=True)
    joined = setup.shuffled != "nothing"
    images = [[_key(start, joined, setup), _key(_mirror(start), joined, setup)] for start in starts]
    swaps = [folded and mirror < key for key, mirror in images]
    lesser = np.array([pair[swap] for pair, swap in zip(images, swaps, strict=True)], KEY)
    groups: list[list[Start]] = [[] for _ in range(pack.deck.counts[-1] + 1)]
    for start, *facts in zip(starts, states.number(lesser).tolist(), swaps, weights, strict=True):
        groups[setup.top_cards(start)].append(Start(*facts))
    return _explore(setup, states, folded), groups


def _starts(setup: Setup) -> Iterator[tuple[State, int]]:
    """Each way to split the cards, as sorted hands, and in how many ways it comes about."""
    if setup.shuffled != "deck":
        yield setup.start, 1
        return
    copies, size = setup.pack.copies, len(setup.start.hands[0])

    def split(card: int, p1: Hand, p2: Hand, ways: int) -> Iterator[tuple[State, int]]:
        if card == len(copies):
            yield State((p1, p2)), ways
            return
        for taken in range(copies[card] + 1):
            hands = p1 + (card,) * taken, p2 + (card,) * (copies[card] - taken)
            if len(hands[0]) <= size and len(hands[1]) <= sum(copies) - size:
                yield from split(card + 1, *hands, ways * comb(copies[card], taken))

    yield from split(0, (), (), 1)


def _mirror(state: State) -> State:
    return State(state.hands[::-1], state.piles[::-1])


def _key(state: State, joined: bool, setup: Setup) -> list[int]:
    """A start's key. If joined, each hand is one packet."""

    def packet(hand: Hand) -> Hand:
        mixed = joined and hand[0] != hand[-1]
        return (*(card | JOINED for card in hand[:-1]), hand[-1]) if mixed else hand

    hands = packet(state.hands[0]), packet(state.hands[1])
    key: list[int] = encode_state(State(hands, state.piles), setup.pack).tolist()
    return key


def _explore(setup: Setup, states: KeyTable, folded: bool) -> Chain:
    rules, keys = encode_rules(setup.pack), blank_keys(2, setup.pack)
    edges, places = np.empty(_EDGES_A_CALL, kernels.EDGE), np.zeros(0, np.int32)
    weights = KeyTable(3, np.int64)
    degrees: list[Array] = [np.zeros(1 + EXITS, np.int64)]
    targets: list[Array] = []
    entries: list[Array] = []
    source, total = EXITS, 0
    with progress("states", None) as advance:
        while source < len(states):
            table = states.with_room(len(edges))
            if len(places) < kernels.KINDS * len(table[0]):
                places = np.zeros(kernels.KINDS * len(table[0]), np.int32)
            reached, count, status = kernels.explore(
                rules, blank_games(), folded, table, source, keys, places, edges
            )
            found, total = edges[:count], total + count
            _check_size(setup, status, len(states), total)
            parts = np.column_stack([found["numerator"], found["denominator"], found["toss"]])
            entries.append((2 * weights.number(parts) + found["swapped"]).astype(np.int32))
            targets.append(found["target"].astype(np.int32))
            degrees.append(np.bincount(found["source"] - source, minlength=reached - source))
            if reached == source:  # this one state has more edges than there is room for
                edges = np.empty(4 * len(edges), kernels.EDGE)
            advance(reached - source)
            source = reached
    chance = setup.pack.rules.shuffle_chance
    tosses = (1, chance, 1 - chance)
    return Chain(
        np.cumsum(np.concatenate(degrees)),
        np.concatenate(targets),
        np.concatenate(entries),
        tuple(Fraction(top, bottom) * tosses[toss] for top, bottom, toss in weights.keys.tolist()),
    )


def _check_size(setup: Setup, status: int, states: int, edges: int) -> None:
    def refuse(why: str) -> NoReturn:
        raise too_large(setup, why)

    if states - EXITS > limits.CHAIN_STATES:
        refuse(f"its chain has over {limits.CHAIN_STATES:,} states")
    if edges > limits.CHAIN_EDGES:
        refuse(f"its chain has over {limits.CHAIN_EDGES:,} transitions")
    if status == kernels.TOO_MANY_WAYS:
        refuse(f"one round can go over {limits.CHAIN_WAYS:,} ways")
    if status == kernels.TOO_FINE:
        refuse("one round's probabilities have denominators over 2**52")

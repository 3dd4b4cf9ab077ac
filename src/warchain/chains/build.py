"""Building the absorbing chain on packet states."""

from array import array
from contextlib import closing
from fractions import Fraction
from math import inf
from typing import NamedTuple

import numpy as np

from warchain import limits
from warchain.chains.kernels import explore as kernels
from warchain.engine.encode import blank_games, encode_rules, encode_state
from warchain.engine.layout import JOINED, KEY, KEY_HEAD
from warchain.engine.shortcuts import treats_seats_alike
from warchain.engine.sizes import too_large
from warchain.game.deck import orders
from warchain.game.setup import Setup
from warchain.game.state import Hand, State
from warchain.markov.absorption import Start
from warchain.markov.chain import EXITS, Chain
from warchain.support import uncompiled
from warchain.support.arrays import Array
from warchain.support.chunks import run_chunks
from warchain.support.key_table import KeyTable
from warchain.support.progress import likely_total, progress

_EDGES_A_CALL = 1 << 14
_STATES_A_CHUNK = 1 << 13
_STATE_SECONDS, _MOST_PLAIN_CARDS = 2e-3, 8  # to explore in plain Python


class PacketChain(NamedTuple):
    chain: Chain  # its exits are P1's win, P2's and a draw, and any labels are depths of war
    groups: list[list[Start]]  # by top cards dealt to P1
    keys: Array  # by state
    tosses: list[int]  # for each weight: how the shuffle chance fell

    @property
    def starts(self) -> list[Start]:
        return [start for group in self.groups for start in group]


def build_chain(
    setup: Setup, most_edges: int, fold: bool = True, jobs: int | None = 1
) -> PacketChain:
    """With `fold`, a state and its mirror image are one, if the rules treat the seats alike."""
    variant = setup.variant
    if variant.deck.cards > _MOST_PLAIN_CARDS:  # a single round may go very many ways
        uncompiled.affords(inf)
    folded = fold and treats_seats_alike(variant.rules)
    states = KeyTable(KEY_HEAD + variant.deck.cards, KEY)
    # The exits come first, under keys that no state has: both hands are empty.
    exits = [encode_state(State(((), ()), ((0,) * n, ())), variant) for n in range(EXITS)]
    states.number(np.array(exits))

    starts, weights = zip(*setup.splits(), strict=True)
    joined = setup.shuffled != "nothing"
    images = [
        [_key(start, joined, setup), _key(start.mirrored(), joined, setup)] for start in starts
    ]
    swaps = [folded and mirror < key for key, mirror in images]
    lesser = np.array([pair[swap] for pair, swap in zip(images, swaps, strict=True)], KEY)
    groups: list[list[Start]] = [[] for _ in range(variant.deck.counts[-1] + 1)]
    numbers = states.number(lesser).tolist()
    for start, number, swap, ways in zip(starts, numbers, swaps, weights, strict=True):
        groups[setup.top_cards(start)].append(Start(number, swap, ways))
    chain, tosses = _explore(setup, states, folded, most_edges, jobs)
    return PacketChain(chain, groups, states.keys, tosses)


def _key(state: State, joined: bool, setup: Setup) -> list[int]:
    """A start's key. If joined, each hand is one packet."""

    def packet(hand: Hand) -> Hand:
        mixed = joined and hand[0] != hand[-1]
        return (*(card | JOINED for card in hand[:-1]), hand[-1]) if mixed else hand

    hands = packet(state.hands[0]), packet(state.hands[1])
    key: list[int] = encode_state(State(hands, state.piles), setup.variant).tolist()
    return key


class _Explored(NamedTuple):
    """The edges from a run of states. Targets and weights are numbered for this run alone."""

    keys: Array
    weights: Array  # rows of numerator, denominator, toss and any depth of war
    degrees: Array  # how many edges leave each state
    targets: Array
    entries: Array  # for each edge: twice its weight's number, plus 1 if it is swapped
    ways: int
    status: int


def _explore(
    setup: Setup, states: KeyTable, folded: bool, most_edges: int, jobs: int | None
) -> tuple[Chain, list[int]]:
    """Search breadth first: the states that are numbered but not yet taken are the queue."""
    weights = KeyTable(3 + setup.wars, np.int64)
    # These grow in place. Joining a list of arrays at the end would take twice the memory.
    degrees, targets, entries = array("i", [0] * (1 + EXITS)), array("i"), array("i")
    large = orders(setup.variant.copies) > limits.LARGE_DECK_ORDERS
    most_ways = limits.LARGE_DECK_WAYS if large else limits.CHAIN_WAYS
    exits, taken, ways = states.padded_keys[:EXITS].copy(), EXITS, 0

    def take(size: int) -> Array | None:
        nonlocal taken
        sources = states.padded_keys[taken : taken + size]
        taken += len(sources)
        return sources if len(sources) else None

    def work(sources: Array, halt: Array) -> _Explored:
        return _explore_run(setup, folded, exits, sources, most_ways - ways, halt)

    runs = run_chunks(take, work, jobs, _STATES_A_CHUNK)
    with progress("states", None) as task, closing(runs):
        task.note = "A chain's size is not known until it is explored, so its total is a guess."
        for run in runs:
            _extend(targets, states.number(run.keys)[run.targets])
            _extend(entries, 2 * weights.number(run.weights)[run.entries >> 1] + (run.entries & 1))
            _extend(degrees, run.degrees)
            ways += run.ways
            status = kernels.TOO_MANY_WAYS if ways > most_ways else run.status
            if why := _too_large(status, len(states) - EXITS, len(targets), most_edges, most_ways):
                raise too_large(setup, why)
            task.total = likely_total(len(states) - EXITS, done=task.done + len(run.degrees))
            task(len(run.degrees))
    chance = setup.variant.rules.shuffle_chance
    tosses = (1, chance, 1 - chance)
    chain = Chain(
        np.cumsum(degrees, dtype=np.int32),
        np.asarray(targets),
        np.asarray(entries),
        tuple(Fraction(*row[:2]) * tosses[row[2]] for row in weights.keys.tolist()),
        labels=tuple(weights.keys[:, 3].tolist()) if setup.wars else (),
    )
    return chain, weights.keys[:, 2].tolist()


def _extend(column: "array[int]", numbers: Array) -> None:
    column.frombytes(numbers.astype(np.intc).tobytes())


def _explore_run(
    setup: Setup, folded: bool, exits: Array, sources: Array, most_ways: int, halt: Array
) -> _Explored:
    rules, keys = encode_rules(setup.variant), np.zeros_like(exits[:2])
    edges = np.empty(min(_EDGES_A_CALL, 64 * len(sources)), kernels.EDGE)
    places, found = np.zeros(0, np.int32), [np.zeros(0, np.uint8)]
    states, weights = KeyTable(exits.shape[1], KEY), KeyTable(3 + setup.wars, np.int64)
    states.number(exits)
    source, ways, status = 0, 0, kernels.EXPLORED
    while source < len(sources) and status <= kernels.OUT_OF_ROOM and not halt[0]:
        table = states.with_room(len(edges))
        if len(places) < kernels.KINDS * len(table[0]):
            places = np.zeros(kernels.KINDS * len(table[0]), np.int32)
        explore = kernels.explore.unless_small(
            python_seconds=_STATE_SECONDS * (len(sources) - source)
        )
        reached, count, more, status = explore(
            rule_records=rules,
            games=blank_games(1),
            folded=folded,
            counts_wars=setup.wars,
            sources=sources,
            table=table,
            source=source,
            most_ways=most_ways - ways,
            keys=keys,
            words=keys.view(np.uint64),
            places=places,
            edges=edges,
        )
        found.append(edges[:count].view(np.uint8).copy())  # numpy is slow to copy records
        if reached == source:  # this one state has more edges than there is room for
            edges = np.empty(4 * len(edges), kernels.EDGE)
        source, ways = reached, ways + more
    edges = np.concatenate(found).view(kernels.EDGE)
    names = ["numerator", "denominator", "toss"] + ["depth"] * setup.wars
    parts = np.column_stack([edges[name] for name in names])
    entries = 2 * weights.number(parts) + edges["swapped"]
    weights.keys[:, :2] //= np.gcd.reduce(weights.keys[:, :2], axis=1, keepdims=True)
    degrees = np.bincount(edges["source"], minlength=len(sources))
    return _Explored(states.keys, weights.keys, degrees, edges["target"], entries, ways, status)


def _too_large(status: int, states: int, edges: int, most_edges: int, most_ways: int) -> str | None:
    if states > limits.CHAIN_STATES:
        return f"its chain has over {limits.CHAIN_STATES:,} states"
    if edges > most_edges:
        method = "a closed form" if most_edges == limits.SYMBOLIC_EDGES else "--method rational"
        forced = f", the most for {method}" if most_edges < limits.CHAIN_EDGES else ""
        return f"its chain has over {most_edges:,} transitions{forced}"
    if status == kernels.TOO_MANY_WAYS:
        return (
            f"its chain was far from complete after {most_ways:,} ways to play a round were tried"
        )
    if status == kernels.DENOMINATOR_TOO_LARGE:
        return "a round's probabilities have denominators over 2**52"
    return None

"""Building the absorbing chain on packet states."""

from array import array
from collections.abc import Sequence
from contextlib import closing
from fractions import Fraction
from math import inf
from typing import NamedTuple

import numpy as np

from warchain import limits
from warchain.engine.encode import blank_games, encode_rules, encode_state
from warchain.engine.layout import JOINED, KEY, KEY_HEAD
from warchain.engine.shortcuts import treats_seats_alike
from warchain.engine.sizes import too_large
from warchain.game.deck import orders
from warchain.game.options import SYMBOL
from warchain.game.rules import draws_at_random
from warchain.game.setup import Setup
from warchain.game.state import Hand, State
from warchain.game.variant import Variant
from warchain.jobs.arrays import Array
from warchain.jobs.chunks import run_chunks
from warchain.jobs.compiling.key_table import KeyTable
from warchain.jobs.compiling.modes import Mode, choose_mode
from warchain.jobs.progress import likely_total, progress
from warchain.markov.absorption import Start
from warchain.markov.chain import EXITS, Chain
from warchain.odds.chains.kernels import explore as kernels

_EDGES_A_CALL = 1 << 14
_STATES_A_CHUNK = 1 << 13
_ORDER_SECONDS = 1e-3  # to explore in plain Python, for each order of the deck
_MOST_PLAIN_CARDS = 8  # with more, a single round may go very many ways


class PacketChain(NamedTuple):
    chain: Chain  # its exits are P1's win, P2's and a draw, and any labels are depths of war
    groups: list[list[Start]]  # by top cards dealt to P1
    keys: Array  # by state
    tosses: list[int]  # for each weight: how the shuffle chance fell

    @property
    def starts(self) -> list[Start]:
        return [start for group in self.groups for start in group]


def build_packet_chain(
    setup: Setup, most_edges: int, fold: bool = True, jobs: int | None = 1
) -> PacketChain:
    """With `fold`, a state and its mirror image are one, if the rules treat the seats alike."""
    splits, weights = zip(*setup.splits(), strict=True)
    built = chain_from(setup, splits, is_unordered(setup), most_edges, fold, jobs)
    groups: list[list[Start]] = [[] for _ in range(setup.variant.deck.counts[-1] + 1)]
    for split, start, ways in zip(splits, built.starts, weights, strict=True):
        groups[setup.top_cards(split)].append(start._replace(weight=ways))
    return built._replace(groups=groups)


def is_unordered(setup: Setup) -> bool:
    """Whether the order of the hands in `setup.splits` is left to chance."""
    return setup.shuffled != "nothing" or draws_at_random(setup.variant.rules)


def chain_from(
    setup: Setup,
    starts: Sequence[State],
    unordered: bool,
    most_edges: int,
    fold: bool,
    jobs: int | None,
) -> PacketChain:
    """The chain from these starts, which are its one group. Their hands may be `unordered`."""
    variant = setup.variant
    is_small = variant.deck.cards <= _MOST_PLAIN_CARDS
    plain_seconds = _ORDER_SECONDS * orders(variant.copies) if is_small else inf
    mode = choose_mode(plain_seconds, kernels.explore)
    folded = fold and treats_seats_alike(variant.rules)
    states = exits_table(variant, mode)

    images = [
        [start_key(image, variant, unordered) for image in (start, start.mirrored())]
        for start in starts
    ]
    swaps = [folded and mirror < key for key, mirror in images]
    lesser = np.array([pair[swap] for pair, swap in zip(images, swaps, strict=True)], KEY)
    numbers = states.number(lesser).tolist()
    group = [Start(number, swap, 1) for number, swap in zip(numbers, swaps, strict=True)]
    chain, tosses = _explore(setup, states, folded, most_edges, jobs, mode)
    return PacketChain(chain, [group], states.keys, tosses)


def exits_table(variant: Variant, mode: Mode) -> KeyTable:
    """A table to number states in. The exits come first, under keys whose hands are both empty."""
    states = KeyTable(KEY_HEAD + variant.deck.cards, KEY, mode)
    exits = [encode_state(State(((), ()), ((0,) * n, ())), variant) for n in range(EXITS)]
    states.number(np.array(exits))
    return states


def start_key(state: State, variant: Variant, unordered: bool) -> list[int]:
    """A start's key. If its hands are unordered, each is one packet."""

    def packet(hand: Hand) -> Hand:
        mixed = unordered and hand[0] != hand[-1]
        return (*(card | JOINED for card in hand[:-1]), hand[-1]) if mixed else hand

    hands = packet(state.hands[0]), packet(state.hands[1])
    key: list[int] = encode_state(State(hands, state.piles), variant).tolist()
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
    setup: Setup, states: KeyTable, folded: bool, most_edges: int, jobs: int | None, mode: Mode
) -> tuple[Chain, list[int]]:
    """Search breadth first: the states that are numbered but not yet taken are the queue."""
    weights = KeyTable(3 + setup.wars, np.int64, mode)
    # These grow in place. Joining a list of arrays at the end would take twice the memory.
    degrees, targets, entries = array("i", [0] * (1 + EXITS)), array("i"), array("i")
    large = orders(setup.variant.copies) > limits.LARGE_DECK_ORDERS
    in_order = not draws_at_random(setup.variant.rules)
    most_ways = limits.LARGE_DECK_WAYS if large and in_order else limits.CHAIN_WAYS
    exits, taken, ways = states.padded_keys[:EXITS].copy(), EXITS, 0

    def take(size: int) -> Array | None:
        nonlocal taken
        sources = states.padded_keys[taken : taken + size]
        taken += len(sources)
        return sources if len(sources) else None

    def work(sources: Array, halt: Array) -> _Explored:
        return _explore_run(setup, folded, exits, sources, most_ways - ways, halt, mode)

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
    # An unknown chance is left out, for `by_formula` to put in.
    tosses = (1, 1, 1) if chance == SYMBOL else (1, chance, 1 - chance)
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
    setup: Setup,
    folded: bool,
    exits: Array,
    sources: Array,
    most_ways: int,
    halt: Array,
    mode: Mode,
) -> _Explored:
    rules, keys = encode_rules(setup.variant), np.zeros_like(exits[:2])
    edges = np.empty(min(_EDGES_A_CALL, 64 * len(sources)), kernels.EDGE)
    places = np.zeros(0, np.int32)
    edge_bytes = [np.zeros(0, np.uint8)]
    states, weights = KeyTable(exits.shape[1], KEY, mode), KeyTable(3 + setup.wars, np.int64, mode)
    states.number(exits)
    source, ways, status = 0, 0, kernels.EXPLORED
    while source < len(sources) and status <= kernels.OUT_OF_ROOM and not halt[0]:
        table = states.with_room(len(edges))
        if len(places) < kernels.KINDS * len(table[0]):
            places = np.zeros(kernels.KINDS * len(table[0]), np.int32)
        reached, count, more, status = mode.runner(kernels.explore)(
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
        edge_bytes.append(edges[:count].view(np.uint8).copy())  # numpy is slow to copy records
        if reached == source:  # this one state has more edges than there is room for
            edges = np.empty(4 * len(edges), kernels.EDGE)
        source, ways = reached, ways + more
    edges = np.concatenate(edge_bytes).view(kernels.EDGE)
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

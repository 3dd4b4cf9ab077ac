"""Exploring the chain on packet states: every way that a round can go from each.

A *way* is one choice at each point of a round where chance has a say (see `engine.branching`). An
*edge* adds up the ways from one state, its *source*, to one *target*. If P1 draws from the packet
{1, 1, 3} and P2 lays a 2, there are two ways, with probabilities 2/3 and 1/3.

A state's *mirror image* has the seats exchanged. A *folded* chain keeps only the one of the two
with the lesser key, and an edge is *swapped* if it leads to the other. The *toss* records whether
`--shuffle-chance` shuffled the pick-up. That chance is left out of an edge's fraction, so that a
closed form can keep it as a variable. If wars are counted, ways share an edge only if their wars
have the same *depth*.
"""

import math

import numpy as np

from warchain.engine.branching import LARGEST_DENOMINATOR, next_way
from warchain.engine.layout import NO_TOSS, PLAYING
from warchain.engine.player import in_hand
from warchain.engine.round import play_round, war_depth
from warchain.engine.states import copy_game
from warchain.jobs.arrays import Array, Record
from warchain.jobs.compiling.jit import helper, hot, kernel
from warchain.jobs.compiling.key_table import number_key
from warchain.odds.chains.kernels.packets import forget_pile_orders, load_packets, store_packets

EDGE = np.dtype(
    [(name, "i8") for name in ("source", "target", "numerator", "denominator")]
    + [(name, "i4") for name in ("swapped", "toss", "depth")],
    align=True,
)

# Why exploring stopped.
EXPLORED, OUT_OF_ROOM, TOO_MANY_WAYS, DENOMINATOR_TOO_LARGE = range(4)
KINDS = 4  # of edge to one target: swapped or not, and shuffled by the toss or not


@kernel
def explore(
    rule_records: Array,
    games: Array,
    folded: bool,
    counts_wars: bool,
    sources: Array,
    table: tuple[Array, Array, Array],
    source: int,
    most_ways: int,
    keys: Array,
    words: Array,
    places: Array,
    edges: Array,
) -> tuple[int, int, int, int]:
    """List the edges of `sources` from `source` on, trying about as many ways as `edges` has rows.

    Returns the next source, the numbers of edges and of ways, and why it stopped. The table numbers
    the targets, and needs room for one on every edge. The rest is working room: `keys` for a state
    and its mirror image, `words` for the same memory as the table reads it, and `places` for the
    row of the latest edge of each kind to each target.
    """
    rules, game, start = rule_records[0], games[0], games[1]
    game.exploring = True
    count = ways = 0
    while source < len(sources) and ways < len(edges):
        load_packets(start, sources[source])
        first, ways_before = count, ways
        while True:
            if count == len(edges):
                return source, first, ways_before, OUT_OF_ROOM
            edge = edges[count]
            edge.source = source
            edge.target = play_way(start, game, rules)
            edge.swapped = False
            # The first states stand for the outcomes, so a finished game has its target already.
            if edge.target == PLAYING:
                edge.swapped = _store_lesser(game, folded, keys)
                edge.target = number_key(table, words[int(edge.swapped)])
            edge.toss = game.toss
            edge.numerator = 0
            edge.denominator = 1
            edge.depth = war_depth(game, game.comparisons) if counts_wars else 0

            # Ways that lead to the same place share an edge.
            kind = KINDS * edge.target + 2 * edge.swapped + (edge.toss & 1)
            if not (first <= places[kind] < count and _same_kind(edges[places[kind]], edge)):
                places[kind] = count
                count += 1
            if not _add(edges[places[kind]], game.numerator, game.denominator):
                return source, first, ways, DENOMINATOR_TOO_LARGE
            ways += 1
            if ways > most_ways:
                return source, first, ways, TOO_MANY_WAYS
            if not next_way(game):
                break
        source += 1
    return source, count, ways, EXPLORED


@kernel
def find_way(rule_records: Array, games: Array, source: Array, target: Array, key: Array) -> int:
    """Leave in the first game a round from one key to another. Returns its number of stages."""
    rules, game, start = rule_records[0], games[0], games[1]
    game.exploring = True
    load_packets(start, source)
    while True:
        if play_way(start, game, rules) == PLAYING:
            store_packets(game, key, False)
            same = 0
            while same < len(key) and key[same] == target[same]:
                same += 1
            if same == len(key):
                return game.comparisons
        if not next_way(game):
            return 0


@hot
def play_way(start: Record, game: Record, rules: Record) -> int:
    """Play a round from the start, the way that the game's branchings are set."""
    copy_game(start, game)
    game.tags = start.tags
    game.branchings = game.choices = 0
    game.toss = NO_TOSS
    game.numerator = game.denominator = 1
    outcome = play_round(game, rules)
    if outcome == PLAYING:
        forget_pile_orders(game, rules)
    return outcome


@helper
def _store_lesser(game: Record, folded: bool, keys: Array) -> bool:
    """Whether to fold onto the mirror image. Its key is then in `keys[1]`, or else in `keys[0]`."""
    # A key starts with the sizes of the piles and then of the hands, which mostly settle it.
    piles = game.tail[0] - game.split[0] - (game.tail[1] - game.split[1])
    excess = piles if piles else in_hand(game, 0) - in_hand(game, 1)
    swapped, unsettled = folded and excess > 0, folded and excess == 0
    for image in range(int(swapped), 2 if swapped or unsettled else 1):
        store_packets(game, keys[image], image == 1)
    if unsettled:
        for place in range(keys.shape[1]):
            if keys[0, place] != keys[1, place]:
                return keys[1, place] < keys[0, place]
    return swapped


@helper
def _same_kind(edge: Record, other: Record) -> bool:
    same_place = edge.target == other.target and edge.swapped == other.swapped
    return bool(same_place and edge.toss == other.toss and edge.depth == other.depth)


@helper
def _add(edge: Record, numerator: int, denominator: int) -> bool:
    """Add a fraction to an edge's probability, unless the sum would overflow.

    Dividing is slow, so the sum is not always in lowest terms.
    """
    if not denominator:
        return False
    if not edge.numerator or edge.denominator == denominator:
        edge.numerator = edge.numerator + numerator
        edge.denominator = denominator
        return True
    divisor = math.gcd(edge.numerator, edge.denominator)
    top, bottom = edge.numerator // divisor, edge.denominator // divisor
    scale = denominator // math.gcd(bottom, denominator)
    if bottom > LARGEST_DENOMINATOR // scale:
        return False
    edge.denominator = bottom * scale
    edge.numerator = top * scale + numerator * (edge.denominator // denominator)
    return True

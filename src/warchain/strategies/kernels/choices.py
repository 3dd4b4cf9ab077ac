"""Exploring a game in which P1 has choices: every way that a round can go from each packet state.

A choice is made with cards on the table, perhaps in mid-war, so it has no key. It gets a *node* of
its own, with an action for each of its two options. A way with two choices is then three edges:
from the state to the first node, from an option of that to the second, and on to the next state.
"""

from warchain.engine.branching import next_way
from warchain.engine.layout import PLAYING
from warchain.jobs.arrays import Array, Record
from warchain.jobs.compiling.jit import hot, kernel
from warchain.jobs.compiling.key_table import number_key
from warchain.odds.chains.kernels.explore import play_way
from warchain.odds.chains.kernels.packets import load_packets, store_packets

# The columns of an edge. As a target, node n is -1 - n. As an action, its option k is -1 - 2n - k.
# A state is its own number as either.
ACTION, TARGET, NUMERATOR, DENOMINATOR = range(4)


@kernel
def list_edges(
    rule_records: Array,
    games: Array,
    table: tuple[Array, Array, Array],
    sources: Array,
    source: int,
    nodes: int,
    key: Array,
    words: Array,
    path: Array,
    edges: Array,
) -> tuple[int, int, int]:
    """List the edges of as many states as fit, from `source` on. There are so many nodes already.

    Returns the next source, and the numbers of nodes and of edges. The table numbers the targets,
    and needs room for one on every edge. The rest is working room: `key` for a state, `words` for
    the same memory as the table reads it, and `path` for the node of each choice in a way.
    """
    rules, game, start = rule_records[0], games[0], games[1]
    game.exploring = True
    count = 0
    while source < len(sources):
        load_packets(start, sources[source])
        nodes_before, count_before = nodes, count
        while True:
            target = play_way(start, game, rules)
            if count + game.choices >= len(edges):
                return source, nodes_before, count_before
            action, turned = source, _last_turned(game)
            for choice in range(game.choices):
                branching = game.chosen[choice, 0]
                if branching > turned:  # no earlier way came this far
                    path[choice] = nodes
                    chance = game.chosen[choice, 1], game.chosen[choice, 2]
                    _write(edges[count], action, -1 - nodes, chance)
                    nodes += 1
                    count += 1
                action = -1 - 2 * path[choice] - game.taken[branching]
            # The first states stand for the outcomes, so a finished game has its target already.
            if target == PLAYING:
                store_packets(game, key, False)
                target = number_key(table, words)
            _write(edges[count], action, target, (game.numerator, game.denominator))
            count += 1
            if not next_way(game):
                break
        source += 1
    return source, nodes, count


@hot
def _last_turned(game: Record) -> int:
    """The branching at which this way parts from the one before it, or -1 for the first way."""
    branching = game.branchings - 1
    while branching >= 0 and not game.taken[branching]:
        branching -= 1
    return branching


@hot
def _write(edge: Array, action: int, target: int, chance: tuple[int, int]) -> None:
    edge[ACTION], edge[TARGET] = action, target
    edge[NUMERATOR], edge[DENOMINATOR] = chance

"""Giving a pattern's places the cards of a real deck."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import networkx as nx

from warchain.errors import InputError, LimitError
from warchain.game.state import State
from warchain.game.variant import Variant
from warchain.jobs.waiting import interruptibly

_WORK = 5.0  # for one solution, in CP-SAT's own units of about a second, which ignore the load

Pairs = frozenset[tuple[int, int]]


class Constraints(NamedTuple):
    """What a pattern requires of its cards.

    In `state`, each number is an unknown card, and places that must hold equal cards share one.
    A pair (a, b) in `above` says that card a must beat card b.
    """

    state: State
    above: Pairs


def stacked(blocks: Sequence[Constraints]) -> Constraints:
    """Blocks with equal hands, one under the other."""
    hands: list[list[int]] = [[], []]
    above: set[tuple[int, int]] = set()
    for block in blocks:
        shift = len(hands[0] + hands[1])
        for hand, cards in zip(hands, block.state.hands, strict=True):
            hand += (card + shift for card in cards)
        above |= {(high + shift, low + shift) for high, low in block.above}
    return Constraints(State((tuple(hands[0]), tuple(hands[1]))), frozenset(above))


class Unsettled(LimitError):
    """A pattern could not be followed to the end, so its length is not searched completely."""


def assignments(constraints: Constraints, variant: Variant) -> Iterator[State]:
    """Every state of the variant's cards that meets the constraints."""
    hands, piles = constraints.state
    sizes = Counter(card for part in hands + piles for card in part)
    solve = _by_solver if needs_solver(variant) else _by_sorting
    for cards in solve(sizes, constraints.above, variant):
        p1, p2, pile1, pile2 = (tuple(cards[each] for each in part) for part in hands + piles)
        yield State((p1, p2), (pile1, pile2))


def needs_solver(variant: Variant) -> bool:
    return max(variant.copies) > 1 or variant.rules.low_beats_high


def solver() -> Any:
    try:
        from ortools.sat.python import cp_model
    except ImportError:
        raise InputError(
            "ranking a pattern's cards needs OR-Tools; "
            'run pip install ortools, or in warchain\'s folder pip install ".[construct]"'
        ) from None
    return cp_model


def _by_sorting(sizes: Counter[int], above: Pairs, variant: Variant) -> Iterator[dict[int, int]]:
    """If all cards differ, the solutions are the topological orders of the constraints."""
    graph = nx.DiGraph((low, high) for high, low in sorted(above))
    graph.add_nodes_from(sizes)
    for order in nx.all_topological_sorts(graph):
        yield {each: card for card, each in enumerate(order)}


def _by_solver(sizes: Counter[int], above: Pairs, variant: Variant) -> Iterator[dict[int, int]]:
    """With equal cards, each rank must also be used exactly as often as the deck has it."""
    cp_model = solver()
    model, kinds = cp_model.CpModel(), range(len(variant.copies))
    cards = {each: model.new_int_var(0, kinds[-1], "") for each in sizes}
    chosen = {each: [model.new_bool_var("") for _ in kinds] for each in sizes}
    for each, flags in chosen.items():
        model.add_exactly_one(flags)
        model.add(cards[each] == sum(kind * flags[kind] for kind in kinds))
    for kind, copies in enumerate(variant.copies):
        model.add(sum(size * chosen[each][kind] for each, size in sizes.items()) == copies)
    upsets = [(high, low) for high in kinds for low in range(high) if not variant.beats(high, low)]
    for high, low in sorted(above):
        model.add(cards[high] > cards[low])
        if upsets:
            model.add_forbidden_assignments([cards[high], cards[low]], upsets)

    engine = cp_model.CpSolver()
    engine.parameters.num_workers, engine.parameters.max_deterministic_time = 1, _WORK
    engine.parameters.catch_sigint_signal = False
    while (status := interruptibly(engine.solve, model)) in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        solution = {each: engine.value(card) for each, card in cards.items()}
        yield solution
        model.add_bool_or([~chosen[each][kind] for each, kind in solution.items()])
    if status != cp_model.INFEASIBLE:
        raise Unsettled

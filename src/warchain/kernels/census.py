"""Playing one deal of each class, and counting it for the whole class."""

import numpy as np

from warchain.kernels.deal_classes import deal_order, hand_over, next_order, split_rounds
from warchain.kernels.jit import helper, kernel
from warchain.kernels.records import DRAW, KEY_HEAD, LOOP, Array, Record
from warchain.kernels.states import load_key
from warchain.kernels.whole_game import find_ending, find_least

PLAN = np.dtype(
    [
        ("prefix", "i8"),
        ("wall", "i8"),  # as in `list_prefixes`
        ("mirrored", "i8"),  # whether a deal also stands for the one with the hands swapped
        ("top", "i8"),  # the lowest card of the top rank
        ("tops", "i8"),  # how many of those the deck has
        ("lists_loops", "i8"),
        ("finds_cycles", "i8"),
        # The kernel's progress and findings.
        ("done", "i8"),
        ("listed", "i8"),
        ("longest", "i8"),
    ],
    align=True,
)


@kernel
def count_deals(
    rule_records: Array,
    plans: Array,
    games: Array,
    firsts: Array,
    ends: Array,
    deal: Array,
    counts: Array,
    lengths: Array,
    longest_deal: Array,
    loops: Array,
    loop_facts: Array,
    halt: Array,
) -> None:
    """Count the deals under each prefix, by top cards and outcome, and by length.

    A looping class is listed as its deal, or as its cycle's least state, with the deals it
    stands for and the period. When that list is nearly full the kernel returns; called again,
    it goes on from `done`.
    """
    rules, plan, game, saved = rule_records[0], plans[0], games[0], games[1]
    cards = firsts.shape[1]
    plan.listed = 0
    while plan.done < len(firsts) and plan.listed + cards + 2 <= len(loops) and not halt[0]:
        order = firsts[plan.done]
        rounds = 0 if plan.wall else split_rounds(order, cards // 2, rules, ends)
        if rounds >= 0:
            deal_order(order, plan.wall, deal)
        members = 1
        for p2_wins in range((rounds // 2 if plan.mirrored else rounds) + 1):
            p1_wins = rounds - p2_wins
            if p2_wins:
                hand_over(deal, ends[p1_wins], ends[p1_wins + 1])
                members = members * (p1_wins + 1) // p2_wins
            # With as many wins each, the mirror image is another order's class.
            images = 2 if plan.mirrored and p1_wins > p2_wins else 1

            load_key(game, deal, np.uint64(0))
            outcome = find_ending(game, saved, rules, len(lengths) // 2, len(lengths), halt)
            tops = _tops(deal, plan)
            counts[tops, outcome] += members
            if images == 2:
                counts[plan.tops - tops, 1 - outcome if outcome < DRAW else outcome] += members

            if outcome < LOOP:
                lengths[game.rounds] += images * members
                if game.rounds > plan.longest:
                    plan.longest = game.rounds
                    _copy(deal, longest_deal)
            elif outcome == LOOP and plan.lists_loops:
                period = game.rounds - saved.rounds
                for image in range(images):
                    row = loops[plan.listed]
                    if plan.finds_cycles:
                        find_least(game, rules, period, row, image == 1, halt)
                    else:
                        _copy(deal, row)
                        hand_over(row, ends[0], image * cards // 2)
                    loop_facts[plan.listed, 0], loop_facts[plan.listed, 1] = members, period
                    plan.listed += 1
        if next_order(order, -rounds if rounds < 0 else cards, plan.wall) < plan.prefix:
            plan.done += 1


@helper
def _tops(deal: Array, plan: Record) -> int:
    tops = 0
    for place in range(KEY_HEAD, KEY_HEAD + deal[2]):
        tops += deal[place] >= plan.top
    return tops


@helper
def _copy(key: Array, copy: Array) -> None:
    for place in range(len(key)):
        copy[place] = key[place]

"""Playing one deal of each class, and counting it for the whole class."""

import numpy as np

from warchain.kernels.cycle import find_least
from warchain.kernels.deal_classes import deal_order, hand_over, next_order, split_rounds
from warchain.kernels.jit import helper, hot, kernel
from warchain.kernels.lanes import copy_lanes
from warchain.kernels.records import DRAW, FLIGHT, KEY_HEAD, LANES, LOOP, Array, Record
from warchain.kernels.whole_game import ground, next_ending, take_off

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
        ("started", "i8"),  # games, which are numbered so that ties break alike in every run
        ("longest", "i8"),
        ("longest_number", "i8"),
        # For each game in flight, the class that it stands for.
        ("members", "i8", FLIGHT),
        ("images", "i8", FLIGHT),
        ("dealt_tops", "i8", FLIGHT),
    ],
    align=True,
)

PADDING = 2 * LANES  # that `deals` needs after each key


@kernel
def count_deals(
    rule_records: Array,
    plans: Array,
    games: Array,
    flying: Array,
    firsts: Array,
    ends: Array,
    deals: Array,
    counts: Array,
    lengths: Array,
    longest_deal: Array,
    loops: Array,
    loop_facts: Array,
    halt: Array,
) -> None:
    """Count the deals under each prefix, by top cards and outcome, and by length.

    A looping class is listed as its deal, or as its cycle's least state, with the deals it
    stands for, the period and its game's number. When that list is nearly full the kernel
    returns; called again, it goes on from `done`. `deals` has a row for each game in flight,
    and one more.
    """
    rules, plan, deal = rule_records[0], plans[0], deals[FLIGHT]
    cards, max_rounds = firsts.shape[1], len(lengths) // 2
    plan.listed = count = turn = tops = members = 0
    # The order in hand has so many first-pass rounds, and classes up to `last` wins for P2.
    rounds, p2_wins, last = 0, 0, -1
    while not halt[0]:
        while p2_wins > last and plan.done < len(firsts):
            if plan.listed + 2 * (cards + FLIGHT) > len(loops):
                break
            order = firsts[plan.done]
            rounds = 0 if plan.wall else split_rounds(order, cards // 2, rules, ends)
            if rounds >= 0:
                deal_order(order, plan.wall, deal)
                p2_wins, last = 0, rounds // 2 if plan.mirrored else rounds
                members, tops = 1, _tops(deal, plan)
            if next_order(order, -rounds if rounds < 0 else cards, plan.wall) < plan.prefix:
                plan.done += 1

        if p2_wins <= last:
            slot, p1_wins = flying[count], rounds - p2_wins
            _deal(games[slot], deal, deals[slot])
            take_off(games[slot], plan.started, max_rounds, len(lengths))
            plan.members[slot], plan.dealt_tops[slot] = members, tops
            # With as many wins each, the mirror image is another order's class.
            plan.images[slot] = 2 if plan.mirrored and p1_wins > p2_wins else 1
            count, p2_wins, plan.started = count + 1, p2_wins + 1, plan.started + 1
            if p2_wins <= last:
                tops += hand_over(deal, ends[p1_wins - 1], ends[p1_wins], plan.top)
                members = members * p1_wins // p2_wins
            if count < FLIGHT:
                continue
        elif not count:
            return

        turn = turn if turn < count else 0
        turn, outcome = next_ending(games, flying, count, turn, rules, max_rounds, halt)
        slot = flying[turn]
        game, count = games[slot], ground(flying, count, turn)
        size, images, dealt = plan.members[slot], plan.images[slot], plan.dealt_tops[slot]
        counts[dealt, outcome] += size
        counts[plan.tops - dealt, outcome ^ (outcome < DRAW)] += size * (images - 1)
        if outcome < LOOP:
            lengths[game.rounds] += size * images
            if (game.rounds, plan.longest_number) > (plan.longest, game.number):
                plan.longest, plan.longest_number = game.rounds, game.number
                _copy(deals[slot], longest_deal)
        elif outcome == LOOP and plan.lists_loops:
            period = game.rounds - games[FLIGHT + np.int64(slot)].rounds
            for image in range(images):
                row, facts = loops[plan.listed], loop_facts[plan.listed]
                if plan.finds_cycles:
                    find_least(game, rules, period, row, image == 1, halt)
                else:
                    _copy(deals[slot], row)
                    hand_over(row, ends[0], image * cards // 2, plan.top)
                facts[0], facts[1], facts[2] = size, period, game.number
                plan.listed += 1


@hot
def _deal(game: Record, deal: Array, copy: Array) -> None:
    """`load_key` for a deal without piles, a vector at a time. It also keeps a copy."""
    hand1, hand2 = np.int64(deal[2]), np.int64(deal[3])
    for at in range(0, KEY_HEAD + hand1 + hand2, PADDING):
        copy_lanes(deal, at, copy, at)
    for at in range(0, hand1, PADDING):
        copy_lanes(deal, KEY_HEAD + at, game.cards[0], at)
    for at in range(0, hand2, PADDING):
        copy_lanes(deal, KEY_HEAD + hand1 + at, game.cards[1], at)
    game.head[0] = game.head[1] = game.rounds = game.comparisons = 0
    game.split[0] = game.tail[0] = hand1
    game.split[1] = game.tail[1] = hand2


@hot
def _tops(deal: Array, plan: Record) -> int:
    tops = 0
    for place in range(KEY_HEAD, KEY_HEAD + deal[2]):
        tops += deal[place] >= plan.top
    return tops


@helper
def _copy(key: Array, copy: Array) -> None:
    for place in range(len(copy)):
        copy[place] = key[place]

"""Merging deals: finding one deal for the census to play in each class.

The *first pass* lasts until the shorter hand is used up. During it nobody plays a card that they
won, so each player's winnings depend only on the order of their own wins. Deals that differ only
in how P1's wins are interleaved with P2's thus reach the same state in the same round, and form a
*class*. With `a` wins for P1 and `b` for P2, it has C(a + b, a) *members*. For example

    4 1 / 2 3   and   1 4 / 3 2   both become   4 2 / 1 3   after two rounds.

An *order* lists the deck two by two, as the cards meet, and then the rest of the longer hand. It is
*oriented* if the first of each two wins every round decided in the first pass, as in (4 2) (3 1).
Swapping the cards of its last 0, 1, 2, ... rounds gives one deal of each of its classes:
`4 3 / 2 1`, `4 1 / 2 3` and `2 1 / 4 3`.
A *prefix* is the first few cards of an order; the census is cut into chunks by prefix.

If the rules treat both players alike, a class stands for its *mirror image* too, and only those in
which P1 wins at most half the rounds are listed. Above, `2 1 / 4 3` also stands for `4 3 / 2 1`.
A class with as many wins each stands alone: its image, here `2 3 / 4 1`, comes from another order.

The general back end lists classes with `list_classes`. The SIMD back end makes the same classes
from tables of half-orders, in `simd.py`.
"""

from typing import NamedTuple

from warchain.engine.layout import KEY_HEAD, SPAN
from warchain.engine.round import beats
from warchain.jobs.arrays import Array, Record
from warchain.jobs.compiling.jit import helper, kernel

# The *facts* of a class: its members, 2 if it stands for its mirror image too or else 1, its place
# in the census, and how many cards of the top rank it deals to P1.
MEMBERS, IMAGES, NUMBER, TOPS = range(4)
COUNTED_LOOP = -1  # in place of TOPS: a back end has counted this class, and found that it loops


class Merging(NamedTuple):
    """How a census's deals are merged. With `flips` at 0, every deal is a class of its own."""

    flips: int  # in the first pass
    after_tie: int  # flips from a tie to the next comparison
    mirrored: int  # whether a deal also stands for the one with the hands swapped
    hand_boundary: int  # if not 0, an order is P1's hand of so many cards and then P2's
    hand: int  # the cards dealt to P1
    top: int  # the lowest card of the top rank


@helper
def split_rounds(order: Array, pairs: int, rules: Record, merging: Merging, ends: Array) -> int:
    """Note the flip after each round decided within so many pairs, and return their number.

    If the order is not oriented, return minus the length of the prefix that shows it.
    """
    rounds = up = ends[0] = 0
    while up < min(pairs, merging.flips):
        if order[2 * up] == order[2 * up + 1]:
            up += merging.after_tie
        elif beats(order[2 * up], order[2 * up + 1], rules):
            up += 1
            rounds += 1
            ends[rounds] = up
        else:
            return -2 * (up + 1)
    return rounds


@helper
def next_order(order: Array, prefix: int, hand_boundary: int) -> int:
    """Step to the first later order with another prefix. No card crosses the boundary.

    Returns the first place that changed, or -1 if there is no such order.
    """
    for place in range(prefix - 1, -1, -1):
        stop = hand_boundary if place < hand_boundary else len(order)
        best = place
        for other in range(place + 1, stop):
            if order[other] > order[place] and (best == place or order[other] < order[best]):
                best = other
        if best != place:
            order[place], order[best] = order[best], order[place]
            _sort(order, place + 1, stop)
            _sort(order, stop, len(order))
            return place
    return -1


@helper
def _sort(order: Array, start: int, stop: int) -> None:
    for i in range(start + 1, stop):
        card = order[i]
        while i > start and order[i - 1] > card:
            order[i] = order[i - 1]
            i -= 1
        order[i] = card


@kernel
def list_prefixes(
    rule_records: Array, merging: Merging, order: Array, prefix: int, ends: Array, firsts: Array
) -> tuple[int, bool]:
    """From `order` on, list the first order with each oriented prefix of this length.

    Returns how many were put in `firsts`, and whether more follow. `ends` is working room.
    """
    count = 0
    while count < len(firsts):
        rounds = split_rounds(order, prefix // 2, rule_records[0], merging, ends)
        if rounds >= 0:
            for place in range(len(order)):
                firsts[count, place] = order[place]
            count += 1
        if next_order(order, -rounds if rounds < 0 else prefix, merging.hand_boundary) < 0:
            return count, False
    return count, True


@kernel
def list_classes(
    rule_records: Array,
    merging: Merging,
    firsts: Array,
    prefix: int,
    ends: Array,
    keys: Array,
    facts: Array,
) -> tuple[int, int]:
    """List a deal of each class under these prefixes, with its facts.

    Returns how many prefixes are finished and how many classes listed. If room runs out, the
    next row of `firsts` is left at the order to go on from. In place of its number, a class gets
    a sort key: by prefix, and then by the rounds in the first pass.
    """
    cards = firsts.shape[1]
    done = 0
    count = 0
    ends[0] = 0
    while done < len(firsts) and count + cards <= len(keys):
        order = firsts[done]
        rounds = split_rounds(order, cards // 2, rule_records[0], merging, ends)
        members = 1
        for p1_wins in range((rounds >> merging.mirrored) + 1):
            deal = keys[count]
            tops = 0
            _deal_order(order, merging, deal)
            _swap_flips(deal, ends[p1_wins], ends[rounds])
            for place in range(KEY_HEAD, KEY_HEAD + deal[2]):
                tops += deal[place] >= merging.top
            facts[count, IMAGES] = 1 + merging.mirrored * (2 * p1_wins < rounds)
            facts[count, MEMBERS], facts[count, TOPS] = members, tops
            facts[count, NUMBER] = done * SPAN + rounds
            members = members * (rounds - p1_wins) // (p1_wins + 1)
            count = count + 1
        done += next_order(order, -rounds if rounds < 0 else cards, merging.hand_boundary) < prefix
    return done, count


@helper
def _deal_order(order: Array, merging: Merging, deal: Array) -> None:
    """Write an order as a deal's key."""
    cards = len(order)
    hand = merging.hand
    pairs = 0 if merging.hand_boundary else min(hand, cards - hand)
    deal[0], deal[1], deal[2], deal[3] = 0, 0, hand, cards - hand
    for flip in range(pairs):
        deal[KEY_HEAD + flip] = order[2 * flip]
        deal[KEY_HEAD + hand + flip] = order[2 * flip + 1]
    for place in range(2 * pairs, cards):
        deal[KEY_HEAD + (place - pairs if place < hand + pairs else place)] = order[place]


@helper
def _swap_flips(deal: Array, start: int, stop: int) -> None:
    """Swap the players' cards in a run of flips."""
    for p1 in range(KEY_HEAD + start, KEY_HEAD + stop):
        p2 = p1 + deal[2]
        deal[p1], deal[p2] = deal[p2], deal[p1]


@kernel
def list_members(
    rule_records: Array,
    merging: Merging,
    classes: Array,
    cursor: Array,
    rounds: Array,
    members: Array,
) -> int:
    """Fill `members` with the deals of these classes, and return how many.

    `cursor` holds the class and the interleaving to go on from; `rounds` is working room.
    """
    count = 0
    while cursor[0] < len(classes):
        deal = classes[cursor[0]]
        p1_wins, p2_wins = _rounds_won(deal, rule_records[0], merging, rounds)
        # A set bit is a round of P1's; Gosper's hack steps to the next word with as many set.
        turns = cursor[1] if cursor[1] else (1 << p1_wins) - 1
        while turns < 1 << (p1_wins + p2_wins):
            if count == len(members):
                cursor[1] = turns
                return count
            _interleave(deal, rounds, turns, p1_wins + p2_wins, members[count])
            count += 1
            if not turns:
                break
            lowest = turns & -turns
            turns = (turns + lowest) | ((turns ^ (turns + lowest)) >> 2) // lowest
        cursor[0], cursor[1] = cursor[0] + 1, 0
    return count


@helper
def _rounds_won(deal: Array, rules: Record, merging: Merging, rounds: Array) -> tuple[int, int]:
    """Note the start and stop of each player's first-pass rounds, and count them."""
    p1_wins = p2_wins = start = up = 0
    while up < merging.flips:
        card = deal[KEY_HEAD + up]
        other = deal[KEY_HEAD + deal[2] + up]
        if card == other:
            up += merging.after_tie
            continue
        up += 1
        if beats(card, other, rules):
            rounds[0, p1_wins, 0], rounds[0, p1_wins, 1] = start, up
            p1_wins += 1
        else:
            rounds[1, p2_wins, 0], rounds[1, p2_wins, 1] = start, up
            p2_wins += 1
        start = up
    return p1_wins, p2_wins


@helper
def _interleave(deal: Array, rounds: Array, turns: int, count: int, member: Array) -> None:
    for place in range(len(deal)):
        member[place] = deal[place]
    p1_wins = 0
    at = KEY_HEAD
    for turn in range(count):
        p1_wins += turns >> turn & 1
        seat, which = (0, p1_wins - 1) if turns >> turn & 1 else (1, turn - p1_wins)
        for flip in range(KEY_HEAD + rounds[seat, which, 0], KEY_HEAD + rounds[seat, which, 1]):
            member[at] = deal[flip]
            member[at + deal[2]] = deal[flip + deal[2]]
            at += 1

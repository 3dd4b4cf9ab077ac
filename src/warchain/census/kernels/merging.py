"""Stepping through the classes of deals that merge during the first pass.

Until the dealt cards are used up nobody plays a won card, so deals that differ only in how P1's
rounds interleave with P2's reach the same state in the same round.

An *order* lists the deck two by two, as the cards meet. It is *oriented* if the first of the two
players wins every round decided in the first pass. Handing its last few rounds to the other
player then gives one deal of each class.
"""

from warchain.engine.layout import IMAGES, KEY_HEAD, MEMBERS, TOPS
from warchain.engine.round import beats
from warchain.support.arrays import Array, Record
from warchain.support.jit import helper, kernel


@helper
def split_rounds(order: Array, pairs: int, rules: Record, ends: Array) -> int:
    """Note the flip after each round decided within so many pairs, and return their number.

    If the order is not oriented, return minus the length of the prefix that shows it.
    """
    rounds = up = ends[0] = 0
    while up < pairs:
        if order[2 * up] == order[2 * up + 1]:
            up += rules.face_down + 1
        elif beats(order[2 * up], order[2 * up + 1], rules):
            up += 1
            rounds += 1
            ends[rounds] = up
        else:
            return -2 * (up + 1)
    return rounds


@helper
def next_order(order: Array, prefix: int, wall: int) -> int:
    """Step to the first later order with another prefix. No card crosses the place `wall`.

    Returns the first place that changed, or -1 if there is no such order.
    """
    for place in range(prefix - 1, -1, -1):
        stop = wall if place < wall else len(order)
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
    rule_records: Array, order: Array, prefix: int, wall: int, ends: Array, firsts: Array
) -> tuple[int, bool]:
    """From `order` on, list the first order with each prefix: how many, and whether more follow.

    With a wall, orders are P1's hand and then P2's, and all count; otherwise only oriented ones.
    """
    count = 0
    while count < len(firsts):
        rounds = 0 if wall else split_rounds(order, prefix // 2, rule_records[0], ends)
        if rounds >= 0:
            for place in range(len(order)):
                firsts[count, place] = order[place]
            count += 1
        if next_order(order, -rounds if rounds < 0 else prefix, wall) < 0:
            return count, False
    return count, True


@kernel
def list_classes(
    rule_records: Array,
    firsts: Array,
    prefix: int,
    wall: int,
    mirrored: bool,
    top: int,
    ends: Array,
    keys: Array,
    facts: Array,
) -> tuple[int, int]:
    """List a deal of each class under these prefixes, with its facts as the sieve gives them.

    Returns how many prefixes are finished and how many classes listed. If room runs out, the
    next row of `firsts` is left at the order to go on from.
    """
    cards, done, count, ends[0] = firsts.shape[1], 0, 0, 0
    while done < len(firsts) and count + cards <= len(keys):
        order = firsts[done]
        rounds = 0 if wall else split_rounds(order, cards // 2, rule_records[0], ends)
        members = 1
        for p1_wins in range((rounds >> mirrored) + 1):
            deal, tops = keys[count], 0
            _deal_order(order, wall, deal)
            _hand_over(deal, ends[p1_wins], ends[rounds])
            for place in range(KEY_HEAD, KEY_HEAD + deal[2]):
                tops += deal[place] >= top
            # With as many wins each, the mirror image is another order's class.
            facts[count, MEMBERS], facts[count, IMAGES] = (
                members,
                1 + mirrored * (2 * p1_wins < rounds),
            )
            facts[count, TOPS] = tops
            members, count = members * (rounds - p1_wins) // (p1_wins + 1), count + 1
        done += next_order(order, -rounds if rounds < 0 else cards, wall) < prefix
    return done, count


@helper
def _deal_order(order: Array, wall: int, deal: Array) -> None:
    """Write an order as a deal's key."""
    cards = len(order)
    hand = wall if wall else (cards + 1) // 2
    deal[0], deal[1], deal[2], deal[3] = 0, 0, hand, cards - hand
    for place in range(cards):
        deal[KEY_HEAD + (place if wall else place // 2 + place % 2 * hand)] = order[place]


@helper
def _hand_over(deal: Array, start: int, stop: int) -> None:
    """Swap the players' cards in a run of flips."""
    for p1 in range(KEY_HEAD + start, KEY_HEAD + stop):
        p2 = p1 + deal[2]
        deal[p1], deal[p2] = deal[p2], deal[p1]


@kernel
def list_members(
    rule_records: Array, classes: Array, cursor: Array, rounds: Array, members: Array
) -> int:
    """Fill `members` with the deals of these classes, and return how many.

    `cursor` holds the class and the interleaving to go on from; `rounds` is working room.
    """
    count = 0
    while cursor[0] < len(classes):
        deal = classes[cursor[0]]
        p1_wins, p2_wins = _rounds_won(deal, rule_records[0], rounds)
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
def _rounds_won(deal: Array, rules: Record, rounds: Array) -> tuple[int, int]:
    """Note the start and stop of each player's first-pass rounds, and count them."""
    p1_wins = p2_wins = start = up = 0
    while up < deal[3]:
        card, other = deal[KEY_HEAD + up], deal[KEY_HEAD + deal[2] + up]
        if card == other:
            up += rules.face_down + 1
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
    p1_wins, at = 0, KEY_HEAD
    for turn in range(count):
        p1_wins += turns >> turn & 1
        seat, which = (0, p1_wins - 1) if turns >> turn & 1 else (1, turn - p1_wins)
        for flip in range(KEY_HEAD + rounds[seat, which, 0], KEY_HEAD + rounds[seat, which, 1]):
            member[at], member[at + deal[2]] = deal[flip], deal[flip + deal[2]]
            at += 1

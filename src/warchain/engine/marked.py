"""Following single cards through a game: the compiled twin of `game.marked`.

The rings of a *marked* game hold the places where the cards started, and `card_at` the cards:
`5 2 / 1 4 3` is played as `0 1 / 2 3 4`. Its *notes* list the pairs of places whose cards have been
compared, here (0, 2) first. A pair is noted only once, so they stay short however long the game.
"""

import numpy as np

from warchain.engine.fast.battles import battle_leader
from warchain.engine.fast.windows import refill
from warchain.engine.layout import MASK, MAX_HEAD, NOBODY, PLAYING, SPAN
from warchain.engine.pickup import SORTING
from warchain.engine.player import held, in_hand
from warchain.engine.round import play_round
from warchain.engine.states import copy_game
from warchain.jobs.arrays import Record
from warchain.jobs.compiling.jit import helper, hot

u64 = np.uint64

FOUGHT, SORTED = 1, 2  # why two cards were compared, as bits

NOTES = np.dtype(
    [
        ("battles", "i8"),  # whether that shortcut is on; the caller sets it
        ("places", "i8"),  # how many there are
        ("count", "i8"),  # of comparisons
        ("compared", "u2", (2 * SPAN * SPAN, 3)),  # two places, and why
        ("noted", "u1", SPAN * SPAN),  # for each pair of places, why it is in `compared`
    ],
    align=True,
)


@helper
def mark(game: Record, marked: Record, notes: Record) -> None:
    copy_game(game, marked)
    marked.marked, place = True, 0
    for seat in range(2):
        for i in range(marked.tail[seat]):
            marked.card_at[place] = marked.cards[seat, i]
            marked.cards[seat, i] = place
            place += 1
    notes.places = place
    notes.count = 0
    for pair in range(place * place):
        notes.noted[pair] = 0


@hot
def source(marked: Record, place: int) -> int:
    """Where the card that is now in this place started."""
    seat = int(place >= held(marked, 0))
    at = marked.head[seat] + place - seat * held(marked, 0)
    return int(np.int64(marked.cards[seat, at & MASK]))


@hot
def is_noted(notes: Record, first: int, second: int, why: int) -> bool:
    return notes.noted[np.uint64(first * notes.places + second)] & why != 0


@helper
def play_marked(marked: Record, rules: Record, notes: Record, most_rounds: int) -> bool:
    """Play one round, or up to so many battles. Returns False if the game ends or loses a card.

    It never plays on past a state with equal cards on top, or past the refilling of a hand.
    """
    if notes.battles and _play_battles(marked, rules, notes, most_rounds):
        refill(marked, rules)
        return True
    earlier = marked.comparisons
    if play_round(marked, rules) != PLAYING or held(marked, 0) + held(marked, 1) < notes.places:
        return False
    stages = marked.comparisons - earlier
    for stage in range(1, stages + 1):
        up1, up2 = marked.stage[0, stage] - 1, marked.stage[1, stage] - 1
        _note(notes, marked.laid[0, up1], marked.laid[1, up2], FOUGHT)
    if marked.winner != NOBODY and rules.pickup[marked.winner] & SORTING:
        laid1 = marked.stage[0, stages]
        for i in range(laid1 + marked.stage[1, stages]):
            first = marked.laid[0, i] if i < laid1 else marked.laid[1, i - laid1]
            for j in range(i):
                second = marked.laid[0, j] if j < laid1 else marked.laid[1, j - laid1]
                _note(notes, first, second, SORTED)
    return True


@hot
def _play_battles(marked: Record, rules: Record, notes: Record, most: int) -> int:
    """As in fast/battles.py, but short of the game's end. Returns how many were played."""
    spare = min(held(marked, 0), held(marked, 1)) - max(rules.reserve, 1)
    most = min(most, in_hand(marked, 0), in_hand(marked, 1), spare)
    if max(marked.head[0], marked.head[1]) >= MAX_HEAD:
        copy_game(marked, marked)  # so that no place wraps round the ring
    # Unsigned, or numba would test each index for being negative.
    head1, head2 = u64(marked.head[0]), u64(marked.head[1])
    tail1, tail2, places = u64(marked.tail[0]), u64(marked.tail[1]), u64(notes.places)
    cards1, cards2 = marked.cards[0], marked.cards[1]
    upset_gap = u64(rules.high_start - rules.low_end)
    leaders = battle_leader(rules.pickup[0], 0) | battle_leader(rules.pickup[1], 1) << 1
    sorters = int(rules.pickup[0] & SORTING != 0) | int(rules.pickup[1] & SORTING != 0) << 1
    played = 0
    while played < most:
        place1, place2 = cards1[head1 + u64(played)], cards2[head2 + u64(played)]
        margin = np.int64(marked.card_at[place2]) - np.int64(marked.card_at[place1])
        if u64(abs(margin) - 1) >= upset_gap:
            break
        winner = np.int64(margin > 0)
        if sorters or not notes.noted[place1 * places + place2] & FOUGHT:
            _note(notes, place1, place2, FOUGHT)
            if sorters >> winner & 1:
                _note(notes, place1, place2, SORTED)
        if leaders >> winner & 1:
            place1, place2 = place2, place1
        # Write to both tails and move only the winner's.
        cards1[tail1] = cards2[tail2] = place1
        cards1[tail1 + u64(1)] = cards2[tail2 + u64(1)] = place2
        played = played + 1
        tail1 = tail1 + u64(2 - 2 * winner)
        tail2 = tail2 + u64(2 * winner)
    marked.head[0], marked.head[1] = head1 + u64(played), head2 + u64(played)
    marked.tail[0], marked.tail[1] = tail1, tail2
    marked.rounds += played
    return played


@hot
def _note(notes: Record, first: int, second: int, why: int) -> None:
    if not is_noted(notes, first, second, why):
        notes.noted[first * notes.places + second] |= why
        row = notes.compared[notes.count]
        row[0], row[1], row[2] = first, second, why
        notes.count += 1

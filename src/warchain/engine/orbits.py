"""What follows from a proved pattern's orbits: the compiled twin of `game.pattern.Pattern`.

A place's *arrivals* are the cards that it holds, repeat by repeat, and its *turn* is the number of
repeats after which they come round. A place that holds 2, 1, 3, 2, 1, 3, ... has a turn of 3, so it
holds the 1 after 1,000,000 repeats. Thus any state of the cycle is known without playing up to it.
"""

import math

import numpy as np

from warchain import limits
from warchain.engine.layout import KEY_HEAD, SPAN
from warchain.engine.marked import mark, play_marked, source
from warchain.engine.player import held
from warchain.engine.states import copy_game, key_part, store_key
from warchain.jobs.arrays import Array, Record
from warchain.jobs.compiling.jit import helper, hot

ORBITS = np.dtype(
    [
        ("cards", "i8", SPAN),  # of each orbit, one orbit after another
        # For each place: where its orbit begins in `cards`, how far along that it is, and its turn.
        *((name, "i8", SPAN) for name in ("begin", "along", "turn")),
        # For each entry of a key, in `_lessen`.
        *((name, "i8", KEY_HEAD + SPAN) for name in ("repeats", "modulus")),
    ],
    align=True,
)


@helper
def find_orbits(marked: Record, orbits: Record, pattern: int) -> int:
    """Fill in the orbits from a game at the end of its pattern. Returns the period, if it fits."""
    places = held(marked, 0) + held(marked, 1)
    period = pattern
    end = 0
    for place in range(places):
        orbits.begin[place] = -1
    for first in range(places):
        if orbits.begin[first] >= 0:
            continue
        begin, place = end, first
        while orbits.begin[place] < 0:
            orbits.begin[place] = begin
            orbits.along[place] = end - begin
            orbits.cards[end] = marked.card_at[place]
            end = end + 1
            place = source(marked, place)
        turn = _turn(orbits, begin, end - begin)
        for _ in range(begin, end):
            orbits.turn[place] = turn
            place = source(marked, place)
        factor = turn // math.gcd(turn, period // pattern)
        if period > limits.COUNT // factor:
            return 0
        period *= factor
    return period


@hot
def _turn(orbits: Record, begin: int, length: int) -> int:
    """Equal cards can bring the ranks round sooner than the cards."""
    turn, i = 1, 0
    while i < length:
        if orbits.cards[begin + i] == orbits.cards[begin + (i + turn) % length]:
            i += 1
        else:
            turn = turn + 1
            i = 0
    return turn


@hot
def _arrival(orbits: Record, place: int, repeats: int) -> int:
    return orbits.cards[orbits.begin[place] + (orbits.along[place] + repeats) % orbits.turn[place]]


@helper
def carry_back(start: Record, cycling: Record, orbits: Record, pattern: int) -> None:
    """Undo whole repeats from the pattern's start, as far as round 0 or just before."""
    copy_game(start, cycling)
    repeats = -start.rounds // pattern
    place = 0
    cycling.rounds += repeats * pattern
    for seat in range(2):
        for i in range(cycling.tail[seat]):
            cycling.cards[seat, i] = _arrival(orbits, place, repeats)
            place += 1


@helper
def find_least(
    start: Record,
    marked: Record,
    rules: Record,
    notes: Record,
    orbits: Record,
    pattern: int,
    places: Array,
    least: Array,
    halt: Array,
) -> None:
    """Store the cycle's least state, by playing the pattern once. `places` is room for a key."""
    store_key(start, least)
    mark(start, marked, notes)
    end = KEY_HEAD + notes.places
    stop = start.rounds + pattern
    while marked.rounds < stop and not halt[0]:
        excess = 0  # of the first size that differs from the least state's
        for part in range(KEY_HEAD):
            _, first, last = key_part(marked, part, False)
            excess = excess or last - first - least[part]
        if excess <= 0:
            store_key(marked, places)
            if excess:
                for i in range(KEY_HEAD + 1):
                    least[i] = places[i] if i < KEY_HEAD else SPAN
            _lessen(orbits, places, least, end, halt)
        # Until a refill, a battle takes at most one card from a hand, and none from a pile.
        play_marked(marked, rules, notes, min(max(excess, 1), stop - marked.rounds))


@helper
def _lessen(orbits: Record, places: Array, least: Array, end: int, halt: Array) -> None:
    """Lower `least` to the least key that these places hold after any number of repeats.

    The cards before entry i of the key fix that number modulo `modulus[i]`. A depth-first search
    tries each way of extending it that brings entry i its lowest card. SPAN stands for no card yet.
    """
    repeats, modulus = orbits.repeats, orbits.modulus
    i = KEY_HEAD
    is_new = True
    repeats[i], modulus[i] = 0, 1
    while i >= KEY_HEAD and not halt[0]:
        place = places[i]
        if is_new:
            turn = orbits.turn[place]
            laps = turn // math.gcd(turn, modulus[i])
            modulus[i + 1] = modulus[i] * laps
            # Division is slow, so walk along the orbit.
            at = (orbits.along[place] + repeats[i]) % turn
            stride = modulus[i] % turn
            lowest = SPAN
            for _ in range(laps):
                lowest = min(lowest, orbits.cards[orbits.begin[place] + at])
                at = at + stride - (turn if at + stride >= turn else 0)
            if lowest > least[i]:
                repeats[i] = modulus[i + 1]
            elif lowest < least[i]:
                least[i] = lowest
                if i + 1 < end:
                    least[i + 1] = SPAN  # which is lowered next, and passes this on
        is_new = False
        if repeats[i] >= modulus[i + 1] or i + 1 == end:
            i -= 1
        else:
            tried = repeats[i]
            repeats[i] += modulus[i]
            if _arrival(orbits, place, tried) == least[i]:
                i = i + 1
                is_new = True
                repeats[i] = tried

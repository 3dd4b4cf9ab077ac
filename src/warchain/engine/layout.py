"""The memory that kernels work on.

A *record* is one element of a numpy structured array. The rules are one record and a game is
another, so that each passes between kernels as a single pointer.

A player's cards lie in a *ring*: an array whose indices wrap round (`index & MASK`). The hand runs
from `head` to `split`, and the pile on to `tail`. Drawing moves `head` on, and won cards are
written at `tail`, so a round shifts no cards. The hand `5 2` with the pile `4` might be:

    ring     . . . 5 2 4 . .        head = 3, split = 5, tail = 6

A *key* is a state as one row of numbers, as `State.key` has it, padded with zeros.
"""

import numpy as np

from warchain import limits
from warchain.game.options import OPTIONS
from warchain.game.round import OUTCOMES
from warchain.game.rules import Rules, value_of
from warchain.jobs.arrays import whole_lines

P1, P2, DRAW, LOOP, UNDECIDED = range(len(OUTCOMES))
PLAYING, PAUSED = -1, -2  # in place of an outcome
NOBODY = -1  # in place of a round's winner

SPAN = 1 << limits.CARDS.bit_length()  # more than any number of cards
RING = 4 * SPAN
MASK = RING - 1
MAX_HEAD = SPAN  # how far along its ring a hand may run before it is moved back

KEY = np.uint16
KEY_HEAD = 4  # the sizes with which a key starts

# In a chain, cards that have been shuffled but not yet drawn form a *packet*.
TAG = 1 << limits.CHAIN_CARDS.bit_length()  # in a ring, card // TAG numbers its packet, or is 0
JOINED = 1 << 15  # on a card in a key: the next card is in the same packet
NO_TOSS, TOSS_SHUFFLED, TOSS_KEPT = range(3)  # how the shuffle chance fell in a round

INTERLEAVED = 4  # games that are played at once, a step of each in turn; more crowd the cache

# fast/windows.py defines these terms.
LANES = 8  # flips in a window
_ROWS = 3 ** (LANES + 1) // 2  # at most: the ways in which up to so many can compare
NO_WINDOWS, PLAIN, COINS, GENERAL = range(4)  # GENERAL is for sorting, tosses, upsets, reserves
SORTED_KINDS = 2 * LANES  # the most different cards that a window can sort


def bits(option: str, *values: str) -> int:
    """Each named value of an option is one bit, so `rules.short & bits(...)` tests for several.

    >>> bits("short", "lose"), bits("short", "draw", "last-card")
    (1, 6)
    """
    return sum(1 << OPTIONS[option].values.index(value) for value in values)


WEIGHTED = 1 << len(OPTIONS["strategy"].values)  # the bit of a user's own strategy
CHOSEN = 2 * WEIGHTED  # in place of a pick-up order or a strategy: the player chooses each time

RULES = np.dtype(
    [
        # The rows of the table of windows. They come first, so as to start a line of the cache.
        ("orders", "u1", _ROWS * 2 * LANES),  # the cards that the players win
        ("counts", "u1", _ROWS * 8),  # to add to the game's `COUNTERS`
        ("wars", "u1", _ROWS * LANES),  # how many there are of each depth
        # Each option under its own name, with two entries if each player has a value.
        *((name.replace("-", "_"), "i8", np.shape(value_of(Rules(), name))) for name in OPTIONS),
        # What follows from them.
        ("tosses", "i8"),  # whether the shuffle chance lies strictly between 0 and 1
        ("toss_below", "u8"),  # that chance, times 2**64
        ("piles", "i8"),
        ("reserve", "i8"),  # cards that windows and battles must leave each player
        ("low_end", "i8"),  # cards below this beat...
        ("high_start", "i8"),  # ...cards from this one up
        ("worth", "i8", (2, SPAN)),  # of each card, to each player's strategy
        ("threshold", "i8", 2),  # of a weighted strategy
        ("counts_losses", "i8"),  # whether to count face-down cards lost
        ("ranks", "u2", SPAN),  # of each card
        # Which shortcuts are on.
        ("may_loop", "i8"),  # whether to look for repeats
        ("battles", "i8"),
        ("most_drawn", "i8"),  # from each hand in a round of fast/draws.py; 0 if that is off
        ("kinds", "i8"),  # of card
        ("windows", "i8"),  # their kind; with none, the rest is not filled in
        # The rest of the table of windows, as fast/window_table.py fills it.
        ("sorts", "i8"),  # whether a window sorts its own pots
        ("coins", "i8"),  # whether a coin orders each won pair
        ("pots", "u1", _ROWS),  # a last pot to order or count: twice its size, plus its winner
        ("rows", "u2", 4**LANES),  # by code; in row 0 no round finishes
    ],
    align=True,
)

# A window adds a row of its table to all of these at once, so they lie side by side.
COUNTERS = [
    ("head", "i8", 2),
    ("split", "i8", 2),
    ("rounds", "i8"),
    ("comparisons", "i8"),
    ("tail", "i8", 2),
]
HEAD, SPLIT, ROUNDS, COMPARISONS, TAIL = 0, 2, 4, 5, 6  # their places in such a row

_PROGRESS = [
    ("stop", "i8"),  # the round that shortcuts must not pass
    ("check_from", "i8"),  # the round from which they must heed `stop` and `watched`
    ("watched", "i8", 3),  # the hash of the saved state
    ("flips", "i8"),
    ("pot", "i8"),  # from the last window, as in `pots`
    ("counted_head", "i8"),  # P1's head when the flips were last counted
    ("pause", "i8"),  # the round from which saving a state hands the game back to the caller
    ("number", "i8"),  # in its batch
]
_CHANCE = [  # as in `Stream`
    *((name, "u8") for name in ("stream", "coin_stream", "coins")),
    *((name, "i8") for name in ("coins_left", "coin_halves", "events")),
]
_CARDS = [
    ("cards", "u2", (2, RING)),
    # The last general round: each player's cards as laid, where each stage's begin, and who won.
    ("laid", "u2", (2, RING)),
    ("stage", "i4", (2, RING)),
    ("winner", "i8"),
    ("lifted", "i8", 2),  # the stage whose face-up card was picked up ahead of the rest, or -1
    ("lost", "i8", (2, 2)),  # each player's face-down cards lost, and the sum of their ranks
    # In a marked game the rings hold the places where the cards started, and this the cards.
    ("marked", "i8"),
    ("card_at", "u2", SPAN),
    ("counts", "i4", (2, SPAN)),  # of each card in each hand, within fast/draws.py
]
_BRANCHING = [  # see branching.py
    ("exploring", "i8"),  # whether to branch, in place of drawing from the stream
    ("tags", "i8"),  # packets numbered so far
    ("branchings", "i8"),  # met so far in this round
    ("toss", "i8"),
    ("numerator", "i8"),  # the probability of this way, the toss aside
    ("denominator", "i8"),  # 0 after an overflow
    ("taken", "i4", SPAN),  # the branch taken at each branching
    ("offered", "i4", SPAN),  # and how many there were
    ("choices", "i8"),  # made by a player so far in this round
    ("chosen", "i8", (TAG, 3)),  # each one's branching, and the numerator and denominator before it
]
GAME = whole_lines([*COUNTERS, *_PROGRESS, *_CHANCE, *_CARDS, *_BRANCHING])

# How a game ended. The last three are for loops: `pattern` is the length of the pattern that proved
# one, or 0. A loop has no length, and its `rounds` is a rough measure of what its proof cost.
_ENDING = ("outcome", "rounds", "comparisons", "flips", "entry", "period", "pattern")
ENDING = np.dtype([(name, "i8") for name in _ENDING], align=True)

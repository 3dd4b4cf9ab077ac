"""The memory that kernels work on.

Rules and games are fixed-size records, so that each passes between kernels as one pointer.
"""

from typing import Any

import numpy as np

from warchain import limits
from warchain.game import options
from warchain.game.round import OUTCOMES

P1, P2, DRAW, LOOP, UNDECIDED = range(len(OUTCOMES))
PLAYING, PAUSED = -1, -2

# As an argument, a bare constant would make numba compile the callee once more, just for it.
ONE: Any = np.int64(1)
FALSE: Any = np.False_
TRUE: Any = np.True_

LEAD_P1, LEAD_P2, LEAD_WINNER, LEAD_LOSER, HIGH, LOW, SHUFFLED, PACKETS = range(8)
PAIRS, PILES, GROUPS, BLOCKS = range(len(options.LAYOUTS))  # GROUPS is `--layout packets`
LOSE, SHORT_DRAW, LAST_CARD, SHRINK, REUSE = range(len(options.SHORTS))
NO_DISCARD, SHUFFLE_PILE, REVERSE_PILE = range(len(options.DISCARDS))
NO_FAULT, WAR_LOST, FACE_DOWN_LOST, TIED_LOST, DRAW_TO_P2 = range(len(options.FAULTS))
WHEN_OUT, ALWAYS, NEVER = range(3)  # after these, strong and weak strategies take turns
NO_STRATEGY = options.STRATEGIES.index("none")
WEIGHTED = len(options.STRATEGIES)  # a user's own

SPAN = 1 << limits.CARDS.bit_length()  # more than any number of cards
RING = 4 * SPAN
MASK = RING - 1

# In a chain, a card's upper bits tag the packet it lies in; 0 means that its place is known.
TAG = 1 << limits.CHAIN_CARDS.bit_length()
NO_TOSS, TOSS_SHUFFLED, TOSS_KEPT = range(3)

# A key is a state as one row, as `State.key` has it, padded with zeros.
KEY = np.uint16
KEY_HEAD = 4
JOINED = 1 << 15  # on a card in a key: the next card is in the same packet

LANES = 8  # flips in a window
NO_WINDOWS, PLAIN, COINS, GENERAL = range(4)  # GENERAL is for sorting, tosses and upsets
SORTED_KINDS = 2 * LANES  # the most different cards that a window can sort
FLIGHT = 8  # games that are stepped in turn
RUNWAY = SPAN  # how far along its ring a hand may run before it is moved back

# Facts about a class of deals: how many it has, 2 if it stands for its mirror image too or else 1,
# its place in the census, and the cards of the top rank that it deals to P1.
MEMBERS, IMAGES, NUMBER, TOPS = range(4)

RULES = np.dtype(
    [
        ("face_down", "i8"),
        ("pickup", "i8", 2),
        ("layout", "i8"),
        ("newest_first", "i8"),
        ("tosses", "i8"),  # whether the shuffle chance is above 0
        ("toss_below", "u8"),  # that chance, times 2**64
        ("short", "i8"),
        ("discard", "i8"),
        ("strategy", "i8", 2),
        ("fault", "i8"),
        ("piles", "i8"),
        ("low_end", "i8"),  # cards below this beat...
        ("high_start", "i8"),  # ...cards from this one up
        ("worth", "i8", (2, SPAN)),  # of each card, to each player's strategy
        ("may_loop", "i8"),  # false if every round has something random in it
        ("first_proof", "i8"),  # the round from which to try proving a loop by its pattern
        ("windows", "i8"),  # their kind; with none, the rest is not filled in
        ("sorts", "i8"),  # whether a window sorts its own pots
        ("coins", "i8"),  # whether a coin orders each won pair
        ("pots", "u1", 3**LANES),  # a last pot to order or count: twice its size, plus its winner
        ("ternary", "u2", 2**LANES),  # a mask's bits, read as digits in base three
        ("counts", "u1", 3**LANES * 8),  # to add to the game's first eight counters
        ("orders", "u1", 3**LANES * 4 * LANES),  # the lanes that each player wins, P1's first
        ("threshold", "i8", 2),  # of a weighted strategy
        ("counts_losses", "i8"),  # whether to count face-down cards lost
        ("ranks", "u2", SPAN),  # of each card
    ],
    align=True,
)

GAME = np.dtype(
    [
        # Each player's cards lie in a ring: the hand from head to split, the pile on to tail.
        ("head", "i8", 2),
        ("split", "i8", 2),
        ("rounds", "i8"),
        ("comparisons", "i8"),
        ("tail", "i8", 2),
        ("stop", "i8"),  # the round that windows must not pass
        ("wary", "i8"),  # the round from which they must heed `stop` and `watched`
        ("watched", "i8", 3),  # the state hasher: the two top cards, and how many P1 holds
        ("flips", "i8"),
        ("pot", "i8"),  # from the last window, as in `pots`
        ("boarded", "i8"),  # P1's head when the flips were last counted
        ("pause", "i8"),  # the round from which a save hands the game back to the caller
        ("number", "i8"),  # in its batch
        ("stream", "u8"),  # these six are as in `Stream`
        ("coin_stream", "u8"),
        ("coins", "u8"),
        ("coins_left", "i8"),
        ("coin_halves", "i8"),
        ("events", "i8"),
        ("cards", "u2", (2, RING)),
        # The table: each player's cards as laid, and where each stage's begin.
        ("laid", "u2", (2, RING)),
        ("stage", "i4", (2, RING)),
        # In a marked game the rings hold the places where the cards started.
        ("marked", "i8"),
        ("card_at", "u2", SPAN),
        # A chain explores every way that a round can go, in place of drawing from the stream.
        ("exploring", "i8"),
        ("tags", "i8"),
        ("forks", "i8"),  # met so far in this round
        ("toss", "i8"),
        ("numerator", "i8"),  # the probability of this way, the toss aside
        ("denominator", "i8"),  # 0 after an overflow
        ("taken", "i4", SPAN),  # at each fork
        ("offered", "i4", SPAN),
        ("lost", "i8", (2, 2)),  # each player's face-down cards lost, and the sum of their ranks
    ],
    align=True,
)

# How a game ended. Lengths are of the rounds played; the last three are for loops, and `pattern`
# is the length of the pattern that proved one, or 0.
ENDING = np.dtype(
    [
        (name, "i8")
        for name in ("outcome", "rounds", "comparisons", "flips", "entry", "period", "pattern")
    ],
    align=True,
)

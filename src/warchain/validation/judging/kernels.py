"""Following games one round at a time, to see which rules each of them calls on.

A game's *events* are bits, one for each thing that happened in it. With one card face down,
`5 2 9 7 / 5 3 4 7` has a `WAR` over the fives, and then the sevens tie with P2 out of cards, so
its events are `WAR | ONE_SHORT`. No shortcut is used, so no table has to be filled for the rules.
"""

import numpy as np

from warchain.engine.layout import LOOP, PLAYING, SPAN, UNDECIDED
from warchain.engine.player import held, in_hand
from warchain.engine.round import play_round
from warchain.engine.states import copy_game, is_watched, load_key, repeats, watch
from warchain.support.arrays import Array
from warchain.support.jit import kernel

# A round whose first cards tie is a WAR only if it is none of the next three. LONG is for a game
# that loops or meets a cap, and is set by the callers.
WAR, DOUBLE_WAR, ONE_SHORT, BOTH_SHORT, LONG = 1, 2, 4, 8, 16

# A loop's `rounds` are enough for a state to recur. `completed` leaves out a round that the game's
# end cut short.
_FOLLOWED = ("outcome", "rounds", "comparisons", "flips", "completed", "events")
FOLLOWED = np.dtype([(name, "i8") for name in _FOLLOWED], align=True)

_UNSET = -2  # in place of a round's winner


@kernel
def follow_games(
    rule_records: Array,
    games: Array,
    starts: Array,
    seeds: Array,
    extremes: Array,
    stops: Array,
    found: Array,
) -> None:
    """Play each start until it ends, repeats a saved state, or has had its `stops` rounds.

    The starts may be of different decks: `extremes` has each one's `low_end` and `high_start`.
    """
    rules, game, saved = rule_records[0], games[0], games[1]
    for i in range(len(starts)):
        rules.low_end = extremes[i, 0] if rules.low_beats_high else 0
        rules.high_start = extremes[i, 1] if rules.low_beats_high else SPAN
        load_key(game, starts[i], seeds[i])
        outcome, events, save_at, unfinished = PLAYING, 0, 0, False
        while outcome == PLAYING and game.rounds < stops[i]:
            if game.rounds == save_at:
                copy_game(game, saved)
                watch(game)
                save_at = 2 * save_at + 8
            held1 = in_hand(game, 0) if rules.one_pass else held(game, 0)
            held2 = in_hand(game, 1) if rules.one_pass else held(game, 1)
            compared, game.winner = game.comparisons, _UNSET
            outcome = play_round(game, rules)
            if game.laid[0, 0] == game.laid[1, 0]:
                unfinished = game.winner == _UNSET
                ties = game.comparisons - compared - 1 + unfinished
                need = 1 + ties * (rules.face_down + 1)
                special = DOUBLE_WAR if ties > 1 else 0
                if min(held1, held2) < need:
                    special |= BOTH_SHORT if max(held1, held2) < need else ONE_SHORT
                events |= special if special else WAR
            if outcome == PLAYING and is_watched(game) and repeats(game, saved):
                outcome = LOOP
        ending = found[i]
        ending.outcome = UNDECIDED if outcome == PLAYING else outcome
        ending.rounds, ending.comparisons, ending.flips = game.rounds, game.comparisons, game.flips
        ending.completed, ending.events = game.rounds - unfinished, events

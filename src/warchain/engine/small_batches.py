"""Playing a few short games by the plain definition, sooner than wait for the compiler."""

from functools import lru_cache

from warchain import limits
from warchain.engine.encode import decode_state, encode_state
from warchain.engine.endings import play_games
from warchain.game.round import OUTCOMES, Round
from warchain.game.state import State
from warchain.game.variant import Variant
from warchain.game.whole_game import play_out
from warchain.support import uncompiled
from warchain.support.arrays import Array

_ROUND_SECONDS, _KNOWN_ROUND_SECONDS = 30e-6, 3e-6
_MOST_CARDS = 104  # every state of a game is remembered


def expect_games(games: int, variant: Variant) -> None:
    """Spend nothing on the first games of a job that will need the kernels anyway."""
    seconds = games * (variant.deck.cards / 3) ** 2 * _ROUND_SECONDS
    if seconds > uncompiled.allowance:
        uncompiled.affords(seconds)


def play_small(
    variant: Variant, max_rounds: int, *, deals: Array, seeds: Array, endings: Array, cycles: Array
) -> bool:
    """Fill in what `play_games` would, unless that is compiled or the games prove too long."""
    if variant.deck.cards > _MOST_CARDS or not play_games.is_needless(len(deals) * _ROUND_SECONDS):
        return False
    known = None if variant.rules.random else _known_rounds(variant)
    # From the first proof on, the kernel may know of a loop before any state recurs.
    most_rounds = min(max_rounds, limits.FIRST_PROOF - 1)
    for row, (key, seed) in enumerate(zip(deals, seeds.tolist(), strict=False)):
        remembered = len(known or ())
        ending = play_out(decode_state(key), variant, seed, most_rounds, known)
        entry, period = ending.entry or 0, ending.period or 0
        rounds = ending.rounds or entry + period
        new = rounds if known is None else len(known) - remembered
        unsettled = ending.outcome == "undecided" and most_rounds < max_rounds
        if (
            not uncompiled.affords(new * _ROUND_SECONDS + rounds * _KNOWN_ROUND_SECONDS)
            or unsettled
        ):
            return False
        lengths = rounds, ending.comparisons or 0, ending.flips or 0
        endings[row] = OUTCOMES.index(ending.outcome), *lengths, entry, period, 0
        if ending.least and len(cycles):
            cycles[row] = encode_state(ending.least, variant)
    return True


@lru_cache(1)
def _known_rounds(variant: Variant) -> dict[State, Round]:
    return {}

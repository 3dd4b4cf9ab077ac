"""A whole game, straight from the definition: play rounds and remember every state."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from warchain.game.chance import Randomness, Stream
from warchain.game.round import OUTCOMES, Round, play_round
from warchain.game.state import State
from warchain.game.variant import Variant

PlayRound = Callable[[State, Variant, Randomness], Round]


class Ending(NamedTuple):
    """Lengths are None for a loop, and the last three are None for anything else."""

    outcome: str
    rounds: int | None = None
    comparisons: int | None = None
    flips: int | None = None
    entry: int | None = None
    period: int | None = None
    least: State | None = None  # the state on the cycle with the least key


def rounds_of(
    state: State, variant: Variant, chance: Randomness, play: PlayRound = play_round
) -> Iterator[Round]:
    """Every round of the game, without end if it loops."""
    while True:
        played = play(state, variant, chance)
        yield played
        if played.outcome:
            return
        state = played.after


def cards_won(start: State, variant: Variant, max_rounds: int) -> tuple[int, int]:
    """How many cards P1 and P2 have set aside when a game of one pass stops."""
    *_, last = islice(rounds_of(start, variant, Stream(0)), max_rounds)
    return len(last.after.piles[0]), len(last.after.piles[1])


def face_down_lost(rounds: Iterable[Round]) -> tuple[list[int], list[int]]:
    """The face-down cards that P1 and P2 lose. The game's loser loses a round left unfinished."""
    lost: tuple[list[int], list[int]] = [], []
    for played in rounds:
        if played.outcome != "draw":
            winner = OUTCOMES.index(played.outcome) if played.outcome else played.winner
            loser = 0 if winner else 1
            lost[loser].extend(card for stage in played.stages for card in stage[loser].down)
    return lost


def play_out(
    start: State, variant: Variant, seed: int, max_rounds: int, play: PlayRound = play_round
) -> Ending:
    """How the game ends. It loops if a state recurs within `max_rounds` rounds."""
    stream = Stream(seed)
    seen = {start: 0}
    rounds = comparisons = flips = events = 0
    for played in islice(rounds_of(start, variant, stream, play), max_rounds):
        rounds += 1
        comparisons += len(played.stages)
        flips += played.flips
        if played.outcome:
            return Ending(played.outcome, rounds, comparisons, flips)
        if stream.events != events:  # a repeat across something random proves nothing
            events = stream.events
            seen.clear()
        entry = seen.setdefault(played.after, rounds)
        if entry < rounds:
            least = min((state for state, at in seen.items() if at >= entry), key=State.key)
            return Ending("loop", entry=entry, period=rounds - entry, least=least)
    return Ending("undecided", rounds, comparisons, flips)

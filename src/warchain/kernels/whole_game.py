"""The compiled twin of `game.whole_game`, in constant memory.

`halt` is a flag that another thread raises to abandon the work; results then mean nothing.
"""

from warchain.kernels.jit import kernel, pasted
from warchain.kernels.player import held
from warchain.kernels.quick import play_quickly
from warchain.kernels.records import FALSE, LOOP, PLAYING, UNDECIDED, Array, Record
from warchain.kernels.round import play_round
from warchain.kernels.states import (
    NO_HASH,
    copy_game,
    hash_game,
    load_key,
    precedes,
    repeats,
    store_key,
)

_HEED_HALT = 1 << 20  # rounds between two looks at the flag
_STRIDE = 64


@kernel
def play_games(
    rule_records: Array,
    games: Array,
    starts: Array,
    seeds: Array,
    max_rounds: int,
    describe_loops: bool,
    endings: Array,
    cycles: Array,
    halt: Array,
) -> None:
    """Play a game from each start. Describing a loop adds its entry and its least state."""
    rules, game, saved, start = rule_records[0], games[0], games[1], games[2]
    for i in range(len(starts)):
        ending = endings[i]
        load_key(game, starts[i], seeds[i])
        ending.outcome = find_ending(game, saved, rules, max_rounds, halt)
        ending.rounds, ending.comparisons, ending.flips = game.rounds, game.comparisons, game.flips
        ending.entry = ending.period = 0
        late = game.rounds > max_rounds
        if ending.outcome == LOOP:
            ending.period = game.rounds - saved.rounds
            if describe_loops:
                find_least(game, rules, ending.period, cycles[i], FALSE, halt)
            if describe_loops or late:
                load_key(start, starts[i], seeds[i])
                ending.entry = _find_entry(start, game, saved, rules, ending.period, halt)
                late = ending.entry + ending.period > max_rounds
        if late or ending.outcome == UNDECIDED:
            ending.outcome = UNDECIDED
            ending.rounds, ending.entry, ending.period = max_rounds, 0, 0
            if describe_loops:
                load_key(game, starts[i], seeds[i])
                _advance(game, rules, max_rounds, halt)
                ending.comparisons, ending.flips = game.comparisons, game.flips
        if halt[0]:
            return


@pasted
def find_ending(game: Record, saved: Record, rules: Record, max_rounds: int, halt: Array) -> int:
    """Play on, looking for a repeat by Brent's method. After a loop, `saved` is one period back.

    A state that recurs within `max_rounds` is always found. That can take up to twice as many
    rounds, so the caller must judge an outcome that comes late.
    """
    # Most games that end at all do so within about (cards / 2) ** 2 rounds: look only after that.
    save_at = min(((held(game, 0) + held(game, 1)) // 2) ** 2, max_rounds)
    watched = NO_HASH
    while True:
        stop = min(save_at, game.rounds + _HEED_HALT)
        outcome = play_quickly(game, rules, stop, watched)
        if outcome != PLAYING:
            return outcome
        if hash_game(game) == watched and repeats(game, saved):
            return LOOP
        if halt[0] or (game.rounds > max_rounds and game.events != saved.events):
            return UNDECIDED
        if game.rounds == save_at:
            if save_at > max_rounds:
                return UNDECIDED
            save_at = 2 * save_at if save_at == max_rounds else min(2 * save_at, max_rounds)
            copy_game(game, saved)
            watched = hash_game(game)
        outcome = play_round(game, rules)
        if outcome != PLAYING:
            return outcome


@pasted
def find_least(
    game: Record, rules: Record, period: int, least: Array, swapped: bool, halt: Array
) -> None:
    """Go once round the cycle that the game is on, and store its least state."""
    store_key(game, least, swapped)
    for _ in range(period - 1):
        _advance(game, rules, game.rounds + 1, halt)
        if precedes(game, least, swapped):
            store_key(game, least, swapped)
        if halt[0]:
            return


@pasted
def _find_entry(
    start: Record, ahead: Record, behind: Record, rules: Record, period: int, halt: Array
) -> int:
    """Two copies of the game, a period apart, first meet at the entry: stride, then step."""
    passed = start.rounds
    for stride in (_STRIDE, 1):
        copy_game(start, behind)
        _advance(behind, rules, passed, halt)
        copy_game(behind, ahead)
        _advance(ahead, rules, passed + period, halt)
        while not (repeats(ahead, behind) or halt[0]):
            passed = behind.rounds
            _advance(behind, rules, passed + stride, halt)
            _advance(ahead, rules, passed + stride + period, halt)
    return behind.rounds


@pasted
def _advance(game: Record, rules: Record, stop: int, halt: Array) -> None:
    """Play up to round `stop` of a game that is known to last that long."""
    while game.rounds < stop and not halt[0]:
        play_quickly(game, rules, min(stop, game.rounds + _HEED_HALT), NO_HASH)
        if game.rounds < stop:
            play_round(game, rules)

"""Proving a loop from a pattern that must repeat: the compiled twin of `game.pattern.find_pattern`.

That module defines *place*, *pattern* and *orbit*. A `marked` copy of the game is played. Whenever
the hands have their old sizes again, its rings spell out the permutation, and every comparison made
so far is tried along its orbits. `5 2 / 1 4 3` is marked `0 1 / 2 3 4`, and two rounds of
`--pickup winner` make that `0 2 / 4 3 1`. So the comparison of places 0 and 2 is tried at 0 and 4,
and then at 0 and 1.
"""

from warchain.engine.marked import SORTED, is_noted, mark, play_marked, source
from warchain.engine.round import beats
from warchain.engine.states import is_tie, same_sizes
from warchain.jobs.arrays import Array, Record
from warchain.jobs.compiling.jit import helper, hot


@helper
def find_pattern(
    game: Record, marked: Record, rules: Record, notes: Record, most_rounds: int, halt: Array
) -> int:
    """The rounds of the shortest pattern that repeats for ever from here, or 0 if none is found.

    `marked` is left at the pattern's end.
    """
    mark(game, marked, notes)
    stop = game.rounds + most_rounds
    failed = 0
    from_tie = is_tie(game)  # a pattern that starts with a tie can end only just before one
    while marked.rounds < stop and not halt[0]:
        if not play_marked(marked, rules, notes, stop - marked.rounds if from_tie else 1):
            return 0
        if same_sizes(marked, game):
            failed = _failing(marked, rules, notes, failed)
            if failed < 0:
                return marked.rounds - game.rounds
    return 0


@helper
def _failing(marked: Record, rules: Record, notes: Record, likeliest: int) -> int:
    """The number of a comparison whose result changes along the orbits, or -1 if none does.

    Each is followed only as far as the next pair that is noted, which is followed in its turn.
    """
    for number in range(likeliest, likeliest + notes.count):
        at = number if number < notes.count else number - notes.count
        row = notes.compared[at]
        first, second, why = row[0], row[1], row[2]
        result = _result(marked.card_at[first], marked.card_at[second], why, rules)
        while True:
            first, second = source(marked, first), source(marked, second)
            if _result(marked.card_at[first], marked.card_at[second], why, rules) != result:
                return at
            if is_noted(notes, first, second, why):
                break
    return -1


@hot
def _result(card: int, other: int, why: int, rules: Record) -> int:
    if card == other:
        return 0
    return 1 if (card > other if why == SORTED else beats(card, other, rules)) else -1

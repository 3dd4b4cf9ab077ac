"""Playing a batch of games to their endings."""

from warchain.kernels.jit import kernel, pasted
from warchain.kernels.pattern import prove_loop
from warchain.kernels.records import FALSE, LOOP, PLAYING, UNDECIDED, Array, Record
from warchain.kernels.states import copy_game, load_key, store_key
from warchain.kernels.whole_game import advance, find_ending, find_entry, find_least

# How much to find out about each game. Each level adds to the one before.
COUNTS, ENTRIES, CYCLES = range(3)

_PROOF_SHARE = 32  # a proof's rounds are slow, so it gets one for so many played


@kernel
def play_games(
    rule_records: Array,
    games: Array,
    proofs: Array,
    starts: Array,
    seeds: Array,
    max_rounds: int,
    detail: int,
    endings: Array,
    cycles: Array,
    halt: Array,
) -> None:
    """Play a game from each start.

    A row of `cycles` gets the loop's least state or, if a pattern proved it, a state on it.
    """
    rules, proof = rule_records[0], proofs[0]
    game, saved, start, marked = games[0], games[1], games[2], games[3]
    for i in range(len(starts)):
        ending = endings[i]
        ending.entry = ending.period = ending.pattern = 0
        load_key(game, starts[i], seeds[i])
        ending.outcome, pause = PLAYING, rules.first_proof
        while ending.outcome == PLAYING:
            ending.outcome = find_ending(game, saved, rules, max_rounds, pause, halt)
            if ending.outcome == PLAYING:
                pause = game.rounds + 1
                ending.period = prove_loop(game, marked, rules, proof, pause // _PROOF_SHARE + 1)
                if ending.period:
                    ending.outcome, ending.pattern = LOOP, proof.rounds
        ending.rounds, ending.comparisons, ending.flips = game.rounds, game.comparisons, game.flips
        late = game.rounds > max_rounds

        if ending.outcome == LOOP and not ending.pattern:
            ending.period = game.rounds - saved.rounds
        if ending.outcome == LOOP and (detail >= ENTRIES or late):
            if detail == CYCLES and ending.pattern:
                store_key(game, cycles[i], FALSE)
            elif detail == CYCLES:
                find_least(game, rules, ending.period, cycles[i], FALSE, halt)
            load_key(start, starts[i], seeds[i])
            if ending.pattern:
                ending.entry = _bisect_entry(start, game, marked, rules, proof, ending, halt)
            else:
                ending.entry = find_entry(start, game, saved, rules, ending.period, halt)
                late = ending.entry + ending.period > max_rounds
        if late or ending.outcome == UNDECIDED:
            ending.outcome = UNDECIDED
            ending.rounds, ending.entry, ending.period = max_rounds, 0, 0
            if detail >= ENTRIES:
                load_key(game, starts[i], seeds[i])
                advance(game, rules, max_rounds, halt)
                ending.comparisons, ending.flips = game.comparisons, game.flips
        if halt[0]:
            return


@pasted
def _bisect_entry(
    before: Record,
    game: Record,
    marked: Record,
    rules: Record,
    proof: Record,
    ending: Record,
    halt: Array,
) -> int:
    """The first round from which the pattern is proved. `before` starts as the deal."""
    low, high = before.rounds, ending.rounds
    while low < high and not halt[0]:
        middle = (low + high) // 2
        copy_game(before, game)
        advance(game, rules, middle, halt)
        if prove_loop(game, marked, rules, proof, ending.pattern):
            high = middle
        else:
            low = middle + 1
            copy_game(game, before)
    return low

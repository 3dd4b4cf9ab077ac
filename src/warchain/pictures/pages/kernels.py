"""Playing many rounds only to see where they lead.

A *key* is a state as one row of numbers. One round takes the key of `3 1 / 2` to that of `1 3 2 /`.
"""

from warchain.engine.round import play_round
from warchain.engine.states import load_key, store_key
from warchain.support.arrays import Array
from warchain.support.jit import kernel


@kernel
def start_game(games: Array, key: Array, seeds: Array) -> None:
    load_key(games[0], key, seeds[0])


@kernel
def play_on(rule_records: Array, games: Array, rounds: int, key: Array) -> None:
    """Play so many rounds, which the game must outlast, and leave its state in `key`."""
    for _ in range(rounds):
        play_round(games[0], rule_records[0])
    store_key(games[0], key)

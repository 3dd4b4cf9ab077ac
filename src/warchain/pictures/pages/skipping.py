"""Going straight to a late round of a game."""

import numpy as np

from warchain.engine.encode import blank_games, decode_state, encode_rules, encode_state
from warchain.engine.layout import bits
from warchain.game.chance import Stream
from warchain.game.setup import Setup
from warchain.game.state import State
from warchain.pictures.pages.kernels import play_on, start_game

_AT_ONCE = 1_000_000  # rounds, so that Ctrl-C is heeded


class _Resumed(Stream):
    """A stream that goes on from where a kernel left it."""

    def __init__(self, seed: int, game: np.void) -> None:
        super().__init__(seed)
        self._state = int(game["stream"])
        self._coins = 32 * int(game["coin_halves"]) - int(game["coins_left"])


def skip(setup: Setup, seed: int, rounds: int) -> tuple[State, Stream]:
    """The state and the stream after one round or more, which the game must outlast."""
    records, games = encode_rules(setup.variant).copy(), blank_games(1)
    if setup.variant.rules.strategy == ("never", "never"):
        # The kernels may do without such piles, but a page shows them.
        records["piles"], records["strategy"] = True, bits("strategy", "never")
    key = encode_state(setup.start, setup.variant)
    start_game(games, key, np.array([seed], np.uint64))
    for done in range(0, rounds, _AT_ONCE):
        play_on(records, games, min(_AT_ONCE, rounds - done), key)
    return decode_state(key), _Resumed(seed, games[0])

"""Going straight to a late round of a game."""

from functools import partial

import numpy as np

from warchain.engine.encode import blank_games, encode_rules, encode_state, state_of
from warchain.engine.layout import bits
from warchain.engine.recording import plans_to, record
from warchain.game.chance import Stream
from warchain.game.setup import Setup
from warchain.game.state import State
from warchain.jobs.chunks import until_interrupted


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
    starts = encode_state(setup.start, setup.variant)[np.newaxis]
    seeds = np.array([seed], np.uint64)
    until_interrupted(partial(record, records, games, starts, seeds, plans_to(rounds, 1)))
    return state_of(games[0]), _Resumed(seed, games[0])

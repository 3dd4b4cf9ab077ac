"""Catching a step that draws from Python's or numpy's global generator, and not from `chance`.

Playing a round again can miss such a draw, which may come out the same. The generator's state
cannot stay the same. Reading it takes longer than most rounds do, so it is read once a batch.
"""

import pickle
import random
import site
import sys
import sysconfig
import threading
import traceback
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path

import numpy as np

from warchain.custom.chance import Choice

_BATCH = 200  # rounds
# Where the code lives that is not the user's: Python's, that of installed packages, and ours.
_LIBRARIES = (
    "<frozen ",
    sysconfig.get_path("stdlib"),
    *site.getsitepackages(),
    site.getusersitepackages(),
    str(Path(__file__).parents[1]),
)


class GeneratorWatch:
    """Finds out whether a step moves a global generator. `replay` plays a round again."""

    def __init__(self, replay: Callable[[Hashable, Sequence[Choice]], object]) -> None:
        self._replay = replay
        self._rounds: list[tuple[Hashable, Sequence[Choice]]] = []
        self._before: object = None
        self._had_company = False

    def before_round(self) -> None:
        if not self._rounds:
            self._had_company, self._before = _user_thread_runs(), _positions()

    def add(self, state: Hashable, way: Sequence[Choice]) -> bool:
        """Note a round that was played, and say whether it is time to ask for `culprits`."""
        self._rounds.append((state, way))
        return len(self._rounds) >= _BATCH

    def culprits(self) -> list[Hashable] | None:
        """None if the step moved no generator since the last call, or else the states that show it.

        There may be no such state: a step that remembers its draws makes none in a replay.
        """
        rounds, self._rounds = self._rounds, []
        if not rounds or _positions() == self._before:
            return None
        has_company = self._had_company or _user_thread_runs()
        blamed = [state for state, way in rounds if all(self._moves(state, way) for _ in range(3))]
        # Another thread may have moved it, and then a step is blamed only if it does so each time.
        return None if has_company and not blamed else blamed

    def _moves(self, state: Hashable, way: Sequence[Choice]) -> bool:
        # A step that seeds a generator would otherwise leave it just where it left it last time.
        random.random()
        np.random.random()
        before = _positions()
        self._replay(state, way)
        return _positions() != before


def _positions() -> tuple[object, bytes]:
    return random.getstate(), pickle.dumps(np.random.get_state(legacy=False))


def _user_thread_runs() -> bool:
    """Whether another thread is in the user's code. A notebook's threads, and ours, are not."""
    tops = sys._current_frames()
    return any(
        not frame.f_code.co_filename.startswith(_LIBRARIES)
        for thread in threading.enumerate()
        if thread is not threading.current_thread() and thread.ident in tops
        for frame, _ in traceback.walk_stack(tops[thread.ident])
    )

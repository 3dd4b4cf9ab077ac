"""Which cycle a state leads to, if any. A back end finds many deals in the same few states."""

import secrets
import threading

import numpy as np

from warchain import limits
from warchain.engine.batches import Batch, BatchPlayer
from warchain.engine.endings import COUNTS, LEAST
from warchain.engine.layout import KEY, KEY_HEAD, LOOP
from warchain.game.variant import Variant
from warchain.jobs.arrays import Array
from warchain.jobs.compiling.modes import Mode
from warchain.odds.census.counts import News
from warchain.odds.census.state_table import StateTable, mirror_images

NO_CYCLE = -1
_MOST_CARDS = 1 << 26  # in the states remembered


class CycleMemo:
    """The engine plays on from each state once, and the cycles that it finds are numbered.

    Unless the memo `names_cycles`, every cycle is number 0. Once `halt` is raised its answers mean
    nothing, and it learns nothing.
    """

    def __init__(self, variant: Variant, names_cycles: bool, mode: Mode) -> None:
        self.mode = mode
        self.detail = LEAST if names_cycles else COUNTS  # that it needs of a game
        self._player = BatchPlayer(variant, limits.DEFAULT_MAX_ROUNDS, self.detail, mode)
        self._name = secrets.token_hex()  # each process of a cluster has its own memo
        self._variant = variant
        self.names_cycles = names_cycles
        self._lock = threading.RLock()
        self._states, self._cycles = StateTable(variant, mode), StateTable(variant, mode)
        self._known = 0  # how many of the states have been played
        self._cycle_of = np.zeros(0, np.int32)  # by state
        self._periods = np.zeros(0, np.int64)  # by cycle, as is the next
        self._images = np.zeros(0, np.int32)  # its mirror image's number plus 1, or 0 if not known

    @property
    def full(self) -> bool:
        return len(self._states) * (KEY_HEAD + self._variant.deck.cards) > _MOST_CARDS

    def cycles_of(self, states: Array, halt: Array) -> Array:
        """The number of each state's cycle, or NO_CYCLE if its game is not known to loop."""
        with self._lock:
            numbers = self._states.number(states)
            if self._known < len(self._states):
                keys = self._states.keys[self._known :].astype(KEY)
                played = self._player.play(keys, np.zeros(len(keys), np.uint64), halt)
                if halt[0]:
                    return np.full(len(states), NO_CYCLE)
                self._learn(played)
            return self._cycle_of.take(numbers)

    def news(self, heard: dict[str, int], mirrored: bool, halt: Array) -> News:
        """The cycles beyond those that the census has `heard` of from each memo.

        Some may have been met in other chunks, but all are reached from a deal. If the census is
        `mirrored`, so are their mirror images.
        """
        first = heard.get(self._name, 0)
        with self._lock:
            if mirrored:
                self._images_of(np.arange(first, len(self._cycles)), halt)
            return News(self._name, first, self._cycles.padded_keys[first:])

    def basins(self, cycles: Array, deals: Array, twice: Array, halt: Array) -> tuple[Array, Array]:
        """Add up classes by cycle: its least state, and a row of its deals and period.

        Where `twice` is true, as many deals fall into the cycle's mirror image.
        """
        with self._lock:
            if twice.any():
                mirrored = np.flatnonzero(twice)
                images = self._images_of(cycles[mirrored], halt)
                cycles, deals = np.append(cycles, images), np.append(deals, deals[mirrored])
            totals = np.zeros(len(self._cycles), np.int64)
            if not halt[0]:
                np.add.at(totals, cycles, deals)
            met = np.flatnonzero(totals > 0)
            return self._cycles.take(met), np.column_stack([totals[met], self._periods.take(met)])

    def _images_of(self, cycles: Array, halt: Array) -> Array:
        if len(new := np.unique(cycles[self._images[cycles] == 0])):
            images = self.cycles_of(mirror_images(self._cycles.take(new)), halt)
            if not halt[0]:
                self._images[new] = images + 1
                self._images[images] = new + 1
        found: Array = self._images[cycles] - 1
        return found

    def _learn(self, played: Batch) -> None:
        looping = played.endings["outcome"] == LOOP
        found = np.where(looping, 0, NO_CYCLE)
        if self.names_cycles:
            found[looping] = self._cycles.number(played.cycles[looping])
            self._periods = _with_room(self._periods, len(self._cycles))
            self._images = _with_room(self._images, len(self._cycles))
            self._periods[found[looping]] = played.endings["period"][looping]
        self._cycle_of = _with_room(self._cycle_of, len(self._states))
        self._cycle_of[self._known : len(self._states)] = found
        self._known = len(self._states)


def _with_room(array: Array, size: int) -> Array:
    return array if size <= len(array) else np.pad(array, (0, size))

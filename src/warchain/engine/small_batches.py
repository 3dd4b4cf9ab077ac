"""Playing a few short games by the plain definition, sooner than wait for the compiler."""

from functools import lru_cache
from math import inf

import numpy as np

from warchain import limits
from warchain.engine.deciding import Batch
from warchain.engine.encode import decode_state, encode_state
from warchain.engine.endings import LEAST
from warchain.engine.layout import ENDING
from warchain.engine.shortcuts import REMEMBERED_ROUNDS
from warchain.game.chance import Randomness
from warchain.game.round import OUTCOMES, Round, play_round
from warchain.game.state import Hand, State
from warchain.game.variant import Variant
from warchain.game.whole_game import play_out
from warchain.jobs.arrays import Array
from warchain.jobs.compiling.modes import Mode

_ROUND_SECONDS = 40e-6
_MOST_CARDS = 104  # every state of a game is remembered


def plain_seconds(variant: Variant, games: int) -> float:
    """Roughly how long so many games take by the plain definition."""
    cards = variant.deck.cards
    return games * (cards / 3) ** 2 * _ROUND_SECONDS if cards <= _MOST_CARDS else inf


def play_small(
    variant: Variant, max_rounds: int, detail: int, deals: Array, seeds: Array, mode: Mode
) -> Batch | None:
    """What the kernels would find, or None if the games prove too long."""
    endings = np.empty(len(deals), ENDING)
    cycles = np.empty_like(deals if detail & LEAST else deals[:0])
    play = _memory(variant).play_round if REMEMBERED_ROUNDS.plays(variant.rules) else play_round
    # From the first proof on, the kernel may know of a loop before any state recurs.
    most_rounds = min(max_rounds, limits.FIRST_PROOF - 1)
    for row, (key, seed) in enumerate(zip(deals, seeds.tolist(), strict=False)):
        ending = play_out(decode_state(key), variant, seed, most_rounds, play)
        if not mode.is_plain or (ending.outcome == "undecided" and most_rounds < max_rounds):
            return None
        entry, period = ending.entry or 0, ending.period or 0
        lengths = ending.rounds or entry + period, ending.comparisons or 0, ending.flips or 0
        endings[row] = OUTCOMES.index(ending.outcome), *lengths, entry, period, 0
        if ending.least and len(cycles):
            cycles[row] = encode_state(ending.least, variant)
    return Batch(deals, seeds, endings, cycles)


class _Memory:
    """Rounds already played. Another state with the same cards on top plays the same round."""

    def __init__(self) -> None:
        self._rounds: dict[tuple[Hand, Hand, int, int], Round] = {}
        self._depths: list[int] = []  # how far down the hands those rounds reached

    def play_round(self, state: State, variant: Variant, chance: Randomness) -> Round:
        p1, p2 = state.hands
        for depth in self._depths:
            if known := self._rounds.get((p1[:depth], p2[:depth], len(p1), len(p2))):
                # The cards further down move up, and what was taken goes under them as it did.
                (rest1, rest2) = (p1[depth:], p2[depth:])
                (after1, after2) = known.after.hands
                after = State((rest1 + after1[len(rest1) :], rest2 + after2[len(rest2) :]))
                return Round(*known[:4], after, *known[5:])  # quicker than _replace
        played = play_round(state, variant, chance)
        depth = max(sum(len(s[seat].down + s[seat].up) for s in played.stages) for seat in (0, 1))
        self._rounds[p1[:depth], p2[:depth], len(p1), len(p2)] = played
        self._depths = sorted({*self._depths, depth})
        return played


@lru_cache(1)
def _memory(variant: Variant) -> _Memory:
    return _Memory()

"""Deciding a batch of games, with only the kernels that it turns out to need.

`play_games` decides most. `prove_loops` goes on with those that it has paused, and any that this
cannot prove are played over again without a pause. `trace_cycles` adds the details of loops.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from warchain import limits
from warchain.engine.cycle import trace_cycles
from warchain.engine.encode import blank_games, decode_state, encode_rules
from warchain.engine.endings import CYCLES, LEAST, LOSSES, play_games
from warchain.engine.layout import ENDING, INTERLEAVED, LOOP, PAUSED, SPAN, UNDECIDED
from warchain.engine.long_loops import prove_loops
from warchain.engine.marked import NOTES
from warchain.engine.orbits import ORBITS
from warchain.engine.shortcuts import BATTLES, PATTERN_PROOF
from warchain.game.pattern import find_pattern
from warchain.game.rules import Rules
from warchain.game.variant import Variant
from warchain.jobs.arrays import Array, Record

_NEVER = 2 * limits.COUNT
_USUAL_CARDS = 52
_PATIENCE = 8  # times as long as paused games may go on, if that could save compiling the proof
_CONFIRMED_ROUNDS = 1_000


class Batch(NamedTuple):
    """Games as rows. Entries and cycles are filled in only at that level of detail."""

    deals: Array
    seeds: Array
    endings: Array
    cycles: Array
    losses: Array | None = None  # [game, seat]: face-down cards lost, and the sum of their ranks
    wars: Array | None = None  # [game, depth]: all 0 unless the game ended
    capped: Array | None = None  # whether each game was stopped by a cap


class Decider(NamedTuple):
    """`halt` is as in `whole_game`: once it is raised, no result means anything."""

    variant: Variant
    max_rounds: int
    detail: int
    halt: Array

    def decide(self, deals: Array, seeds: Array) -> Batch:
        pause = self._first_pause()
        batch = self._play(deals, seeds, pause)
        endings = batch.endings
        long = np.flatnonzero(endings["outcome"] == PAUSED)
        patience = min(_PATIENCE * pause, self.max_rounds)
        if len(long) and not prove_loops.is_ready():
            self._play_again(batch, long, patience)
        self._prove(batch, long[endings["outcome"][long] == PAUSED])
        self._play_again(batch, long[endings["outcome"][long] == PAUSED], _NEVER)
        # Either kernel may have proved these loops, and callers must not be able to tell which.
        periods = endings["period"][long]
        either = long[(periods > 0) & (periods < 2 * patience)]
        endings["rounds"][either] = pause
        endings["pattern"][either] = 0
        return batch if self.detail & LEAST else batch._replace(cycles=batch.cycles[:0])

    def _first_pause(self) -> int:
        if self.max_rounds < limits.FIRST_PROOF or not PATTERN_PROOF.plays(self.variant.rules):
            return _NEVER
        # Games that end take rounds in proportion to the square of the cards.
        scale = max(1, self.variant.deck.cards**2 // _USUAL_CARDS**2)
        return min(limits.FIRST_PROOF * scale, self.max_rounds)

    @property
    def _rules(self) -> Array:
        return encode_rules(self.variant, bool(self.detail & LOSSES))

    @property
    def _bare_rules(self) -> Array:
        """Without the piles of a strategy, which is one that never shuffles."""
        rules = self.variant.rules
        if rules.strategy[0] == "none":
            return self._rules
        fault = "none" if rules.fault == "won-on-top" else rules.fault  # piles left it no effect
        return encode_rules(replace(self.variant, rules=Rules(rules, strategy="none", fault=fault)))

    def _play(self, deals: Array, seeds: Array, pause: int) -> Batch:
        endings = np.empty(len(deals), ENDING)
        cycles = np.empty_like(deals)
        approaches = np.empty_like(deals)
        losses = np.empty((len(deals) if self.detail & LOSSES else 0, 2, 2), np.int64)
        play_games(
            rule_records=self._rules,
            games=blank_games(3 * INTERLEAVED // 2),
            slots=np.arange(INTERLEAVED, dtype=np.uint64),
            starts=deals,
            seeds=seeds,
            max_rounds=self.max_rounds,
            pause=pause,
            windowless=None if self._rules[0]["windows"] else True,
            detail=self.detail,
            endings=endings,
            cycles=cycles,
            approaches=approaches,
            losses=losses,
            halt=self.halt,
        )
        batch = Batch(deals, seeds, endings, cycles, losses if self.detail & LOSSES else None)
        self._trace(batch, approaches)
        return batch

    def _play_again(self, batch: Batch, rows: Array, pause: int) -> None:
        """A game that is paused again is left as it was."""
        if len(rows) and not self.halt[0]:
            again = self._play(batch.deals[rows], batch.seeds[rows], pause)
            decided = again.endings["outcome"] != PAUSED
            for column, new in zip(batch[2:], again[2:], strict=True):
                if column is not None and new is not None:
                    column[rows[decided]] = new[decided]

    def _prove(self, batch: Batch, rows: Array) -> None:
        if not len(rows) or self.halt[0]:
            return
        notes = np.empty(1, NOTES)
        notes["battles"] = BATTLES.plays(self.variant.rules)
        prove_loops(
            rule_records=self._rules,
            bare_records=self._bare_rules,
            games=blank_games(3),
            note_records=notes,
            orbit_records=np.empty(1, ORBITS),
            spare_key=np.empty_like(batch.deals[0]),
            lapped=np.empty((2, SPAN), np.int64),
            rows=rows,
            starts=batch.deals,
            seeds=batch.seeds,
            max_rounds=self.max_rounds,
            detail=self.detail,
            endings=batch.endings,
            cycles=batch.cycles,
            halt=self.halt,
        )
        patterns = batch.endings["pattern"][rows]
        if self.detail & LEAST and not self.halt[0]:
            for row in rows[(patterns > 0) & (patterns <= _CONFIRMED_ROUNDS)][:1]:
                self._confirm(batch.cycles[row], batch.endings[row])

    def _confirm(self, key: Array, ending: Record) -> None:
        """A spot check. The plain definition would take seconds over each long pattern."""
        least = decode_state(key)
        pattern = find_pattern(least, self.variant, int(ending["pattern"]))
        if not pattern or (pattern.period, pattern.least_state()) != (ending["period"], least):
            raise ArithmeticError("the plain definition does not confirm a pattern's proof")

    def _trace(self, batch: Batch, approaches: Array) -> None:
        """Add the details of loops whose state recurred. One that did so too late is undecided."""
        endings, most = batch.endings, self.max_rounds
        rows = np.flatnonzero(
            endings["outcome"] == LOOP if self.detail & CYCLES else endings["rounds"] > most
        )
        rows = rows[endings["pattern"][rows] == 0]
        if not len(rows) or self.halt[0]:
            return
        trace_cycles(
            rule_records=self._rules,
            games=blank_games(2),
            rows=rows,
            starts=batch.deals,
            approaches=approaches,
            seeds=batch.seeds,
            max_rounds=most,
            detail=self.detail,
            endings=endings,
            cycles=batch.cycles,
            halt=self.halt,
        )
        late = rows[endings["entry"][rows] + endings["period"][rows] > most]
        for name, value in {"outcome": UNDECIDED, "rounds": most, "entry": 0, "period": 0}.items():
            endings[name][late] = value

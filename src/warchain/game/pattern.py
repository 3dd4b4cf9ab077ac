"""Proving a loop without playing it out.

A *place* is a position in a hand or pile. A *pattern* is a run of rounds after which every hand and
pile has its old size again, so it only moves cards from place to place. If the pattern is played
over and over, each card goes round a circuit of places, called its *orbit*. The pattern repeats for
ever if and only if each of its comparisons keeps its result, whichever cards the orbits bring.

Under `--pickup winner`, two rounds turn `5 2 / 1 4 3` into `5 1 / 3 4 2`. The 5 and the 4 are back
in their places, and 1, 2 and 3 share an orbit. The 5 and the 4 beat all three, so the two rounds
repeat for ever, and the state recurs after three repeats: the period is 6.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from warchain.game.chance import Stream
from warchain.game.marked import Comparison, by_place, comparisons, mark, place_of, sizes
from warchain.game.round import Round
from warchain.game.state import State
from warchain.game.variant import Variant
from warchain.game.whole_game import rounds_of


@dataclass(frozen=True)
class Pattern:
    """After its rounds, place i holds the card that was in place `permutation[i]`."""

    start: State
    rounds: tuple[Round, ...]  # played with marked cards
    compared: tuple[tuple[Comparison, ...], ...]  # by round
    permutation: tuple[int, ...]

    @cached_property
    def orbits(self) -> list[list[int]]:
        """Each lists the places whose cards come, repeat by repeat, to its first place."""
        orbits, seen = [], set[int]()
        for first in range(len(self.permutation)):
            if first not in seen:
                orbits.append([first])
                while self.permutation[orbits[-1][-1]] != first:
                    orbits[-1].append(self.permutation[orbits[-1][-1]])
                seen.update(orbits[-1])
        return orbits

    @cached_property
    def arrivals(self) -> dict[int, list[int]]:
        """For each place, the cards that it holds repeat by repeat, until they come round."""
        cards = by_place(self.start)
        arrivals = {}
        for orbit in self.orbits:
            run = [int(cards[place]) for place in orbit]
            # Equal cards can bring the ranks round sooner than the cards.
            turn = next(n for n in range(1, len(run) + 1) if run[n:] + run[:n] == run)
            for step, place in enumerate(orbit):
                arrivals[place] = (run[step:] + run[:step])[:turn]
        return arrivals

    @property
    def period(self) -> int:
        return len(self.rounds) * math.lcm(*(len(self.arrivals[o[0]]) for o in self.orbits))

    @property
    def wars(self) -> int:
        return sum(played.war_stages > 0 for played in self.rounds)

    def meetings(self, comparison: Comparison) -> set[tuple[int, int]]:
        """Every pair of cards that ever comes to this comparison."""
        firsts, seconds = self.arrivals[comparison.first], self.arrivals[comparison.second]
        # Two entries meet just if their indices agree modulo the common divisor of the lengths.
        step = math.gcd(len(firsts), len(seconds))
        return {
            (first, second)
            for k in range(step)
            for first in set(firsts[k::step])
            for second in set(seconds[k::step])
        }

    def least_state(self) -> State:
        """The cycle's least state, found without going round it."""
        states = [played.after for played in self.rounds]
        smallest = min(map(sizes, states))
        keys = (self._least_key(state) for state in states if sizes(state) == smallest)
        return State.from_key(min(keys))

    def _least_key(self, state: State) -> tuple[int, ...]:
        """Card by card, keep the numbers of repeats that give the least key so far."""
        key, repeats, modulus = list(sizes(state)), [0], 1
        for card in state.key()[4:]:
            run = self.arrivals[place_of(card)]
            wider = math.lcm(modulus, len(run))
            repeats = [k + lap for k in repeats for lap in range(0, wider, modulus)]
            key.append(min(run[k % len(run)] for k in repeats))
            repeats, modulus = [k for k in repeats if run[k % len(run)] == key[-1]], wider
        return tuple(key)


def find_pattern(start: State, variant: Variant, most_rounds: int) -> Pattern | None:
    """The shortest pattern that repeats for ever from this state, under fixed rules.

    Finding none proves nothing.
    """
    rounds, compared = [], []
    distinct: dict[Comparison, None] = {}  # a long pattern makes the same ones many times over
    for played in islice(rounds_of(mark(start), variant, Stream(0)), most_rounds):
        rounds.append(played)
        compared.append(tuple(comparisons(played, variant)))
        distinct.update(dict.fromkeys(compared[-1]))
        if played.outcome or sizes(played.after) != sizes(start):
            continue
        after = by_place(played.after)
        # Most runs fail at the very next repeat, which is quick to see.
        if all(c.holds(after[c.first], after[c.second], variant) for c in distinct):
            moves = Pattern(start, (), (), tuple(map(place_of, after)))
            if all(c.holds(*met, variant) for c in distinct for met in moves.meetings(c)):
                return replace(moves, rounds=tuple(rounds), compared=tuple(compared))
    return None

"""The lock theorem: the states from which the players win in turn for ever, with no war.

Such a state is *locked*. Let P1's card be picked up first, and let P1 be about to win with 2a cards
against 2b. The places in the hands then fall into gcd(a, b) *groups*, whose cards never meet those
of another group. Half of a group's places hold cards that must always win, and half hold cards that
must always lose. A state is locked if and only if, in each group, every winning card beats every
losing card. studies/tie_rate/README.md has the proof.

In `3 1 / 2 4` there is one group. The 3 and the 4 each beat the 1 and the 2, so it is locked.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Any

from warchain import limits
from warchain.cycles.explanations.stacking import picked_up_first
from warchain.engine.shortcuts import LOCK_THEOREM
from warchain.game.changes import game_of
from warchain.game.rules import Rules
from warchain.game.variant import Variant
from warchain.result import plain_fields

# By option, or by value where an option's values differ in what they break.
_NEEDS = {
    "discard": "won cards to go straight under the hand",
    "strategy": "won cards to go straight under the hand",
    "one-pass": "won cards to be played again",
    "pickup": "won cards to be picked up in a fixed order",
    "shuffle-chance": "won cards to be picked up in a fixed order",
    "low-beats-high": "the higher card to win every time",
    "fault": "every card to stay in the game",
    "won-on-top": "won cards to go straight under the hand",
    "stops-at-one-card": "a game to go on while both players have cards",
    "on-tie": "equal cards to stay in the game, and neither to beat the other",
}


@dataclass(frozen=True)
class Lock:
    """The states with given hand sizes from which the players win in turn for ever, with no war.

    Attributes
    ----------
    hands : (int, int)
        How many cards P1 and P2 hold as P1 is about to win. Both are even if P1's card is picked
        up first. If P2's is, both are odd here, and even one round later.
    groups : int
        How many sets the cards fall into, such that cards of different sets never meet.
    period : int
        The rounds after which every card is back in its place: the least common multiple of the
        two even hand sizes and the deck's size. A loop's own period divides it.
    states : int or None
        Exactly how many such states there are as P1 is about to win, or None if the deck has more
        than 104 cards. JSON has it as a decimal string.
    loops : int
        How many of the loops examined are in these states.
    """

    hands: tuple[int, int]
    groups: int
    period: int
    states: int | None
    loops: int

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints for it."""
        return plain_fields(self) | {"states": None if self.states is None else str(self.states)}


def unmet_condition(variant: Variant) -> str | None:
    """Why the theorem does not apply, to follow the words "it needs"; or None if it does."""
    # An option with no effect, such as a fault of wars in a game without them, breaks nothing.
    if flags := LOCK_THEOREM.unplayed(Rules(**dict(game_of(variant.rules)))):
        option, _, value = flags[0].removeprefix("--").partition(" ")
        return _NEEDS.get(value) or _NEEDS.get(option, "other rules")
    if picked_up_first(variant.rules) is None:
        return "the same player's card to be picked up first, whoever wins"
    if variant.deck.cards % 2:
        return f"an even number of cards, not {variant.deck.cards}"
    return None


def find_locks(variant: Variant, seen: Mapping[int, int]) -> tuple[Lock, ...]:
    """Every hand size that can lock. `seen` counts loops by P1's cards as P1 is about to win."""
    if unmet_condition(variant):
        return ()
    cards, copies, locks = variant.deck.cards, variant.copies, []
    for even in range(2, cards, 2):
        groups = math.gcd(even, cards) // 2
        if can_lock(copies, groups):
            # If P2's card leads, the hands are even as P2 is about to win, and P1 then loses one.
            p1 = even - 1 if picked_up_first(variant.rules) == 1 else even
            lock = Lock(
                hands=(p1, cards - p1),
                groups=groups,
                period=math.lcm(even, cards - even, cards),
                states=locked_states(copies, groups) if cards <= limits.LOCK_CARDS else None,
                loops=seen.get(p1, 0),
            )
            locks.append(lock)
    return tuple(locks)


def can_lock(copies: Sequence[int], groups: int) -> bool:
    """Whether any state is locked, given how many cards each rank has, lowest first.

    Each group needs a cut between two ranks, with its losing cards below and its winning cards
    above. By Hall's theorem, it is enough that every cut has room below it for the losing cards of
    its own group and those cut lower, and likewise room above it for winning cards.

    >>> can_lock([4] * 13, groups=1), can_lock([4] * 13, groups=2)
    (False, True)
    """
    half, cuts = sum(copies) // 2, list(accumulate(copies))
    side = half // groups
    return all(
        any(lower + side <= cut <= lower + half for cut in cuts) for lower in range(0, half, side)
    )


@lru_cache(maxsize=64)
def locked_states(copies: tuple[int, ...], groups: int) -> int:
    """How many states are locked at any one hand size that has so many groups.

    Deal the cards one by one, lowest first, so that each group gets all its losing cards and then
    its winning cards. Groups are alike, so it is enough to know how many have reached each step.
    A group that has just got its last losing card waits at a step of its own until the next rank,
    since an equal card would not beat that one.

    >>> locked_states((4, 4, 4), groups=2), locked_states((4, 4, 4), groups=3)
    (18, 30)
    """
    side = sum(copies) // (2 * groups)  # the losing cards of a group, or its winning cards
    waiting, full = side, 2 * side + 1
    ways: Mapping[tuple[int, ...], int] = {(0,) * groups: 1}  # by the groups' steps, in order
    for count in copies:
        for _ in range(count):
            dealt: defaultdict[tuple[int, ...], int] = defaultdict(int)
            for steps, number in ways.items():
                last = -1
                while last + 1 < groups and (step := steps[last + 1]) != full:
                    alike = steps.count(step)
                    last += alike  # moving the last of equal steps keeps them in order
                    if step != waiting:
                        dealt[(*steps[:last], step + 1, *steps[last + 1 :])] += number * alike
            ways = dealt
        released: Counter[tuple[int, ...]] = Counter()
        for steps, number in ways.items():
            released[tuple(step + (step == waiting) for step in steps)] += number
        ways = released
    # Each side's cards can lie in its places in any order, but equal cards are not told apart.
    arranged: int = sum(ways.values()) * math.factorial(side) ** (2 * groups)
    return arranged // math.prod(map(math.factorial, copies))

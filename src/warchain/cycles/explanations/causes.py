"""Why games loop, draw or end. A cause is named only if taking it away changes the rate.

The rules and the loops examined suggest some *suspects*, each with the changes of rule that would
take it away. A suspect becomes a cause if one of those changes clearly lowers the rate of what it
explains. For a cause of games ending, the change must clearly raise the rate of loops.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from warchain.cycles.explanations.figures import (
    Cause,
    LoopKind,
    TieRate,
    clearly_above,
    count_loops,
    count_loops_in_turn,
)
from warchain.cycles.explanations.stacking import HIGH_FIRST, LOW_FIRST, Stacking, stacking
from warchain.engine import stalemate
from warchain.game.changes import Change
from warchain.game.rules import Rules
from warchain.game.setup import Setup

# Of the changes that pass a test, these are quoted first, as the easiest to try at a table.
_EASIEST = (
    "--pickup shuffled",
    "--pickup winner",
    "--discard shuffled",
    "--pickup p1",
    "--on-tie war",
    "--short lose",
)


class _Suspect(NamedTuple):
    name: str
    is_removed_by: Callable[[Change], bool]
    otherwise: "_Suspect | None" = None  # a broader one, to try if this one fails its test


def find_causes(
    setup: Setup, own: TieRate, kinds: Sequence[LoopKind], tried: Mapping[Change, TieRate]
) -> tuple[Cause, ...]:
    """`own` has the rates of the rules as they are, and `tried` those of each change."""
    suspects = {}
    if own.loop.value:
        suspects["loop"] = _of_loops(setup, own, kinds)
    if own.draw.value:
        suspects["draw"] = _of_draws(setup.variant.rules)
    if not (own.loop.value or own.undecided):
        suspects["end"] = _of_ending(setup)
    causes: list[Cause] = []
    for explains, candidates in suspects.items():
        passing = [change for change in tried if _passes(explains, own, tried[change])]
        passing.sort(key=lambda change: difficulty(change.flag))
        confirmed = [cause for each in candidates if (cause := _tested(explains, each, passing))]
        # Failing those, any departure from the standard rules may be the cause.
        departure = _Suspect("rule", lambda change: change.restores_default)
        if not confirmed and (cause := _tested(explains, departure, passing)):
            confirmed = [cause]
        causes += confirmed
    return tuple(causes)


def difficulty(flag: str) -> int:
    """Least for the change that is easiest to try at a table."""
    return _EASIEST.index(flag) if flag in _EASIEST else len(_EASIEST)


def _passes(explains: str, own: TieRate, changed: TieRate) -> bool:
    if explains == "end":
        return clearly_above(changed.loop, own.loop)
    return clearly_above(getattr(own, explains), getattr(changed, explains))


def _tested(explains: str, suspect: _Suspect, passing: Sequence[Change]) -> Cause | None:
    if change := next(filter(suspect.is_removed_by, passing), None):
        return Cause(explains, suspect.name, change.flag)
    return suspect.otherwise and _tested(explains, suspect.otherwise, passing)


def _of_loops(setup: Setup, own: TieRate, kinds: Sequence[LoopKind]) -> Iterator[_Suspect]:
    """The suspect behind the most loops comes first."""
    stuck = stalemate.share(setup)
    suspects = []
    if stuck:
        suspects.append(_Suspect("stalemate", _lets_top_rank_be_captured))
    mostly_in_turn = 2 * count_loops_in_turn(kinds) > count_loops(kinds)
    fixed = _Suspect("fixed-order", lambda change: _surely_shuffles(change.rules))
    if mostly_in_turn and _have_opposite_orders(setup.variant.rules):
        # A shuffle would break any loop, so it could not show that the orders are to blame.
        suspects.append(_Suspect("opposite-orders", lambda c: _have_same_order(c.rules), fixed))
    elif kinds or not stuck:
        suspects.append(fixed)
    return iter(suspects if 2 * stuck > own.loop.value else suspects[::-1])


def _of_draws(rules: Rules) -> Iterator[_Suspect]:
    if rules.one_pass:
        yield _Suspect("equal-winnings", lambda change: change.option == "one-pass")
    elif rules.short == "draw" and rules.on_tie == "war":
        yield _Suspect("one-short", lambda change: change.option == "short")
    else:
        yield _Suspect("both-short", lambda change: change.option in ("both-short", "on-tie"))


def _of_ending(setup: Setup) -> Iterator[_Suspect]:
    rules = setup.variant.rules
    if rules.one_pass:
        yield _Suspect("one-pass", lambda change: change.option == "one-pass")
    elif may_shuffle(rules):
        yield _Suspect("shuffling", lambda change: not may_shuffle(change.rules))
    elif _have_same_order(rules) and setup.variant.deck.cards % 2 == 0:
        yield _Suspect("same-order", lambda change: _have_opposite_orders(change.rules))


def _lets_top_rank_be_captured(change: Change) -> bool:
    return change.option in ("on-tie", "low-beats-high")


def _have_opposite_orders(rules: Rules) -> bool:
    return not may_shuffle(rules) and _orders(rules) == {HIGH_FIRST, LOW_FIRST}


def _have_same_order(rules: Rules) -> bool:
    return not may_shuffle(rules) and _orders(rules) in ({HIGH_FIRST}, {LOW_FIRST})


def _orders(rules: Rules) -> set[Stacking]:
    return {stacking(rules, 0), stacking(rules, 1)}


def _surely_shuffles(rules: Rules) -> bool:
    """Whether some won cards are shuffled sooner or later, whatever the hands hold."""
    return rules.random and (
        any(order.startswith("shuffled") for order in rules.pickup)
        or rules.shuffle_chance != 0
        or rules.discard == "shuffled"
        or rules.shuffle_hands
        or any(strategy in ("always", "when-out") for strategy in rules.strategy)
    )


def may_shuffle(rules: Rules) -> bool:
    return _surely_shuffles(rules) or not set(rules.strategy) <= {"none", "never"}

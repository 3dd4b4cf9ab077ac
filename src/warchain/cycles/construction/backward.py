"""Backward play: a state's predecessors, and the deals that lead into a cycle."""

import heapq
from collections.abc import Iterator
from itertools import count
from typing import Unpack

from warchain import limits
from warchain.cycles.construction.backward_round import states_before
from warchain.cycles.construction.ranks import Unsettled
from warchain.engine.playing.play import play_one
from warchain.engine.shortcuts import BACKWARD_PLAY
from warchain.errors import InputError, LimitError
from warchain.game.chance import Stream
from warchain.game.deal import Deal
from warchain.game.keywords import check_keywords
from warchain.game.rules import RuleOptions, Rules, RulesLike
from warchain.game.setup import Setup, set_up
from warchain.game.state import State
from warchain.game.variant import Variant
from warchain.game.whole_game import rounds_of
from warchain.jobs.notices import reported


@reported
def predecessors(
    state: Deal | str, rules: RulesLike = "standard", **options: Unpack[RuleOptions]
) -> list[Deal]:
    """Every state from which one round of fixed rules leads to this one.

    Parameters
    ----------
    state : Deal or str
        The hands after the round, written as a deal is.
    rules : Rules or str, default "standard"
        A preset's name, flags such as ``"--pickup winner"``, or a `Rules`. They must not be random.
    **options
        Any option of `Rules`, such as ``pickup="winner"``, which changes `rules`.

    Returns
    -------
    list of Deal
        The states before the round. There may be none.

    Examples
    --------
    >>> predecessors("5 2 / 1 4 3", "--pickup winner")
    [Deal('3 5 2 / 4 1'), Deal('5 / 2 1 4 3')]
    """
    check_keywords(predecessors, options, RuleOptions)
    setup = _fixed(state, Rules(rules, **options))
    return [setup.variant.deal(each) for each in sorted(states_before(setup.start, setup.variant))]


@reported
def basin(
    state: Deal | str, rules: RulesLike = "standard", **options: Unpack[RuleOptions]
) -> Iterator[Deal]:
    """Every fair deal that falls into the same cycle as this looping state.

    A deal is fair if each player has half the deck, and P1 has the odd card if there is one.

    Parameters
    ----------
    state : Deal or str
        Any state that loops, written as a deal is.
    rules : Rules or str, default "standard"
        A preset's name, flags such as ``"--pickup winner"``, or a `Rules`. They must not be random.
    **options
        Any option of `Rules`, such as ``pickup="winner"``, which changes `rules`.

    Returns
    -------
    iterator of Deal
        The deals, as playing backward from the cycle finds them.

    Examples
    --------
    >>> len(list(basin("5 2 / 1 4 3", "--pickup winner")))
    8
    """
    check_keywords(basin, options, RuleOptions)
    setup = _fixed(state, Rules(rules, **options))
    ending = play_one(setup, 0, limits.DEFAULT_MAX_ROUNDS)
    if ending.outcome == "loop" and ending.least is None:
        raise LimitError(
            f"'{setup.deal}' is a stalemate, but its cycle was not found within "
            f"{limits.DEFAULT_MAX_ROUNDS:,} rounds"
        )
    if ending.least is None:
        raise InputError(f"'{setup.deal}' does not loop (its outcome is {ending.outcome})")

    def deals(start: State) -> Iterator[Deal]:
        for seen, each in enumerate(states_into(start, setup.variant), 1):
            if seen > limits.BASIN_SEARCH:
                raise LimitError(f"this basin has over {limits.BASIN_SEARCH:,} states")
            if not _unfairness(each, setup.variant):
                yield setup.variant.deal(each)

    return deals(ending.least)


def fair_deal_into(start: State, variant: Variant) -> State | None:
    """A fair deal that leads into the cycle of a state on it, or None if there is none."""
    for seen, state in enumerate(states_into(start, variant)):
        if not _unfairness(state, variant):
            return state
        if seen > limits.BACKWARD_STATES:
            raise Unsettled
    return None


def states_into(start: State, variant: Variant) -> Iterator[State]:
    """The cycle of this state, and all that leads to it. The fairest known is taken first."""
    seen, arrival = {start}, count()
    waiting = [(0, next(arrival), start)]
    cycle = (played.after for played in rounds_of(start, variant, Stream(0)))
    while waiting:
        state = heapq.heappop(waiting)[-1]
        yield state
        # Going forward too keeps the search from being trapped in one tree behind the cycle.
        for other in [*sorted(states_before(state, variant)), next(cycle)]:
            if other not in seen:
                seen.add(other)
                heapq.heappush(waiting, (_unfairness(other, variant), next(arrival), other))


def _unfairness(state: State, variant: Variant) -> int:
    """By how many cards the hands' sizes differ from those of a fair deal."""
    cards = variant.deck.cards
    return abs(len(state.hands[0]) - (cards + 1) // 2) + abs(len(state.hands[1]) - cards // 2)


def _fixed(state: Deal | str, rules: RulesLike) -> Setup:
    setup = set_up(None, rules, Deal(str(state)))
    if setup.variant.rules.random:
        raise InputError(f"backward play needs fixed rules, not {setup.variant.rules.flags}")
    BACKWARD_PLAY.require(setup.variant.rules)
    return setup

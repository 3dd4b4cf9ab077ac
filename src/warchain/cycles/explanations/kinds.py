"""Sorting the first loops of a sample by their patterns. Stalemates are left out."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from warchain.cycles.explanations.deal import explain_game
from warchain.cycles.explanations.deal_result import DealExplanation, are_in_turn
from warchain.cycles.explanations.figures import LoopKind
from warchain.cycles.explanations.games import Sample, parts
from warchain.engine.endings import CYCLES
from warchain.engine.layout import LOOP
from warchain.engine.playing.play import play
from warchain.engine.shortcuts import PATTERN_PROOF
from warchain.errors import LimitError
from warchain.game.pattern import Pattern, find_pattern
from warchain.game.state import State

_LOOPS_EXAMINED = 1_000
_LONGEST_PATTERN = 5_000
_LONGEST_EXAMPLE = 20_000  # rounds of pattern, all of which the result lists
_PATTERN_ROUNDS = 60_000  # for all the loops together: once these are spent, no more are examined


class Kinds(NamedTuple):
    kinds: tuple[LoopKind, ...]  # commonest first
    in_turn_by_hand: Counter[int]  # the loops won in turn, by P1's cards as P1 is about to win
    example: DealExplanation | None  # an early loop of the commonest kind


class _Loop(NamedTuple):
    deal: State
    least: State  # on its cycle
    entry: int
    period: int
    pattern: int  # its rounds, or 0 if the state recurred with no need of a pattern


def examine(sample: Sample, periods: Counter[int]) -> Kinds:
    """`periods` counts the loops of the whole sample."""
    variant = sample.setup.variant
    if not periods or variant.rules.random or not PATTERN_PROOF.plays(variant.rules):
        by_period = (LoopKind(None, None, False, period, n) for period, n in periods.most_common())
        return Kinds(tuple(by_period), Counter(), None)
    games = min(sample.games, sample.games * _LOOPS_EXAMINED // periods.total())
    by_kind: defaultdict[LoopKind, list[_Loop]] = defaultdict(list)
    in_turn_by_hand: Counter[int] = Counter()
    for loop, pattern in _with_patterns(sample._replace(games=games)):
        kind = _kind(pattern, loop.period)
        by_kind[kind].append(loop)
        if pattern and kind.alternating:
            before_p1_wins = next(each.after for each in pattern.rounds if each.winner == 1)
            in_turn_by_hand[len(before_p1_wins.hands[0])] += 1
    commonest = sorted(by_kind.items(), key=lambda item: -len(item[1]))
    kinds = tuple(replace(kind, loops=len(loops)) for kind, loops in commonest)
    return Kinds(kinds, in_turn_by_hand, _example(commonest[0][1], sample))


def _with_patterns(sample: Sample) -> Iterator[tuple[_Loop, Pattern | None]]:
    """The loops in the order dealt, so that those before any stop are a fair sample."""
    patterns: dict[State, Pattern | None] = {}
    rounds_left = _PATTERN_ROUNDS
    for loop in _loops(sample):
        if loop.least not in patterns:
            most, pattern = min(loop.period, _LONGEST_PATTERN), None
            if loop.pattern <= most:
                pattern = find_pattern(loop.least, sample.setup.variant, most)
                rounds_left -= len(pattern.rounds) if pattern else most
            patterns[loop.least] = pattern
        yield loop, patterns[loop.least]
        if rounds_left < 0:
            return


def _loops(sample: Sample) -> Iterator[_Loop]:
    for played, _ in parts(sample, CYCLES):
        looping = played.endings["outcome"] == LOOP
        facts = played.endings[looping][["entry", "period", "pattern"]].tolist()
        deals, cycles = played.deals[looping].tolist(), played.cycles[looping].tolist()
        for deal, least, each in zip(deals, cycles, facts, strict=True):
            yield _Loop(State.from_key(deal), State.from_key(least), *each)


def _kind(pattern: Pattern | None, period: int) -> LoopKind:
    """Its `loops` is 0, until all are counted."""
    if pattern is None:
        return LoopKind(None, None, alternating=False, period=period, loops=0)
    winners = [played.winner_name for played in pattern.rounds]
    alternating = are_in_turn(winners) and not pattern.wars
    return LoopKind(len(winners), pattern.wars, alternating, period, loops=0)


def _example(loops: list[_Loop], sample: Sample) -> DealExplanation | None:
    variant = sample.setup.variant
    early = sorted(loops, key=lambda loop: loop.entry)[len(loops) // 20]
    if early.pattern <= _LONGEST_EXAMPLE:
        with suppress(LimitError):
            deal = variant.deal(early.deal)
            return explain_game(play(deal, variant.rules, max_rounds=sample.max_rounds))
    return None

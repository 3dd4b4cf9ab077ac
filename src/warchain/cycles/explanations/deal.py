"""Explaining one deal: the pattern that it repeats, or the course of its game."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

from warchain import limits
from warchain.cycles.certificate import certify
from warchain.cycles.explanations.deal_result import (
    Course,
    DealExplanation,
    FixedComparison,
    Orbit,
    PatternRound,
)
from warchain.cycles.explanations.endings import cards_held, last_round_text
from warchain.engine.playing.play import pattern_rounds
from warchain.engine.playing.result import PlayResult, traced_rounds
from warchain.engine.shortcuts import PATTERN_PROOF
from warchain.errors import LimitError
from warchain.game.chance import Stream
from warchain.game.marked import Comparison, by_place
from warchain.game.pattern import Pattern, find_pattern
from warchain.game.setup import Setup, set_up
from warchain.game.state import State
from warchain.game.variant import Variant
from warchain.game.whole_game import rounds_of


def explain_game(game: PlayResult) -> DealExplanation:
    setup = set_up(None, game.rules, game.deal)
    entry, period = game.entry or 0, game.period or 0
    patterned = period and not game.rules.random
    length = entry if patterned else traced_rounds(game)
    if length > limits.EXPLAINED_ROUNDS:
        raise _too_long(f"this game needs {length:,}")
    if not patterned:
        return DealExplanation(**vars(game), course=_course(setup, game, length))

    PATTERN_PROOF.require(game.rules)
    if entry + period > limits.EXPLAINED_ROUNDS:  # so find out quickly whether the pattern fits
        length = entry + pattern_rounds(setup, game.max_rounds)
        if length > limits.EXPLAINED_ROUNDS:
            raise _too_long(f"this loop's pattern ends in round {length:,}")
    state = setup.start
    for played in islice(rounds_of(state, setup.variant, Stream(0)), entry):
        state = played.after
    pattern = find_pattern(state, setup.variant, min(period, limits.EXPLAINED_ROUNDS - entry))
    if pattern is None and entry + period > limits.EXPLAINED_ROUNDS:
        raise _too_long("this loop's pattern ends later")
    if pattern is None or pattern.period != period:
        raise ArithmeticError("the pattern does not give the period that was found")
    return DealExplanation(
        **vars(game),
        pattern_rounds=len(pattern.rounds),
        pattern=tuple(
            PatternRound(
                played.winner_name, played.war_stages, p1_cards=cards_held(played.after)[0]
            )
            for played in pattern.rounds
        ),
        orbits=tuple(_orbits(pattern, setup.variant)),
        fixed_comparisons=tuple(_fixed_comparisons(pattern, setup.variant)),
        certificate=certify(setup, entry, pattern),
    )


def _too_long(why: str) -> LimitError:
    return LimitError(
        f"explain replays at most {limits.EXPLAINED_ROUNDS:,} rounds, and {why}; "
        "`warchain play` gives its result"
    )


def _set_aside(state: State) -> tuple[int, int]:
    return len(state.piles[0]), len(state.piles[1])


def _orbits(pattern: Pattern, variant: Variant) -> Iterator[Orbit]:
    cards = by_place(pattern.start)
    for places in sorted(pattern.orbits, key=len, reverse=True):
        names = variant.write([cards[place] for place in places])
        yield Orbit(tuple(places), names, repeats=len(pattern.arrivals[places[0]]))


def _fixed_comparisons(pattern: Pattern, variant: Variant) -> Iterator[FixedComparison]:
    @cache
    def meetings(comparison: Comparison) -> tuple[tuple[str, str], ...]:
        pairs = sorted(pattern.meetings(comparison), key=lambda pair: (pair[0] - pair[1], pair))
        return tuple((variant.names[a], variant.names[b]) for a, b in pairs)

    for number, in_round in enumerate(pattern.compared, 1):
        for each in in_round:
            yield FixedComparison(number, each.first, each.relation, each.second, meetings(each))


def _course(setup: Setup, game: PlayResult, length: int) -> Course:
    """Replay so many rounds of a game, and summarise them."""
    counting = _set_aside if game.rules.one_pass else cards_held
    won = [0, 0]
    most = list(counting(setup.start))
    wars = deepest = 0
    not_behind = [0 if most[seat] >= most[1 - seat] else None for seat in (0, 1)]
    run = longest_run = 0
    last = None
    rounds = islice(rounds_of(setup.start, setup.variant, Stream(game.seed or 0)), length)
    for number, played in enumerate(rounds, 1):
        wars += played.war_stages > 0
        deepest = max(deepest, played.war_stages)
        if played.winner is not None:
            won[played.winner] += 1
            run = run + 1 if last and last.winner == 1 - played.winner else 1
            longest_run = max(longest_run, run)
        if not played.unfinished:
            held = counting(played.after)
            for seat in (0, 1):
                most[seat] = max(most[seat], held[seat])
                if held[seat] >= held[1 - seat]:
                    not_behind[seat] = number
        last = played
    assert last is not None
    return Course(
        top_cards=(setup.top_cards(setup.start), setup.top_cards(setup.start.mirrored())),
        rounds_won=(won[0], won[1]),
        most_cards=(most[0], most[1]),
        wars=wars,
        deepest_war=deepest,
        longest_alternation=longest_run,
        last_level={"p1": not_behind[1], "p2": not_behind[0]}.get(game.outcome),
        last_round=last_round_text(last, setup.variant, game),
    )

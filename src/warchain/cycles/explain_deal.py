"""Explaining one deal: the pattern that it repeats, or the course of its game."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

from warchain import limits
from warchain.cycles.certificate import certify
from warchain.cycles.deal_explanation import (
    Course,
    DealExplanation,
    FixedComparison,
    Orbit,
    PatternRound,
)
from warchain.engine.shortcuts import PATTERN_PROOF
from warchain.errors import LimitError
from warchain.game.chance import Stream
from warchain.game.marked import Comparison, by_place
from warchain.game.options import OPTIONS
from warchain.game.pattern import Pattern, find_pattern
from warchain.game.round import Round, ends_short, needs_full_stage
from warchain.game.rules import Rules, value_of
from warchain.game.setup import Setup, set_up
from warchain.game.state import State
from warchain.game.variant import Variant
from warchain.game.whole_game import rounds_of
from warchain.playing.play import pattern_rounds
from warchain.playing.result import PlayResult
from warchain.result import counted


def explain_game(game: PlayResult) -> DealExplanation:
    setup = set_up(None, game.rules, game.deal)
    entry, period = game.entry or 0, game.period or 0
    patterned = period and not game.rules.random
    length = entry if patterned else game.rounds or entry + period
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
    for this in islice(rounds_of(state, setup.variant, Stream(0)), entry):
        state = this.after
    pattern = find_pattern(state, setup.variant, min(period, limits.EXPLAINED_ROUNDS - entry))
    if pattern is None and entry + period > limits.EXPLAINED_ROUNDS:
        raise _too_long("this loop's pattern ends later")
    if pattern is None or pattern.period != period:
        raise ArithmeticError("the pattern does not give the period that was found")
    return DealExplanation(
        **vars(game),
        pattern_rounds=len(pattern.rounds),
        pattern=tuple(
            PatternRound(this.winner_name, this.war_stages, p1_cards=_held(this.after)[0])
            for this in pattern.rounds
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


def _held(state: State) -> tuple[int, int]:
    return len(state.hands[0] + state.piles[0]), len(state.hands[1] + state.piles[1])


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
    counting = _set_aside if game.rules.one_pass else _held
    won, most, wars, deepest = [0, 0], list(counting(setup.start)), 0, 0
    not_behind = [0 if most[seat] >= most[1 - seat] else None for seat in (0, 1)]
    run = longest_run = 0
    last = None
    rounds = islice(rounds_of(setup.start, setup.variant, Stream(game.seed or 0)), length)
    for number, this in enumerate(rounds, 1):
        wars, deepest = wars + (this.war_stages > 0), max(deepest, this.war_stages)
        if this.winner is not None:
            won[this.winner] += 1
            run = run + 1 if last and last.winner == 1 - this.winner else 1
            longest_run = max(longest_run, run)
        if not this.unfinished:
            held = counting(this.after)
            for seat in (0, 1):
                most[seat] = max(most[seat], held[seat])
                not_behind[seat] = number if held[seat] >= held[1 - seat] else not_behind[seat]
        last = this
    assert last is not None
    tops = [setup.top_cards(state) for state in (setup.start, setup.start.mirrored())]
    return Course(
        top_cards=(tops[0], tops[1]),
        rounds_won=(won[0], won[1]),
        most_cards=(most[0], most[1]),
        wars=wars,
        deepest_war=deepest,
        longest_alternation=longest_run,
        last_level={"p1": not_behind[1], "p2": not_behind[0]}.get(game.outcome),
        last_round=_last_round(last, setup.variant, game),
    )


def _last_round(last: Round, variant: Variant, game: PlayResult) -> str:
    if variant.rules.one_pass and last.outcome:
        if last.unfinished:
            return "The last round was a war that could not be finished, so nobody won its cards."
        return "The game ended when a hand had no card left to play."
    p1, p2 = _held(last.after)
    if game.outcome == "loop":
        return "Nothing random happens in those rounds, so they repeat for ever."
    if last.outcome is None and variant.rules.one_pass:
        return "Play stopped before the pass was over."
    if last.outcome is None:
        return f"When play stopped, P1 had {counted(p1, 'card')} and P2 had {p2}."
    up = [next(s[seat].up[0] for s in reversed(last.stages) if s[seat].up) for seat in (0, 1)]
    if last.winner is not None and up[0] != up[1]:
        winner, loser = (f"P{seat + 1}" for seat in (last.winner, 1 - last.winner))
        best, worst = variant.write([up[last.winner], up[1 - last.winner]])
        where = " in a war" if len(last.stages) > 1 else ""
        return (
            f"In the last round {winner}'s {best} beat {loser}'s {worst}{where}, "
            f"and {loser} had no card left."
        )
    result = "a draw" if last.outcome == "draw" else f"a win for {last.outcome.upper()}"
    tie = f"In the last round two {variant.names[up[0]]}s tied"
    left = f"{counted(p1, 'card')} left to P1 and {p2} to P2"
    if not last.unfinished:
        return f"{tie}. Under {variant.rules.flags} that is {result}, with {left}."
    rules = variant.rules
    why = (
        f"A full war stage takes {rules.face_down + 1}"
        if needs_full_stage(rules)
        else "The war cannot go on"
    )
    # Name each rule without which the result would be another.
    deciding = [f"--short {rules.short}"] + [
        f"--{name} {value_of(rules, name)}"
        for name, option in OPTIONS.items()
        if name != "short"
        and ends_short([p1, p2], Rules(rules, **{name: option.default})) not in (last.outcome, None)
    ]
    return f"{tie}, with {left}. {why}, and under {' '.join(deciding)} that is {result}."

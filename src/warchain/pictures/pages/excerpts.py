"""Which rounds of a game a page holds. An *excerpt* is a run of rounds with none left out."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from warchain import limits
from warchain.cycles.explanations.cards import Pack
from warchain.cycles.explanations.narration import Step, steps_of
from warchain.engine.playing.play import play_one
from warchain.engine.playing.result import PlayResult, traced_rounds
from warchain.game.chance import Stream
from warchain.game.round import Round
from warchain.game.setup import Setup, set_up
from warchain.game.state import State
from warchain.game.whole_game import rounds_of

_PLAIN_ROUNDS = 50_000  # take less time to play through than the kernels take to load


class Excerpt(NamedTuple):
    before: int  # the rounds that come before it
    start: State
    steps: list[Step]
    suits_followed: bool  # through the rounds before it; otherwise they are shared out anew

    @property
    def last(self) -> int:
        return self.before + len(self.steps)


class Replay(NamedTuple):
    """A game, with the rounds of it that a page holds."""

    game: PlayResult
    setup: Setup
    pack: Pack
    excerpts: list[Excerpt]

    @property
    def last_round(self) -> Round:
        return self.excerpts[-1].steps[-1].played


def replay_of(game: PlayResult) -> Replay:
    setup = set_up(None, game.rules, game.deal)
    pack = Pack(setup)
    return Replay(game, setup, pack, list(_excerpts(game, setup, pack)))


def _excerpts(game: PlayResult, setup: Setup, pack: Pack) -> Iterator[Excerpt]:
    for before, last in _spans(game):
        state, stream = pack.suited(setup.start), Stream(game.seed or 0)
        reach = _same_state(game, setup, before)
        if reach > _PLAIN_ROUNDS:
            from warchain.pictures.pages.skipping import skip  # this import is slow

            state, stream = skip(setup, game.seed or 0, reach)
            state = pack.suited(state)
        else:
            for played in islice(rounds_of(state, setup.variant, stream), reach):
                state = played.after
        steps = islice(steps_of(state, setup.variant, stream), last - before)
        yield Excerpt(before, state, list(steps), suits_followed=before <= _PLAIN_ROUNDS)


def _same_state(game: PlayResult, setup: Setup, number: int) -> int:
    """The first round with the same state as this one. A cap can stop a loop after many laps."""
    if game.capped and number > _PLAIN_ROUNDS:
        loop = play_one(setup, game.seed or 0, game.max_rounds)
        if loop.entry is not None and loop.period and number > loop.entry:
            return loop.entry + (number - loop.entry) % loop.period
    return number


def _spans(game: PlayResult) -> list[tuple[int, int]]:
    """For each excerpt, the round before it and its last round."""
    room = min(limits.PAGE_ROUNDS, limits.PAGE_CARDS // game.deck.cards)
    length, opening = traced_rounds(game), room // 4
    if length <= room:
        return [(0, length)]
    way_in = min(opening // 4, 50)  # rounds before a loop
    before = length - (room - opening) if game.entry is None else game.entry - way_in
    if before <= opening:
        return [(0, room)]
    return [(0, opening), (before, min(length, before + room - opening))]

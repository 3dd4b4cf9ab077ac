"""Playing one deal among more than two players."""

from collections.abc import Iterator
from itertools import islice

from warchain.engine.playing.result import PlayResult
from warchain.game.chance import WORD, Stream
from warchain.game.deal import DealToMany
from warchain.game.many_players import (
    Position,
    capped_outcome,
    play_round,
    rounds_among,
    typed_position,
)
from warchain.game.question import Question
from warchain.game.seating import cut
from warchain.markov.walk import walk
from warchain.result import answering, cap_fields


def play_among_many(question: Question, max_rounds: int, seed: int) -> PlayResult:
    rules, deal = question.rules, question.deal or _random_deal(question, seed)
    start, stream = typed_position(deal, question.variant), Stream(seed)

    def step(position: Position) -> tuple[Position | str, bool]:
        events = stream.events
        played = play_round(position, rules, stream, rules.shuffle_hands)
        return played.outcome or played.after, stream.events != events

    last, rounds, loops, period = walk(step, start, max_rounds, question.cap)
    outcome = last if isinstance(last, str) else "loop" if loops else "undecided"
    capped = not isinstance(last, str) and rounds == question.cap
    if capped:
        outcome = capped_outcome(last, str(question.capped_as))
    return PlayResult(
        **answering(question, deal),
        **cap_fields(question),
        players=question.players,
        capped=capped,
        seed=seed if question.deal is None or rules.random else None,
        outcome=outcome,
        rounds=None if loops else rounds,
        comparisons=None,
        flips=None,
        entry=period and _entry(start, question, seed, period),
        period=period,
        cycle=None,
        max_rounds=max_rounds,
    )


def _random_deal(question: Question, seed: int) -> DealToMany:
    """It has a stream of its own, so typing it in with this seed gives the same game."""
    cards = list(question.variant.cards)
    Stream(WORD - 1 - seed).shuffle(cards)
    hands = (" ".join(question.variant.write(hand)) for hand in cut(cards, question.players))
    return DealToMany(" / ".join(hands), question.players)


def _entry(start: Position, question: Question, seed: int, period: int) -> int:
    """The rounds before the first position that recurs, with nothing random in between."""

    def positions() -> Iterator[tuple[Position, int]]:
        stream = Stream(seed)
        yield start, 0
        for played in rounds_among(start, question.rules, stream):
            yield played.after, stream.events

    pairs = zip(positions(), islice(positions(), period, None), strict=False)
    return next(rounds for rounds, (now, later) in enumerate(pairs) if now == later)

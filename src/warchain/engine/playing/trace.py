"""A game round by round, written as it is replayed."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain

from warchain.engine.playing.result import (
    PlayResult,
    TracedRound,
    opening,
    traced_rounds,
    verdict,
)
from warchain.reports.report import as_text
from warchain.result import plain_fields

_MEASURED_ROUNDS = 200


def trace_lines(result: PlayResult, in_full: bool = False) -> Iterator[str]:
    """A line for each stage. Face-down cards are in brackets, and a pile follows a bar."""
    assert result.deal is not None
    name = max(map(len, chain(*result.deal.hands))) + 1
    down = min(result.rules.face_down, 4)
    laid, taken = max(7, name * (down + 1) + 1), 8 + name * (2 * down + 2 + result.players)

    def line(number: object, cards: Iterable[str], what: str, after: str = "") -> str:
        seats = "  ".join(f"{each:>{laid}}" for each in cards)
        return f"{number:>5}  {seats}  {what:<{taken}}  {after}".rstrip()

    asked = opening(result)
    yield as_text([*(asked.parts if in_full else asked.instead)]) + "\n"
    titles = (f"P{seat + 1} lays" for seat in range(result.players))
    yield line("round", titles, "result", "hands after")
    for played in result.trace():
        last = len(played.stages) - 1
        for stage in range(last + 1):
            what = (_what(played), played.after) if stage == last else ("war",)
            cards = (_laid(played, stage, seat) for seat in range(result.players))
            text = line("" if stage else played.round, cards, *what)
            if stage == last:
                text += _loop_mark(result, played.round) + _one_card_mark(result, played)
            yield text
    yield "\n" + verdict(result)


def trace_json(result: PlayResult) -> Iterator[str]:
    """The result's JSON object with a `trace` list, in pieces: a long game need not fit memory."""
    yield json.dumps(result.to_dict()).removesuffix("}") + ', "trace": ['
    for played in result.trace():
        yield ("" if played.round == 1 else ", ") + json.dumps(plain_fields(played))
    yield "]}\n"


def trace_bytes(result: PlayResult, write: Callable[[PlayResult], Iterator[str]]) -> int:
    """Roughly how long a game's trace is, going by its first rounds."""
    rounds = traced_rounds(result)
    if rounds <= _MEASURED_ROUNDS:
        return sum(map(len, write(result)))
    start = replace(result, rounds=_MEASURED_ROUNDS, max_rounds=_MEASURED_ROUNDS)
    return sum(map(len, write(start))) * rounds // _MEASURED_ROUNDS


def _laid(played: TracedRound, stage: int, seat: int) -> str:
    cards = played.stages[stage][seat]
    if played.forfeited:  # there are more than two players, so some sit out
        is_last = not any(later[seat] for later in played.stages[stage + 1 :])
        if not cards:
            return "-"
        if is_last and played.forfeited[seat]:
            return f"({' '.join(cards)})"
    if len(cards) > 1:
        return f"({' '.join(cards[:-1])}) {cards[-1]}"
    return cards[0] if cards else "none"


def _what(played: TracedRound) -> str:
    if played.winner is None:
        return "war: too few cards"
    if played.winner == "none":
        return "tie: nobody wins"
    return f"{played.winner.upper()} takes {' '.join(played.won)}"


def _one_card_mark(result: PlayResult, played: TracedRound) -> str:
    """Without this, the trace would seem to break off while both players have cards."""
    if result.rules.fault != "stops-at-one-card" or played.winner is None:
        return ""
    sides = played.after.partition("lost")[0].replace("|", "").split("/")
    return "  <- down to one card" if any(len(side.split()) == 1 for side in sides) else ""


def _loop_mark(result: PlayResult, number: int) -> str:
    if result.entry is None or result.period is None:
        return ""
    if number == result.entry + result.period:
        return f"  <- as after round {result.entry}" if result.entry else "  <- as dealt"
    return "  <- the cycle starts" if number == result.entry else ""

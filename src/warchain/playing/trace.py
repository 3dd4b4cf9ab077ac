"""A game round by round, written as it is replayed."""

import json
from collections.abc import Iterator

from warchain.playing.result import Names, PlayResult, TracedRound, opening, verdict
from warchain.result import plain_fields


def trace_lines(result: PlayResult) -> Iterator[str]:
    """A line for each stage. Face-down cards are in brackets, and a pile follows a bar."""
    assert result.deal is not None
    name = max(map(len, result.deal.p1 + result.deal.p2)) + 1
    down = min(result.rules.face_down, 4)
    laid, taken = max(7, name * (down + 1) + 1), 8 + name * (2 * down + 4)

    def line(number: object, p1: str, p2: str, what: str, after: str = "") -> str:
        return f"{number:>5}  {p1:>{laid}}  {p2:>{laid}}  {what:<{taken}}  {after}".rstrip()

    yield opening(result) + "\n"
    yield line("round", "P1 lays", "P2 lays", "result", "hands after")
    for played in result.trace():
        last = len(played.stages) - 1
        for stage, (p1, p2) in enumerate(played.stages):
            what = (_what(played), played.after) if stage == last else ("war",)
            text = line("" if stage else played.round, _laid(p1), _laid(p2), *what)
            yield text + (_loop_mark(result, played.round) if stage == last else "")
    yield "\n" + verdict(result)


def trace_json(result: PlayResult) -> Iterator[str]:
    """The result's JSON object with a `trace` list, in pieces: a long game need not fit memory."""
    yield json.dumps(result.to_dict()).removesuffix("}") + ', "trace": ['
    for played in result.trace():
        yield ("" if played.round == 1 else ", ") + json.dumps(plain_fields(played))
    yield "]}\n"


def _laid(cards: Names) -> str:
    if len(cards) > 1:
        return f"({' '.join(cards[:-1])}) {cards[-1]}"
    return cards[0] if cards else "none"


def _what(played: TracedRound) -> str:
    if played.winner is None:
        return "war: too few cards"
    if played.winner == "none":
        return "tie: nobody wins"
    return f"{played.winner.upper()} takes {' '.join(played.won)}"


def _loop_mark(result: PlayResult, number: int) -> str:
    if result.entry is None or result.period is None:
        return ""
    if number == result.entry + result.period:
        return f"  <- as after round {result.entry}" if result.entry else "  <- as dealt"
    return "  <- the cycle starts" if number == result.entry else ""

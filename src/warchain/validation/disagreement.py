"""A verdict on a simulator, with the right game for a deal that it got wrong."""

from itertools import islice

from warchain.playing.trace import trace_lines
from warchain.validation.validate_result import ValidateResult

_LINES = 30


def with_trace(result: ValidateResult) -> str:
    if result.disagreement is None:
        return str(result)
    game = result.disagreement.game
    # The trace's first and last parts repeat what the report has said.
    lines = list(islice(trace_lines(game), 1, _LINES + 3))
    if len(lines) > _LINES + 1:
        command = f'warchain play "{game.deal}" --trace {game.rules.flags}'.strip()
        lines[_LINES:] = [f"  ...  for the rest, run: {command}"]
    else:
        lines.pop()
    report, _, conclusion = str(result).rpartition("\n\n")
    return "\n\n".join([report, "\n".join(lines), conclusion])

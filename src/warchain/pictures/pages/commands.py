"""The commands that make a page again. They are the only place where a page shows flags."""

import shlex
from collections.abc import Mapping, Sequence
from html import escape

from warchain import limits
from warchain.cycles.explanations.cards import as_printed
from warchain.cycles.explanations.rules_result import RulesExplanation
from warchain.engine.playing.result import PlayResult


def game_command(game: PlayResult, command: str) -> list[str]:
    deal = " ".join(map(as_printed, str(game.deal).split()))
    more = {"cap": game.cap, "capped-as": game.capped_as}
    return ["warchain", command, shlex.quote(deal), *_flags(game, more)]


def lesson_command(result: RulesExplanation) -> list[str]:
    more = result.question.stated() | {"games": result.games_asked, "cap": result.cap}
    if result.holding:
        more["holding"] = " ".join(map(as_printed, result.holding.split()))
    return ["warchain", "explain", *_flags(result, more)]


def _flags(result: PlayResult | RulesExplanation, more: Mapping[str, object]) -> list[str]:
    budget = None if result.max_rounds == limits.DEFAULT_MAX_ROUNDS else result.max_rounds
    values = {**more, "max-rounds": budget, "seed": result.seed}
    flags = [[f"--{name}", str(value)] for name, value in values.items() if value is not None]
    return list(filter(None, map(shlex.join, [result.rules.flags.split(), *flags])))


def command_box(parts: Sequence[str]) -> str:
    """Each part has a box of its own, so that a line breaks between them if it can."""
    boxes = " ".join(f"<span>{escape(part)}</span>" for part in parts)
    return f'<p class="rules"><code>{boxes}</code></p>'

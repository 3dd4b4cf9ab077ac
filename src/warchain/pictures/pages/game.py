"""The page of one game: what happens, the game to watch, and its rules."""

import shlex
from collections.abc import Iterator
from html import escape
from itertools import dropwhile

from warchain import limits
from warchain.cycles.deal_explanation import DealExplanation
from warchain.game.rules import Rules
from warchain.pictures.pages.document import document, flags, folded, heading, paragraph, report
from warchain.pictures.pages.player import player
from warchain.playing.result import PlayResult
from warchain.result import counted
from warchain.support.report import Heading, in_full

_OUTCOMES = {
    "p1": "P1 wins",
    "p2": "P2 wins",
    "draw": "The game ends in a draw",
    "undecided": "The game is undecided",
}


def game_page(game: PlayResult) -> str:
    return document(_title(game), _body(game))


def _title(game: PlayResult) -> str:
    if isinstance(game, DealExplanation):
        return "Why this game of War never ends" if game.period else "How this game of War goes"
    return "A game of War that never ends" if game.period else "A game of War"


def _body(game: PlayResult) -> Iterator[str]:
    explained = isinstance(game, DealExplanation)
    yield paragraph(outcome_text(game))
    if isinstance(game, DealExplanation):
        yield paragraph(game._cause())
    yield player(game, takes_keys=not explained)  # a page to read needs its keys for scrolling
    yield heading("The rules")
    yield rules_box(game.rules)
    yield folded("The command for this game", command_box(game, "explain" if explained else "play"))
    if explained:
        yield report(dropwhile(lambda part: not isinstance(part, Heading), in_full(game._report())))


def outcome_text(game: PlayResult) -> str:
    if not game.period:
        text = f"{_OUTCOMES[game.outcome]} after {counted(game.rounds or 0, 'round')}."
        if game.capped:
            return f"{text} The game was still going, and the cap stopped it."
        return text + " That is not a loop: it may yet end." * (game.outcome == "undecided")
    start = f"After {counted(game.entry, 'round')} the game enters" if game.entry else "The game is"
    period = counted(game.period, "round")
    return f"{start} a loop: every {period}, the cards return to the same order, suits aside."


def rules_box(rules: Rules) -> str:
    text = rules.describe() + ("" if rules.suits_ranked else " Suits do not count.")
    return f'<p class="rules">{escape(text)}<br>{flags(str(rules))}</p>'


def command_box(game: PlayResult, command: str) -> str:
    words = ["warchain", command, str(game.deal), *game.rules.flags.split()]
    budget = None if game.max_rounds == limits.DEFAULT_MAX_ROUNDS else game.max_rounds
    more = {"cap": game.cap, "capped-as": game.capped_as, "max-rounds": budget, "seed": game.seed}
    for name, value in more.items():
        words += [] if value is None else [f"--{name}", str(value)]
    return f'<p class="rules">{flags(shlex.join(words))}</p>'

"""The page of one game: what happens, the game to watch, and its rules."""

from collections.abc import Iterator

from warchain.cycles.explanations.cards import as_printed
from warchain.cycles.explanations.deal_result import DealExplanation, cause, evidence
from warchain.cycles.explanations.endings import outcome_text, why_it_ended
from warchain.engine.playing.result import PlayResult
from warchain.game.rules import Rules
from warchain.pictures.pages.commands import command_box, game_command
from warchain.pictures.pages.document import document, folded, heading, paragraph, report
from warchain.pictures.pages.excerpts import replay_of
from warchain.pictures.pages.player import player


def game_page(game: PlayResult) -> str:
    return document(_title(game), _body(game))


def _title(game: PlayResult) -> str:
    if isinstance(game, DealExplanation):
        return (
            "Why this game of War never ends"
            if game.outcome == "loop"
            else "How this game of War goes"
        )
    return "A game of War that never ends" if game.outcome == "loop" else "A game of War"


def _body(game: PlayResult) -> Iterator[str]:
    explained, replay = isinstance(game, DealExplanation), replay_of(game)
    yield paragraph(outcome_text(game))
    if isinstance(game, DealExplanation):
        last = replay.last_round
        yield paragraph(why_it_ended(last, game.rules) if last.outcome else cause(game))
    yield player(replay, takes_keys=not explained)  # a page to read needs its keys for scrolling
    yield heading("The rules")
    yield rules_box(game.rules)
    if isinstance(game, DealExplanation):
        yield report(evidence(game, spell=as_printed))
    command = game_command(game, "explain" if explained else "play")
    yield folded("The command for this game", command_box(command))


def rules_box(rules: Rules) -> str:
    suits = "" if rules.suits_ranked else " Suits do not count."
    return paragraph(rules.describe() + suits, "rules")

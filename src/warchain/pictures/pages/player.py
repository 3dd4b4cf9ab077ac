"""A game to step through, as HTML and the data for its script.

A *frame* is the game after some round. Its four *rows* are P1's hand, P2's hand, P1's pile and P2's
pile. A frame gives each row as a change to the frame before: how many cards to drop from the front,
and then the cards to add at the back. So a plain round takes a few bytes, whatever the deck.
"""

import json
from collections.abc import Iterator, Sequence
from html import escape
from itertools import chain
from typing import Any

from warchain.game.round import Round
from warchain.game.rules import has_piles
from warchain.game.setup import Setup, set_up
from warchain.game.state import State
from warchain.pictures.pages.document import paragraph
from warchain.pictures.pages.excerpts import Excerpt, excerpts, whole_length
from warchain.pictures.pages.narration import card_words, narrate
from warchain.pictures.pages.ring import ring_figure
from warchain.pictures.pages.suits import Pack, faces_of
from warchain.playing.result import PlayResult
from warchain.result import counted

_ENDINGS = {
    "p1": "P1 wins the game.",
    "p2": "P2 wins the game.",
    "draw": "The game is a draw.",
    "undecided": "The game is undecided.",
}
# Each button's action, its name, and its icon as an SVG path.
_STEPS = (
    ("first", "Back to the deal", "M5 5h3v14H5zM19 5v14L9 12z"),
    ("back", "Back one round", "M16 4l2 2-6 6 6 6-2 2-8-8z"),
    ("play", "Play", "M7 4v16l13-8z"),
    ("next", "Next round", "M8 4L6 6l6 6-6 6 2 2 8-8z"),
    ("last", "To the last round", "M16 5h3v14h-3zM5 5v14l10-7z"),
)
_KEYS = (
    "<kbd>←</kbd> <kbd>→</kbd> step, <kbd>Space</kbd> plays, <kbd>Home</kbd> <kbd>End</kbd> jump"
)


def player(game: PlayResult, takes_keys: bool = False) -> str:
    """A player obeys the keyboard when it has the focus, or from the start if it takes keys."""
    setup = set_up(None, game.rules, game.deal)
    pack = Pack(setup)
    shown = list(excerpts(game, setup, pack))
    # With no "<" in it, the data can neither end its element nor open another.
    data = json.dumps(_data(game, setup, pack, shown), separators=(",", ":"))
    data = data.replace("<", "\\u003c")
    wars = any(played.war_stages for excerpt in shown for played in excerpt.rounds)
    return "\n".join(
        [
            '<section class="player" tabindex="0" aria-label="The game, round by round"'
            f"{' data-takes-keys' * takes_keys}>",
            f'<script type="application/json">{data}</script>',
            "<noscript>Watching the game needs JavaScript.</noscript>",
            '<div class="board"><div class="game"><div class="felt">',
            _seat(0, game),
            '<div class="middle"><div class="table"></div>',
            '<p class="caption" aria-live="polite"><b></b> <span></span> <em></em></p></div>',
            _seat(1, game),
            "</div>",
            _controls(wars, loops=game.entry is not None),
            f"</div>{ring_figure(game)}</div>",
            _chart(game, shown, wars),
            "</section>",
        ]
    )


def _data(game: PlayResult, setup: Setup, pack: Pack, shown: list[Excerpt]) -> dict[str, Any]:
    sentences: dict[str, int] = {}
    parts = []
    for excerpt in shown:
        state, rounds = excerpt.start, []
        for played in excerpt.rounds:
            told = sentences.setdefault(narrate(state, played, setup.variant), len(sentences))
            rounds.append(_frame(state, played, told))
            state = played.after
        parts.append({"before": excerpt.before, "rows": _rows(excerpt.start), "rounds": rounds})
    return {
        "faces": [[*face, card_words("".join(face))] for face in pack.faces],
        "sentences": list(sentences),
        "excerpts": parts,
        "notes": _notes(game, shown),
        "scoring": [[2], [3]] if game.rules.one_pass else [[0, 2], [1, 3]],  # rows, by player
        "entry": game.entry,
        "repeat": None if game.entry is None else whole_length(game),
    }


def _rows(state: State) -> list[list[int]]:
    return [faces_of(row) for row in chain(*state)]


def _frame(before: State, played: Round, sentence: int) -> list[Any]:
    """The sentence, the winner's seat or -1, whether it had a war, the stages and the changes."""
    stages = [[faces_of(laid.down + laid.up) for laid in stage] for stage in played.stages]
    changes = [*map(_change, _rows(before), _rows(played.after))]
    while changes and changes[-1] == [0]:
        changes.pop()
    winner = -1 if played.winner is None else played.winner
    return [sentence, winner, int(played.war_stages > 0), stages, changes]


def _change(old: list[int], new: list[int]) -> list[int]:
    """How many cards to drop from the front of a row, and then those to add.

    >>> _change([1, 2, 3], [2, 3, 1, 4]), _change([1, 2, 3], [2, 1, 3])
    ([1, 1, 4], [3, 2, 1, 3])
    """
    dropped = old.index(new[0]) if new and new[0] in old else len(old)
    if new[: len(old) - dropped] != old[dropped:]:
        dropped = len(old)
    return [dropped, *new[len(old) - dropped :]]


def _notes(game: PlayResult, shown: list[Excerpt]) -> dict[int, str]:
    """By round, what it means for the game as a whole."""
    notes = {}
    for first, last in _gaps(game, shown):
        notes[first - 1] = f"Rounds {first:,} to {last:,} are left out here."
        notes[last] = f"Rounds {first:,} to {last:,} were left out."
    if game.entry is None:
        stopped = "The cap stops the game here. " if game.capped else ""
        notes[whole_length(game)] = stopped + _ENDINGS[game.outcome]
    else:
        notes[game.entry] = "The loop begins here: these hands will come back."
        notes[whole_length(game)] = f"The ranks are {_as_before(game)}, so it all repeats for ever."
    return {number: note for number, note in notes.items() if number <= shown[-1].last}


def _gaps(game: PlayResult, shown: Sequence[Excerpt]) -> Iterator[tuple[int, int]]:
    """The first and last round of each run that is left out."""
    resumes = [*(excerpt.before for excerpt in shown[1:]), whole_length(game)]
    for excerpt, last in zip(shown, resumes, strict=True):
        if excerpt.last < last:
            yield excerpt.last + 1, last


def _as_before(game: PlayResult) -> str:
    return f"as they were after round {game.entry:,}" if game.entry else "as they were dealt"


def _seat(seat: int, game: PlayResult) -> str:
    rows = [(seat, "in hand, next card on the left")]
    if has_piles(game.rules):
        rows.append((seat + 2, "won and set aside" if game.rules.one_pass else "on the pile"))
    name = f"<b>P{seat + 1}</b> "
    return "".join(
        f'<div class="row p{seat + 1}" data-row="{row}"><p>{name}<span></span> {where}</p>'
        '<div class="cards"></div></div>'
        for row, where in rows
    )


def _controls(wars: bool, loops: bool) -> str:
    steps = "".join(
        f'<button data-action="{action}" aria-label="{name}" title="{name}">'
        f'<svg viewBox="0 0 24 24"><path d="{icon}"/></svg></button>'
        for action, name, icon in _STEPS
    )
    jumps = '<button data-action="war">Next war</button>' * wars
    jumps += '<button data-action="loop">Start of loop</button>' * loops
    speeds = "".join(f'<option value="{n}">{counted(n, "round")}/s</option>' for n in (1, 4, 30))
    keys = _KEYS + ", <kbd>W</kbd> next war" * wars + ", <kbd>L</kbd> loop" * loops
    return (
        f'<div class="controls"><div>{steps}</div>'
        f'<div>{jumps}<select aria-label="Speed">{speeds}</select></div>'
        f'<p class="keys">{keys}</p></div>'
    )


def _chart(game: PlayResult, shown: list[Excerpt], wars: bool) -> str:
    what = "cards won" if game.rules.one_pass else "cards"
    key = {"p1": f"the height is P1's share of the {what}", "p2": "P2's share"}
    if wars:
        key["war"] = "a war"
    if game.entry is not None:
        key["loop"] = f"the loop: round {whole_length(game):,} leaves the ranks {_as_before(game)}"
    left_out = [f"{first:,} to {last:,}" for first, last in _gaps(game, shown)]
    if len(shown) > 1:
        key["gap"] = "rounds left out"
    items = "".join(f'<li class="{kind}">{escape(text)}</li>' for kind, text in key.items())
    html = (
        '<div class="chart"><svg preserveAspectRatio="none" aria-hidden="true"></svg>'
        '<input type="range" min="0" value="0" aria-label="Round"></div>'
        f'<div class="axis"><span>The deal</span><span>Round {shown[-1].last:,}</span></div>'
        f'<ul class="key">{items}</ul>'
    )
    if left_out:
        text = f"This game is too long for a page, so rounds {' and '.join(left_out)} are left out."
        if not (shown[-1].suits_followed or game.rules.suits_ranked):
            text += " After the gap, cards of equal rank may have swapped suits."
        html += paragraph(text, "left-out")
    return html

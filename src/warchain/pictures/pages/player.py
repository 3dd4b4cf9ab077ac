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

from warchain.cycles.explanations.cards import as_printed, card_words, faces_of
from warchain.cycles.explanations.endings import VERDICTS, why_it_ended
from warchain.cycles.explanations.narration import narrate
from warchain.engine.playing.result import PlayResult, traced_rounds
from warchain.game.round import Round
from warchain.game.rules import draws_at_random, has_piles
from warchain.game.state import State
from warchain.game.variant import Variant
from warchain.pictures.pages.document import paragraph
from warchain.pictures.pages.excerpts import Excerpt, Replay
from warchain.pictures.ring import Box, ring_of
from warchain.result import counted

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


def player(replay: Replay, takes_keys: bool = False) -> str:
    """A player obeys the keyboard when it has the focus, or from the start if it takes keys."""
    game, excerpts = replay.game, replay.excerpts
    # With no "<" in it, the data can neither end its element nor open another.
    data = json.dumps(_data(replay), separators=(",", ":"))
    data = data.replace("<", "\\u003c")
    wars = any(step.played.war_stages for excerpt in excerpts for step in excerpt.steps)
    states = [excerpts[0].start, *(step.played.after for step in excerpts[0].steps)]
    keys = " data-takes-keys" if takes_keys else ""
    return "\n".join(
        [
            f'<section class="player" tabindex="0" aria-label="The game, round by round"{keys}>',
            f'<script type="application/json">{data}</script>',
            "<noscript>Watching the game needs JavaScript.</noscript>",
            '<div class="board"><div class="game"><div class="felt">',
            _seat(0, game),
            '<div class="middle"><div class="table"></div>',
            '<p class="caption" aria-live="polite"><b></b> <span></span> <em></em></p></div>',
            _seat(1, game),
            "</div>",
            _controls(wars, loops=game.entry is not None),
            f"</div>{_ring_figure(game, states, replay.setup.variant)}</div>",
            _chart(game, excerpts, wars),
            "</section>",
        ]
    )


def _data(replay: Replay) -> dict[str, Any]:
    game = replay.game
    sentences: dict[str, int] = {}
    parts = []
    for excerpt in replay.excerpts:
        rounds = []
        for step in excerpt.steps:
            sentence = sentences.setdefault(narrate(step, replay.setup.variant), len(sentences))
            rounds.append(_frame(step.before, step.played, sentence))
        parts.append({"before": excerpt.before, "rows": _rows(excerpt.start), "rounds": rounds})
    return {
        "faces": [
            [as_printed(rank), suit, card_words(rank + suit)] for rank, suit in replay.pack.faces
        ],
        "sentences": list(sentences),
        "excerpts": parts,
        "notes": _notes(replay),
        "scoring": [[2], [3]] if game.rules.one_pass else [[0, 2], [1, 3]],  # rows, by player
        "entry": game.entry,
        "repeat": None if game.entry is None else traced_rounds(game),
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


def _notes(replay: Replay) -> dict[int, str]:
    """By round, what it means for the game as a whole."""
    game, excerpts = replay.game, replay.excerpts
    notes = {}
    for first, last in _gaps(game, excerpts):
        notes[first - 1] = f"Rounds {first:,} to {last:,} are left out here."
        notes[last] = f"Rounds {first:,} to {last:,} were left out."
    if game.entry is None:
        notes[traced_rounds(game)] = _last_note(replay)
    else:
        notes[game.entry] = "The loop begins here: these hands will come back."
        notes[traced_rounds(game)] = (
            f"The ranks are {_as_before(game)}, so it all repeats for ever."
        )
    return {number: note for number, note in notes.items() if number <= excerpts[-1].last}


def _last_note(replay: Replay) -> str:
    game, last = replay.game, replay.last_round
    if game.outcome == "loop":
        return "The page stops here, but the game would go on for ever."
    outcome = f"{VERDICTS[game.outcome]}."
    if last.outcome:
        return f"{why_it_ended(last, game.rules)} {outcome}"
    return f"The cap stops the game here. {outcome}" if game.capped else outcome


def _gaps(game: PlayResult, excerpts: Sequence[Excerpt]) -> Iterator[tuple[int, int]]:
    """The first and last round of each run that is left out."""
    resumes = [*(excerpt.before for excerpt in excerpts[1:]), traced_rounds(game)]
    for excerpt, last in zip(excerpts, resumes, strict=True):
        if excerpt.last < last:
            yield excerpt.last + 1, last


def _as_before(game: PlayResult) -> str:
    return f"as they were after round {game.entry:,}" if game.entry else "as they were dealt"


def _seat(seat: int, game: PlayResult) -> str:
    order = "to be drawn at random" if draws_at_random(game.rules) else "next card on the left"
    rows = [(seat, f"in hand, {order}")]
    if has_piles(game.rules):
        rows.append((seat + 2, "won and set aside" if game.rules.one_pass else "on the pile"))
    name = f"<b>P{seat + 1}</b> "
    html = "".join(
        f'<div class="row p{seat + 1}" data-row="{row}"><p>{name}<span></span> {where}</p>'
        '<div class="cards"></div></div>'
        for row, where in rows
    )
    return f'<div class="seat">{html}</div>'


def _controls(wars: bool, loops: bool) -> str:
    steps = "".join(
        f'<button data-action="{action}" aria-label="{name}" title="{name}">'
        f'<svg viewBox="0 0 24 24"><path d="{icon}"/></svg></button>'
        for action, name, icon in _STEPS
    )
    jumps, keys = "", _KEYS
    if wars:
        jumps += '<button data-action="war">Next war</button>'
        keys += ", <kbd>W</kbd> next war"
    if loops:
        jumps += '<button data-action="loop">Start of loop</button>'
        keys += ", <kbd>L</kbd> loop"
    speeds = "".join(f'<option value="{n}">{counted(n, "round")}/s</option>' for n in (1, 4, 30))
    return (
        f'<div class="controls"><div>{steps}</div>'
        f'<div>{jumps}<select aria-label="Speed">{speeds}</select></div>'
        f'<p class="keys">{keys}</p></div>'
    )


def _chart(game: PlayResult, excerpts: list[Excerpt], wars: bool) -> str:
    what = "cards won" if game.rules.one_pass else "cards"
    key = {"p1": f"the height is P1's share of the {what}", "p2": "P2's share"}
    if wars:
        key["war"] = "a war"
    if game.entry is not None:
        key["loop"] = f"the loop: round {traced_rounds(game):,} leaves the ranks {_as_before(game)}"
    left_out = [f"{first:,} to {last:,}" for first, last in _gaps(game, excerpts)]
    if len(excerpts) > 1:
        key["gap"] = "rounds left out"
    items = "".join(f'<li class="{kind}">{escape(text)}</li>' for kind, text in key.items())
    html = (
        '<div class="chart"><svg preserveAspectRatio="none" aria-hidden="true"></svg>'
        '<input type="range" min="0" value="0" aria-label="Round"></div>'
        f'<div class="axis"><span>The deal</span><span>Round {excerpts[-1].last:,}</span></div>'
        f'<ul class="key">{items}</ul>'
    )
    if left_out:
        text = f"This game is too long for a page, so rounds {' and '.join(left_out)} are left out."
        if not (excerpts[-1].suits_followed or game.rules.suits_ranked):
            text += " After the gap, cards of equal rank may have swapped suits."
        html += paragraph(text, "left-out")
    return html


def _ring_figure(game: PlayResult, states: Sequence[State], variant: Variant) -> str:
    """The figure, or nothing unless the game is a small loop. `states` begins with the deal."""
    ring = ring_of(game)
    if ring is None or game.period is None:
        return ""
    boxes = [_ring_box(box, states, variant) for box in ring.boxes]
    tail, loop = boxes[: -game.period], boxes[-game.period :]
    half = (game.period + 1) // 2
    down, up = "".join(loop[:half]), "".join(loop[half:])
    return (
        f'<figure class="ring"><ol class="tail">{"".join(tail)}</ol>'
        f'<div class="track"><ol class="down">{down}</ol><ol class="up">{up}</ol></div>'
        f"<figcaption>A loop of {counted(game.period, 'round')}. {escape(ring.caption)}."
        "</figcaption></figure>"
    )


def _ring_box(box: Box, states: Sequence[State], variant: Variant) -> str:
    first, last = box.rounds[0]
    lines = {"when": f"round {first}" if first else "the deal"}
    if first < last:
        lines["when"] = f"rounds {first} to {last}"
    else:
        for seat, (hand, pile) in enumerate(zip(*states[first], strict=True)):
            names = variant.write(hand)
            if pile:
                names += ("|", *variant.write(pile))
            lines[f"p{seat + 1}"] = " ".join(map(as_printed, names))
    spans = "".join(f'<span class="{kind}">{escape(text)}</span>' for kind, text in lines.items())
    return f'<li data-rounds="{[list(run) for run in box.rounds]}">{spans}</li>'

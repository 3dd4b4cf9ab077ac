"""Why a set of rules ties, as a lesson: the game, the answer, an example, a cure, the evidence."""

from collections.abc import Iterator, Mapping
from html import escape

from warchain.cycles.explanations import lesson, rules_result
from warchain.cycles.explanations.cards import card_words
from warchain.cycles.explanations.cause_text import headline
from warchain.cycles.explanations.examples import Example, example, full_size_loop
from warchain.cycles.explanations.figures import TieRate
from warchain.cycles.explanations.rate_text import Hint, answer, at_least, how_known
from warchain.cycles.explanations.rules_result import RulesExplanation, own_rate, setup_of
from warchain.game.notation import Face
from warchain.pictures.canvas import new_figure
from warchain.pictures.explanation import draw_alternation
from warchain.pictures.pages.commands import command_box, game_command, lesson_command
from warchain.pictures.pages.document import document, folded, heading, image, paragraph, report
from warchain.pictures.pages.excerpts import replay_of
from warchain.pictures.pages.game import rules_box
from warchain.pictures.pages.player import player
from warchain.reports.report import Report, Table, in_full
from warchain.result import counted

_CURES_LISTED = 3
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_KEY = {
    "loop": "games that never end",
    "draw": "draws",
    "undecided": "undecided games, which were stopped before anyone won",
    "won": "games with a winner",
}


def lesson_page(result: RulesExplanation) -> str:
    return document(lesson.title(own_rate(result)), _body(result))


def _body(result: RulesExplanation) -> Iterator[str]:
    own = own_rate(result)
    yield paragraph(lesson.opening(setup_of(result)))
    summary = _for_a_page([answer(own), *rules_result.reasons(result)])
    yield f'<div class="answer">{report(summary)}</div>'
    for explains in headline(own):
        cause = next((each for each in result.causes if each.explains == explains), None)
        if cause and cause.name == "opposite-orders":
            yield from _pairs(lesson.pairs(result.rules))
        if game := example(result, explains, cause):
            yield from _example(game, level=2)
    yield from _other_rules(result)
    yield heading("The rules in full")
    yield rules_box(result.rules)
    yield heading("The evidence")
    yield from _evidence(result)
    commands = [lesson_command(result)]
    if result.example:
        commands.append(game_command(result.example, "explain"))
    yield folded("The commands behind this page", *map(command_box, commands))


def _pairs(pairs: lesson.Pairs) -> Iterator[str]:
    high, low = pairs.high, pairs.low
    rows = [
        ["<span></span>", "<b>One round</b>", "<b>The next</b>"],
        [
            f"<span>{high} plays<br>high card first</span>",
            _card("KS", "wins"),
            _card("3H", "loses"),
        ],
        [f"<span>{low} plays<br>low card first</span>", _card("4C", "loses"), _card("QD", "wins")],
        ["<span></span>", f"<span>{high} wins</span>", f"<span>{low} wins</span>"],
    ]
    cells = "".join(cell for row in rows for cell in row)
    yield heading("Why the order matters")
    yield paragraph(pairs.story)
    yield f'<div class="pairs">{cells}</div>'
    yield paragraph(pairs.moral)


def _card(name: str, fate: str) -> str:
    rank, suit = Face.read(name)
    return f'<span class="{fate}" data-rank="{rank}" data-suit="{suit}">{card_words(name)}</span>'


def _example(example: Example, level: int) -> Iterator[str]:
    yield heading(example.title, level)
    yield paragraph(example.text)
    yield player(replay_of(example.game))


def _other_rules(result: RulesExplanation) -> Iterator[str]:
    own = own_rate(result)
    words = lesson.changes_in_words(result)
    if own.loop.value:
        cures = lesson.cures(own, words)
        yield heading("What would stop it")
        yield paragraph(lesson.cures_text(cures, tried=len(words)))
        if cures:
            yield _changes_list(own, {rate: words[rate] for rate in cures[:_CURES_LISTED]})
    else:
        yield heading("What other rules would do")
    yield folded(f"All {counted(len(words), 'change')} to a single rule", _changes_list(own, words))


def _changes_list(own: TieRate, changes: Mapping[TieRate, str]) -> str:
    """The rules as they are, and then these rates, each with its change in words."""
    items = [_rate_item("<b>The rules as they are.</b>", own)]
    items += [_rate_item(escape(words), rate) for rate, words in changes.items()]
    undecided = any(rate.undecided for rate in (own, *changes))
    key = "".join(
        f'<li class="{kind}">{text}</li>'
        for kind, text in _KEY.items()
        if undecided or kind != "undecided"
    )
    return f'<ul class="key">{key}</ul><ul class="changes">{"".join(items)}</ul>'


def _rate_item(html: str, rate: TieRate) -> str:
    shares = {"loop": rate.loop.value, "draw": rate.draw.value, "undecided": rate.undecided_share}
    bars = "".join(
        f'<i class="{kind}" style="width: {share:.2%}"></i>' for kind, share in shares.items()
    )
    return (
        f"<li><span>{html}</span><span>No winner: <b>{at_least(rate.tie, rate)}</b>"
        f'<span class="bar">{bars}</span>'
        f"<small>{escape(how_known(rate.tie, rate))}</small></span></li>"
    )


def _evidence(result: RulesExplanation) -> Iterator[str]:
    """The report's sections, but for the changes of rule, which have had their own."""
    yield paragraph(
        f"The computer sampled {counted(result.games, 'random deal')} of {result.deck.cards} cards."
    )
    evidence = rules_result.evidence(result, power=_power)
    del evidence[rules_result.CHANGES]
    if result.locks_need:  # a pupil need not hear of a theorem that does not apply
        del evidence[rules_result.LOCKS]
    for title, parts in evidence.items():
        if title == rules_result.ALTERNATION and result.example:
            yield from _example(full_size_loop(result.example), level=3)
        yield heading(title, level=3)
        for part in _for_a_page(parts):
            if isinstance(part, Table) and title == rules_result.ALTERNATION:
                figure = new_figure(4.8, 3.3)
                draw_alternation(figure.subplots(), result)
                yield image(figure, "How often the players win in turn, pass by pass")
                yield folded("The figures", report([part]))
            else:
                yield report([part])


def _for_a_page(parts: Report) -> Report:
    return [part for part in in_full(parts) if not isinstance(part, Hint)]


def _power(exponent: int) -> str:
    return f"\N{MULTIPLICATION SIGN}10{str(exponent).translate(_RAISED)}"

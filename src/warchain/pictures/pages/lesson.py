"""Why a set of rules ties, as a lesson: the game, the answer, an example, a cure, the evidence."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import dropwhile

from warchain.explanations import result as sections
from warchain.explanations.locks import picked_up_first
from warchain.explanations.result import RulesExplanation
from warchain.game.notation import Face
from warchain.game.rules import has_piles
from warchain.pictures.canvas import new_figure
from warchain.pictures.mechanism import draw_alternation
from warchain.pictures.pages.changes import changes_list
from warchain.pictures.pages.document import document, folded, heading, image, paragraph, report
from warchain.pictures.pages.game import command_box, outcome_text, rules_box
from warchain.pictures.pages.narration import card_words
from warchain.pictures.pages.player import player
from warchain.pictures.pages.tiny_game import tiny_game
from warchain.playing.play import play
from warchain.playing.result import PlayResult
from warchain.result import counted, p1_holds
from warchain.support.digits import value_text
from warchain.support.report import Heading, Table, in_full

_SHUFFLED, _WINNER_FIRST = "--pickup shuffled", "--pickup winner"
_CURES = (_SHUFFLED, _WINNER_FIRST, "--discard shuffled")  # shown first, as the easiest to try


def lesson_page(result: RulesExplanation) -> str:
    return document(_title(result), _body(result))


def _title(result: RulesExplanation) -> str:
    outcome = _commoner_tie(result)
    if outcome is None:
        return "No game of War tied in this sample"
    share = result.loop if outcome == "loop" else result.draw
    whole = round(Fraction(share.value) * 100)  # as `value_text` rounds, so that the two agree
    text = f"{whole}%" if 10 <= whole < 100 else value_text(share, percent=True)
    what = "never end" if outcome == "loop" else "end in a draw"
    return (
        f"Why {'at least ' * bool(result.counts['undecided'])}{text} of these games of War {what}"
    )


def _commoner_tie(result: RulesExplanation) -> str | None:
    outcome = max(("loop", "draw"), key=result.counts.__getitem__)
    return outcome if result.counts[outcome] else None


def _mostly_locks(result: RulesExplanation) -> bool:
    locked = result.locked.value if result.locked else 0
    return _commoner_tie(result) == "loop" and locked > 1 / 2


def _body(result: RulesExplanation) -> Iterator[str]:
    yield paragraph(_the_game(result))
    answer = filter(None, [result._answer(), result._cause()])
    yield f'<div class="answer">{"".join(map(paragraph, answer))}</div>'
    if _mostly_locks(result):
        yield from _pairs(picked_up_first(result.rules) or 0)
    yield from _example(result)
    yield from _cures(result)
    yield heading("The rules in full")
    yield rules_box(result.rules)
    yield heading("The evidence")
    yield from _evidence(result)


def _the_game(result: RulesExplanation) -> str:
    """In three sentences."""
    rules, held = result.rules, p1_holds(result.holding, result.hand_size)
    ties = {
        "war": "equal cards start a “war”, in which more cards are laid until one wins them all",
        "return": "equal cards go back to their owners",
        "discard": "equal cards leave the game",
    }.get(rules.on_tie, f"equal cards go to {rules.on_tie.upper()}")
    where = "wait on a pile" if has_piles(rules) else "go under the winner's hand"
    end = f"Won cards {where} to be played again, and a player who runs out of cards loses."
    if rules.one_pass:
        end = (
            "Won cards are set aside, and when a hand runs out, whoever has won more is the winner."
        )
    return (
        f"War is a card game in which two players, P1 and P2, share {result.deck.cards} shuffled "
        f"cards{f' (P1 gets {held})' if held else ''} and hold them face down. In each round both "
        f"turn up their top card, and the higher card takes both; {ties}. {end}"
    )


def _pairs(first: int) -> Iterator[str]:
    """Why pairs that were picked up with this seat's card first are won in turn."""
    leader, other = f"P{first + 1}", f"P{2 - first}"
    yield heading("Why the order matters")
    yield paragraph(
        f"Say {leader}'s king beats a 3, and then {other}'s queen beats a 4. Each time, {leader}'s "
        f"card goes under the winner's hand first. So {leader} now has the king and then the 3, "
        f"but {other} has the 4 and then the queen. Here those two pairs come up together."
    )
    rows = [
        ["<span></span>", "<b>One round</b>", "<b>The next</b>"],
        [f"<span>{leader} plays<br>high card first</span>", _card("KS", True), _card("3H", False)],
        [f"<span>{other} plays<br>low card first</span>", _card("4C", False), _card("QD", True)],
        ["<span></span>", f"<span>{leader} wins</span>", f"<span>{other} wins</span>"],
    ]
    yield f'<div class="pairs">{"".join(cell for row in rows for cell in row)}</div>'
    yield paragraph(
        "Each player wins one round and loses one, so neither gets ahead. And the new pairs are "
        "picked up in just the same way, ready to do it again. When every card in both hands is "
        "caught in this pattern, the game can never end."
    )


def _card(name: str, wins: bool) -> str:
    rank, suit = Face.read(name)
    kind = "wins" if wins else "loses"
    return f'<span class="{kind}" data-rank="{rank}" data-suit="{suit}">{card_words(name)}</span>'


def _example(result: RulesExplanation) -> Iterator[str]:
    outcome = _commoner_tie(result) or "p1"
    game = tiny_game(result.rules, result.deck.cards, outcome)
    if game:
        what = {"loop": "loop", "draw": "draw"}.get(outcome, "game")
        yield heading(f"A tiny {what}, step by step")
        opening = f"Here are the same rules with {game.deck.cards} cards."
    else:
        game = result.example or _random_game(result)
        yield heading("One game, step by step")
        opening = f"Here is one deal of all {game.deck.cards} cards."
    yield paragraph(f"{opening} {outcome_text(game)} {_roles(game)}".strip())
    yield player(game)


def _random_game(result: RulesExplanation) -> PlayResult:
    return play(
        None,
        result.rules,
        deck=result.deck,
        holding=result.holding,
        hand_size=result.hand_size,
        max_rounds=result.max_rounds,
        rng=result.seed,
    )


def _roles(game: PlayResult) -> str:
    """What to watch for in a tiny loop in which some cards always win."""
    if game.entry is None or game.deck.cards > 8:
        return ""
    winning, losing = set(), set()
    for played in list(game.trace())[game.entry :]:
        if len(played.stages) > 1 or played.winner not in ("p1", "p2"):
            return ""
        seat = played.winner == "p2"
        winning.add(played.stages[0][seat][0])
        losing.add(played.stages[0][not seat][0])
    if winning & losing:
        return ""
    high = " and ".join(f"the {card_words(card)}" for card in sorted(winning))
    return f"Watch {high}: in the loop they always win, and the rest only pass from hand to hand."


def _cures(result: RulesExplanation) -> Iterator[str]:
    if _commoner_tie(result) == "loop":
        without = result._without_loops()
        by_flag = {change.label: change for change in result.changes if change.label in without}
        cures = [by_flag[flag] for flag in dict.fromkeys([*_CURES, *by_flag]) if flag in by_flag]
        yield heading("What would stop it")
        yield paragraph(_cure_text(result, without))
        if cures:
            yield changes_list(result, cures[: len(_CURES)])
    else:
        yield heading("What other rules would do")
    ordered = sorted(result.changes, key=lambda change: change.tie.value)
    yield folded(f"All {counted(len(ordered), 'change')} of rule", changes_list(result, ordered))


def _cure_text(result: RulesExplanation, without: list[str]) -> str:
    text = "A loop needs the cards to come back to an earlier order, and then go the same way."
    if _SHUFFLED in without:
        text += " Shuffling the cards that are won lets luck break the pattern."
    if _WINNER_FIRST in without and _mostly_locks(result):
        text += (
            " Putting the winner's card first helps too: both players then play their pairs high "
            "card first, so high cards meet each other and some must lose."
        )
    if not without:
        return f"{text} Here every change to a single rule left some loops, or games undecided."
    return (
        f"{text} Of {counted(len(result.changes), 'change')} to a single rule that were tried, "
        f"{len(without)} gave no loop at all, though a sample can miss very rare ones."
    )


def _evidence(result: RulesExplanation) -> Iterator[str]:
    """The report's sections, but for the changes of rule, which have had their own."""
    yield paragraph(
        f"The computer played {counted(result.games, 'random deal')} of the deck {result.deck}, "
        f"with seed {result.seed}. The usual deck is written 13x4, for 13 ranks of four cards each."
    )
    section = ""
    for part in dropwhile(lambda part: part != sections.TIES, in_full(result._report())):
        if isinstance(part, Heading):
            section = part
            if section == sections.ALTERNATION and result.example:
                yield from _full_size_loop(result.example)
        if section == sections.CHANGES or isinstance(part, sections.Hint):
            continue
        if isinstance(part, Heading):
            yield heading(part, level=3)
        elif isinstance(part, Table) and section == sections.ALTERNATION:
            figure = new_figure(4.8, 3.3)
            draw_alternation(figure.subplots(), result)
            yield image(figure, "How often the players win in turn, pass by pass")
            yield folded("The figures", report([part]))
        else:
            yield report([part])


def _full_size_loop(loop: PlayResult) -> Iterator[str]:
    yield heading(f"A loop with all {loop.deck.cards} cards", level=3)
    yield paragraph(f"This deal leads to the commonest kind of loop. {outcome_text(loop)}")
    yield player(loop)
    yield folded("The command that proves it", command_box(loop, "explain"))

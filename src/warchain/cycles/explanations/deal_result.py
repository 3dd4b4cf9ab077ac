"""Why one deal loops, or how it ends."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from warchain.engine.playing.result import Names, PlayResult, opening, verdict
from warchain.reports.report import Heading, Prose, Report, Table
from warchain.result import counted, ranks_named

_ROWS = 12
_ITEMS = 14
_MARKS = {"p1": "1", "p2": "2", "none": "="}
_MARKS_LISTED = 260


@dataclass(frozen=True)
class PatternRound:
    """One round of a loop's pattern.

    Attributes
    ----------
    winner : str
        "p1", "p2" or "none".
    war_stages : int
        How many stages its war had, or 0 if there was no war.
    p1_cards : int
        How many cards P1 holds after it.
    """

    winner: str
    war_stages: int
    p1_cards: int


@dataclass(frozen=True)
class Orbit:
    """Places through which the same cards go round, as the pattern repeats.

    Attributes
    ----------
    places : tuple of int
        Numbered from 0, P1's top card first. Each repeat moves a card to the place listed before
        its own, and the first card to the last place.
    cards : tuple of str
        The cards in those places when the pattern sets in.
    repeats : int
        The fewest repeats after which the same ranks are in these places again.
    """

    places: tuple[int, ...]
    cards: Names
    repeats: int


@dataclass(frozen=True)
class FixedComparison:
    """A comparison that has the same result in every repeat of the pattern.

    Attributes
    ----------
    round : int
        Its round in the pattern, counted from 1.
    first, second : int
        The places that its two cards come from.
    relation : str
        The first card "beats" or "equals" the second or, in a sorted pot, is "above" it.
    meetings : tuple of (str, str)
        Every pair of cards that ever meets here, closest in rank first.
    """

    round: int
    first: int
    relation: str
    second: int
    meetings: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Course:
    """How a game went. Pairs are for P1 and P2.

    Attributes
    ----------
    top_cards : (int, int)
        The cards of the top rank that each was dealt.
    rounds_won, most_cards : (int, int)
        The rounds that each won, and the most cards that each ever held. Under `--one-pass`
        only won cards count, here and in `last_level`.
    wars, deepest_war : int
        How many rounds had a war, and the most ties in one of them.
    longest_alternation : int
        The longest run of rounds that the players won in turn.
    last_level : int or None
        The last round after which the loser was not behind, with 0 for the deal. It is None if
        there was no such round, or no loser.
    last_round : str
        How the game stopped, in words.
    """

    top_cards: tuple[int, int]
    rounds_won: tuple[int, int]
    most_cards: tuple[int, int]
    wars: int
    deepest_war: int
    longest_alternation: int
    last_level: int | None
    last_round: str


@dataclass(frozen=True, kw_only=True, repr=False)
class DealExplanation(PlayResult):
    """Why one deal loops, or how it ends.

    A loop under fixed rules has all but `course`, and any other game has only `course`. The rest
    are None. It also has the attributes of `PlayResult` and `Result`.

    Attributes
    ----------
    pattern_rounds : int or None
        The length of the pattern: the shortest run of rounds whose results repeat for ever.
    pattern : tuple of PatternRound, or None
        Those rounds.
    orbits : tuple of Orbit, or None
        How the pattern moves the cards, longest orbit first.
    fixed_comparisons : tuple of FixedComparison, or None
        Every comparison that the pattern depends on.
    certificate : dict or None
        The proof, for `check`.
    course : Course or None
        A summary of the game.
    """

    pattern_rounds: int | None = None
    pattern: tuple[PatternRound, ...] | None = None
    orbits: tuple[Orbit, ...] | None = None
    fixed_comparisons: tuple[FixedComparison, ...] | None = None
    certificate: dict[str, Any] | None = None
    course: Course | None = None

    _IN_REPR = ("outcome", "rounds", "entry", "pattern_rounds", "period", "seed")

    def _report(self) -> Report:
        report = [Prose(self._answer()), opening(self), *evidence(self)]
        return report if self.course else [*report, _listing(self)]

    def _answer(self) -> str:
        if not self.period:
            return f"{verdict(self)}\n{cause(self)}"
        start = f"After round {self.entry:,} it goes" if self.entry else "From the deal on it goes"
        return (
            f"This game never ends. {start} round in a loop: every "
            f"{counted(self.period, 'round')}, the cards are in the same order again. "
            f"{cause(self)}"
        )


def cause(game: DealExplanation) -> str:
    """Why it loops, or how it stopped."""
    if game.course:
        return game.course.last_round
    assert game.pattern
    return (
        f"The cause is a pattern of {counted(len(game.pattern), 'round')}, in which "
        f"{_who_wins(game.pattern)}. It leaves both players with as many cards as before, and "
        "it only ever brings together cards that give the same results again."
    )


def evidence(game: DealExplanation, spell: Callable[[str], str] = str) -> Report:
    """How it went, or the proof that it loops. `spell` writes the name of a card."""
    return _course(game, game.course) if game.course else _proof(game, spell)


def _listing(loop: DealExplanation) -> Prose:
    return Prose(
        f"Every deal that falls into this same loop is listed under the name {loop.cycle}. "
        "--json has every orbit and every comparison."
    )


def _course(game: DealExplanation, course: Course) -> Report:
    rows = [
        [
            f"{ranks_named(game.deck, game.rules, 'top rank')} dealt",
            *map(str, course.top_cards),
        ],
        ["rounds won", *(f"{count:,}" for count in course.rounds_won)],
        [
            "cards won" if game.rules.one_pass else "most cards held",
            *map(str, course.most_cards),
        ],
    ]
    wars = "There was no war."
    if course.wars:
        wars = f"{counted(course.wars, 'round')} had a war."
        if course.deepest_war > 1:
            wars += f" In one round, equal cards came up {course.deepest_war} times running."
    text = [wars]
    if (run := course.longest_alternation) > 1:
        text.append(f"The players won in turn for up to {run:,} rounds at a stretch.")
    if game.outcome in ("p1", "p2"):
        loser = "P2" if game.outcome == "p1" else "P1"
        if course.last_level is None:
            text.append(f"{loser} was behind from the deal on.")
        else:
            when = f"after round {course.last_level:,}" if course.last_level else "at the deal"
            had = "had won" if game.rules.one_pass else "had"
            text.append(f"{loser} last {had} at least as many cards as the winner {when}.")
    table = Table(["", "P1", "P2"], rows, "<>>")
    return [Heading("How it went"), table, Prose(" ".join(text))]


def _proof(loop: DealExplanation, spell: Callable[[str], str]) -> Report:
    """The proof, in words, that a game can never leave its pattern."""
    assert loop.pattern is not None
    assert loop.orbits is not None
    assert loop.fixed_comparisons is not None
    assert loop.certificate is not None
    when = f"after round {loop.entry:,}" if loop.entry else "at the deal"
    repeats = sorted({orbit.repeats for orbit in loop.orbits})
    turn = (loop.period or 0) // len(loop.pattern)
    cards = sum(len(orbit.places) for orbit in loop.orbits)
    rows = [
        [_some(orbit.places), _some([*map(spell, orbit.cards)]), str(orbit.repeats)]
        for orbit in loop.orbits
    ]
    hands = " ".join(map(spell, loop.certificate["state"].split()))
    common = ""
    if len(repeats) > 1:
        common = (
            f", the least common multiple of {', '.join(map(str, repeats[:-1]))} and {repeats[-1]}"
        )
    return [
        Heading("The pattern"),
        f"It begins {when}, with these hands, P1's first and each from the top down:\n{hands}",
        *_pattern(loop.pattern),
        Heading("How the cards move"),
        Prose(
            f"Number the {cards} places for cards from 0, starting at P1's top card. Every "
            "repeat of the pattern moves the cards between these places in the same way. So each "
            "card goes round a fixed ring of places, called its orbit. The table has a row for "
            "each orbit. A repeat moves each card one place left in its row, and the leftmost card "
            "to the right end."
        ),
        *_shortened(["places", "cards", "repeats to come round"], rows, "<<>", "orbits"),
        Heading("Why the pattern never breaks"),
        *_comparisons(loop.fixed_comparisons, spell),
        Heading("How long the loop is"),
        Prose(
            f"All the orbits come round together after {counted(turn, 'repeat')} of the "
            f"pattern{common}. So the loop's length, called its period, is {len(loop.pattern):,} x "
            f"{turn:,} = {counted(loop.period or 0, 'round')}."
        ),
    ]


def are_in_turn(winners: Sequence[str]) -> bool:
    """Whether P1 and P2 win in turn, if rounds with these winners repeat.

    >>> are_in_turn(["p2", "p1"]), are_in_turn(["p1", "p2", "p1"]), are_in_turn(["p1", "none"])
    (True, False, False)
    """
    return all({winner, winners[n - 1]} == {"p1", "p2"} for n, winner in enumerate(winners))


def _who_wins(pattern: Sequence[PatternRound]) -> str:
    wins = Counter(played.winner for played in pattern)
    wars = sum(played.war_stages > 0 for played in pattern)
    who = f"P1 wins {wins['p1']:,} and P2 wins {wins['p2']:,}"
    if are_in_turn([played.winner for played in pattern]):
        who = "the players win in turn"
    return f"{who}, with {counted(wars, 'war') if wars else 'no war'}"


def _pattern(pattern: Sequence[PatternRound]) -> Report:
    held = [played.p1_cards for played in pattern]
    marks = [_MARKS[played.winner] + "w" * played.war_stages for played in pattern]
    key = "Here is who wins each round, with 1 for P1 and 2 for P2."
    if any(played.war_stages for played in pattern):
        key += " A w marks each time that equal cards start or prolong a war."
    if any(played.winner == "none" for played in pattern):
        key += " An = marks a round that nobody wins."
    span = f"{min(held)} to {max(held)} cards" if len(set(held)) > 1 else counted(held[0], "card")
    return [
        Prose(f"During the pattern P1 holds {span}. {key}"),
        Prose(_some(marks, _MARKS_LISTED)),
    ]


def _comparisons(comparisons: Sequence[FixedComparison], spell: Callable[[str], str]) -> Report:
    verbs = {"beats": "beats", "equals": "equals", "above": "sorts above"}
    signs = {"beats": ">", "equals": "=", "above": ">"}
    rows = [
        [
            str(each.round),
            f"{each.first} {verbs[each.relation]} {each.second}",
            _some([signs[each.relation].join(map(spell, pair)) for pair in each.meetings]),
        ]
        for each in comparisons
    ]
    meetings = sum(len(each.meetings) for each in comparisons)
    return [
        Prose(
            f"The pattern makes {counted(len(comparisons), 'comparison')}, each between two "
            "places. The orbits tell us which cards will ever come to those places together, and "
            f"the table lists them: {counted(meetings, 'pair')} in all. Every pair in a row gives "
            "the same result, so each repeat of the pattern forces the next."
        ),
        *_shortened(
            ["round", "places", "cards that meet there, closest first"], rows, "><<", "comparisons"
        ),
    ]


def _some(items: Sequence[object], most: int = _ITEMS) -> str:
    return " ".join(map(str, items[:most])) + (" ..." if len(items) > most else "")


def _shortened(header: list[str], rows: list[list[str]], align: str, what: str) -> Report:
    table = Table(header, rows[:_ROWS], align)
    more = f"... and {len(rows) - _ROWS:,} more {what}."
    return [table, more] if len(rows) > _ROWS else [table]

"""Why one deal loops, or how it ends."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from warchain.playing.result import Names, PlayResult, opening, verdict
from warchain.result import counted
from warchain.support.report import Heading, Prose, Report, Table

_ROWS = 12
_ITEMS = 14
_MARKS = {"p1": "1", "p2": "2", "none": "="}
_PATTERN_SHOWN = 260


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
        details = self._course(self.course) if self.course else lock_report(self)
        return [opening(self), verdict(self), *details]

    def _course(self, course: Course) -> Report:
        rows = [
            ["top-rank cards dealt", *map(str, course.top_cards)],
            ["rounds won", *(f"{count:,}" for count in course.rounds_won)],
            [
                "cards won" if self.rules.one_pass else "most cards held",
                *map(str, course.most_cards),
            ],
        ]
        wars = "There was no war."
        if course.wars:
            longest = counted(course.deepest_war, "tie")
            wars = f"{counted(course.wars, 'round')} had a war, and the longest had {longest}."
        text = [wars]
        if course.longest_alternation > 1:
            text.append(f"The longest run of wins in turn was {course.longest_alternation:,}.")
        if self.outcome in ("p1", "p2"):
            loser = "P2" if self.outcome == "p1" else "P1"
            if course.last_level is None:
                text.append(f"{loser} was behind from the deal on.")
            else:
                when = f"after round {course.last_level:,}" if course.last_level else "at the deal"
                had = "had won" if self.rules.one_pass else "had"
                text.append(f"{loser} last {had} at least as many cards as the winner {when}.")
        table = Table(["", "P1", "P2"], rows, "<>>")
        return [Heading("How it went"), table, Prose(" ".join([*text, course.last_round]))]


def lock_report(loop: DealExplanation) -> Report:
    """The proof in words. The *lock* is the pattern that the game can never leave."""
    assert loop.pattern and loop.orbits and loop.fixed_comparisons and loop.certificate  # noqa: PT018
    when = f"after round {loop.entry:,}" if loop.entry else "at the deal"
    repeats = sorted({orbit.repeats for orbit in loop.orbits})
    turn = (loop.period or 0) // len(loop.pattern)
    cards = sum(len(orbit.places) for orbit in loop.orbits)
    rows = [
        [str(len(o.places)), str(o.repeats), _some(o.places), _some(o.cards)] for o in loop.orbits
    ]
    return [
        Heading("The lock"),
        f"It sets in {when}, with the hands\n{loop.certificate['state']}",
        *_pattern(loop.pattern),
        Heading("How the cards move"),
        Prose(
            f"Number the {cards} places from 0, P1's top card first. Those rounds leave both "
            "players as many cards as before, so they permute the places, in "
            f"{counted(len(loop.orbits), 'orbit')}. Each repeat moves a card one step left along "
            "its orbit, and from the left end to the right."
        ),
        *_shortened(["length", "ranks recur after", "places", "cards"], rows, ">><<", "orbits"),
        Heading("Why no comparison can change"),
        *_comparisons(loop.fixed_comparisons),
        Heading("The period"),
        Prose(
            "The state recurs when every orbit's ranks do, which takes "
            + (f"lcm({', '.join(map(str, repeats))}) = " if len(repeats) > 1 else "")
            + f"{counted(turn, 'repeat')} of the pattern. So the period is "
            f"{len(loop.pattern):,} x {turn:,} = {counted(loop.period or 0, 'round')}."
        ),
    ]


def _pattern(pattern: Sequence[PatternRound]) -> Report:
    wins = Counter(played.winner for played in pattern)
    wars = sum(played.war_stages > 0 for played in pattern)
    held = [played.p1_cards for played in pattern]
    in_turn = all(played.winner != pattern[n - 1].winner for n, played in enumerate(pattern))
    who = f"P1 wins {wins['p1']:,} of them and P2 {wins['p2']:,}"
    if in_turn and not wins["none"]:
        who = "The players win in turn"
    marks = [_MARKS[played.winner] + "w" * played.war_stages for played in pattern]
    key = ", with a w for each war stage" if wars else ""
    key += ", with = for a round that nobody wins" if wins["none"] else ""
    return [
        Prose(
            f"From then on a pattern of {counted(len(pattern), 'round')} repeats for ever. {who}, "
            f"with {counted(wars, 'war') if wars else 'no war'}, and P1 holds from {min(held)} to "
            f"{max(held)} cards. The winners{key}:"
        ),
        Prose(_some(marks, _PATTERN_SHOWN)),
    ]


def _comparisons(comparisons: Sequence[FixedComparison]) -> Report:
    signs = {"beats": ">", "equals": "=", "above": ">"}
    rows = [
        [
            str(each.round),
            f"{each.first} {each.relation.replace('above', 'sorts above')} {each.second}",
            _some([signs[each.relation].join(pair) for pair in each.meetings]),
        ]
        for each in comparisons
    ]
    meetings = sum(len(each.meetings) for each in comparisons)
    return [
        Prose(
            f"The pattern depends on {counted(len(comparisons), 'comparison')} between places. "
            f"The orbits fix which cards will ever meet there: {counted(meetings, 'pair')} of "
            "ranks in all. Every pair gives the same result as the first, so each repeat forces "
            "the next."
        ),
        *_shortened(
            ["round", "places", "all the pairs, closest first"], rows, "><<", "comparisons"
        ),
    ]


def _some(items: Sequence[object], most: int = _ITEMS) -> str:
    return " ".join(map(str, items[:most])) + (" ..." if len(items) > most else "")


def _shortened(header: list[str], rows: list[list[str]], align: str, what: str) -> Report:
    table = Table(header, rows[:_ROWS], align)
    more = f"... and {len(rows) - _ROWS:,} more {what}; --json has them all."
    return [table, more] if len(rows) > _ROWS else [table]

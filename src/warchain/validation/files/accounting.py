"""Accounting for every line of a log, and for every game.

A *witness* is something that says how many games there were: the runs of a program that plays one
each, the games' own numbers, the times that the rounds start again from 1, or a printed total. A
line that is not understood is narration if a witness agrees without it, if its spread shows that,
or if it is too rare to matter. Otherwise it is a doubt.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import filterfalse

from warchain import limits
from warchain.errors import InputError
from warchain.parsing import quote
from warchain.result import counted
from warchain.validation.evidence.doubts import (
    Answer,
    Doubt,
    Unclear,
    label_answer,
    too_few_to_matter,
)
from warchain.validation.evidence.labels import LOOP, UNDECIDED, label_text
from warchain.validation.files.assembly import UNFINISHED, Ending, Event, Game, Plan, RunEnd, whole
from warchain.validation.files.lines import Shape
from warchain.validation.files.outcomes import Word, known_outcome
from warchain.validation.files.passages import FEWEST_GAMES
from warchain.validation.files.planning import is_win
from warchain.validation.files.reading import Totals
from warchain.validation.files.sentences import Kind, Scope, Slot, hints_at_no_winner
from warchain.validation.files.spread import Spreads
from warchain.validation.files.totals import figure_doubt, printed_totals, unread
from warchain.validation.files.vocabulary import MEASURES, NO_RESULT, Names, is_rate, measure_of

DIGESTED = 100  # games, at the start of a run, by which it is told from other runs

_SHOWN, _ASKED = 8, 6
_LINES_A_GAME = 8  # a log with more tells of rounds, where a tie starts a war
_HOW_TO_LABEL = (
    'Label a piece of each line that ends a game, as in --label "Ann hat gewonnen=p1", or name a '
    "column of a table, as in --column outcome=NAME. Type any totals in place of the file, as in "
    "--games 1000 --p1-wins 290 --p2-wins 288"
)
_ONLY_WORDS = re.compile(r"[^@<]*[a-z]{3}[^@<]*")  # with no player or card
_OVER = re.compile(r"game over|\bskipp|restart|moving on|finished|ended|done")
_TITLE = re.compile(
    r"^[^#]*(?:^[=*-]{3} ?\w|rule|pick.?up|shuffled|strateg|variant|version|mode|face.down)|ranks"
)


class Account:
    """`games` counts the games, and `runs` has what each run had besides."""

    def __init__(self, shapes: Sequence[Shape], plan: Plan, names: Names) -> None:
        self._shapes, self._plan, self._names = shapes, plan, names
        self._spreads, self._scopes = Spreads(), Counter[Scope]()
        self._unbounded = Counter[str]()  # results with no bound between them and the last
        self.games = self.unfinished = 0
        self.left_out = 0  # games with no result, too few to matter
        self.runs: list[RunEnd] = []
        self.digests: list[int] = []  # the same for runs that played the same games
        self.is_whole = True

    def through(
        self, parts: Iterator[Game | RunEnd], length: str | None, most: int | None
    ) -> Iterator[Game]:
        digest = in_run = 0
        for part in parts:
            if isinstance(part, RunEnd):
                self.runs.append(part)
                if in_run < DIGESTED:
                    self.digests.append(hash((digest, *(tuple(e.numbers) for e in _rates(part)))))
                digest = in_run = 0
                continue
            if self.games == most:
                self.is_whole = False
                return
            self.games += 1
            self.unfinished += part.word is UNFINISHED
            self._scopes[part.scope] += is_win(part.word)
            self._spreads.add(part, length)
            if part.shape and not part.is_apart:
                self._unbounded[part.shape.text] += 1
            digest = hash((digest, part.word, part.measures.get(length or "")))
            in_run += 1
            if in_run == DIGESTED:
                self.digests.append(digest)
            yield part

    @property
    def has_wins(self) -> bool:
        return not self._plan.by_lengths and self._scopes.total() > 0

    def has(self, kind: Kind) -> bool:
        return any(shape.says.kind is kind for shape in self._shapes)

    def check_for_crash(self) -> None:
        for shape in (shape for shape in self._shapes if shape.is_crash):
            question = f"Line {shape.first_line:,}, {quote(shape.text)}, shows a crash. Mend that."
            answers = (
                label_answer("it is how a game with no winner ends", shape.text, "tie"),
                label_answer("it is none, and ends no game", shape.text, "ignore"),
            )
            raise Unclear(Doubt(question, answers))

    def totals_alone(self) -> list[Totals]:
        """The totals of runs that printed no games, or just a line that sums them up."""
        ends = [run for run in self.runs if run.ending is Ending.WHOLE]
        is_narrated = self._plan.is_narrated
        if self.games > len(self.runs) or self.unfinished or (self.games and is_narrated):
            return []
        if is_narrated or not self.games:
            lines = [[*filter(_states_games, run.heading[:_SHOWN]), *run.footer] for run in ends]
        else:
            lines = [
                [*run.heading, *(e for e in run.footer if e not in run.heading[-99:])]
                for run in ends
            ]
        totals = [
            each._replace(output=at)
            for at, events in enumerate(lines)
            for each in printed_totals(events)
        ]
        if not totals or (self.games and not all("games" in each.figures for each in totals)):
            return []
        # Any number among the totals may be one of them.
        shapes = (event.shape for run in lines for event in run)
        unknown = {shape.text: shape for shape in shapes if shape.says.kind is not Kind.FIGURES}
        if doubts := [figure_doubt(shape) for shape in unknown.values()][:_ASKED]:
            raise Unclear(*doubts, account=self.table())
        return totals

    def footers(self) -> list[Totals]:
        """What each run printed of its games, above or below them."""
        totals = [printed_totals(events)[-1:] for events in self._summaries()]
        return [each for (each,) in totals] if all(totals) else []

    def unread(self) -> list[Shape]:
        return unread(event for events in self._summaries() for event in events)

    def _summaries(self) -> list[list[Event]]:
        """A lone game's figures are of its rounds."""
        if not self.is_whole or self.games <= 2 * len(self.runs):
            return []
        around = ([*filterfalse(_states_games, run.heading), *run.footer] for run in self.runs)
        return [[e for e in events if e.shape.count <= len(self.runs)] for events in around]

    def settle(
        self, stated_games: int | None, is_numbered: bool
    ) -> tuple[tuple[Word, int] | None, list[Doubt]]:
        """The games that printed no result with their word, if any, and doubts of a failure."""
        if self.games == self.unfinished:
            raise InputError(
                "no line is known to end a game, to give totals or to head a table.\n"
                f"{self.table()}\n{_HOW_TO_LABEL}"
            )
        few = too_few_to_matter(self.games)
        sure, others = self._witnesses()
        others += [stated_games] if stated_games and self.is_whole else []
        others += [self.games] * is_numbered
        missing = max(sure, default=0) - self.games
        is_agreed = missing <= few and any(0 <= n - self.games <= few for n in (*sure, *others))
        if not is_agreed and (doubts := self._unexplained(few, missing)):
            raise Unclear(*doubts, account=self.table())
        if self.games < FEWEST_GAMES and (doubt := self._totals_doubt()):
            if self.games <= 2:
                raise Unclear(doubt, account=self.table())
            return None, [doubt]
        self._check_surplus(few)
        told = self._names.labels.get(NO_RESULT)
        planned = max([*others, self.games]) - self.games
        if told and told != "ignore" and max(missing, planned) > 0:
            return (Word(told), max(missing, planned)), []
        if not told and missing > few:
            raise Unclear(missing_doubt(missing, self.games), account=self.table())
        self.left_out = 0 if told else max(missing, 0)
        if is_agreed:
            return None, self._cut_short(few)
        if not told and planned > few:
            raise Unclear(missing_doubt(planned, self.games, -1), account=self.table())
        passed_over = self._passed_over(few)
        if endings := [doubt for wording, doubt in passed_over.items() if _OVER.search(wording)]:
            raise Unclear(*endings, account=self.table())
        return None, list(passed_over.values())

    def headings(self) -> list[Doubt]:
        """Titles that part the log, and so may start games under other rules."""
        titles = [
            shape
            for shape in self._shapes
            if shape.says.kind in (Kind.UNKNOWN, Kind.PLAY, Kind.NOTHING)
            and not shape.is_ignored
            and shape.count <= len(self.runs)
            and _TITLE.search(shape.wording)
        ]
        told = [s.first_line for s in self._shapes if s.says.word or s.says.kind is Kind.FIGURES]
        later = [title for title in titles[1:] if title.first_line > min(told, default=0)]
        if not later or len(titles) > _ASKED or self._plan.is_narrated:
            return []
        labels = {title.text: "ignore" for title in titles}
        answer = Answer("all the games have the stated deck and rules", {"labels": labels})
        question = f"Line {later[0].first_line:,}, {quote(later[0].text)}, may start other games."
        return [Doubt(f"{question} If it does, check each part alone.", (answer,))]

    def _cut_short(self, few: float) -> list[Doubt]:
        """A line in some games may say that their winners were only in the lead."""
        if sum(shape.count for shape in self._shapes) > _LINES_A_GAME * self.games:
            return []
        least = few + self.games - self._scopes.total()  # or it may go with those that have none
        for shape in self._shapes:
            is_rare = shape.says.kind is Kind.UNKNOWN and least < shape.count < 0.95 * self.games
            if is_rare and hints_at_no_winner(shape.text):
                answers = (
                    Answer("they stop after N rounds", {"cap": "N", "capped-as": "leader"}),
                    label_answer("they all finished", shape.text, "ignore"),
                )
                return [Doubt(f"The games with {quote(shape.text)} may be unfinished.", answers)]
        return []

    def _passed_over(self, few: float) -> dict[str, Doubt]:
        """Lines that were read as no result, but are rarer than games and so might end some."""
        lines = Counter[str]()
        for shape in self._shapes:
            is_idle = shape.says.kind in (Kind.PLAY, Kind.NOTHING, Kind.END)
            if is_idle and not shape.is_ignored and _ONLY_WORDS.fullmatch(shape.wording):
                lines[shape.wording] += shape.count
        rare = [
            (w, n)
            for w, n in lines.most_common()
            if few + 2 * len(self.runs) < n < 0.95 * self.games
        ]
        return {wording: self._ending_doubt(wording, n, False) for wording, n in rare[:_ASKED]}

    def _check_surplus(self, few: float) -> None:
        """Where nearly every result follows a bound, the others may tell of a game again."""
        has_bounds = any(run.numbers or run.restarts for run in self.runs)
        if has_bounds and few < self._unbounded.total() < self.games / 2:
            ((text, _),) = self._unbounded.most_common(1)
            question = f"A line such as {quote(text)} follows another result of the same game."
            raise Unclear(Doubt(question, (label_answer("it ends no game", text, "ignore"),)))

    def _witnesses(self) -> tuple[list[int], list[int]]:
        """The numbers of games that there surely were, and that there may have been."""
        if not self.is_whole:
            return [], [self.games] if self._plan.is_marked else []
        cut = sum(run.ending is Ending.CUT for run in self.runs)
        numbers = sum(run.numbers[1] - run.numbers[0] + 1 for run in self.runs if run.numbers)
        sure = [n - cut * (n > self.games) for n in (numbers, sum(r.restarts for r in self.runs))]
        if len(self.runs) > 1 and all(run.games <= 1 for run in self.runs):
            sure.append(len(self.runs) - cut)
        lines = Counter[tuple[Kind, str]]()
        for shape in self._shapes:
            roles = {measure_of(slot.role) for slot in shape.says.slots}
            if shape.says.kind is not Kind.FIGURES or roles & set(MEASURES):
                lines[shape.says.kind, shape.wording] += shape.count
        for (kind, _), count in lines.items():
            # A line that comes once a game. One that comes twice is left out.
            if kind in (Kind.START, Kind.END, Kind.FIGURES) and count < 1.98 * self.games:
                is_sure = kind is Kind.START or count > self.games + 2 * len(self.runs)
                sure += [count - len(self.runs) * (count > self.games)] * is_sure
        stated = [
            [whole(e.numbers[s.at]) or 0 for e in (*run.heading, *run.footer) for s in _games_in(e)]
            for run in self.runs
        ]
        counts = [whole(t.figures[r].text) for t in self.footers() for r in t.figures if is_rate(r)]
        others = [sum(max(each, default=0) for each in stated)]
        return sure, others + [self.games] * (sum(filter(None, counts)) == self.games)

    def _unexplained(self, few: float, missing: int) -> list[Doubt]:
        """A doubt for each line that may end a game. A witness has so many games `missing`."""
        of_games = self._scopes[Scope.GAME] > self._scopes.total() / 2
        at_ends = sum((run.gap for run in self.runs), Counter[str]())
        suspects = Counter[str]()
        for wording in {*self._spreads.of, *at_ends} - self._plan.within:
            spread = self._spreads.of[wording]
            lines = spread.lines + at_ends[wording]
            is_frame = not spread.inner and lines <= 3 * len(self.runs) + self.games / 20
            if not (is_frame or self._spreads.is_narration(wording, of_games)):
                suspects[wording] = spread.inner or lines
        doubts: list[Doubt] = []
        all_fill = abs(suspects.total() - missing) <= few < missing
        for wording, lines in sorted(suspects.items(), key=lambda each: (-each[1], each[0])):
            if suspects.total() <= few or len(doubts) == _ASKED:
                break
            fills_the_gap = all_fill or abs(lines - missing) <= few < missing
            doubts.append(self._ending_doubt(wording, lines, fills_the_gap))
            del suspects[wording]
        return doubts

    def _ending_doubt(self, wording: str, lines: int, fills_the_gap: bool) -> Doubt:
        shapes = [shape for shape in self._shapes if shape.wording == wording]
        texts = list(dict.fromkeys(shape.text for shape in shapes))[:_ASKED]

        def answer(condition: str, meaning: str) -> Answer:
            return Answer(condition, {"labels": dict.fromkeys(texts, meaning)})

        ends = [answer("it ends a game that has no winner", "tie")]
        if "@" in wording:
            ends.insert(0, answer("it ends a game, and says who won or lost", "game"))
            ends.append(answer("it ends a game that was cut off", "undecided"))
        ignored = answer("it ends no game", "ignore")
        question = (
            f"Line {shapes[0].first_line:,}, {quote(texts[0])}, may end a game. "
            f"The log has {counted(lines, 'such line')}."
        )
        is_tie = hints_at_no_winner(wording)
        if fills_the_gap and "@" not in wording:
            return Doubt(question, (*ends,) if is_tie else (*ends, ignored), is_tie, evident=1)
        is_tie |= lines < self.games == self._scopes.total()  # no other line gives one
        is_likely = fills_the_gap or (lines < 3 * self.games and (is_tie or "#" in wording))
        return Doubt(question, (*ends, ignored) if is_likely else (ignored, *ends))

    def _totals_doubt(self) -> Doubt | None:
        """What reads as a few games may be a report on many, if it has other figures."""
        kinds = () if self._plan.is_narrated else (Kind.UNKNOWN, Kind.PLAY)
        texts = [shape.text for shape in self._shapes if shape.says.word]
        has_figures = any(
            (shape.says.kind in kinds and "#" in shape.text)
            or any(is_rate(slot.role or "") or slot.role == "games" for slot in shape.says.slots)
            for shape in self._shapes
        )
        if not (has_figures and texts and len(self.runs) == 1):
            return None
        answer = Answer("it only sums them up", {"labels": dict.fromkeys(texts, "ignore")})
        return Doubt(f"It has totals, but {quote(texts[0])} reads as a single game.", (answer,))

    def table(self) -> str:
        """Each shape of line, its count and its reading, with those that matter first."""
        counts = Counter[tuple[int, str, str]]()
        for shape in self._shapes:
            if any(map(str.isalpha, shape.text)) or shape.says.kind is not Kind.NOTHING:
                order, taken = self._taken(shape)
                counts[order, quote(shape.text), taken] += shape.count
        if self.unfinished:
            counts[0, "(a run that was stopped)", "a game: unfinished"] = self.unfinished
        keys = sorted(counts, key=lambda key: (key[0], -counts[key]))
        most = min(sum(order < 2 for order, _, _ in keys), 4 * _SHOWN) + _SHOWN
        rows = [("lines", "shape", "read as"), *((f"{counts[k]:,}", *k[1:]) for k in keys[:most])]
        if rest := keys[most:]:
            lines = sum(counts[key] for key in rest)
            rows.append((f"{lines:,}", counted(len(rest), "other shape"), ""))
        left, middle = (max(len(row[at]) for row in rows) for at in (0, 1))
        return "\n".join(f"  {n:>{left}}  {a:<{middle}}  {b}".rstrip() for n, a, b in rows)

    def _taken(self, shape: Shape) -> tuple[int, str]:
        says, word = shape.says, shape.says.word
        if word and says.scope >= self._plan.weakest and shape.wording not in self._plan.within:
            return 0, f"a game: {_word_text(word)}"
        if shape.wording in self._plan.by_lengths:
            return 0, "a game, with its length"
        if word:
            return 2, "a result, but the game goes on"
        if says.kind is Kind.FIGURES:
            roles = (slot.role for slot in says.slots if slot.role and slot.role != "other")
            return 1, ", ".join(dict.fromkeys(roles)) or "not tested"
        return 2 + (says.kind is not Kind.UNKNOWN), says.kind.value


def _word_text(word: Word) -> str:
    if word.mark in (LOOP, UNDECIDED):
        return label_text(word.mark)
    if label := known_outcome(word.text):
        return label_text(word.outcome(label))
    return f"{'lost' if word.lost else 'won'} by {quote(word.text)}"


def _rates(run: RunEnd) -> list[Event]:
    """Lines of figures with a number of wins."""
    events = (*run.heading[-_SHOWN:], *run.footer[: limits.FIGURE_LINES])
    return [e for e in events if any("wins" in (s.role or "") for s in e.shape.says.slots)]


def _games_in(event: Event) -> list[Slot]:
    return [slot for slot in event.shape.says.slots if slot.role == "games"]


def _states_games(event: Event) -> bool:
    return len(_games_in(event)) == len(event.shape.says.slots) > 0


def missing_doubt(missing: int, games: int, order: int = 1) -> Doubt:
    answers = (
        label_answer("those had no winner", NO_RESULT, "tie"),
        label_answer("there were no more", NO_RESULT, "ignore"),
    )
    question = f"It points to {games + missing:,} games, but {missing:,} have no result."
    return Doubt(question, answers[::order])

"""Why a rule set ties as often as it does. Every sentence is made from the figures."""

from dataclasses import dataclass

from warchain.cycles.deal_explanation import DealExplanation
from warchain.explanations import lock_text
from warchain.explanations.locks import Lock
from warchain.result import Result, counted, heading
from warchain.support.digits import cells, known_text, value_text
from warchain.support.quantity import Quantity
from warchain.support.report import Heading, Prose, Report, Table

_KINDS_SHOWN = 10

_CURES = {
    "--pickup shuffled": "the cards won were picked up in random order",
    "--pickup winner": "the winner's card was picked up first",
    "--discard shuffled": "the cards won were shuffled before being played again",
}

GAME = "The game"
TIES = "Draws and loops"
LOCKS = "Locks: winning in turn for ever"
KINDS = "Loops by kind"
ALTERNATION = "Do the players win in turn?"
CHANGES = "One rule changed at a time"
DECKS = "Smaller decks"


class Hint(str):
    """A line for the terminal alone."""


@dataclass(frozen=True)
class LoopKind:
    """Loops that are alike in pattern and period.

    Attributes
    ----------
    pattern_rounds, wars : int or None
        The rounds in the pattern that repeats, and how many of them have a war. They are None if
        the pattern was too long to look for, or the rules do not allow looking.
    alternating : bool
        Whether the players are known to win strictly in turn, with no war.
    period : int
        The length of the cycle, in rounds.
    loops : int
        How many of the loops examined are of this kind.
    """

    pattern_rounds: int | None
    wars: int | None
    alternating: bool
    period: int
    loops: int


@dataclass(frozen=True)
class Pass:
    """How often the players win in turn during one pass through their hands.

    Attributes
    ----------
    number : int
        Which pass it is, counted from 1.
    looping, ending : Quantity or None
        The share of its rounds won by whoever lost the round before, in games that loop and in
        games that end. It is None if too few such games outlast the pass.
    """

    number: int
    looping: Quantity | None
    ending: Quantity | None


@dataclass(frozen=True)
class TieRate:
    """The ties of another deck, or with one rule changed.

    Attributes
    ----------
    label : str
        The deck, or the flag that was changed.
    method : str
        How the rates are known, such as "sampled".
    tie, loop : Quantity
        The chance of a draw or a loop, and of a loop alone.
    games : int or None
        The size of the sample, if there was one.
    undecided : int
        How many sampled games were stopped with no result.
    """

    label: str
    method: str
    tie: Quantity
    loop: Quantity
    games: int | None
    undecided: int


@dataclass(frozen=True, kw_only=True, repr=False)
class RulesExplanation(Result):
    """Why a rule set ties as often as it does.

    It also has the attributes of `Result`.

    Attributes
    ----------
    method : str
        Always "sampled".
    games, max_rounds : int
        The size of the sample, and the most rounds that a game was allowed.
    counts : dict of str to int
        How many games had each outcome.
    p1, p2 : Quantity
        The chance that each player wins.
    draw, loop, tie : Quantity
        The chance of a draw, of a loop, and of either.
    cap : int or None
        The round after which a simulator gives up, if one was given.
    cut_off, capped_tie : Quantity or None
        With a cap, the chance that a game ends only after it, and the tie rate that such a
        simulator would report.
    periods : dict of int to int
        How many loops had each period.
    kinds : tuple of LoopKind
        The loops examined, commonest kind first.
    locks : tuple of Lock
        Each hand size at which the players can win in turn for ever with no war, by the lock
        theorem. It is empty if there is none, or if the theorem does not apply.
    locked : Quantity or None
        The share of loops that are locks, if the theorem applies and loops were examined.
    locks_need : str or None
        If the theorem does not apply, what it needs that this game lacks.
    stacking : (str, str)
        In words, the order in which P1 and P2 play the two cards of a won battle, or "never".
    pass_rounds : int
        The rounds in a pass: half the deck, and at least 2.
    passes : tuple of Pass
        How winning in turn builds up.
    changes, decks : tuple of TieRate
        The ties with one rule changed at a time, and of smaller decks.
    example : DealExplanation or None
        A loop of the commonest kind.
    """

    method: str = "sampled"
    games: int
    max_rounds: int
    counts: dict[str, int]
    p1: Quantity | None = None
    p2: Quantity | None = None
    draw: Quantity
    loop: Quantity
    tie: Quantity
    cap: int | None
    cut_off: Quantity | None
    capped_tie: Quantity | None
    periods: dict[int, int]
    kinds: tuple[LoopKind, ...]
    locks: tuple[Lock, ...] = ()
    locked: Quantity | None = None
    locks_need: str | None = None
    stacking: tuple[str, str]
    pass_rounds: int
    passes: tuple[Pass, ...]
    changes: tuple[TieRate, ...]
    decks: tuple[TieRate, ...]
    example: DealExplanation | None

    _IN_REPR = ("deck", "rules", "games", "seed", "p1", "p2", "tie")

    def _report(self) -> Report:
        how = f"Sampled: {counted(self.games, 'game')}, seed {self.seed}"
        return [
            *map(Prose, filter(None, [self._answer(), self._cause(), self._cure()])),
            Heading(GAME),
            heading(self.deck, self.rules, None, self.holding, self.hand_size, more=how),
            *self._ties(),
            *self._locks(),
            *self._kinds(),
            *self._example(),
            *self._alternation(),
            *self._changes(),
            *self._decks(),
        ]

    @property
    def _at_least(self) -> str:
        return "at least " if self.counts["undecided"] else ""

    @property
    def _examined(self) -> int:
        return sum(kind.loops for kind in self.kinds)

    def _answer(self) -> str:
        about = (self._at_least or "about ").capitalize()
        loop, draw = _percent(self.loop), _percent(self.draw)
        if self.counts["loop"] and self.counts["draw"]:
            what = f"{_percent(self.tie)} of games have no winner: {loop} never end"
            what += f", and {draw} end in a draw"
        elif self.counts["loop"]:
            what = f"{loop} of games never end"
        elif self.counts["draw"]:
            what = f"{draw} of games end in a draw, and none was seen to go on for ever"
        else:
            text = "No sampled game was seen to tie, that is, to end in a draw or go on for ever."
            if undecided := self.counts["undecided"]:
                return f"{text} But {undecided:,} of the {self.games:,} were stopped undecided."
            return f"{text} That puts the tie rate at {known_text(self.tie, percent=True)}."
        return f"{about}{what}. That is from a sample of {counted(self.games, 'random deal')}."

    def _cause(self) -> str:
        """Why the commoner kind of tie happens."""
        if self.counts["draw"] > self.counts["loop"]:
            if self.rules.one_pass:
                return "A game is drawn when both players have won the same number of cards."
            if self.rules.short == "draw" and self.rules.on_tie == "war":
                return "A game is drawn as soon as either player has too few cards for a war."
            return "A game is drawn when equal cards leave both players with too few to go on."
        if not self.counts["loop"]:
            return ""
        if self.rules.random:
            return "Those that never end reach hands from which no luck can lead to an end."
        if self.locked and self.locked.value > 1 / 2:
            return lock_text.cause(self.rules, self.locks, self._examined)
        return (
            "Nothing is left to chance after the deal. So once all the cards come back to an "
            "earlier order, the same rounds repeat for ever."
        )

    def _cure(self) -> str:
        without = self._without_loops()
        cures = [f"{words} ({flag})" for flag, words in _CURES.items() if flag in without]
        return f"No loop was found when {', or when '.join(cures[:2])}." if cures else ""

    def _without_loops(self) -> list[str]:
        """The changes of rule under which the loops went away."""
        none = [each.label for each in self.changes if not (each.loop.value or each.undecided)]
        return none if self.counts["loop"] else []

    def _ties(self) -> Report:
        text = (
            "A draw is a game that ends with no winner. A loop is a game that is proved never to "
            f"end, and a tie is either. The sample has {counted(self.counts['draw'], 'draw')} and "
            f"{counted(self.counts['loop'], 'loop')}. Each interval is the range in which the true "
            "rate lies, with 95% confidence."
        )
        rows = [
            ["draw", *cells(self.draw, True)],
            ["loop (never ends)", *cells(self.loop, True)],
            ["tie (draw or loop)", *cells(self.tie, True)],
        ]
        if self.counts["undecided"]:
            text += (
                f" Another {self.counts['undecided']:,} were undecided after {self.max_rounds:,} "
                "rounds; the upper bounds allow for them."
            )
        if self.cut_off and self.capped_tie:
            rows.append([f"ends after round {self.cap:,}", *cells(self.cut_off, True)])
            rows.append(["tie or cut off", *cells(self.capped_tie, True)])
            text += (
                f" A simulator that gives up after {counted(self.cap or 0, 'round')}, and calls "
                f"that a tie, would report {_percent(self.capped_tie)}: "
                f"{self._at_least or 'another '}{_percent(self.cut_off)} of all games end, "
                "but only later."
            )
        return [Heading(TIES), Prose(text), Table(["", "rate", "95% interval"], rows, "<><")]

    def _locks(self) -> Report:
        if self.locks_need:
            return [Heading(LOCKS), Prose(lock_text.does_not_apply(self.locks_need))]
        return [Heading(LOCKS), *lock_text.report(self.locks, self.locked, self._examined)]

    def _kinds(self) -> Report:
        """The loops that the table of locks does not cover."""
        kinds = [kind for kind in self.kinds if not (self.locks and kind.alternating)]
        if not kinds:
            return []
        loops = sum(kind.loops for kind in kinds)
        which = "that are not locks" if self.locks else "that were examined"
        text = (
            f"Here are the loops {which}, {loops:,} in all. A loop's pattern is the shortest run "
            "of rounds whose results keep repeating, and is given with the wars in it. Its period "
            "is the number of rounds after which the cards are in the same order again."
        )
        if not (self.rules.random or self.locks):
            in_turn = sum(kind.loops for kind in kinds if kind.alternating)
            many = f"{in_turn:,} of them" if in_turn else "none of them do"
            text += f" In {many} the players win strictly in turn with no war."
        rows = [
            [_pattern_text(kind, self.rules.random), f"{kind.period:,}", f"{kind.loops:,}"]
            for kind in kinds[:_KINDS_SHOWN]
        ]
        if rest := kinds[_KINDS_SHOWN:]:
            rows.append([counted(len(rest), "other kind"), "", f"{sum(k.loops for k in rest):,}"])
        return [Heading(KINDS), Prose(text), Table(["pattern", "period", "loops"], rows, "<>>")]

    def _example(self) -> Report:
        if not self.example:
            return []
        command = f'warchain explain "{self.example.deal}" {self.rules.flags}'.strip()
        return [Hint(f"To see one loop of the commonest kind taken apart, run:\n{command}")]

    def _alternation(self) -> Report:
        if self.rules.one_pass:
            text = (
                "Under --one-pass won cards are never played again, so no game can loop. A game "
                "ties only if both players have won the same number of cards."
            )
            return [Heading(ALTERNATION), Prose(text)]
        a_pass = f"A pass is {counted(self.pass_rounds, 'round')}, about once through each hand."
        text = f"{a_pass} {self._stacking()} {self._trend()}"
        report: Report = [Heading(ALTERNATION), Prose(text)]
        fates = [f for f in ("looping", "ending") if any(getattr(p, f) for p in self.passes)]
        header = ["pass"]
        for fate in fates:
            header += [f"games that {fate.removesuffix('ing')}", "95% interval"]
        rows = [
            [str(each.number), *(c for fate in fates for c in cells(getattr(each, fate), True))]
            for each in self.passes
        ]
        if rows:
            note = (
                "Each figure is the share of a pass's rounds won by whoever lost the round before, "
                "among games that outlast the pass. Tossing a coin would give 50%. A high share "
                "does not make a loop: while the pattern still breaks now and then, a game can end."
            )
            report += [Table(header, rows, ">" + "><" * len(fates)), Prose(note)]
        return report

    def _stacking(self) -> str:
        p1, p2 = self.stacking
        text = f"Both players play a won pair back {p1}."
        if p1 != p2:
            text = f"P1 plays a won pair back {p1}, and P2 {p2}."
        if self.rules.shuffle_chance and "random" not in p1 + p2:
            text += f" A share of {self.rules.shuffle_chance} of pick-ups is shuffled instead."
        if len(self.passes) < 2:  # so no won pair is seen to be played again
            return text
        opposite = {p1, p2} == {"high card first", "low card first"}
        if not (opposite or (p1 == p2 and "random" not in p1)):
            return text
        step = "the two players' pairs line up"
        if self.deck.cards % 2:
            step = "the two players' pairs are one card out of line, as an odd deck leaves them"
        if (p1 != p2) == (self.deck.cards % 2 == 0):
            meets = "high cards meet low ones on the next pass"
            first, second = (each.looping or each.ending for each in self.passes[:2])
            if first and second and _above(second, first):
                meets += ", so the players tend to win in turn"
        else:
            meets = "like meets like on the next pass"
        unshuffled = " and pairs are left unshuffled" if self.rules.shuffle_chance else ""
        return f"{text} While {step}{unshuffled}, {meets}."

    def _trend(self) -> str:
        sentences = []
        for fate, games in (("looping", "games that loop"), ("ending", "games that end")):
            shares = [(p.number, share) for p in self.passes if (share := getattr(p, fate))]
            if len(shares) < 2:
                continue
            (start, first), (number, peak) = shares[0], max(shares[1:], key=lambda s: s[1].low or 0)
            trend = f"never clearly rises above the {first.value:.0%} of pass {start}"
            if _above(peak, first):
                trend = f"rises from {first.value:.0%} of rounds in pass {start}"
                trend += f" to {peak.value:.0%} in pass {number}"
            sentences.append(f"In {games}, winning in turn {trend}.")
        return " ".join(sentences) or "Too few games last two passes to show a trend."

    def _changes(self) -> Report:
        lower = [change for change in self.changes if _above(self.tie, change.tie)]
        higher = [change for change in self.changes if _above(change.tie, self.tie)]
        text = (
            "Each row changes one rule, named by its flag; `warchain explain --help` says what "
            f"the flags mean. Of {len(self.changes)} changes, {len(lower)} clearly lower the tie "
            f"rate and {len(higher)} clearly raise it."
        )
        if higher:
            top = max(higher, key=lambda change: change.tie.value)
            text += f" It is highest, {_percent(top.tie)}, with {top.label}."
        if ended := self._without_loops():
            text += f" No loop was found with {'; '.join(ended)}."
        ordered = sorted(self.changes, key=lambda change: change.tie.value)
        return [Heading(CHANGES), Prose(text), _rates("change", ordered)]

    def _decks(self) -> Report:
        if not self.decks:
            return []
        rates = [each.tie.value for each in self.decks]
        span = f"{min(rates):.1%}" + (f" to {max(rates):.1%}" if len(rates) > 1 else "")
        text = (
            f"In {counted(len(rates), 'deck')} small enough to solve, {span} of games under the "
            f"same rules have no winner. For {self.deck}, the sample gives "
            f"{self._at_least}{_percent(self.tie)}."
        )
        return [Heading(DECKS), Prose(text), _rates("deck", [*self.decks, own_rate(self)])]


def own_rate(result: RulesExplanation) -> TieRate:
    sample = result.games, result.counts["undecided"]
    return TieRate(str(result.deck), result.method, result.tie, result.loop, *sample)


def _rates(what: str, rates: list[TieRate]) -> Table:
    rows = []
    for rate in rates:
        known = {"sampled": "95%: ", "certified": "proved: "}.get(rate.method, "exactly ")
        known += known_text(rate.tie, percent=True)
        if rate.games:
            known += f" ({counted(rate.games, 'game')}"
            known += f", {rate.undecided:,} undecided)" if rate.undecided else ")"
        at_least = ">= " if rate.undecided * 1000 > (rate.games or 0) else ""
        rows.append([rate.label, *(at_least + _percent(q) for q in (rate.tie, rate.loop)), known])
    return Table([what, "ties", "loops", "how the ties are known"], rows, "<>><")


def _pattern_text(kind: LoopKind, random: bool) -> str:
    if kind.pattern_rounds is None or kind.wars is None:
        return "not sought under random rules" if random else "too long to look for"
    if kind.alternating:
        return f"{counted(kind.pattern_rounds, 'round')}: in turn, no war"
    wars = counted(kind.wars, "war") if kind.wars else "no war"
    return f"{counted(kind.pattern_rounds, 'round')}: {wars}"


def _above(first: Quantity, second: Quantity) -> bool:
    return first.low is not None and second.high is not None and first.low > second.high


def _percent(quantity: Quantity) -> str:
    return "0%" if quantity.value == 0 else value_text(quantity, percent=True)

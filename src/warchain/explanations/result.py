"""Why a rule set ties as often as it does. Every sentence is made from the figures."""

from dataclasses import dataclass

from warchain.cycles.deal_explanation import DealExplanation
from warchain.result import Result, counted, heading
from warchain.support.digits import cells, known_text, value_text
from warchain.support.quantity import Quantity
from warchain.support.report import Heading, Prose, Report, Table

_KINDS_SHOWN = 10

TIES = "Draws and loops"
KINDS = "The loops"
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
    draw: Quantity
    loop: Quantity
    tie: Quantity
    cap: int | None
    cut_off: Quantity | None
    capped_tie: Quantity | None
    periods: dict[int, int]
    kinds: tuple[LoopKind, ...]
    stacking: tuple[str, str]
    pass_rounds: int
    passes: tuple[Pass, ...]
    changes: tuple[TieRate, ...]
    decks: tuple[TieRate, ...]
    example: DealExplanation | None

    _IN_REPR = ("deck", "rules", "games", "seed", "tie")

    def _report(self) -> Report:
        how = f"Sampled: {counted(self.games, 'game')}, seed {self.seed}"
        return [
            f"{heading(self.deck, self.rules, None, self.holding, self.hand_size)}\n{how}",
            *self._ties(),
            *self._kinds(),
            *self._alternation(),
            *self._changes(),
            *self._decks(),
        ]

    @property
    def _at_least(self) -> str:
        return "at least " if self.counts["undecided"] else ""

    def _ties(self) -> Report:
        draws, loops = self.counts["draw"], self.counts["loop"]
        if draws or loops:
            text = (
                f"{self._at_least.capitalize()}{_percent(self.tie)} of games tie: "
                f"{_so_many(loops, 'game')} proved never to end, "
                f"and {_so_many(draws, 'game')} drawn."
            )
        else:
            interval = known_text(self.tie, percent=True)
            text = f"No sampled game was seen to tie, which puts the tie rate at {interval}."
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

    def _kinds(self) -> Report:
        if not self.kinds:
            return []
        examined = sum(kind.loops for kind in self.kinds)
        in_turn = sum(kind.loops for kind in self.kinds if kind.alternating)
        first = self.kinds[0]
        text = (
            f"The commonest kind of loop, {first.loops:,} of {examined:,} examined, "
            f"has period {first.period:,}."
        )
        if not self.rules.random:
            text += (
                f" In {in_turn:,} of those examined, the players win strictly in turn with no war."
                if in_turn
                else " In none do the players win strictly in turn with no war."
            )
        rows = [
            [_pattern_text(kind, self.rules.random), f"{kind.period:,}", f"{kind.loops:,}"]
            for kind in self.kinds[:_KINDS_SHOWN]
        ]
        if rest := self.kinds[_KINDS_SHOWN:]:
            rows.append([counted(len(rest), "other kind"), "", f"{sum(k.loops for k in rest):,}"])
        table = Table(["pattern", "period", "loops"], rows, "<>>")
        report: Report = [Heading(KINDS), Prose(text), table]
        if self.example:
            report.append(Hint(f'`warchain explain` takes one apart:\n"{self.example.deal}"'))
        return report

    def _alternation(self) -> Report:
        if self.rules.one_pass:
            text = (
                "Under --one-pass won cards are never played again, so no game can loop. A game "
                "ties only if both players have won the same number of cards."
            )
            return [Heading(ALTERNATION), Prose(text)]
        report: Report = [Heading(ALTERNATION), Prose(f"{self._stacking()} {self._trend()}")]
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
                f"A pass is {counted(self.pass_rounds, 'round')}. Each figure is the share of its "
                "rounds won by whoever lost the round before, among games that outlast it. "
                "Tossing a coin would give 50%."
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
        step = "out of step, as an odd deck leaves them" if self.deck.cards % 2 else "in step"
        if (p1 != p2) == (self.deck.cards % 2 == 0):
            meets = "high cards meet low ones on the next pass"
            first, second = (each.looping or each.ending for each in self.passes[:2])
            if first and second and _above(second, first):
                meets += ", so the players tend to win in turn"
        else:
            meets = "like meets like on the next pass"
        unshuffled = " and pairs are left unshuffled" if self.rules.shuffle_chance else ""
        return f"{text} While the hands are {step}{unshuffled}, {meets}."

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
            f"Of {len(self.changes)} changes, {len(lower)} clearly lower the tie rate and "
            f"{len(higher)} clearly raise it."
        )
        if higher:
            top = max(higher, key=lambda change: change.tie.value)
            text += f" It is highest, {_percent(top.tie)}, with {top.label}."
        ended = [c.label for c in self.changes if c.loop.value == 0 and not c.undecided]
        if ended and self.counts["loop"]:
            text += f" No loop was found with {'; '.join(ended)}."
        ordered = sorted(self.changes, key=lambda change: change.tie.value)
        return [Heading(CHANGES), Prose(text), _rates("change", ordered)]

    def _decks(self) -> Report:
        if not self.decks:
            return []
        rates = [each.tie.value for each in self.decks]
        span = f"{min(rates):.1%}" + (f" to {max(rates):.1%}" if len(rates) > 1 else "")
        text = (
            f"Under the same rules, {counted(len(rates), 'deck')} small enough to solve "
            f"{'ties' if len(rates) == 1 else 'tie'} {span} of the time, beside the sampled "
            f"rate of {self._at_least}{_percent(self.tie)} for {self.deck}."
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


def _so_many(count: int, noun: str) -> str:
    return f"{counted(count, noun)} {'was' if count == 1 else 'were'}" if count else "none was"

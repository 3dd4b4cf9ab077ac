"""From the totals that a file or a program gives to the runs that they claim."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby, pairwise

from warchain.errors import InputError
from warchain.parsing import quote, read_count
from warchain.validation.evidence import numbers, runs
from warchain.validation.evidence.doubts import (
    Answer,
    Doubt,
    Given,
    Unclear,
    column_answer,
    label_answer,
    listed,
)
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.figures import FIGURES, RATES
from warchain.validation.evidence.labels import DRAW, LOOP, P1, P2, TIE, UNDECIDED, is_missing
from warchain.validation.evidence.numbers import Figure, exactly, located, read_range
from warchain.validation.evidence.runs import Options, Rate, Run
from warchain.validation.files.assembly import Event
from warchain.validation.files.lines import Shape
from warchain.validation.files.outcomes import players_doubt
from warchain.validation.files.reading import Reading, Stated, Totals
from warchain.validation.files.sentences import Kind
from warchain.validation.files.settings import counting_of, read_setting, sharing_rules, with_cap
from warchain.validation.files.vocabulary import (
    MEASURES,
    NO_RESULT,
    RANKS,
    SETTINGS,
    Names,
    is_rate,
    measure_of,
    outcome_of,
)

Figures = Mapping[str, Stated]  # by role

COUNTS_OF_GAMES = ("games", "ended", "count", "total")
_LENGTHS = ("mean", "median", "quantile", "total-", "longest", "shortest", "max", *MEASURES)
_LONGEST_MEAN, _HALF_A_POINT = 100_000, Fraction(1, 200)


def is_figure(role: str) -> bool:
    return is_rate(role) or role.startswith(("stronger", *_LENGTHS))


def is_of_lengths(role: str) -> bool:
    """Whether it sums up the lengths of many games, and could not be just the last game's."""
    return role.startswith(("mean", "median", "quantile", "longest", "shortest"))


def says_how_many(totals: Totals) -> bool:
    return bool(totals.figures.keys() & {*COUNTS_OF_GAMES, "p1-wins"})


def figure_answers(name: str) -> list[Answer]:
    """What a figure with an unknown name most often is. `--column` takes any other role too."""
    return [
        column_answer(f"{quote(name)} counts the games with no winner", name, "ties"),
        column_answer(f"{quote(name)} is the mean length", name, "mean-rounds"),
    ]


def figure_doubt(shape: Shape) -> Doubt:
    answers = [label_answer("it holds none", shape.text, "ignore")]
    for slot in [slot for slot in shape.says.slots if slot.name and not slot.role][:1]:
        answers += figure_answers(slot.name)
    question = f"Line {shape.first_line:,}, {quote(shape.text)}, may hold a figure to test."
    if not answers[1:]:
        question += " If so, type it in place of the file, as in --games 1000 --mean-rounds 230."
    return Doubt(question, tuple(answers))


def unread(events: Iterable[Event]) -> list[Shape]:
    """The lines with numbers that were not understood. No number in play has a decimal point."""
    return [
        shape
        for shape, numbers, _ in events
        if (numbers and shape.says.kind is Kind.UNKNOWN)
        or (shape.says.kind is Kind.PLAY and "." in "".join(numbers))
    ]


def printed_totals(events: Iterable[Event]) -> list[Totals]:
    """Lines of figures as totals. A figure that comes again with a new value starts another set."""
    blocks: list[Totals] = []
    figures: dict[str, Stated] = {}
    for shape, values, line in events:
        stated = {}
        for name, role, at, percent in shape.says.slots:
            if role and (is_figure(role) or role in COUNTS_OF_GAMES):
                is_share = percent and role in FIGURES
                stated[role + "-share" * is_share] = Stated(name, values[at] + "%" * percent)
        if not blocks or any(figures.get(r, each).text != each.text for r, each in stated.items()):
            figures = {}
            blocks.append(Totals(line, figures))
        figures.update(stated)
    return [block for block in blocks if any(map(is_figure, block.figures))]


def totals_evidence(reading: Reading, rules: Options, names: Names, given: Given) -> Evidence:
    rows = [_Row(totals, reading, names, given) for totals in reading.totals]
    notes = [note for row in rows for note in row.notes]
    # A rare hand may have been dealt in no game.
    rows = [row for row in rows if "cards" not in row.figures or row.games_by_cards() != "0"]
    scale = _scale(rows)
    found = []
    for row in rows:
        with located(f"line {row.line}"):
            found.append((row.line, row.run(rules, scale)))
    if any("cards" in row.figures for row in rows):
        found = _joined(found)
    elif len(kept := _latest(rows, [run for _, run in found])) < len(rows):
        notes.append("The totals grow as running totals do, so only the last are tested.")
        rows, found = [rows[at] for at in kept], [found[at] for at in kept]
    if len(found) == 1:
        runs.check_games(found[0][1].games, given)
    rules, claimed = sharing_rules(found, rules)
    notes += (note for row in rows for note in row.notes)
    doubts = {doubt.question: doubt for row in rows for doubt in row.doubts}
    return Evidence(rules, claimed, notes=[*dict.fromkeys(notes)], doubts=[*doubts.values()])


def _scale(rows: Sequence["_Row"]) -> int | None:
    """What shares with no % sign are out of, if they show it: 100 if any is over 1."""
    shares = [row.number(role) for row in rows for role in row.unsigned_shares()]
    if any(share.value > 1 for share in shares):
        return 100
    for row in rows:
        parts = [row.number(role) for role in row.unsigned_shares()]
        if len(parts) > 1 and sum(p.low for p in parts) <= 1 <= sum(p.high for p in parts):
            return 1
    return None


class _Row:
    """One set of totals. Reading it leaves `notes` and `doubts`."""

    def __init__(self, totals: Totals, reading: Reading, names: Names, given: Given) -> None:
        self.line, self.output = totals.line, totals.output
        self._reading, self._names = reading, names
        self.figures, self.notes, self.doubts = dict[str, Stated](), list[str](), list[Doubt]()
        for role, (name, text) in totals.figures.items():
            if role in SETTINGS or not is_missing(text):
                self.figures[role] = Stated(name, text.strip())
            else:
                held = quote(text) if text.strip() else "empty, or holds an error"
                self.notes.append(f"On line {self.line}, {quote(name)} is {held}: not tested.")
        cells = {role: each.text for role, each in self.figures.items()}
        self._settings, self._given = cells, with_cap(cells, given)

    def run(self, rules: Options, scale: int | None) -> Run:
        self._check_players()
        as_shares = self._counts_are_shares()
        games = self._games(as_shares)
        rates = self._outcomes(games, scale, as_shares)
        stronger = self._rate("stronger-hand-wins", games, scale, False)
        run = read_setting(self._settings, self._given)
        run = replace(run, games=games, rates=tuple(rates.values()), stronger=stronger)
        if (counting := counting_of(run, self._given)) is None:
            name = (self.figures.get("undecided") or self.figures["undecided-share"]).name
            role = "loops" if "undecided" in self.figures else "loops-share"
            raise Unclear(cap_doubt(quote(name), column_answer("they never end", name, role)))
        run = replace(run, counting=counting)
        claims = self._lengths(run)
        if not (claims or rates or stronger):
            raise InputError("it has no figure to check")
        run = runs.checked(runs.with_lengths(run, claims))
        return self._by_cards(run, rules) if "cards" in self.figures else run

    def number(self, role: str, whole: bool = False) -> Figure:
        name, text = self.figures[role]
        with located(quote(name)):
            if whole:
                mark = self._reading.mark
                return read_range(text, lambda end: exactly(numbers.read_whole(end, mark)))
            if "%" in text:
                return read_range(text, numbers.read_percentage)
            mark = self._reading.mark or ("," if "," in text and "share" in role else None)
            mark = mark or ("." if "share" in role else None)
            return read_range(text, lambda end: numbers.read_figure(end, mark))

    def games_by_cards(self) -> str:
        if "games" not in self.figures or not any(map(is_rate, self.figures)):
            raise InputError(
                "wins by cards dealt need, for each row, P1's wins and the number of games; "
                "name those columns with --column p1-wins=NAME and --column games=NAME"
            )
        return self.figures["games"].text

    def unsigned_shares(self) -> list[str]:
        return [r for r, each in self.figures.items() if "-share" in r and "%" not in each.text]

    def _check_players(self) -> None:
        if named := [role[len("wins of ") :] for role in self.figures if "wins of " in role]:
            named = list(dict.fromkeys(name.removesuffix("-share") for name in named))
            taken = {label for label in (P1, P2) if self._has(label)}
            if "p0" in named and P1 in taken:
                named, taken = ["p0", "p1"], set()
            raise Unclear(
                players_doubt(dict.fromkeys(named, 1), taken, listed(list(map(quote, named))))
            )

    def _has(self, label: int) -> bool:
        return any(outcome_of(role) == label for role in self.figures)

    def _counts(self) -> dict[str, Figure]:
        counts = (r for r in RATES if r in self.figures and "%" not in self.figures[r].text)
        return {role: self.number(role) for role in counts}

    def _stated_games(self) -> int | None:
        roles = [role for role in COUNTS_OF_GAMES if role in self.figures and role != "ended"]
        if roles:
            return read_count(self.number(roles[0], whole=True).value, "games")
        return read_count(self._given["games"], "games") if "games" in self._given else None

    def _counts_are_shares(self) -> bool:
        """Whether what stand as counts add up to 100, and cannot be counts of the games."""
        counts = self._counts()
        if not {"p1-wins", "p2-wins"} <= counts.keys() or self._stated_games() == 100:
            return False
        if self._stated_games() is None and all(c.value.denominator == 1 for c in counts.values()):
            return False
        total = sum(count.value for count in counts.values())
        adds_up = sum(c.low for c in counts.values()) <= 100 <= sum(c.high for c in counts.values())
        return adds_up and total != self._stated_games()

    def _games(self, as_shares: bool) -> int:
        if games := self._stated_games():
            return games
        counts = {role: count.value for role, count in self._counts().items()}
        ended = self.number("ended", whole=True).value if "ended" in self.figures else 0
        is_counted = not as_shares and all(count.denominator == 1 for count in counts.values())
        shares = {role.removesuffix("-share") for role in self.figures if is_rate(role)}
        if not (is_counted and {"p1-wins", "p2-wins"} <= counts.keys() >= shares):
            answers = [Answer("N games were played", {"games": "N"})]
            if ended:
                name = self.figures["ended"].name
                answers.insert(0, column_answer(f"{quote(name)} counts them all", name, "games"))
            raise Unclear(Doubt("The totals do not say how many games there were.", (*answers,)))
        if "draws" in counts and "ties" in counts:
            counts = {role: n for role, n in counts.items() if role not in ("draws", "loops")}
        elif counts.get("ties", 0) >= counts.get("loops", 0) > 0:
            name = self.figures["ties"].name
            if not self._names.is_chosen(name):
                answers = [
                    column_answer("they are counted apart", name, "draws"),
                    column_answer("they are", name, "ties"),
                ]
                question = f"It is not clear whether the loops are among {quote(name)}."
                raise Unclear(Doubt(question, (*answers,), complete=True))
            del counts["loops"]
        games = int(max(sum(counts.values()), ended))
        self.notes.append(f"The games, {games:,}, are the sum of the outcomes.")
        if len(counts) == 2 and NO_RESULT not in self._names.labels:
            answers = [
                label_answer("it did not", NO_RESULT, "ignore"),
                Answer("it played N", {"games": "N"}),
            ]
            question = "Only wins are counted, so the simulator may have played more games."
            self.doubts.append(Doubt(question, (*answers,)))
        return read_count(games, "games")

    def _outcomes(self, games: int, scale: int | None, as_shares: bool) -> dict[int, Rate]:
        found = (self._rate(name, games, scale, as_shares) for name in RATES)
        rates = {
            rate.label: rate for rate in found if rate and (rate.low or rate.label != UNDECIDED)
        }
        said = [label for label in (DRAW, TIE) if label in rates]
        if len(said) != 1:
            return rates
        # People say both "draw" and "tie" of any game with no winner that has no word of its own.
        (label,), other = said, DRAW + TIE - said[0]
        role = next(r for r in self.figures if outcome_of(r) == label)
        name, loops = self.figures[role].name, rates.get(LOOP)
        if self._names.is_chosen(name):
            return rates
        if P1 in rates and P2 in rates:
            rest = [rate for rate in rates.values() if rate is not loops]
            is_all = sum(r.low for r in rest) <= games <= sum(r.high for r in rest)
            meant = TIE if is_all and not (loops and label == DRAW) else DRAW
        elif loops:
            meant = DRAW if rates[label].high < loops.low else label
        else:
            meant = label
        if not (P1 in rates and P2 in rates) and meant == label:
            roles = {DRAW: "draws", TIE: "ties"}
            form = role.removeprefix(roles[label])
            does = {DRAW: "it does not", TIE: "it does"}
            answers = (column_answer(does[n], name, roles[n] + form) for n in (label, other))
            question = f"{quote(name)} may or may not include the games that never end."
            self.doubts.append(Doubt(question, (*answers,), complete=True))
        rates[meant] = rates.pop(label)._replace(label=meant)
        return rates

    def _rate(self, name: str, games: int, scale: int | None, as_share: bool) -> Rate | None:
        forms = [r for r in (name, f"{name}-share", f"{name}-percent") if r in self.figures]
        rates = [self._rate_as(name, role, games, scale, as_share) for role in forms]
        for one, two in pairwise(rates):
            if max(one.low, two.low) > min(one.high, two.high) + games / 100:
                both = [self.figures[role].name for role in forms[::-1]]
                answers = (
                    column_answer(f"{quote(n)} is of something else", n, "ignore") for n in both
                )
                raise Unclear(Doubt(f"{listed([*map(quote, both)])} do not agree.", (*answers,)))
        return rates[0] if rates else None

    def _rate_as(self, name: str, role: str, games: int, scale: int | None, as_share: bool) -> Rate:
        label = RATES.get(name, P1 | P2)
        figure, text = self.number(role), self.figures[role].text.lower()
        if "%" in text:
            return Rate.rounded(label, figure, games)
        if role == name and not as_share and not 0 < figure.value < 1:
            # A sheet may round a count to 5.18E+05.
            return runs.counted_rate(name, self.number(role, whole="e" not in text), games)
        out_of = 100 if as_share or role.endswith("-percent") else scale if role != name else 1
        share = figure.times(Fraction(1, out_of or self._out_of(role, figure)))
        if share.value > 1:
            raise InputError(f"{quote(text)} is not a percentage from 0% to 100%")
        if share.margin > _HALF_A_POINT and not share.text:
            # 0 and 1 are none and all, and a workbook holds 30% as 0.3.
            is_whole = share.value.denominator == 1
            margin = _HALF_A_POINT if self._reading.from_cells else share.margin
            share = share._replace(margin=Fraction(0) if is_whole else margin)
        return Rate.rounded(label, share, games)

    def _out_of(self, role: str, share: Figure) -> int:
        """What a share of at most 1 is out of, where the others do not show it."""
        name, text = self.figures[role]
        named = any(word in name.lower() for word in ("%", "pct", "percent"))
        beside = any("%" in each.text + each.name for r, each in self.figures.items() if is_rate(r))
        if self._names.is_chosen(name) or not (share.value and (named or beside)):
            return 1
        answers = (
            column_answer(f"it is {float(share.value * 100):g}%", name, role),
            column_answer(f"it is {text}%", name, role.replace("-share", "-percent")),
        )
        question = f"{quote(text)} under {quote(name)} may be a percentage or a share of 1."
        raise Unclear(Doubt(question, answers, complete=True))

    def _lengths(self, run: Run) -> dict[str, Figure]:
        self._check_cap_among_lengths(run)
        claims, used = dict[str, Figure](), list[str]()
        for role in (role for role in self.figures if role.startswith(_LENGTHS)):
            if role in MEASURES and self.number(role).value == run.games:
                continue  # "iterations" may be another name for the games
            if measure_of(role) in MEASURES:
                claim = {f"mean-{measure_of(role)}": self._mean(role, run.games)}
            elif role == "max":
                claim = self._greatest(run)
            else:
                claim = {role: self.number(role, whole=role in ("shortest", "longest"))}
            if not claim.keys() & self.figures.keys() - {role}:
                claims |= claim
                used += [role] * len(claim)
        ended = sum(rate.high for rate in run.rates if not rate.label & (LOOP | UNDECIDED))
        rules_decide = not run.rates and "cards" not in self.figures
        is_mixed = any(rate.high and rate.label & (LOOP | UNDECIDED) for rate in run.rates)
        unsure = [r for r in used if not self._names.is_chosen(self.figures[r].name)]
        if unsure and (is_mixed or rules_decide or ended < run.games):
            self.doubts.append(self._unfinished_doubt(unsure, run))
        return claims

    def _check_cap_among_lengths(self, run: Run) -> None:
        """If the longest game is as long as the cap, the mean is likely to take such games in."""
        role = "max" if {"max", "shortest"} <= self.figures.keys() else "longest"
        has_mean = any(each.startswith("mean") for each in self.figures)
        if not (has_mean and role in self.figures) or run.counting.capped_in_mean:
            return
        name = self.figures[role].name
        if self.number(role, whole=True).value == run.counting.cap:
            apart = column_answer("it does not", name, "ignore")
            counted = Answer("it counts them as the cap", {**apart.given, "capped-in-mean": True})
            question = f"{quote(name)} is the cap, so the mean may take in unfinished games."
            raise Unclear(Doubt(question, (counted, apart), complete=True))

    def _unfinished_doubt(self, roles: list[str], run: Run) -> Doubt:
        names = {self.figures[role].name: role.replace("max", "longest") for role in roles}
        plain = {name: "total-" * (role in MEASURES) + role for name, role in names.items()}
        answers = [
            Answer("they are of games that ended", {"columns": plain}),
            Answer("they include unfinished games", {"columns": dict.fromkeys(names, "ignore")}),
        ]
        if run.counting.cap and not run.counting.capped_in_mean:
            given = {"columns": plain, "capped-in-mean": True}
            answers.insert(1, Answer("a game that was cut off counts as the cap", given))
        question = f"The lengths ({listed(list(map(quote, names)))}) may take in unfinished games."
        return Doubt(question, tuple(answers), complete=True, of_lengths=True)

    def _mean(self, role: str, games: int) -> Figure:
        name, figure = self.figures[role].name, self.number(role)
        is_large = figure.value >= games and figure.value.denominator == 1
        if role in MEASURES and is_large and figure.value <= _LONGEST_MEAN:
            answers = (
                column_answer("it is a total", name, f"total-{role}"),
                column_answer("it is a mean", name, f"mean-{role}"),
            )
            question = f"{quote(name)} may be a mean, or a total over all the games."
            raise Unclear(Doubt(question, answers, complete=True))
        return figure.times(Fraction(1, games)) if is_large or role not in MEASURES else figure

    def _greatest(self, run: Run) -> dict[str, Figure]:
        name, figure = self.figures["max"].name, self.number("max", whole=True)
        if figure.value == run.counting.cap:
            return {}
        if "shortest" in self.figures:
            return {"longest": figure}
        answers = (
            column_answer("it is the longest game", name, "longest"),
            column_answer("it is only a limit", name, "ignore"),
        )
        raise Unclear(Doubt(f"{quote(name)} may be a length or a cap.", answers, complete=True))

    def _by_cards(self, run: Run, rules: Options) -> Run:
        setup, (name, cards) = run.setup(rules), self.figures["cards"]
        named = next((RANKS[word] for word in RANKS if word in name.lower()), "")
        rank = "" if named == "A" and not setup.variant.rules.ace_low else named
        top, other, _ = runs.cards_dealt(setup, self._settings.get("rank", rank), cards)
        return replace(run, rates=tuple(rate._replace(top=top, rank=other) for rate in run.rates))


def cap_doubt(what: str, endless: Answer) -> Doubt:
    capped = Answer("the simulator gives up after N rounds", {"cap": "N"})
    return Doubt(f"Some games are {what}, but no cap is stated.", (endless, capped), evident=1)


def _latest(rows: Sequence[_Row], claimed: Sequence[Run]) -> list[int]:
    """The places of the rows, less the running totals that a later row of one output takes in."""
    kept = []
    for _, group in groupby(range(len(rows)), lambda at: rows[at].output):
        places = list(group)
        kept += places[-1:] if _is_running([claimed[at] for at in places]) else places
    return kept


def _is_running(claimed: Sequence[Run]) -> bool:
    """Whether each set of totals could be the one before, with some more games added."""

    def extends(one: Run, two: Run) -> bool:
        same = (one.own, one.deck, one.counting) == (two.own, two.deck, two.counting)
        earlier = {rate.label: rate for rate in one.rates}
        return (
            same
            and one.games < two.games
            and all(earlier.get(rate.label, rate).low <= rate.high for rate in two.rates)
        )

    return len(claimed) > 1 and all(extends(*pair) for pair in pairwise(claimed))


def _joined(rows: list[tuple[int, Run]]) -> list[tuple[int, Run]]:
    """One run for each setting. The rows of each rank share out the same games."""
    joined, games = dict[object, tuple[int, Run]](), Counter[object]()
    for line, run in rows:
        key = *run.own.items(), run.deck, *run.dealing.items()
        line, so_far = joined.get(key, (line, Run(0, ())))
        games[key, run.rates[0].rank] += run.games
        most = max(so_far.games, games[key, run.rates[0].rank])
        joined[key] = line, replace(run, games=most, rates=so_far.rates + run.rates)
    return list(joined.values())

"""The totals that are printed above or below single games.

Each is checked against those games, or else tested as a claim of its own, or else asked about.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from warchain.errors import InputError
from warchain.parsing import quote
from warchain.validation.evidence.doubts import (
    Answer,
    Doubt,
    Given,
    Unclear,
    listed,
    too_few_to_matter,
)
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.figures import RATES
from warchain.validation.evidence.labels import LABELS, TIE, UNDECIDED
from warchain.validation.evidence.numbers import read_percentage, read_whole
from warchain.validation.evidence.runs import Run
from warchain.validation.files.outcomes import WON
from warchain.validation.files.reading import Reading, Stated, Totals
from warchain.validation.files.totals import (
    figure_doubt,
    is_of_lengths,
    says_how_many,
    totals_evidence,
)
from warchain.validation.files.vocabulary import Names, hints_at, is_rate


def check_totals(totals: Sequence[Totals], by_label: Counter[int]) -> None:
    """The totals that were printed with the games must be theirs."""
    games, wrong = by_label.total(), {}
    no_winner = games - sum(count for label, count in by_label.items() if label & WON)
    has_winners = by_label.keys() <= {0, *LABELS.values()}
    for role, (name, text) in (totals[0].figures if totals and has_winners else {}).items():
        label = RATES.get(role.removesuffix("-share"), 0)
        if not (label or role == "games") or not all(role in each.figures for each in totals):
            continue
        # The words for games with no winner overlap, so only their sum bounds each.
        most = games if role == "games" else by_label[label] if label & WON else no_winner
        least = 0 if label & (TIE | UNDECIDED) else most
        try:
            if "%" in text:
                low, high = _percentage(text, games) if len(totals) == 1 else (0, games)
            elif role.endswith("-share"):
                continue
            else:
                low = high = sum(read_whole(each.figures[role].text) for each in totals)
        except InputError:
            continue
        few = too_few_to_matter(games)
        if low > most + few or high < least - few:
            wrong[name] = f"{quote(name)} is {text if '%' in text else low}, not {most:,}"
    if wrong:
        question = f"The totals are not those of the games read: {listed([*wrong.values()])}."
        answer = Answer("they are of something else", {"columns": dict.fromkeys(wrong, "ignore")})
        raise Unclear(Doubt(question, (answer,)))


def _percentage(text: str, games: int) -> tuple[float, float]:
    share = read_percentage(text).times(games)
    return float(share.low), float(share.high)


def add_stated(
    evidence: Evidence, reading: Reading, has_winners: bool, names: Names, given: Given
) -> None:
    """Add the figures of a kind that the games themselves do not give."""
    run, *others = evidence.runs
    lacks = {"wins": not has_winners, "wars": not run.wars, "rounds": not run.lengths}
    for shape in reading.unread:
        is_hinted = any(hints_at(kind, shape.text) for kind in lacks if lacks[kind])
        if is_hinted or (lacks["rounds"] and not hints_at("other", shape.text)):
            raise Unclear(figure_doubt(shape))

    def is_new(role: str) -> bool:
        if is_of_lengths(role):
            return not (run.wars if "wars" in role else run.lengths)
        return not has_winners and (is_rate(role) or role == "games")

    new = [_only(totals, is_new) for totals in reading.totals]
    new = [totals for totals in new if totals.figures.keys() - {"games"}]
    if new and others:
        ignored = {name: "ignore" for name, _ in new[0].figures.values()}
        question = f"{listed([*map(quote, ignored)])} may sum up games under different settings."
        raise Unclear(Doubt(question, (Answer("it is to be left untested", {"columns": ignored}),)))
    if new[1:]:  # each is of one part of the games
        whole = (each for each in reading.totals if says_how_many(each))
        new = [_only(each, lambda role: is_new(role) or role == "games") for each in whole]
        new = [totals for totals in new if "games" in totals.figures or not has_winners]
    elif new and (has_winners or all(role.endswith("-share") for role in new[0].figures)):
        # Lengths alone may leave out the games that never end, so counts cannot be out of them.
        new = [new[0]._replace(figures={**new[0].figures, **_counts(run)})]
    if not new:
        return
    claimed = totals_evidence(reading._replace(totals=new), evidence.rules, names, given)
    evidence.doubts += claimed.doubts
    if has_winners and len(new) == 1:
        (stated,) = claimed.runs
        lengths, wars = run.lengths or stated.lengths, run.wars or stated.wars
        evidence.runs = [replace(run, lengths=lengths, wars=wars)]
    elif has_winners:  # the same games are in both, and must count once
        evidence.runs = [run, *(replace(each, pooled=True) for each in claimed.runs)]
    else:
        evidence.runs = [*claimed.runs, replace(run, pooled=True)]


def _only(totals: Totals, is_kept: Callable[[str], bool]) -> Totals:
    return totals._replace(figures={r: each for r, each in totals.figures.items() if is_kept(r)})


def _counts(run: Run) -> dict[str, Stated]:
    wins = {rate.label: rate.low for rate in run.rates if rate.top is None and rate.label & WON}
    counts = {"games": run.games} | {name: wins[w] for name, w in RATES.items() if w in wins}
    return {name: Stated(name, str(count)) for name, count in counts.items()}

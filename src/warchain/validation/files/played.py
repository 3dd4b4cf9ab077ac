"""From single games, as a table or a log gave them, to the runs that they make."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from warchain import limits
from warchain.errors import InputError
from warchain.game.rules import Rules
from warchain.parsing import quote
from warchain.result import counted
from warchain.validation.evidence.bins import as_histogram
from warchain.validation.evidence.doubts import (
    Answer,
    Doubt,
    Given,
    Unclear,
    column_answer,
    label_answer,
    too_few_to_matter,
)
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.games import NO_LENGTH
from warchain.validation.evidence.labels import (
    ANY,
    LABELS,
    LOOP,
    P1,
    P2,
    UNDECIDED,
    label_text,
)
from warchain.validation.evidence.runs import Options, Run, check_games, checked
from warchain.validation.evidence.tally import Tally
from warchain.validation.files.outcomes import BLANK, WON, Word, labels_of
from warchain.validation.files.reading import Played, Reading
from warchain.validation.files.settings import counting_of, read_setting, sharing_rules, with_cap
from warchain.validation.files.summaries import add_stated, check_totals
from warchain.validation.files.totals import cap_doubt
from warchain.validation.files.vocabulary import NO_RESULT, Names

_DRAWS = 0.05  # so few games with no winner may all be draws
CUT_OFF = "cut off"  # the text by which a label says what all unfinished games are


def played_evidence(reading: Reading, rules: Options, names: Names, given: Given) -> Evidence:
    played = reading.played
    assert played is not None
    words = list(played.words)
    counts = sum((group.tally.labels for group in played.groups), Counter[int]())
    used = {words[at]: counts[at] for at in sorted(counts)}
    if used.keys() == {Word(BLANK)}:
        raise InputError("its column of outcomes is empty; leave it out with --column ignore=NAME")
    labels = labels_of({word: played.words[word] for word in used}, used, names, given)
    if told := LABELS.get(names.labels.get(CUT_OFF, "")):
        labels = {word: told if label == UNDECIDED else label for word, label in labels.items()}
    by_label = Counter[int]()
    for word, count in used.items():
        by_label[labels[word]] += count * bool(labels[word])
    if not by_label.total():
        raise InputError("it has a header but no games")
    check_games(by_label.total(), given)
    check_totals(reading.totals, by_label)
    meanings = np.array([labels.get(word, 0) for word in words])
    _check_lengths(played, meanings.tolist(), given)
    runs = []
    for line, settings, tally in (group for group in played.groups if group.tally.labels):
        start = read_setting(settings, given)
        start = replace(start, deck=played.dealing.deck) if played.dealing else start
        run = tally.run(meanings, places=tally.places, start=start)
        run = as_histogram(run, played.bins) if played.bins else run
        if (counting := counting_of(run, with_cap(settings, given))) is None:
            raise Unclear(cap_doubt("unfinished", label_answer("they never end", CUT_OFF, "loop")))
        runs.append((line, checked(replace(run, counting=counting))))
    rules, claimed = sharing_rules(runs, rules)
    evidence = Evidence(rules, claimed, counting=claimed[-1].counting)
    evidence.doubts = [*_doubts(played, used, claimed[0], rules, names, given)]
    add_stated(evidence, reading, ANY not in by_label, names, given)
    if ANY in by_label:
        if not any(rate.label & WON for run in evidence.runs for rate in run.rates):
            evidence.notes.append("It names no winners, so who won is not tested.")
        if blank := sum(_without_length(group.tally) for group in played.groups):
            evidence.notes.append(f"Left out, for want of a length: {counted(blank, 'row')}.")
    elif any(word.text not in LABELS for word in used):
        read = (f"{_said(word)} as {_label(labels[word])} ({n:,})" for word, n in used.items())
        evidence.notes.append(f"Outcomes: {', '.join(read)}.")
    if dealing := played.dealing:
        dealing.games.meanings, evidence.games, evidence.same_games = meanings, dealing.games, True
        evidence.notes += dealing.notes()
        evidence.runs = [] if dealing.chosen and not dealing.fixed_start else evidence.runs
    return evidence


def _without_length(tally: Tally) -> int:
    cells = (each for column in tally.lengths[:1] for each in column.items())
    return sum(games for (_, length), games in cells if length == NO_LENGTH)


def _said(word: Word) -> str:
    text = {"seatone": "P1's name", "seattwo": "P2's name"}.get(word.text, quote(word.text))
    marked = f"marked {label_text(word.mark)}" if word.mark else ""
    return " ".join(filter(None, [text * bool(word.text), "losing" * word.lost, marked]))


def _label(label: int) -> str:
    return label_text(label) if label else "no game"


def _check_lengths(played: Played, meanings: list[int], given: Given) -> None:
    """Lengths that only some wins have are no fair sample."""
    for column, measure in enumerate(played.measures):
        wins = missing = 0
        for (word, length), games in (
            each for group in played.groups for each in group.tally.lengths[column].items()
        ):
            is_won = meanings[word] in (P1, P2)
            wins += games * is_won
            missing += games * (is_won and length == NO_LENGTH)
        is_capped = str(given.get("capped-as", "")).lower() in ("leader", "p1", "p2")
        if missing > too_few_to_matter(wins) and not is_capped:
            question = f"{missing:,} of the {wins:,} games that were won have no {measure.name}."
            answer = column_answer("the rest is to be tested without them", measure.name, "ignore")
            raise Unclear(Doubt(question, (answer,)))


def _doubts(
    played: Played, used: dict[Word, int], run: Run, rules: Options, names: Names, given: Given
) -> Iterator[Doubt]:
    """The readings that could excuse a failure."""
    if used.get(Word(BLANK), 0) > too_few_to_matter(run.games) and BLANK not in names.labels:
        answers = (
            label_answer("they are games with no winner", BLANK, "tie"),
            label_answer("they are not games", BLANK, "ignore"),
        )
        yield Doubt("Some rows give no outcome.", answers, complete=True)
    for name, units, rises in (m for m in played.measures if not names.is_chosen(m.name)):
        role = "length" if len(units) > 1 and units[0] != "wars" else units[0]
        ignored = column_answer("it does", name, "ignore")
        answers = column_answer("it does not", name, role), ignored
        if rises:
            question = f"{quote(name)} never falls, so it may be a running total."
            yield Doubt(question, answers, complete=True, of_lengths=True)
        elif role != "wars" and not (run.rates or run.counting.cap or Rules(rules).random):
            yield Doubt(
                "The column of lengths may include games that never end.",
                answers[:1],
                of_lengths=True,
            )
    has_none = run.rates and not any(
        r.low > run.games * _DRAWS for r in run.rates if r.label & LOOP
    )
    is_told = NO_RESULT in names.labels or run.counting.cap or played.dealing
    if has_none and not (is_told or Rules(rules).random):
        answers = (
            label_answer("it shows every game", NO_RESULT, "ignore"),
            Answer("it leaves them out", {"cap": limits.SEARCH_ROUNDS, "capped-as": "dropped"}),
        )
        yield Doubt("The simulator shows hardly any games that never end.", answers, complete=True)
    if not run.rates and run.counting.cap and "capped-as" not in given:
        capped = (
            Answer("they are", {"capped-as": "undecided"}),
            Answer("they are left out", {"capped-as": "dropped"}),
        )
        yield Doubt("Games that were cut off may be among the lengths.", capped, complete=True)

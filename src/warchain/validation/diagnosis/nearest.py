"""When no rules give every game, the change that gives the most: it points toward the bug."""

from warchain import limits
from warchain.errors import InputError
from warchain.game.rules import Rules
from warchain.validation.describing import flag
from warchain.validation.diagnosis.candidates import Candidate, Departures
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.games import Rows
from warchain.validation.judging.replay import differences, pieces

_DEALS = 200  # at least, if there are so many


def nearest(evidence: Evidence) -> str | None:
    """A note on the one departure that agrees with the most deals, if it beats the stated rules."""
    assert evidence.games is not None
    parts: list[Rows] = []
    deals = 0
    for rows in pieces(evidence.games, _DEALS):
        parts.append(rows)
        if (deals := deals + len(rows.lines)) >= _DEALS:
            break
    stated = _agreeing(evidence, Candidate(()), parts)
    candidates = map(Candidate, Departures(evidence).of_size(1))
    scores = {candidate: _agreeing(evidence, candidate, parts) for candidate in candidates}
    best = max(scores, key=scores.__getitem__)
    # A change that mends only a few games is more likely luck than a clue.
    if 2 * (scores[best] - stated) <= deals - stated:
        return None
    changes = [flag(*change) for change in best.options({}).items()]
    return (
        f"The nearest single change is {' '.join(changes) or best.counting(evidence.counting)}: it "
        f"agrees on {scores[best]:,} of {deals:,} deals tried, and the stated rules on {stated:,}."
    )


def _agreeing(evidence: Evidence, candidate: Candidate, parts: list[Rows]) -> int:
    assert evidence.games is not None
    counting = candidate.counting(evidence.counting)
    try:
        rules = Rules(candidate.options(evidence.rules))
        if rules.random:
            return 0
        found = [
            differences(evidence.games, rows, rules, counting, limits.PROBE_ROUNDS)
            for rows in parts
        ]
    except InputError:  # options that exclude each other, or these cards
        return 0
    by_unit = zip(*found, strict=True)
    return max(sum(int((~(differs | unknown)).sum()) for differs, unknown in u) for u in by_unit)

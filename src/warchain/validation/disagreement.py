"""Choosing a deal that a simulator gets wrong, and showing the right game for it."""

from itertools import islice

from warchain.game.rules import Rules
from warchain.playing.play import play
from warchain.playing.trace import trace_lines
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.games import NO_LENGTH
from warchain.validation.evidence.labels import LOOP, UNDECIDED, label_text
from warchain.validation.judging.replay import Replayed
from warchain.validation.programs.shrink import shrink, smallest_wrong
from warchain.validation.validate_result import Disagreement, ValidateResult

_TRACED = 30  # rounds kept in a result, and lines of them printed
_LEAST_CAP = 100  # rounds; no simulator gives up sooner


def find_disagreement(evidence: Evidence, found: Replayed, max_rounds: int) -> Disagreement | None:
    """The first wrong deal of a file, or the smallest of a program. Hints go in the notes."""
    games, row = evidence.games, found.first
    if games is None or row is None:
        return None
    rules, counting, line = Rules(evidence.rules), evidence.counting, None
    if evidence.same_games:
        line = int(row.lines[0])
        how_found = f"The first deal that differs is on line {line:,}"
    else:
        wrong, least = smallest_wrong(games, rules, counting) or (games, row), False
        if evidence.ask:
            wrong, least = shrink(wrong, evidence.ask, rules, counting)
        games, row = wrong
        how_found = "A smallest deal that differs" if least else "The smallest found that differs"
    units = found.units[: len(games.units)] if found.units else ("rounds",) * len(games.units)
    label, deal = int(games.meanings[row.labels[0]]), games.deal(row)
    pairs = zip(units, row.lengths[0].tolist(), strict=True)
    claimed = ", ".join([label_text(label), *(f"{u} {n:,}" for u, n in pairs if n != NO_LENGTH)])
    game = play(deal, rules, max_rounds=max_rounds, rng=0)
    if evidence.same_games and found.shortest and found.shortest.lines[0] != line:
        evidence.notes.append(
            f"The shortest game that differs is on line {found.shortest.lines[0]:,}, with "
            f"{units[0]} {found.shortest.lengths[0, 0]:,}. --command finds a smallest deal."
        )
    if label & (LOOP | UNDECIDED) and (game.rounds or 0) > _LEAST_CAP and not counting.cap:
        evidence.notes.append(
            "The game below ends, but late. If the simulator gives up after N rounds, add --cap N."
        )
    trace = tuple(islice(game.trace(), _TRACED))
    return Disagreement(
        deal=deal, line=line, claimed=claimed, how_found=how_found, game=game, trace=trace
    )


def with_trace(result: ValidateResult) -> str:
    """The report, with the first rounds of the right game if a deal differs."""
    if result.disagreement is None:
        return str(result)
    game = result.disagreement.game
    # The trace's first and last parts repeat what the report has said.
    lines = list(islice(trace_lines(game), 1, _TRACED + 3))
    if len(lines) > _TRACED + 1:
        command = f'warchain play "{game.deal}" --trace {game.rules.flags}'.strip()
        lines[_TRACED:] = [f"  ...  for the rest, run: {command}"]
    else:
        lines.pop()
    report, _, conclusion = str(result).rpartition("\n\n")
    return "\n\n".join([report, "\n".join(lines), conclusion])

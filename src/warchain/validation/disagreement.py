"""Choosing deals that a simulator gets wrong, and showing the right games for them."""

from dataclasses import replace
from itertools import islice

from warchain.engine.playing.play import play
from warchain.game.rules import Rules
from warchain.validation.evidence.counting import Counting
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.games import NO_LENGTH
from warchain.validation.evidence.labels import label_text
from warchain.validation.judging.kinds import KINDS
from warchain.validation.judging.replay import Example, Replayed
from warchain.validation.judging.sample import Sampling
from warchain.validation.programs.shrink import Shrinker
from warchain.validation.validate_result import TRACED, Cause, Disagreement


def find_causes(
    evidence: Evidence, replayed: Replayed, rules: Rules, counting: Counting, sampling: Sampling
) -> tuple[tuple[Cause, ...], Disagreement | None]:
    """Each kind of game, and the first wrong deal of a file or the smallest of a program."""
    wrong, shrinker = replayed.wrong, None
    if evidence.ask:
        counting = replace(counting, unit=replayed.units[0] if replayed.units else None)
        shrinker = Shrinker(evidence.ask, rules, counting, sampling, wrong)

    def with_right_game(example: Example, how_found: str) -> Disagreement:
        games, row = example.games, example.row
        units = replayed.units or ("rounds",) * len(games.units)
        pairs = zip(units, row.lengths[0].tolist(), strict=False)
        lengths = [f"{unit} {length:,}" for unit, length in pairs if length != NO_LENGTH]
        game = play(games.deal(row), rules, max_rounds=sampling.max_rounds, rng=0)
        return Disagreement(
            deal=games.deal(row),
            line=example.line if evidence.same_games else None,
            claimed=", ".join([label_text(int(games.meanings[row.labels[0]])), *lengths]),
            how_found=how_found,
            game=game,
            trace=tuple(islice(game.trace(), TRACED)),
        )

    def smallest(kind: int) -> Disagreement | None:
        # A game that is wrong in two ways might show the other one.
        alone = replayed.example(kind, wrong, alone=True) is not None
        if (example := replayed.example(kind, wrong, alone)) is None:
            return None
        if evidence.same_games:
            return with_right_game(
                example, f"The smallest that differs is on line {example.line:,}"
            )
        example, least = shrinker.shrink(example, kind, alone) if shrinker else (example, False)
        how = "A smallest deal that differs" if least else "The smallest found that differs"
        return with_right_game(example, how)

    counts = zip(
        KINDS, replayed.by_kind(replayed.deals), replayed.by_kind(replayed.differ), strict=True
    )
    causes = tuple(
        Cause(cause=name, deals=deals, differ=differ, example=smallest(k))
        for k, (name, deals, differ) in enumerate(counts)
    )
    if evidence.same_games and (first := replayed.first):
        return causes, with_right_game(
            first, f"The first deal that differs is on line {first.line:,}"
        )
    examples = [cause.example for cause in causes if cause.example]
    return causes, min(examples, key=lambda each: len(each.deal.p1 + each.deal.p2), default=None)

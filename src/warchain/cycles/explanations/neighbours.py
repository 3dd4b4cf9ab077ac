"""The tie rates of a question's neighbours: one rule changed, or a smaller deck."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from warchain.cycles.explanations import cost
from warchain.cycles.explanations.figures import TieRate
from warchain.cycles.explanations.games import Sample, Tally, tally
from warchain.errors import LimitError
from warchain.game.changes import Change, game_of
from warchain.game.deck import Deck
from warchain.game.setup import Setup, set_up
from warchain.game.weights import is_weighted
from warchain.odds.exact import solve_exactly

_ROUNDS_A_CHANGE = 10**8


def changed_rates(changes: Iterable[Change], sample: Sample, own: TieRate) -> Iterator[TieRate]:
    """Each change is given these games at most. Rules that make the same game share a rate."""
    by_game = {game_of(sample.setup.variant.rules): own}
    for change in changes:
        game = game_of(change.rules)
        if game not in by_game:
            by_game[game] = _tie_rate(sample._replace(setup=change.setup))
        yield replace(by_game[game], label=change.flag)


def _tie_rate(sample: Sample) -> TieRate:
    setup = sample.setup
    if cost.can_solve(setup, cost.MOMENT) and (solved := exact_rate(setup, sample.jobs)):
        return solved
    brief = sample._replace(max_rounds=min(sample.max_rounds, cost.enough_rounds(setup)))
    return sampled_rate(setup, tally(cost.affordable(brief, _ROUNDS_A_CHANGE)))


def smaller_decks(setup: Setup, jobs: int | None) -> Iterator[TieRate]:
    """The deck's lowest two ranks, three and so on, while an exact answer is affordable."""
    deck, rules = setup.variant.deck, setup.variant.rules
    # Weights and any way of dealing are for this deck alone.
    if any(map(is_weighted, rules.strategy)) or setup.question.dealing:
        return
    for ranks in range(3 if rules.low_beats_high else 2, deck.ranks):
        smaller = set_up(Deck(deck.counts[:ranks]), rules)
        if not cost.can_solve(smaller, cost.SECONDS):
            return
        if solved := exact_rate(smaller, jobs):
            yield solved


def exact_rate(setup: Setup, jobs: int | None) -> TieRate | None:
    """The rates of this deck, or None if it turns out to be past a limit."""
    deck = setup.variant.deck
    with suppress(LimitError):
        odds = solve_exactly(setup.question, lengths=1, cycles=False, jobs=jobs)
        return TieRate(str(deck), odds.method, odds.tie, odds.loop, None, 0, odds.draw)
    return None


def sampled_rate(setup: Setup, total: Tally) -> TieRate:
    return TieRate(
        label=str(setup.variant.deck),
        method="sampled",
        tie=total.rate("draw", "loop"),
        loop=total.rate("loop"),
        games=sum(total.counts.values()),
        undecided=total.counts["undecided"],
        draw=total.rate("draw"),
    )

"""Explaining a deal or a rule set."""

from typing import Any, overload

from warchain import limits
from warchain.cycles.deal_explanation import DealExplanation
from warchain.cycles.explain_deal import explain_game
from warchain.errors import InputError
from warchain.explanations.result import RulesExplanation
from warchain.game.chance import draw_seed
from warchain.game.deal import Deal
from warchain.game.rules import RulesLike
from warchain.game.setup import DeckLike, set_up
from warchain.playing.play import play
from warchain.support.parsing import read_count, read_jobs


@overload
def explain(deal: Deal | str, rules: RulesLike = ..., **options: Any) -> DealExplanation: ...
@overload
def explain(deal: None = ..., rules: RulesLike = ..., **options: Any) -> RulesExplanation: ...
def explain(  # type: ignore[misc]
    deal: Deal | str | None = None,
    rules: RulesLike = "standard",
    *,
    deck: DeckLike | None = None,
    games: int | str | None = None,
    cap: int | str | None = None,
    max_rounds: int | str = limits.DEFAULT_MAX_ROUNDS,
    rng: Any = None,
    jobs: int | str | None = None,
) -> DealExplanation | RulesExplanation:
    """Why a deal loops or how it ends; without a deal, why the rules tie as often as they do.

    `games` is the size of the rules' sample, and `cap` a round after which some simulator gives up.

    >>> explain("1 3 5 / 2 4", "--pickup winner")
    DealExplanation(outcome='loop', entry=3, pattern_rounds=2, period=6)
    """
    budget, threads = read_count(max_rounds, "max-rounds"), read_jobs(jobs)
    if deal is not None:
        if games is not None or cap is not None:
            raise InputError(
                "--games and --cap are for explaining rules; leave them or the deal out"
            )
        return explain_game(play(deal, rules, deck=deck, max_rounds=budget, rng=rng))

    setup = set_up(deck, rules)
    wanted = None if games is None else read_count(games, "games")
    last = None if cap is None else read_count(cap, "cap")
    if last is not None and last > budget:
        raise InputError(f"--cap {last:,} is past --max-rounds {budget:,}; raise --max-rounds")
    seed = draw_seed(rng)
    from warchain.explanations.rules import explain_rules

    return explain_rules(setup, wanted, last, budget, seed, threads)

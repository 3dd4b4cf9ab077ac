"""Explaining a deal or a rule set."""

from typing import Any, Unpack, overload

from warchain import limits
from warchain.cycles.explanations.deal import explain_game
from warchain.cycles.explanations.deal_result import DealExplanation
from warchain.cycles.explanations.rules_result import RulesExplanation
from warchain.engine.playing.play import play_game
from warchain.errors import InputError
from warchain.game.chance import draw_seed
from warchain.game.deal import Deal
from warchain.game.keywords import check_keywords, rng_or_seed
from warchain.game.question import DealingOptions, DeckLike, Question
from warchain.game.rules import RulesLike
from warchain.game.setup import Setup
from warchain.jobs.notices import reported
from warchain.parsing import read_count, read_jobs


class _Keys(DealingOptions, total=False):
    """The keyword arguments of `explain`, for its overloads."""

    deck: DeckLike | None
    games: int | str | None
    cap: int | str | None
    max_rounds: int | str
    rng: Any
    seed: Any
    jobs: int | str | None


@overload
def explain(deal: Deal | str, rules: RulesLike = ..., **keys: Unpack[_Keys]) -> DealExplanation: ...
@overload
def explain(
    deal: None = ..., rules: RulesLike = ..., **keys: Unpack[_Keys]
) -> RulesExplanation: ...
@reported
def explain(
    deal: Deal | str | None = None,
    rules: RulesLike = "standard",
    *,
    deck: DeckLike | None = None,
    games: int | str | None = None,
    cap: int | str | None = None,
    max_rounds: int | str = limits.DEFAULT_MAX_ROUNDS,
    rng: Any = None,
    seed: Any = None,
    jobs: int | str | None = None,
    **options: Unpack[DealingOptions],
) -> DealExplanation | RulesExplanation:
    """Why a deal loops or how it ends; without a deal, why the rules tie as often as they do.

    Parameters
    ----------
    deal : Deal or str, optional
        The two hands, top card first. Leave it out to explain the rules.
    rules : Rules or str, default "standard"
        A preset's name, flags such as ``"--pickup winner"``, or a `Rules`.
    deck : Deck or str, optional
        The deck that the cards come from. By default it is worked out from the deal, or is the
        usual 52 cards.
    games : int or str, optional
        Without a deal, how many games to sample. By default, fewer are sampled if they are long.
    cap : int or str, optional
        Without a deal, also count the games that a simulator would cut off after so many rounds.
    max_rounds : int or str, optional
        A game that has neither ended nor been proved to loop after so many rounds is undecided.
    rng : int or numpy.random.Generator, optional
        The seed, or a generator to draw it from. By default it is fresh.
    seed : int, optional
        Another name for `rng`.
    jobs : int or str, optional
        How many threads to use. It does not change what a census or a sample finds.
    **options
        How the cards are dealt, such as ``holding="A A"``, as `Question` describes it. Also any
        option of `Rules`, such as ``pickup="winner"``, which changes `rules`.

    Returns
    -------
    DealExplanation or RulesExplanation
        The first if a deal is given. Print either to read the explanation.

    Examples
    --------
    >>> explain("1 3 5 / 2 4", "--pickup winner")
    DealExplanation(outcome='loop', entry=3, pattern_rounds=2, period=6)
    """
    check_keywords(explain, options, DealingOptions)
    rng = rng_or_seed(rng, seed)
    question = Question(deck, rules, deal, **options)
    budget, threads = read_count(max_rounds, "max-rounds"), read_jobs(jobs)
    if deal is not None:
        if games is not None or cap is not None:
            raise InputError(
                "--games and --cap are for explaining rules; leave them or the deal out"
            )
        return explain_game(play_game(question, budget, rng))

    setup = Setup.of(question)
    wanted = None if games is None else read_count(games, "games")
    last = None if cap is None else read_count(cap, "cap")
    if last is not None and budget == limits.DEFAULT_MAX_ROUNDS:
        budget = max(budget, last)
    if last is not None and last > budget:
        raise InputError(f"--cap {last:,} is past --max-rounds {budget:,}; raise --max-rounds")
    seed = draw_seed(rng)
    from warchain.cycles.explanations.rules import explain_rules

    return explain_rules(setup, games=wanted, cap=last, max_rounds=budget, seed=seed, jobs=threads)

"""Answering the same question for each pair of a rule set and a deck."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from warchain import limits
from warchain.comparisons.result import CompareResult
from warchain.errors import InputError, Interrupted, LimitError
from warchain.game.cap import read_cap
from warchain.game.chance import draw_seed
from warchain.game.deck import orders, read_deck_list
from warchain.game.keywords import RuleOptionsAndSeed, keywords_for_rule_sets
from warchain.game.notation import Cards
from warchain.game.rules import Rules, RulesLike
from warchain.game.setup import DeckLike, Setup, set_up
from warchain.odds.exact import choose_method, exact
from warchain.odds.result import ExactResult
from warchain.sampling.result import SimulateResult
from warchain.sampling.simulate import simulate
from warchain.support.minutes import read_seconds_a_round
from warchain.support.parsing import read_count
from warchain.support.progress import in_stages

_log = logging.getLogger(__name__)


@keywords_for_rule_sets
def compare(
    decks: DeckLike | Iterable[DeckLike] = "13x4",
    rules: "RulesLike | Iterable[RulesLike]" = "standard",
    *,
    holding: Cards | None = None,
    hand_size: int | str | None = None,
    cap: int | str | None = None,
    capped_as: str | None = None,
    wars: bool = False,
    seconds_a_round: float | str | None = None,
    games: int | str = limits.DEFAULT_GAMES,
    max_rounds: int | str = limits.DEFAULT_MAX_ROUNDS,
    rng: Any = None,
    jobs: int | str | None = None,
    **options: Unpack[RuleOptionsAndSeed],
) -> CompareResult:
    """Find the odds of each rule set on each deck: exact where that is quick, or else sampled.

    The size of a job decides whether it is quick, and the clock never does, so a seed repeats the
    whole table. Every pair is checked before the first is started.

    Parameters
    ----------
    decks : Deck, str or iterable of them, default "13x4"
        Decks and ranges of decks, such as "2..13x4", "3x4 13x4" or ["3x4", "4,4,3,1"].
    rules : Rules, str, path, mapping or iterable of them, default "standard"
        The rule sets. Each is a preset's name, flags, or anything else that `Rules` takes.
        Rule options given as keywords apply to them all.
    holding : str or sequence of cards, optional
        Give P1 these cards and P2 the rest, with both hands shuffled.
    hand_size : int or str, optional
        Deal P1 so many cards, and P2 the rest. With `holding`, P1's other cards are random.
    cap : int or str, optional
        Stop a game that is still going after so many rounds, even one that would loop.
    capped_as : {"undecided", "leader", "draw", "p1", "p2"}, optional
        What a capped game counts as. The leader is the player with more cards, and equal numbers
        draw. Unless it is undecided, which is the default, the game counts as `cap` rounds long.
    wars : bool, default False
        Whether to count the wars in the games that end, which takes longer.
    seconds_a_round : float or str, optional
        How long a round takes at the table. Results then have the mean length in minutes.
    games : int or str, default 100,000
        How many games to play for each pair that is sampled.
    max_rounds : int or str, default 10,000,000
        A sampled game that has neither ended nor been proved to loop by this round is undecided.
    rng : int or numpy.random.Generator, optional
        The seed of every sample, or a generator to draw it from. The default is a fresh seed.
    jobs : int or str, optional
        How many threads to use. The default is one for each core. It never changes a result.

    Returns
    -------
    CompareResult
        A result for each pair, just as `exact` or `simulate` gives it.

    Raises
    ------
    Interrupted
        On Ctrl-C. It carries the pairs that were finished.

    Examples
    --------
    >>> [result.draw.exact for result in compare("3x2", ["standard", "casual"])]
    [Fraction(1, 15), Fraction(113, 780)]
    """
    dealing: dict[str, Any] = {"holding": holding, "hand_size": hand_size}
    # It goes as it is to `exact` and to `simulate`.
    question: dict[str, Any] = dealing | {"cap": cap, "capped_as": capped_as, "wars": wars}
    question["seconds_a_round"] = read_seconds_a_round(seconds_a_round)
    replays = bool(read_cap(cap, capped_as) or wars)
    wanted, budget = read_count(games, "games"), read_count(max_rounds, "max-rounds")
    seed, listed, rule_sets = draw_seed(rng), read_deck_list(decks), _rule_sets(rules, options)
    if len(listed) * len(rule_sets) > limits.COMPARED_PAIRS:
        raise LimitError(
            f"{len(rule_sets):,} rule sets by {len(listed):,} decks are more than the limit of "
            f"{limits.COMPARED_PAIRS:,} rows"
        )
    pairs = [(label, set_up(deck, each, **dealing)) for label, each in rule_sets for deck in listed]

    def answer(setup: Setup) -> ExactResult | SimulateResult:
        variant = setup.variant
        if _is_quick(setup, replays):
            try:
                return exact(variant.deck, variant.rules, **question, jobs=jobs)
            except LimitError:  # a chain's size is known only by exploring it
                _log.info("Deck %s is too large to solve after all; sampling", variant.deck)
        return simulate(
            variant.deck,
            variant.rules,
            **question,
            games=wanted,
            max_rounds=budget,
            rng=seed,
            jobs=jobs,
        )

    results: list[ExactResult | SimulateResult] = []

    def so_far() -> CompareResult:
        return CompareResult(
            results=tuple(results),
            labels=tuple(label for label, _ in pairs[: len(results)]),
            seed=seed if any(isinstance(each, SimulateResult) for each in results) else None,
            partial=len(results) < len(pairs),
        )

    try:
        for _, setup in in_stages(pairs):
            results.append(answer(setup))
    except KeyboardInterrupt:
        raise Interrupted(so_far()) from None
    return so_far()


def _is_quick(setup: Setup, replays: bool) -> bool:
    """Whether the job's size promises an exact answer in seconds. A cap or wars need `replays`."""
    variant = setup.variant
    if variant.rules.random:
        return orders(variant.copies) <= limits.QUICK_CHAIN_DEALS
    if choose_method(None, variant.rules) == "census":
        work = setup.deals * variant.deck.cards**2  # a game's length grows about as this square
        work *= limits.REPLAYED_WORK if replays else 1
        return setup.deals <= limits.QUICK_CENSUS_DEALS and work <= limits.QUICK_CENSUS_WORK
    return True


def _rule_sets(rules: Any, options: Mapping[str, Any]) -> list[tuple[str, Rules]]:
    """Each different rule set with its label: what was typed, and then the shared options."""
    is_one = isinstance(rules, str | Mapping) or not isinstance(rules, Iterable)
    shared = "".join(f" {_flag(name, value)}" for name, value in options.items())
    found = []
    for each in [rules] if is_one else rules:
        typed = Rules(each).flags if isinstance(each, Rules | Mapping) else str(each)
        label = " ".join(f"{typed.strip() or 'standard'}{shared}".split())
        found.append((label, Rules(each, **options)))
    if not found:
        raise InputError("there are no rule sets to compare; give one or more")
    return list(dict.fromkeys(found))


def _flag(name: str, value: object) -> str:
    name = name.replace("_", "-")
    if isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    return f"--{name} {','.join(map(str, value)) if isinstance(value, tuple | list) else value}"

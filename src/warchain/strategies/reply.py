"""Searching the weighted strategies for the best reply to one opponent."""

from collections.abc import Callable
from typing import Any, Unpack

import numpy as np

from warchain import limits
from warchain.errors import InputError
from warchain.game.chance import draw_seed
from warchain.game.keywords import RuleOptionsAndSeed, keywords
from warchain.game.notation import Cards
from warchain.game.rules import RulesLike
from warchain.game.setup import DeckLike, set_up
from warchain.game.weights import read_weights
from warchain.result import question
from warchain.strategies.entrants import Entrants, read_entrants, seed_for
from warchain.strategies.pairing import Pairing
from warchain.strategies.playing import first_budget, play_to
from warchain.strategies.reply_result import ReplyResult
from warchain.strategies.scores import HALF, RISK, Edges, against, estimate, is_positive
from warchain.strategies.tournament import StrategyLike
from warchain.support.arrays import Array
from warchain.support.parsing import quote, read_count, read_jobs
from warchain.support.progress import progress

_GENERATIONS, _CANDIDATES = 10, 24
_TRIED = _GENERATIONS * _CANDIDATES
_STEPS = np.geomspace(0.9, 0.35, _GENERATIONS)  # in standard deviations of the weights
_THRESHOLD_STEP = 0.25  # as a share of that: the mean of many cards varies less than one card
_SEATS = against("reply", ["opponent"])


@keywords
def reply(
    opponent: StrategyLike = "strong-mean",
    deck: DeckLike | None = None,
    rules: RulesLike = "maskset",
    *,
    holding: Cards | None = None,
    hand_size: int | str | None = None,
    games: int | str = limits.REPLY_GAMES,
    confirm: int | str = limits.CONFIRMING_GAMES,
    max_rounds: int | str | None = None,
    rng: Any = None,
    jobs: int | str | None = None,
    **options: Unpack[RuleOptionsAndSeed],
) -> ReplyResult:
    """Search for a shuffle strategy that beats `opponent`, and test it on fresh games.

    The search is over weighted strategies, which have a weight for each rank and a threshold. Only
    the fresh games are reported, since the games that chose the winner would overrate it.

    Parameters
    ----------
    opponent : str, int or mapping, default "strong-mean"
        The strategy to beat: a name, a number from 0 to 8, or a mapping with "weights" and a
        "threshold".
    deck : Deck or str, optional
        The cards, such as "3x2" for three ranks with two cards of each. By default, the full deck
        of the rules.
    rules : Rules or str, default "maskset"
        The rules, or the name of a preset.
    holding : str or sequence of cards, optional
        Give P1 these cards and P2 the rest, with both hands shuffled.
    hand_size : int or str, optional
        Deal P1 so many cards, and P2 the rest. With `holding`, P1's other cards are random.
    games : int or str, default 10,000,000
        The most games to search with. It must be at least 480.
    confirm : int or str, default 4,000,000
        The fresh games that the winner plays, half in each seat.
    max_rounds : int or str, optional
        A game is undecided after so many rounds. By default that is ten million, or fewer in a
        pairing where many games drag on.
    rng : int or numpy.random.Generator, optional
        The seed, or a generator to draw one from. By default it is fresh. The result records it.
    jobs : int or str, optional
        How many threads to use. By default, one for each core.

    Returns
    -------
    ReplyResult
        The strategy found, and its score in the fresh games.

    Examples
    --------
    >>> import warchain
    >>> result = warchain.reply("weak-mean", games=4800, confirm=4000, rng=1)
    >>> result.games, result.better
    (4000, True)
    """
    entrants = read_entrants(set_up(deck, rules, None, holding, hand_size), [opponent], None)
    each_seat = read_count(games, "games", least=2 * _TRIED) // (2 * _TRIED)
    fresh = read_count(confirm, "confirm", least=2) // 2
    budget = None if max_rounds is None else read_count(max_rounds, "max-rounds")
    seed, threads, rival = draw_seed(rng), read_jobs(jobs), entrants.names[0]
    if entrants.base.variant.deck.ranks < 2:
        raise InputError(f"deck {quote(deck)} has one rank, so there is nothing to weigh")

    with progress("games", 2 * (each_seat * _TRIED + fresh)) as advance:

        def scores(names: list[str], generation: int) -> list[float]:
            # A generation shares its deals, which takes some noise out of the comparison.
            matches = [_match(entrants, name, seed_for(seed, generation)) for name in names]
            wanted = {pairing: each_seat for match in matches for pairing in match}
            play_to(wanted, budget or first_budget(entrants.base), threads, advance)
            return [estimate(_SEATS, _edges(match), RISK).value for match in matches]

        best = _search(entrants.base.variant.deck.ranks, scores, seed)
        final = _match(entrants, best, seed_for(seed, "fresh"))
        play_to(dict.fromkeys(final, fresh), budget, threads, advance)
    return ReplyResult(
        **question(entrants.base),
        seed=seed,
        opponent=rival,
        strategy=best,
        candidates=_TRIED,
        search_games=2 * each_seat * _TRIED,
        games=2 * fresh,
        score=estimate(_SEATS, _edges(final), RISK, HALF),
        better=is_positive(estimate(_SEATS, _edges(final), RISK)),
        pairs=tuple(pairing.result(budget) for pairing in final),
    )


def _match(entrants: Entrants, name: str, seed: int) -> list[Pairing]:
    """A strategy against the opponent, as P1 and then as P2."""
    pairs = (name, entrants.names[0]), (entrants.names[0], name)
    return [Pairing(entrants, pair, seed_for(seed, seat)) for seat, pair in enumerate(pairs)]


def _edges(match: list[Pairing]) -> Edges:
    """Keyed by "reply" and "opponent", since the two strategies may have the same name."""
    return dict(zip(_SEATS, (pairing.edge for pairing in match), strict=True))


def _search(ranks: int, scores: Callable[[list[str], int], list[float]], seed: int) -> str:
    """An evolution strategy. A point is the weights and then the threshold.

    Each generation tries steps both ways from the centre, which then moves to a mean of the
    better half. Averaging many candidates copes with scores that are mostly noise.
    """
    rng = np.random.default_rng(seed)
    centre = _scaled(np.append(np.arange(1.0, ranks + 1), 0))  # strong-mean
    shares = np.log(_CANDIDATES // 2 + 0.5) - np.log(np.arange(1, _CANDIDATES // 2 + 1))

    for generation, size in enumerate(_STEPS):
        steps = size * _steps(ranks, rng)
        points = centre + np.concatenate([steps, -steps])
        order = np.argsort(-np.array(scores(list(map(_name, points)), generation)), kind="stable")
        centre = _scaled(np.average(points[order[: len(shares)]], axis=0, weights=shares))
    return _name(centre)


def _steps(ranks: int, rng: np.random.Generator) -> Array:
    """Random walks along the ranks, since neighbouring ranks should be worth much the same."""
    walks = rng.standard_normal((_CANDIDATES // 2, ranks)).cumsum(axis=1)
    walks = (walks - walks.mean(axis=1, keepdims=True)) / np.sqrt(ranks / 6)
    level, threshold = rng.standard_normal((2, _CANDIDATES // 2, 1))
    return np.hstack([walks + level, _THRESHOLD_STEP * threshold])


def _scaled(point: Array) -> Array:
    """Scaling a strategy does not change it, so keep its weights' spread at 1."""
    scaled: Array = point / point[:-1].std()
    return scaled


def _name(point: Array) -> str:
    *weights, threshold = (f"{10 * number:.1f}" for number in point)
    return str(read_weights({"weights": weights, "threshold": threshold}))

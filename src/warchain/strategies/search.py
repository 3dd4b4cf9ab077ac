"""Searching the weighted strategies for the best reply to one opponent."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from warchain.errors import InputError
from warchain.game.description import strategy_action
from warchain.game.weights import read_weights
from warchain.jobs.arrays import Array
from warchain.jobs.progress import progress
from warchain.reports.digits import cells
from warchain.reports.quantity import Quantity
from warchain.reports.report import Prose, Report, Table
from warchain.result import Result, answering, heading
from warchain.strategies.entrants import Entrants, seed_for
from warchain.strategies.pairing import Pairing, first_budget, play_to
from warchain.strategies.scores import HALF, RISK, Edges, against, estimate, is_positive
from warchain.strategies.tournament_result import SampledPairing

_GENERATIONS, _CANDIDATES = 10, 24
_TRIED = _GENERATIONS * _CANDIDATES
LEAST_GAMES = 2 * _TRIED  # one for each candidate in each seat
_STEPS = np.geomspace(0.9, 0.35, _GENERATIONS)  # in standard deviations of the weights
_THRESHOLD_STEP = 0.25  # as a share of that: the mean of many cards varies less than one card
_SEATS = against("reply", ["opponent"])


@dataclass(frozen=True, kw_only=True, repr=False)
class ReplyResult(Result):
    """The best strategy that `reply` found, and how it did in fresh games.

    The fields that all results share are listed under `Result`.

    Attributes
    ----------
    method : str
        Always "sampled".
    opponent : str
        The strategy to beat.
    strategy : str
        The weights and threshold found, as text that `Rules` takes for a strategy.
    candidates, search_games : int
        How many strategies the search tried, and in how many games.
    games : int
        How many fresh games the strategy then played.
    score : Quantity
        Its mean score in those, with a 95% interval. A win scores 1 and a tie 1/2.
    better : bool
        Whether that whole interval is above 1/2.
    pairs : tuple of SampledPairing
        The fresh games, with the strategy as P1 and then as P2.
    """

    method: str = "sampled"
    opponent: str
    strategy: str
    candidates: int
    search_games: int
    games: int
    score: Quantity
    better: bool
    pairs: tuple[SampledPairing, ...]

    _IN_REPR = ("opponent", "strategy", "score", "better")

    def _report(self) -> Report:
        first, second = self.pairs
        rows = [
            ["wins as P1", *cells(first.p1, percent=True)],
            ["wins as P2", *cells(second.p2, percent=True)],
            ["score (a tie is half)", *cells(self.score, percent=True)],
        ]
        if self.better:
            verdict = f"It beats {self.opponent}. A search cannot show that no reply does better."
        else:
            verdict = f"The search found nothing that these games show to beat {self.opponent}."
        if undecided := sum(pair.counts["undecided"] for pair in self.pairs):
            verdict += f" The intervals allow for any outcome of {undecided:,} undecided games."
        how = (
            f"Sampled: {self.candidates} candidates against {self.opponent} "
            f"in {self.search_games:,} games, seed {self.seed}"
        )
        return [
            heading(self.question, more=how, varied="strategy"),
            f"Best found: {self.strategy}",
            Prose(f"That player {strategy_action(self.strategy)}."),
            Table([f"in {self.games:,} fresh games", "rate", "95% interval"], rows, "<><"),
            Prose(verdict),
        ]


def search_for_reply(
    entrants: Entrants, games: int, confirm: int, budget: int | None, seed: int, jobs: int | None
) -> ReplyResult:
    """Only fresh games are reported, since the games that chose the winner would overrate it."""
    deck = entrants.base.variant.deck
    if deck.ranks < 2:
        raise InputError(f"deck {deck} has one rank, so there is nothing to weigh")
    each_seat = games // LEAST_GAMES
    fresh = confirm // 2

    with progress("games", 2 * (each_seat * _TRIED + fresh)) as advance:
        advance.quicker = "fewer --games or a lower --confirm"

        def scores(names: list[str], generation: int) -> list[float]:
            # A generation shares its deals, which takes some noise out of the comparison.
            matches = [_match(entrants, name, seed_for(seed, generation)) for name in names]
            wanted = {pairing: each_seat for match in matches for pairing in match}
            play_to(wanted, budget or first_budget(entrants.base), jobs, advance)
            return [estimate(_SEATS, _edges(match), RISK).value for match in matches]

        best = _search(deck.ranks, scores, seed)
        final = _match(entrants, best, seed_for(seed, "fresh"))
        play_to(dict.fromkeys(final, fresh), budget, jobs, advance)
    return ReplyResult(
        **answering(entrants.base.question),
        seed=seed,
        opponent=entrants.names[0],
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

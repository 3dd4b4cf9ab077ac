"""Every entrant against every other, in both seats."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from warchain import limits
from warchain.errors import InputError, Interrupted
from warchain.game.chance import draw_seed
from warchain.game.rules import RulesLike
from warchain.game.setup import DeckLike
from warchain.odds.exact import exact as solve
from warchain.result import question
from warchain.strategies import race as racing
from warchain.strategies.entrants import Field, Pair, read_field, seed_for
from warchain.strategies.pairing import Pairing
from warchain.strategies.playing import play_to
from warchain.strategies.scores import Edge, Edges, standings
from warchain.strategies.tournament_result import ExactPairing, Standing, TournamentResult
from warchain.support.parsing import read_count, read_jobs
from warchain.support.progress import progress, unshown

StrategyLike: TypeAlias = str | int | Mapping[str, Any]


def tournament(
    deck: DeckLike | None = None,
    rules: RulesLike = "maskset",
    *,
    strategies: StrategyLike | Iterable[StrategyLike] | None = None,
    pickups: str | Iterable[str] | None = None,
    games: int | str | None = None,
    race: bool = False,
    exact: bool = False,
    max_rounds: int | str | None = None,
    rng: Any = None,
    jobs: int | str | None = None,
) -> TournamentResult:
    """Play shuffle `strategies` (all nine unless given) or `pickups` against each other.

    Each pairing gets `games` games. A `race` spends at most the same total, on the entrants not
    yet beaten. With `exact`, each pairing of a reduced deck is solved. Ctrl-C raises
    `Interrupted`, which carries the pairings that were finished.

    >>> tournament(strategies="4,2,3", games="20k", rng=1).ranking
    ('strong-mean', 'never', 'weak-mean')
    """
    field, threads = read_field(deck, rules, strategies, pickups), read_jobs(jobs)
    if exact:
        for flag, value in (("race", race or None), ("games", games), ("max-rounds", max_rounds)):
            if value is not None:
                raise InputError(f"--{flag} is for sampling, and --exact plays no games; give one")
        return _solved(field, threads)
    if race and len(field.names) < 2:
        raise InputError("a race needs two entrants or more")
    wanted = read_count(limits.DEFAULT_GAMES if games is None else games, "games")
    budget = None if max_rounds is None else read_count(max_rounds, "max-rounds")
    return _sampled(field, wanted, bool(race), budget, draw_seed(rng), threads)


def _sampled(
    field: Field, games: int, race: bool, max_rounds: int | None, seed: int, jobs: int | None
) -> TournamentResult:
    pairings = {pair: Pairing(field, pair, seed_for(seed, *pair)) for pair in field.pairs}
    looks = len(racing.looks(len(field.names), games)) if race else 1

    def result(ranked: tuple[Standing, ...]) -> TournamentResult:
        pairs = tuple(each.result(max_rounds, looks) for each in pairings.values() if each.games)
        return _result(field, pairs, ranked, method="sampled", seed=seed, games=games, race=race)

    try:
        with progress("games", games * len(pairings)) as advance:

            def play(pairs: list[Pair], total: int) -> Edges:
                play_to({pairings[pair]: total for pair in pairs}, max_rounds, jobs, advance)
                return {pair: pairings[pair].edge for pair in pairs}

            if race:
                ranked = racing.race(field.names, games, play)
            else:
                ranked = standings(field.names, play(field.pairs, games))
    except KeyboardInterrupt:
        raise Interrupted(result(())) from None
    return result(ranked)


def _solved(field: Field, jobs: int | None) -> TournamentResult:
    pairs: list[ExactPairing] = []

    def result(ranked: tuple[Standing, ...]) -> TournamentResult:
        rounded = any(pair.method == "certified" for pair in pairs)
        return _result(field, tuple(pairs), ranked, method="certified" if rounded else "exact")

    try:
        with progress("pairings", len(field.pairs)) as advance, unshown():
            for pair in field.pairs:
                variant = field.setup(pair).variant
                solved = solve(variant.deck, variant.rules, jobs=jobs)
                pairs.append(ExactPairing(**vars(solved), strategies=pair))
                advance(1)
    except KeyboardInterrupt:
        raise Interrupted(result(())) from None
    return result(standings(field.names, {pair.strategies: Edge.solved(pair) for pair in pairs}))


def _result(field: Field, pairs: Any, ranked: tuple[Standing, ...], **how: Any) -> TournamentResult:
    return TournamentResult(
        **question(field.base),
        **how,
        partial=not ranked,
        option=field.option,
        entrants=field.names,
        pairs=pairs,
        ranking=tuple(each.name for each in ranked),
        standings=ranked,
    )

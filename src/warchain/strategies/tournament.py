"""Every entrant against every other, in both seats."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias, Unpack

from warchain import limits
from warchain.errors import InputError, Interrupted
from warchain.game.chance import draw_seed
from warchain.game.keywords import check_keywords, rng_or_seed
from warchain.game.question import DealingOptions, DeckLike
from warchain.game.rules import RulesLike
from warchain.game.setup import set_up
from warchain.jobs.notices import reported
from warchain.jobs.progress import in_stages, progress
from warchain.odds.exact import solve_exactly
from warchain.parsing import read_count, read_jobs
from warchain.result import answering
from warchain.strategies import race as racing
from warchain.strategies.entrants import Entrants, Pair, read_entrants, seed_for
from warchain.strategies.pairing import Pairing, play_to
from warchain.strategies.scores import Edge, Edges, standings
from warchain.strategies.tournament_result import ExactPairing, Pairings, Standing, TournamentResult

StrategyLike: TypeAlias = str | int | Mapping[str, Any]


@reported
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
    seed: Any = None,
    jobs: int | str | None = None,
    **options: Unpack[DealingOptions],
) -> TournamentResult:
    """Play shuffle strategies, or pick-up orders, against each other, and rank them.

    A pairing is one entrant as P1 against one as P2. Every pairing is played, including each
    entrant against itself.

    Parameters
    ----------
    deck : Deck or str, optional
        The cards, such as "3x2" for three ranks with two cards of each. By default, the full deck
        of the rules.
    rules : Rules or str, default "maskset"
        The rules, or the name of a preset.
    strategies : str, int, mapping or an iterable of these, optional
        The shuffle strategies to enter: names, numbers from 0 to 8, or mappings with "weights" and
        a "threshold". Text may list several, with commas between. By default, all nine.
    pickups : str or iterable of str, optional
        Pick-up orders to enter in place of strategies, such as "high,low".
    games : int or str, optional
        The games for each pairing, such as 20000 or "20k". By default, 100,000.
    race : bool, default False
        Drop each entrant once another is known to beat it, and spend its games on the rest. A race
        plays at most as many games in all.
    exact : bool, default False
        Solve each pairing and play no games. This needs a small `deck`.
    max_rounds : int or str, optional
        A game is undecided after so many rounds. By default that is ten million, or fewer in a
        pairing where many games drag on.
    rng : int or numpy.random.Generator, optional
        The seed, or a generator to draw one from. By default it is fresh. The result records it.
    seed : int, optional
        Another name for `rng`.
    jobs : int or str, optional
        How many threads to use. By default, one for each core.
    **options
        How the cards are dealt, such as ``holding="A A"``, as `Question` describes it. Also any
        option of `Rules`, such as ``pickup="winner"``, which changes `rules`.

    Returns
    -------
    TournamentResult
        The ranking, and the odds of each pairing.

    Raises
    ------
    Interrupted
        On Ctrl-C. Its `partial` has the pairings that were finished.

    Examples
    --------
    >>> import warchain
    >>> warchain.tournament(strategies="4,2,3", games="20k", rng=1).ranking
    ('strong-mean', 'never', 'weak-mean')
    """
    check_keywords(tournament, options, DealingOptions)
    rng = rng_or_seed(rng, seed)
    base = set_up(deck, rules, **options)
    entrants, threads = read_entrants(base, strategies, pickups), read_jobs(jobs)
    if exact:
        for flag, value in (("race", race or None), ("games", games), ("max-rounds", max_rounds)):
            if value is not None:
                raise InputError(f"--{flag} is for sampling, and --exact plays no games; give one")
        return _solved(entrants, threads)
    if race and len(entrants.names) < 2:
        raise InputError("a race needs two entrants or more")
    wanted = read_count(limits.DEFAULT_GAMES if games is None else games, "games")
    budget = None if max_rounds is None else read_count(max_rounds, "max-rounds")
    seed = draw_seed(rng)
    return _sampled(entrants, wanted, race=bool(race), max_rounds=budget, seed=seed, jobs=threads)


def _sampled(
    entrants: Entrants, games: int, race: bool, max_rounds: int | None, seed: int, jobs: int | None
) -> TournamentResult:
    pairings = {pair: Pairing(entrants, pair, seed_for(seed, *pair)) for pair in entrants.pairs}
    looks = len(racing.looks(len(entrants.names), games)) if race else 1

    def result(ranked: tuple[Standing, ...]) -> TournamentResult:
        pairs = tuple(each.result(max_rounds, looks) for each in pairings.values() if each.games)
        ranking = _result(entrants, pairs, ranked, method="sampled")
        return replace(ranking, seed=seed, games=games, race=race)

    try:
        with progress("games", games * len(pairings)) as advance:

            def play(pairs: list[Pair], total: int) -> Edges:
                play_to({pairings[pair]: total for pair in pairs}, max_rounds, jobs, advance)
                return {pair: pairings[pair].edge for pair in pairs}

            if race:
                ranked = racing.race(entrants.names, games, play)
            else:
                ranked = standings(entrants.names, play(entrants.pairs, games))
    except KeyboardInterrupt:
        raise Interrupted(result(())) from None
    return result(ranked)


def _solved(entrants: Entrants, jobs: int | None) -> TournamentResult:
    pairs: list[ExactPairing] = []

    def result(ranked: tuple[Standing, ...]) -> TournamentResult:
        rounded = any(pair.method == "certified" for pair in pairs)
        return _result(entrants, tuple(pairs), ranked, method="certified" if rounded else "exact")

    try:
        for pair in in_stages(entrants.pairs):
            solved = solve_exactly(entrants.setup(pair).question, jobs=jobs)
            pairs.append(ExactPairing(**vars(solved), strategies=pair))
    except KeyboardInterrupt:
        raise Interrupted(result(())) from None
    return result(standings(entrants.names, {pair.strategies: Edge.solved(pair) for pair in pairs}))


def _result(
    entrants: Entrants, pairs: Pairings, ranked: tuple[Standing, ...], method: str
) -> TournamentResult:
    return TournamentResult(
        **answering(entrants.base.question),
        method=method,
        partial=not ranked,
        option=entrants.option,
        entrants=entrants.names,
        pairs=pairs,
        ranking=tuple(each.name for each in ranked),
        standings=ranked,
    )

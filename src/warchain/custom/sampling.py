"""Sampling a user's game."""

from collections import Counter
from collections.abc import Hashable
from random import Random
from typing import Any, Unpack

from warchain import limits
from warchain.custom.exploring import never_ends
from warchain.custom.game import LOOP, Game, Step
from warchain.custom.result import UNDECIDED, CustomResult, in_order
from warchain.errors import Interrupted
from warchain.game.chance import draw_seed
from warchain.game.keywords import Seed, keywords
from warchain.game.setup import DeckLike
from warchain.support import intervals
from warchain.support.parsing import read_count

# Checking a round costs more than playing it, so after the first rounds only some are checked.
_ALL_CHECKED, _CHECK_EVERY = 20_000, 7
_FIRST_SEARCH = 256  # rounds before a game with chance in it is first searched for a way to end


@keywords
def simulate(
    step: Step,
    deck: DeckLike,
    *,
    players: int = 2,
    games: int | str = limits.CUSTOM_GAMES,
    max_rounds: int | str = limits.CUSTOM_MAX_ROUNDS,
    rng: Any = None,
    **options: Unpack[Seed],
) -> CustomResult:
    """Estimate the odds and mean length of your own game on any deck, by playing random deals.

    A game counts as a loop only when it is proved never to end: all the states that can follow
    have been found, and none has an outcome.

    Parameters
    ----------
    step : callable
        One round, as for `exact`.
    deck : Deck, str or iterable of int
        Ranks x cards of each, such as "13x4", or the count of each rank.
    players : int, default 2
        How many hands to deal. The first players get any extra cards.
    games : int or str, default 10,000
        How many games to play. Text such as "20k" will do.
    max_rounds : int or str, default 100,000
        A game that has neither ended nor been proved to loop by this round is undecided.
    rng : int or numpy.random.Generator, optional
        The seed, or a generator to draw one from. The default is a fresh seed. Either way,
        `rng=result.seed` repeats the run.

    Returns
    -------
    CustomResult
        The rate of each outcome that was seen and the mean number of rounds, with 95% intervals.

    Raises
    ------
    InputError
        If the step raises, returns something unhashable, or cannot be repeated.
    LimitError
        If a state, or the number of choices in one round, grows too large.
    Interrupted
        On Ctrl-C. It carries the result of the games played so far.

    Examples
    --------
    >>> def step(hands, chance):
    ...     return "match" if hands[0][0] == hands[1][0] else "no match"
    >>> match = simulate(step, "13x4", games=1000, rng=1).outcomes["match"]
    >>> match.low < 3 / 51 < match.high
    True
    """
    game, seed = Game(step, deck, players), draw_seed(rng)
    wanted, budget = read_count(games, "games"), read_count(max_rounds, "max_rounds")
    random, played = Random(seed), 0
    tally: Counter[tuple[str | None, int]] = Counter()
    try:
        for _ in range(wanted):
            outcome, rounds = _play(game, random, budget, all_checked=_ALL_CHECKED - played)
            tally[outcome, rounds] += 1
            played += rounds
    except KeyboardInterrupt:
        raise Interrupted(_result(game, tally, seed, budget, partial=True)) from None
    return _result(game, tally, seed, budget, partial=False)


def _play(game: Game, random: Random, budget: int, all_checked: int) -> tuple[str | None, int]:
    """One random deal's outcome, or None if it is undecided, and the rounds that were played."""
    state: Hashable = game.dealt(random.sample(game.cards, len(game.cards)))
    # As in Brent's method, each state is compared with that of the last round 1, 2, 4, 8, ...
    saved, chance_since = state, False
    for rounds in range(1, budget + 1):
        after, way = game.play(state, random=random)
        if rounds <= all_checked or (rounds - all_checked) % _CHECK_EVERY == 0:
            game.check(state, after, way)
        if isinstance(after, str):
            return after, rounds
        state, chance_since = after, chance_since or bool(way)
        if not chance_since and state == saved and never_ends(game, state, most_ways=rounds):
            return LOOP, rounds
        if rounds.bit_count() == 1:
            if chance_since and rounds >= _FIRST_SEARCH and never_ends(game, state, rounds // 8):
                return LOOP, rounds
            saved, chance_since = state, False
    return None, budget


def _result(
    game: Game, tally: Counter[tuple[str | None, int]], seed: int, budget: int, partial: bool
) -> CustomResult:
    """`tally` counts the games by their outcome and rounds."""
    counts: Counter[str] = Counter()
    undecided, games = tally[None, budget], tally.total()
    for (outcome, _), count in tally.items():
        counts[UNDECIDED if outcome is None else outcome] += count
    ended = [(rounds, n) for (outcome, rounds), n in tally.items() if outcome not in (None, LOOP)]
    sums = (sum(n * rounds**power for rounds, n in ended) for power in range(3))
    rates = {
        name: intervals.rate(counts[name], games, 0 if name == UNDECIDED else undecided)
        for name in in_order(counts)
    }
    return CustomResult(
        deck=game.deck,
        players=game.players,
        method="sampled",
        outcomes={name: rate for name, rate in rates.items() if rate is not None},
        mean_rounds=intervals.mean(*sums),
        counts={name: counts[name] for name in rates},
        games=games,
        undecided=undecided,
        max_rounds=budget,
        seed=seed,
        partial=partial,
    )

"""The exact odds, samples and looping deals of a user's game."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from warchain import limits
from warchain.custom.game import Game, Step
from warchain.errors import InputError
from warchain.game.chance import draw_seed
from warchain.game.keywords import rng_or_seed
from warchain.game.question import DeckLike
from warchain.jobs.notices import reported
from warchain.odds.steps.exploring import build_chain
from warchain.odds.steps.game import brief
from warchain.odds.steps.result import LOOP, CustomResult
from warchain.odds.steps.sampling import sample_steps
from warchain.odds.steps.solving import fates_of, first_branch, solve_steps
from warchain.parsing import read_count


@dataclass(frozen=True, kw_only=True)
class CustomLoop:
    """A deal of your own game that never ends.

    Attributes
    ----------
    hands : tuple of tuple of int
        The deal, as the step first gets it.
    entry : int
        The rounds played before the first state that comes back.
    period : int
        The rounds after which that state comes back.
    """

    hands: tuple[tuple[int, ...], ...]
    entry: int
    period: int


@reported
def exact(
    step: Step, deck: DeckLike, *, players: int = 2, seconds_a_round: float | str | None = None
) -> CustomResult:
    """Find the exact odds and mean length of your own game on a small deck.

    If nothing is left to chance after the deal, every deal is counted. Otherwise the game's Markov
    chain is solved: in fractions where that is affordable, or else in floats with proved bounds.

    Parameters
    ----------
    step : callable
        `step(state, chance)` plays one round. It returns the next state, which is anything
        hashable, or a string that names the outcome. The first state is a tuple of hands.
    deck : Deck, str or iterable of int
        Ranks x cards of each, such as "3x4", or the count of each rank.
    players : int, default 2
        How many hands to deal. The first players get any extra cards.
    seconds_a_round : float or str, optional
        How long a round takes at the table. The result then has its lengths in minutes too.

    Returns
    -------
    CustomResult
        The chance of each outcome and of never ending, and the mean number of rounds.

    Raises
    ------
    InputError
        If the step raises, returns something unhashable, or cannot be repeated.
    LimitError
        If the chain is too large. `simulate` takes any deck.

    Examples
    --------
    >>> def step(hands, chance):
    ...     return "match" if hands[0][0] == hands[1][0] else "no match"
    >>> exact(step, "3x2").outcomes["match"].exact
    Fraction(1, 5)
    """
    return solve_steps(Game(step, deck, players, seconds_a_round))


@reported
def simulate(
    step: Step,
    deck: DeckLike,
    *,
    players: int = 2,
    games: int | str = limits.CUSTOM_GAMES,
    max_rounds: int | str = limits.CUSTOM_MAX_ROUNDS,
    seconds_a_round: float | str | None = None,
    rng: Any = None,
    seed: Any = None,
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
    seconds_a_round : float or str, optional
        How long a round takes at the table. The result then has its lengths in minutes too.
    rng : int or numpy.random.Generator, optional
        The seed, or a generator to draw one from. The default is a fresh seed. Either way,
        `rng=result.seed` repeats the run.
    seed : int, optional
        Another name for `rng`.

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
    game, seed = Game(step, deck, players, seconds_a_round), draw_seed(rng_or_seed(rng, seed))
    return sample_steps(
        game, read_count(games, "games"), read_count(max_rounds, "max_rounds"), seed
    )


@reported
def loops(step: Step, deck: DeckLike, *, players: int = 2) -> Iterator[CustomLoop]:
    """List the deals of your own game that never end. Nothing may be left to chance.

    Parameters
    ----------
    step : callable
        One round, as for `exact`.
    deck : Deck, str or iterable of int
        Ranks x cards of each, such as "3x4", or the count of each rank.
    players : int, default 2
        How many hands to deal. The first players get any extra cards.

    Returns
    -------
    iterator of CustomLoop
        One for each looping deal, in lexicographic order.

    Raises
    ------
    InputError, LimitError
        As for `exact`. `InputError` also if chance can change the result of a round.

    Examples
    --------
    >>> def swap_hands(hands, chance):
    ...     return hands[::-1]
    >>> next(loops(swap_hands, "2x1"))
    CustomLoop(hands=((1,), (2,)), entry=0, period=2)
    """
    game = Game(step, deck, players)
    built = build_chain(game)
    if (branch := first_branch(built)) is not None:
        raise InputError(
            "`loops` needs a game with nothing left to chance, and chance decides the round from "
            f"the state {brief(built.states[branch])}; `custom.exact` gives the chance of a loop"
        )
    return (
        CustomLoop(hands=hands, entry=fate.rounds, period=fate.period)
        for hands, fate in zip(game.starts(), fates_of(built), strict=True)
        if fate.outcome == LOOP
    )

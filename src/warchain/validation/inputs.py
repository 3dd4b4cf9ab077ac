"""The keywords that `validate`, `diagnose` and `assert_plays_war` share, and their help."""

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from warchain.game.deal import Deal
from warchain.game.keywords import RuleOptionsAndSeed
from warchain.game.notation import Cards
from warchain.game.setup import DeckLike

File = str | os.PathLike[str]
Command = str | Sequence[str] | Callable[[list[Any], list[Any]], Any]
Number = int | float | str | None  # as a user would type it, such as 1000, "1M" or "46.8%"
Function = TypeVar("Function", bound=Callable[..., Any])


class SharedInputs(RuleOptionsAndSeed, total=False):
    """
    deck : Deck, str or sequence of int, optional
        The deck that the simulator played, such as "3x4". The default is "13x4". A `command`
        gets only whole deals of this deck if it is given, and otherwise deals of many sizes.
    deal : Deal or str, optional
        The deal that every game started from, if they all started from one.
    holding : str or sequence, optional
        The cards that P1 held in every game, with P2 holding the rest and both hands shuffled.
    hand_size : int or str, optional
        How many cards P1 was dealt in every game. With `holding`, P1's other cards were random.
    games : int or str, optional
        How many games the figures come from, such as "1M". Typed figures need it. With a
        `command` under random rules, how many random deals of each deck to give it.
    p1_wins, p2_wins, draws, loops, ties, undecided : int or str, optional
        How many games had that outcome, as a count or a percentage such as "46.8%". A tie is a
        draw or a loop, and an undecided game is one cut off at `cap`.
    mean_rounds, mean_comparisons, mean_flips : float or str, optional
        The mean length of the games that ended. "441" stands for 440.5 to 441.5.
    longest : int or str, optional
        The length of the longest game, in the unit of the first mean given, or else in rounds.
    shortest : int or str, optional
        The length of the shortest game, in the same unit as `longest`.
    median_rounds : float or str, optional
        The median length of the games that ended.
    quantile : mapping, optional
        The length that a share of the games that ended did not exceed, such as {"90%": 812}, in
        the same unit as `longest`.
    mean_wars : float or str, optional
        The mean number of rounds whose first cards tied, in the games that ended.
    stronger_hand_wins : int or str, optional
        How many games were won by the hand that was dealt the higher sum of ranks.
    p1_by_top_cards : mapping, optional
        P1's win rate when dealt so many cards of the top rank, such as {3: "78%"}.
    p1_by_cards : mapping, optional
        The same for any rank, such as {"K:3": "55%"} for three kings. This figure, like each of
        those above it, may be a range such as "54-56%".
    cap : int or str, optional
        The number of rounds after which the simulator gives up on a game.
    capped_as : str, optional
        What it counts such a game as: "loop" (the default, unless a file shows otherwise),
        "tie", "draw", "p1", "p2", "undecided", "leader" (a win for whoever holds more cards)
        or "dropped" (not counted at all).
    capped_in_mean : bool, default False
        Whether such a game counts as `cap` rounds in `mean_rounds`.
    unit : str, optional
        The unit that the lengths are really in, whatever they are called: "rounds", "comparisons",
        "flips", "rounds+1", "completed" (rounds, less one that ends in mid-war) or "completed+1".
    cap_unit : {"rounds", "comparisons", "flips"}, default "rounds"
        The unit of `cap`.
    columns : mapping, optional
        The role of a file's columns by their names, such as {"who": "outcome"}.
    labels : mapping, optional
        The outcome for each of the simulator's own words, such as {"Alice": "p1"}. In a log, or
        with `run`, a key may be a piece of a line, and a value also "game", "rounds" or "ignore".
    decimal : {"point", "comma"}, optional
        A file's decimal mark, needed only if a number such as 1.234 could be read either way.
    sheet : str, optional
        The sheet of a workbook to read, needed only if several hold results.
    chosen_deals : bool, default False
        Whether a file's deals were chosen and not shuffled. They are then only replayed.
    timeout : float or str, default 20
        The seconds that a program may go without answering, or ending a game.
        A function has no limit.
    """

    deck: DeckLike | None
    deal: Deal | str | None
    holding: Cards | None
    hand_size: Number
    games: Number
    p1_wins: Number
    p2_wins: Number
    draws: Number
    loops: Number
    ties: Number
    undecided: Number
    mean_rounds: Number
    mean_comparisons: Number
    mean_flips: Number
    longest: Number
    shortest: Number
    median_rounds: Number
    quantile: Mapping[Any, Number] | None
    mean_wars: Number
    stronger_hand_wins: Number
    p1_by_top_cards: Mapping[Any, str] | None
    p1_by_cards: Mapping[str, str] | None
    cap: Number
    capped_as: str | None
    capped_in_mean: bool
    unit: str | None
    cap_unit: str | None
    columns: Mapping[str, str] | None
    labels: Mapping[str, str] | None
    decimal: str | None
    sheet: str | None
    chosen_deals: bool
    timeout: Number


class Inputs(SharedInputs, total=False):
    """
    command : str, sequence of str or callable, optional
        The simulator itself. A program reads one deal a line, and prints its outcome and then
        optionally its rounds. A function gets the two hands as lists, and returns the same.
    run : str or sequence of str, optional
        A program that deals for itself and prints sentences such as "Player 1 wins after 212
        rounds". It is run, unchanged, until it has played `games` games, or for up to a minute.
    """

    command: Command | None
    run: str | Sequence[str] | None


def documents_inputs(function: Function) -> Function:
    """Put the docstrings of the two classes above in place of <inputs> and <command>."""
    doc = inspect.getdoc(function) or ""
    for mark, keywords in (("<inputs>", SharedInputs), ("<command>", Inputs)):
        doc = doc.replace(mark, inspect.getdoc(keywords) or "")
    function.__doc__ = doc
    return function

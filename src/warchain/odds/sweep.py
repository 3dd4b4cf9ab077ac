"""Exact results for a run of decks."""

import os
from collections.abc import Iterable, Iterator
from typing import Unpack

from warchain.game.cap import read_cap
from warchain.game.deck import Deck, read_deck_list
from warchain.game.keywords import keywords
from warchain.game.notation import Cards
from warchain.game.rules import RuleOptions, Rules, RulesLike
from warchain.game.setup import DeckLike, set_up
from warchain.odds.exact import check_size, choose_method, exact, with_numeric_chance
from warchain.odds.result import ExactResult
from warchain.support.files import check_target
from warchain.support.minutes import read_seconds_a_round
from warchain.support.parsing import file_path
from warchain.support.progress import in_stages


@keywords
def sweep(
    decks: DeckLike | Iterable[DeckLike],
    rules: RulesLike = "standard",
    *,
    holding: Cards | None = None,
    hand_size: int | str | None = None,
    cap: int | str | None = None,
    capped_as: str | None = None,
    wars: bool = False,
    seconds_a_round: float | str | None = None,
    method: str | None = None,
    cycles: bool = True,
    checkpoint: str | os.PathLike[str] | None = None,
    jobs: int | str | None = None,
    scheduler: str | None = None,
    **options: Unpack[RuleOptions],
) -> Iterator[ExactResult]:
    """Run `exact` on each deck of a range or a list.

    The sizes of all the decks are checked before the first is started.

    Parameters
    ----------
    decks : Deck, str or iterable of them
        A deck with a range in place of one number, such as "2..12x1", "3x1..4" or "3x2+0..2".
        Or a list of decks and ranges, such as ["3x2", "4..6x1"]. A repeated deck is solved once.
    rules : Rules, str, path or mapping, default "standard"
        A preset's name, flags such as "--pickup shuffled", or anything else that `Rules` takes.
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
    method : {"census", "rational", "certified", "symbolic", "one-pass"}, optional
        Force a method, as in `exact`.
    cycles : bool, default True
        Whether each census counts its cycles, as in `exact`.
    checkpoint : str or path, optional
        Where censuses save their progress. Each deck has its own file: "run.ckpt" stands for
        "run-2x1.ckpt", "run-3x1.ckpt" and so on.
    jobs : int or str, optional
        How many threads to use. The default is one for each core. It never changes a result.
    scheduler : str, optional
        A dask cluster to run a census on, such as "tcp://HOST:8786". Not with `jobs`.

    Returns
    -------
    iterator of ExactResult
        One for each deck, in order. Each is computed when it is asked for.

    Examples
    --------
    >>> [result.counts["loop"] for result in sweep("4..7x1", pickup="winner")]
    [0, 30, 0, 2304]
    """
    rules, listed = Rules(rules), read_deck_list(decks)
    method = choose_method(method, rules)
    read_cap(cap, capped_as)
    read_seconds_a_round(seconds_a_round)
    for deck in listed:  # so that the last is not refused after hours
        setup = set_up(deck, with_numeric_chance(rules), None, holding, hand_size)
        check_size(setup, method, is_long_job=bool(checkpoint or scheduler))
    path = None if checkpoint is None else file_path(checkpoint)
    if path:
        check_target(path)

    def solve(deck: Deck) -> ExactResult:
        file = path and path.parent / f"{path.stem}-{deck}{path.suffix}"
        return exact(
            deck,
            rules,
            holding=holding,
            hand_size=hand_size,
            cap=cap,
            capped_as=capped_as,
            wars=wars,
            seconds_a_round=seconds_a_round,
            method=method,
            cycles=cycles,
            checkpoint=file,
            jobs=jobs,
            scheduler=scheduler,
        )

    def deals(deck: Deck) -> int:
        return set_up(deck, with_numeric_chance(rules)).deals

    return (solve(deck) for deck in in_stages(listed, weight=deals))

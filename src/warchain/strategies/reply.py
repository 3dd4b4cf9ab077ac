"""The three ways to reply to a habit, and which of them can answer a question."""

import logging
import shlex
from typing import Any, Literal, Unpack, overload

from warchain import limits
from warchain.errors import InputError, LimitError
from warchain.game.chance import draw_seed
from warchain.game.deck import orders
from warchain.game.keywords import check_keywords, rng_or_seed
from warchain.game.options import OPTIONS, PICKUPS, STRATEGIES
from warchain.game.question import DEALING, DealingOptions, DeckLike, Question
from warchain.game.rules import Rules, RulesLike, value_of
from warchain.game.setup import Setup, set_up
from warchain.game.weights import is_weighted
from warchain.jobs.notices import reported
from warchain.markov.absorption import BudgetExceeded
from warchain.parsing import read_count, read_jobs, read_name
from warchain.strategies.best_play import BestPlayResult, best_play
from warchain.strategies.entrants import read_entrants
from warchain.strategies.memory import MemoryResult, play_from_memory
from warchain.strategies.search import LEAST_GAMES, ReplyResult, search_for_reply
from warchain.strategies.tournament import StrategyLike

_PRESETS = {"pickup": "standard", "strategy": "maskset"}  # by the option that the habit sets
_SMALL_DECK = "3x2"
_SURE_CARDS, _SURE_ORDERS = 8, 2520  # as in 4x2, which is solved under any rules

_log = logging.getLogger(__name__)


# For type checkers: which result each form gives.
@overload
def reply(*arguments: Any, exact: Literal[True], **more: Any) -> BestPlayResult: ...
@overload
def reply(*arguments: Any, memory: Literal[True], **more: Any) -> MemoryResult: ...
@overload
def reply(*arguments: Any, **more: Any) -> ReplyResult: ...
@reported  # type: ignore[misc]
def reply(
    opponent: StrategyLike = "strong-mean",
    deck: DeckLike | None = None,
    rules: "RulesLike | None" = None,
    *,
    exact: bool = False,
    memory: bool = False,
    games: int | str | None = None,
    confirm: int | str | None = None,
    max_rounds: int | str | None = None,
    rng: Any = None,
    seed: Any = None,
    jobs: int | str | None = None,
    **options: Unpack[DealingOptions],
) -> ReplyResult | BestPlayResult | MemoryResult:
    """Find a way to beat an opponent who keeps to one habit.

    By default this searches the shuffle strategies that have a weight for each rank and a
    threshold, and tests the winner on fresh games. With `exact` or `memory`, P1 instead remembers
    every card laid and chooses afresh each time: between "high" and "low" against a pick-up order,
    or between "always" and "never" against a strategy.

    Parameters
    ----------
    opponent : str, int or mapping, default "strong-mean"
        The habit to beat, which replaces that option of the rules. A strategy is a name, a number
        from 0 to 8, or a mapping with "weights" and a "threshold". A pick-up order, such as "high",
        needs `exact` or `memory`.
    deck : Deck or str, optional
        The cards, such as "3x2" for three ranks with two cards of each. By default, "13x4".
    rules : Rules or str, optional
        The rules, or the name of a preset. By default, "maskset" against a strategy and "standard"
        against a pick-up order.
    exact : bool, default False
        Solve for the most that P1 can score, knowing which cards each hand was dealt but not their
        order. This needs a small `deck`.
    memory : bool, default False
        Sample a player with perfect memory, on any deck, against a pick-up order that does not
        shuffle. The score is a lower bound on best play.
    games : int or str, optional
        The most games to search with: at least 480, and by default 10,000,000. With `memory`, the
        games to play: by default 2,000.
    confirm : int or str, optional
        The fresh games that a search's winner plays, half in each seat. By default, 4,000,000.
    max_rounds : int or str, optional
        In a search, a game is undecided after so many rounds. By default that is ten million, or
        fewer in a pairing where many games drag on.
    rng : int or numpy.random.Generator, optional
        The seed, or a generator to draw one from. By default it is fresh. The result records it.
    seed : int, optional
        Another name for `rng`.
    jobs : int or str, optional
        How many threads a search uses. By default, one for each core. The other forms use one.
    **options
        How the cards are dealt, such as ``holding="A A"``, as `Question` describes it. Also any
        option of `Rules`, such as ``face_down=2``, which changes `rules`.

    Returns
    -------
    ReplyResult, BestPlayResult or MemoryResult
        The last two are for `exact` and for `memory`. Each has a `score`.

    Examples
    --------
    >>> import warchain
    >>> result = warchain.reply("weak-mean", games=4800, confirm=4000, rng=1)
    >>> result.games, result.better
    (4000, True)
    >>> warchain.reply("high", "3x2", exact=True, face_down=2).score.exact
    Fraction(28, 45)
    """
    check_keywords(reply, options, DealingOptions)
    rng = rng_or_seed(rng, seed)
    threads = read_jobs(jobs)
    if exact and memory:
        raise InputError("--exact solves a small deck, and --memory samples any deck; give one")
    option = _option_of(opponent)
    base = set_up(deck, _PRESETS[option] if rules is None else rules, **options)
    if option == "pickup":
        entrants = read_entrants(base, strategies=None, pickups=[opponent])
    else:
        entrants = read_entrants(base, strategies=[opponent], pickups=None)
    habit = entrants.names[0]
    setup = entrants.setup((habit, habit))
    if option in options and base.question.rules != setup.question.rules:
        _log.warning("The habit %s replaces --%s", habit, option)
    if (exact or memory) and jobs is not None and threads != 1:
        _log.warning("Only a search uses --jobs; this runs on one thread")
    if exact:
        _refuse_unused("--exact", games=games, confirm=confirm, max_rounds=max_rounds)
        if rng is not None:
            _log.warning("--exact samples nothing, so --seed has no effect")
        return _solved(setup, option)
    if memory:
        _refuse_unused("--memory", confirm=confirm, max_rounds=max_rounds)
        count = read_count(limits.MEMORY_GAMES if games is None else games, "games")
        return _sampled(setup, option, count, draw_seed(rng))
    if option == "pickup":
        advice = _advice(setup.question, option)
        raise InputError(f"a reply to a pick-up order needs --exact or --memory.\n{advice}")
    return search_for_reply(
        entrants,
        games=read_count(limits.REPLY_GAMES if games is None else games, "games", LEAST_GAMES),
        confirm=read_count(limits.CONFIRMING_GAMES if confirm is None else confirm, "confirm", 2),
        budget=None if max_rounds is None else read_count(max_rounds, "max-rounds"),
        seed=draw_seed(rng),
        jobs=threads,
    )


def _option_of(habit: StrategyLike) -> str:
    """The rule option that a habit is a value of."""
    if is_weighted(habit) or str(habit).strip().isdigit():
        return "strategy"
    return "pickup" if read_name(habit, PICKUPS + STRATEGIES, "habit") in PICKUPS else "strategy"


def _refuse_unused(form: str, **values: object) -> None:
    for keyword, value in values.items():
        if value is not None:
            raise InputError(f"--{keyword.replace('_', '-')} has no use with {form}; leave it out")


def _solved(setup: Setup, option: str) -> BestPlayResult:
    question = setup.question
    if question.rules.shuffle_chance:
        raise InputError(
            "--exact takes no --shuffle-chance, since P1 could not tell which pick-ups were "
            f"shuffled.\n{_advice(question.changed(shuffle_chance=0), option)}"
        )
    try:
        return best_play(setup, option)
    except BudgetExceeded as why:
        raise LimitError(
            f"deck {question.deck} is too large for --exact: {why}.\n{_advice(question, option)}"
        ) from None


def _sampled(setup: Setup, option: str, games: int, seed: int) -> MemoryResult:
    if not _is_known_once_seen(setup.question.rules, option):
        raise InputError(
            "--memory needs a pick-up order to play against, and a game in which no cards are "
            f"shuffled after the deal.\n{_advice(setup.question, option)}"
        )
    return play_from_memory(setup, games, seed)


def _is_known_once_seen(rules: Rules, option: str) -> bool:
    if rules.strategy == ("never", "never"):  # such a pile only ever goes under the hand
        rules = Rules(rules, strategy="none")
    return option == "pickup" and not rules.random


def _advice(question: Question, option: str) -> str:
    """Two commands that work, as near as may be to the question: one to solve, one to sample."""
    solve = _command(_solvable(question), option, "--exact")
    if _is_known_once_seen(question.rules, option):
        sample = _command(question, option, "--memory")
    else:
        habit = question.rules.pickup[1]
        fixed = habit if _is_known_once_seen(Rules(pickup=habit), option) else "high"
        sample = _command(Question(question.deck, pickup=fixed), "pickup", "--memory")
    return f"Solve a small deck with `{solve}`, or sample any deck with `{sample}`"


def _solvable(question: Question) -> Question:
    rules = Rules(question.rules, shuffle_chance=0)
    if question.deck.cards <= _SURE_CARDS and orders(question.variant.copies) <= _SURE_ORDERS:
        return question.changed(rules=rules)
    if question.deck.ranks != Question(_SMALL_DECK).deck.ranks:  # weights are for so many ranks
        named = ["strong-mean" if is_weighted(each) else each for each in rules.strategy]
        rules = Rules(rules, strategy=named)
    return Question(_SMALL_DECK, rules)


def _command(question: Question, option: str, form: str) -> str:
    habit = value_of(question.rules, option)[1]
    words = ["warchain", "reply", habit, form, "--deck", str(question.deck)]
    for name, value in question.stated(DEALING).items():
        words += [f"--{name}", str(value)]
    if question.rules != Rules(_PRESETS[option], **{option: habit}):
        if _PRESETS[option] != "standard":
            words += ["--rules", "standard"]
        words += Rules(question.rules, **{option: OPTIONS[option].default}).flags.split()
    return shlex.join(words)

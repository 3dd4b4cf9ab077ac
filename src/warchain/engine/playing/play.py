"""Playing one deal."""

from collections import Counter
from typing import Any, Unpack

from warchain import limits
from warchain.engine.playing.many_players import play_among_many
from warchain.engine.playing.result import PlayResult
from warchain.engine.stalemate import is_stalemate
from warchain.game.chance import WORD, Stream, draw_seed
from warchain.game.deal import Deal
from warchain.game.keywords import check_keywords, rng_or_seed
from warchain.game.question import DeckLike, PlayOptions, Question, read_max_rounds
from warchain.game.round import OUTCOMES
from warchain.game.rules import RulesLike
from warchain.game.setup import Setup
from warchain.game.state import cycle_id
from warchain.game.whole_game import Ending, play_out
from warchain.jobs.notices import reported
from warchain.parsing import read_count
from warchain.result import answering, cap_fields

_PLAIN_CARDS = 2_000_000  # in all the states that the plain definition may remember


@reported
def play(
    deal: Deal | str | None = None,
    rules: RulesLike = "standard",
    *,
    deck: DeckLike | None = None,
    max_rounds: int | str | None = None,
    rng: Any = None,
    seed: Any = None,
    **options: Unpack[PlayOptions],
) -> PlayResult:
    """Play one deal until it ends, is proved to loop, or has had `max_rounds` rounds.

    Parameters
    ----------
    deal : Deal or str, optional
        The two hands, top card first, such as ``"A K Q / 2 5 9"``. By default they are random.
    rules : Rules or str, default "standard"
        A preset's name, flags such as ``"--pickup winner"``, or a `Rules`.
    deck : Deck or str, optional
        The deck that the cards come from. By default it is worked out from the deal, or is the
        usual 52 cards.
    max_rounds : int or str, optional
        A game that has neither ended nor been proved to loop after so many rounds is undecided.
        The default is 10,000,000, or 100,000 with more than two players.
    rng : int or numpy.random.Generator, optional
        The seed, or a generator to draw it from. By default it is fresh. Only a random deal and
        random rules use it.
    seed : int, optional
        Another name for `rng`.
    **options
        How the cards are dealt, such as ``holding="A A"``, and `players`, `cap` and `capped_as`, as
        `Question` describes them. Also any option of `Rules`, such as ``pickup="winner"``, which
        changes `rules`.

    Returns
    -------
    PlayResult
        How the game ended. Its `trace` method gives the rounds.

    Examples
    --------
    >>> play("A K Q / 2 5 9")
    PlayResult(outcome='p1', rounds=3)
    >>> play("1 3 5 / 2 4", "--pickup winner")
    PlayResult(outcome='loop', entry=3, period=6)
    >>> play("1 3 5 / 2 4", "--pickup winner", cap=10**12, capped_as="leader")
    PlayResult(outcome='p1', rounds=1000000000000)
    >>> len(play(holding="A A A", seed=1).deal.p2)
    49
    """
    check_keywords(play, options, PlayOptions)
    rng = rng_or_seed(rng, seed)
    question = Question(deck, rules, deal, **options)
    budget = read_max_rounds(max_rounds, question)
    if question.players > 2:
        return play_among_many(question, budget, draw_seed(rng))
    return play_game(question, budget, rng)


def play_game(question: Question, max_rounds: int | str, rng: Any) -> PlayResult:
    """`play`, for a question that has been read."""
    setup = Setup.of(question)
    budget, seed = read_count(max_rounds, "max-rounds"), draw_seed(rng)
    if question.deal is None:
        # The deal has a stream of its own, so typing it in with this seed gives the same game.
        dealt = setup.variant.deal(setup.draw_deal(Stream(WORD - 1 - seed)))
        setup = Setup.of(question.with_deal(dealt))
    if setup.cap:
        ending, capped, _ = replay_one(setup, seed, budget)
    else:
        ending, capped = play_one(setup, seed, budget), False
    return PlayResult(
        **answering(question, setup.deal),
        **cap_fields(question),
        capped=capped,
        seed=seed if question.deal is None or question.rules.random else None,
        outcome=ending.outcome,
        rounds=ending.rounds,
        comparisons=ending.comparisons,
        flips=ending.flips,
        entry=ending.entry,
        period=ending.period,
        cycle=ending.least and cycle_id(ending.least),
        max_rounds=budget,
    )


def play_one(setup: Setup, seed: int, max_rounds: int) -> Ending:
    """A short game is played by the plain definition, and a long one over again in the kernels."""
    plain_rounds = min(max_rounds, limits.FIRST_PROOF - 1, _PLAIN_CARDS // setup.variant.deck.cards)
    ending = play_out(setup.start, setup.variant, seed, plain_rounds)
    is_stuck = is_stalemate(setup)
    is_hopeless = is_stuck and setup.variant.rules.random  # more rounds would show no period
    if ending.outcome == "undecided" and plain_rounds < max_rounds and not is_hopeless:
        ending = play_compiled(setup, seed, max_rounds)
    return Ending("loop") if is_stuck and ending.outcome == "undecided" else ending


def play_compiled(setup: Setup, seed: int, max_rounds: int) -> Ending:
    from warchain.engine.batches import play_start  # this import takes longer than most games
    from warchain.engine.encode import decode_state
    from warchain.engine.endings import CYCLES

    batch = play_start(setup, seed, max_rounds, CYCLES)
    outcome, rounds, comparisons, flips, entry, period, _ = batch.endings[0].tolist()
    if OUTCOMES[outcome] == "loop":
        return Ending("loop", entry=entry, period=period, least=decode_state(batch.cycles[0]))
    return Ending(OUTCOMES[outcome], rounds, comparisons, flips)


def replay_one(setup: Setup, seed: int, max_rounds: int) -> tuple[Ending, bool, Counter[int]]:
    """For a setup with a cap or wars: the ending, whether the cap caused it, and wars by depth."""
    from warchain.engine.batches import play_start, sample_mode
    from warchain.engine.endings import COUNTS

    batch = play_start(setup, seed, max_rounds, COUNTS, sample_mode(setup, games=1))
    outcome, *lengths = batch.endings[0].tolist()[:4]
    ending = Ending("loop") if OUTCOMES[outcome] == "loop" else Ending(OUTCOMES[outcome], *lengths)
    wars = Counter(dict(enumerate([] if batch.wars is None else batch.wars[0].tolist())))
    return ending, batch.capped is not None and bool(batch.capped[0]), +wars


def pattern_rounds(setup: Setup, max_rounds: int) -> int:
    """The length of a looping deal's pattern, or 0 if its state recurs with no need of one."""
    from warchain.engine.batches import play_start
    from warchain.engine.endings import COUNTS

    return int(play_start(setup, 0, max_rounds, COUNTS).endings["pattern"][0])

"""Playing one deal."""

from collections import Counter
from dataclasses import replace
from typing import Any, Unpack

from warchain import limits
from warchain.game.cap import read_cap
from warchain.game.chance import WORD, Stream, draw_seed
from warchain.game.deal import Deal
from warchain.game.keywords import RuleOptionsAndSeed, keywords
from warchain.game.notation import Cards
from warchain.game.round import OUTCOMES
from warchain.game.rules import RulesLike
from warchain.game.setup import DeckLike, Setup, set_up
from warchain.game.state import cycle_id
from warchain.game.whole_game import Ending, play_out
from warchain.playing.result import PlayResult
from warchain.result import cap_fields, question
from warchain.support.parsing import read_count

_PLAIN_CARDS = 2_000_000  # in all the states that the plain definition may remember


@keywords
def play(
    deal: Deal | str | None = None,
    rules: RulesLike = "standard",
    *,
    deck: DeckLike | None = None,
    holding: Cards | None = None,
    hand_size: int | str | None = None,
    cap: int | str | None = None,
    capped_as: str | None = None,
    max_rounds: int | str = limits.DEFAULT_MAX_ROUNDS,
    rng: Any = None,
    **options: Unpack[RuleOptionsAndSeed],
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
    holding : str or sequence of cards, optional
        Without a deal, give P1 these cards and P2 the rest, with both hands shuffled.
    hand_size : int or str, optional
        Deal P1 so many cards, and P2 the rest. With `holding`, P1's other cards are random.
    cap : int or str, optional
        Stop a game that is still going after so many rounds, even one that would loop.
    capped_as : {"undecided", "leader", "draw", "p1", "p2"}, optional
        What a capped game counts as. The leader is the player with more cards, and equal numbers
        draw. Unless it is undecided, which is the default, the game counts as `cap` rounds long.
    max_rounds : int or str, optional
        A game that has neither ended nor been proved to loop after so many rounds is undecided.
    rng : int or numpy.random.Generator, optional
        The seed, or a generator to draw it from. By default it is fresh. Only a random deal and
        random rules use it.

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
    >>> len(play(hand_size=40, seed=1).deal.p2)
    12
    """
    asked = setup = set_up(deck, rules, deal, holding, hand_size)
    budget, seed = read_count(max_rounds, "max-rounds"), draw_seed(rng)
    if deal is None:
        # The deal has a stream of its own, so typing it in with this seed gives the same game.
        dealt = asked.variant.deal(asked.draw_deal(Stream(WORD - 1 - seed)))
        setup = replace(set_up(asked.variant.deck, asked.variant.rules, dealt), **asked.dealing)
    setup = replace(setup, cap=read_cap(cap, capped_as))
    if setup.cap:
        ending, capped, _ = replay_one(setup, seed, budget)
    else:
        ending, capped = play_one(setup, seed, budget), False
    return PlayResult(
        **question(setup),
        **cap_fields(setup),
        capped=capped,
        seed=seed if deal is None or setup.variant.rules.random else None,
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
    if ending.outcome != "undecided" or plain_rounds == max_rounds:
        return ending
    return play_compiled(setup, seed, max_rounds)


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
    from warchain.engine.batches import play_start
    from warchain.engine.endings import COUNTS

    batch = play_start(setup, seed, max_rounds, COUNTS)
    outcome, *lengths = batch.endings[0].tolist()[:4]
    ending = Ending("loop") if OUTCOMES[outcome] == "loop" else Ending(OUTCOMES[outcome], *lengths)
    wars = Counter(dict(enumerate([] if batch.wars is None else batch.wars[0].tolist())))
    return ending, batch.capped is not None and bool(batch.capped[0]), +wars


def pattern_rounds(setup: Setup, max_rounds: int) -> int:
    """The length of a looping deal's pattern, or 0 if its state recurs with no need of one."""
    from warchain.engine.batches import play_start
    from warchain.engine.endings import COUNTS

    return int(play_start(setup, 0, max_rounds, COUNTS).endings["pattern"][0])

"""The tie rates of a question's neighbours: one rule changed, or a smaller deck."""

from collections.abc import Iterator
from contextlib import suppress

from warchain.engine.batches import Batch, sample
from warchain.engine.endings import COUNTS
from warchain.engine.layout import LOOP, UNDECIDED
from warchain.engine.long_loops import BRIEF
from warchain.engine.shortcuts import ONE_PASS
from warchain.errors import InputError, LimitError
from warchain.explanations.result import TieRate
from warchain.game.deck import Deck
from warchain.game.options import OPTIONS
from warchain.game.rules import Rules, without_idle_options
from warchain.game.setup import Setup, set_up
from warchain.game.weights import is_weighted
from warchain.odds.exact import exact
from warchain.sampling.simulate import simulate

# Programs may rely on the order of the changes: these come first, and other options after them.
_FIRST = (
    "pickup layout newest-first face-down shuffle-chance short discard strategy low-beats-high "
    "suits-ranked"
)

_TRIAL = 100  # games
_ROUNDS_A_CHANGE = 10**8

# The most deals for which an exact answer takes a moment, and for which it takes some seconds.
_QUICK = {"census": 10**6, "chain": 200}
_AFFORDABLE = {"census": 10**8, "chain": 40_000, "chain with tosses": 3_000}


def changed_rules(setup: Setup) -> Iterator[tuple[str, Setup]]:
    rules = setup.variant.rules
    for name in dict.fromkeys([*_FIRST.split(), *OPTIONS]):
        option = OPTIONS[name]
        for value in option.values if option.compared is None else option.compared:
            switch = f"--{name}" if value else f"--no-{name}"
            flag = f"--{name} {value}" if option.placeholder else switch
            with suppress(InputError):  # the change does not suit this deck or the other rules
                changed = set_up(setup.variant.deck, Rules(rules, **{name: value}), **setup.dealing)
                if without_idle_options(changed.variant.rules) != without_idle_options(rules):
                    yield flag, changed


def tie_rate(
    label: str, setup: Setup, games: int, seed: int, max_rounds: int, jobs: int | None
) -> TieRate:
    deck, rules = setup.variant.deck, setup.variant.rules
    if ONE_PASS.plays(rules) or setup.deals <= _QUICK["chain" if rules.random else "census"]:
        with suppress(LimitError):
            return _exact_rate(label, setup, jobs)
    enough = min(max_rounds, _enough_rounds(setup))
    games = affordable_games(setup, games, enough, _ROUNDS_A_CHANGE, seed, jobs)
    found = simulate(
        deck, rules, **setup.dealing, games=games, max_rounds=enough, rng=seed, jobs=jobs
    )
    assert found.tie and found.loop  # noqa: PT018
    return TieRate(label, found.method, found.tie, found.loop, games, found.counts["undecided"])


def affordable_games(
    setup: Setup, games: int, max_rounds: int, rounds: int, seed: int, jobs: int | None
) -> int:
    """So many games, or fewer if a trial on other deals shows they would take over these rounds."""
    brief = min(max_rounds, _enough_rounds(setup))

    def cost(batch: Batch) -> int:
        outcomes, patterns = batch.endings["outcome"], batch.endings["pattern"]
        # A loop with a long pattern can take as long to prove as a game takes to stay undecided.
        long = (outcomes == UNDECIDED) | (patterns > brief // BRIEF)
        quick_loops = int(((outcomes == LOOP) & ~long).sum())
        ended = int(batch.endings["rounds"][outcomes < LOOP].sum())
        return ended + int(long.sum()) * max_rounds + quick_loops * setup.variant.deck.cards**2

    played = sum(sample(setup, _TRIAL, seed ^ 1, brief, COUNTS, jobs, cost))
    return min(games, max(_TRIAL, rounds * _TRIAL // played))


def _enough_rounds(setup: Setup) -> int:
    """Rounds within which nearly all games of nearly all rules are decided."""
    return max(10_000, 40 * setup.variant.deck.cards**2)


def smaller_decks(setup: Setup, jobs: int | None) -> Iterator[TieRate]:
    """The deck's lowest two ranks, three and so on, while an exact answer is affordable."""
    deck, rules = setup.variant.deck, setup.variant.rules
    # Weights, a holding and a hand size are each for this deck alone.
    if any(map(is_weighted, rules.strategy)) or setup.holding or setup.hand_size:
        return
    method = "chain with tosses" if rules.shuffle_chance else "chain" if rules.random else "census"
    for ranks in range(3 if rules.low_beats_high else 2, deck.ranks):
        smaller = set_up(Deck(deck.counts[:ranks]), rules)
        if smaller.deals > _AFFORDABLE[method]:
            return
        with suppress(LimitError):
            yield _exact_rate(str(smaller.variant.deck), smaller, jobs)


def _exact_rate(label: str, setup: Setup, jobs: int | None) -> TieRate:
    found = exact(setup.variant.deck, setup.variant.rules, **setup.dealing, jobs=jobs)
    return TieRate(label, found.method, found.tie, found.loop, None, 0)

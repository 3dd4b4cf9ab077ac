"""How much of a job an explanation can afford, judged by a trial under the very rules.

Cost is counted in rounds and not in seconds, so that a seed gives the same result on any machine.
"""

from warchain.cycles.explanations.games import Sample, parts
from warchain.engine import batches
from warchain.engine.endings import COUNTS
from warchain.engine.layout import LOOP, UNDECIDED
from warchain.engine.long_loops import BRIEF
from warchain.engine.shortcuts import ONE_PASS, SIMD_CENSUS, WINDOWS
from warchain.game.deck import orders
from warchain.game.setup import Setup

_TRIAL = 100  # games
_WINDOWS_GAIN = 5  # rounds played several at a time, for the price of one played alone
_SIMD_GAIN = 100  # rounds of that census, for the price of one of any other
_UNMERGED_COST = 5
_CHAIN_CARDS = 12  # with more, even a few deals can make a large chain

# The most that an exact answer may need, if it is to take a moment, or some seconds.
MOMENT = {"census": 10**6, "rounds": 3 * 10**7, "chain": 200, "chain with tosses": 200}
SECONDS = {"census": 10**8, "rounds": 2 * 10**8, "chain": 40_000, "chain with tosses": 3_000}


def enough_rounds(setup: Setup) -> int:
    """Rounds within which nearly all games of nearly all rules are decided."""
    return max(10_000, 40 * setup.variant.deck.cards**2)


def affordable(sample: Sample, rounds: int) -> Sample:
    """The sample, with fewer games if a trial on other deals shows it would take these rounds."""
    brief = min(sample.max_rounds, enough_rounds(sample.setup))
    trial = sample._replace(games=_TRIAL, seed=sample.seed ^ 1, max_rounds=brief)
    cost = 1
    for played, _ in parts(trial, COUNTS):
        outcomes, patterns = played.endings["outcome"], played.endings["pattern"]
        # A loop with a long pattern can take as long to prove as a game takes to stay undecided.
        long = (outcomes == UNDECIDED) | (patterns > brief // BRIEF)
        quick = (outcomes == LOOP) & ~long
        cost += int(played.endings["rounds"][outcomes < LOOP].sum())
        cost += int(long.sum()) * sample.max_rounds
        cost += int(quick.sum()) * sample.setup.variant.deck.cards**2
    if not WINDOWS.plays(sample.setup.variant.rules):
        cost *= _WINDOWS_GAIN
    return sample._replace(games=min(sample.games, max(_TRIAL, rounds * _TRIAL // cost)))


def can_solve(setup: Setup, most: dict[str, int]) -> bool:
    """Whether an exact answer fits `MOMENT` or `SECONDS`."""
    rules = setup.variant.rules
    if ONE_PASS.plays(rules):
        return True
    if rules.random:
        method = "chain with tosses" if rules.shuffle_chance else "chain"
        # Play leads from a few deals, such as those of a holding, to states of the whole deck.
        deals = orders(setup.variant.copies)
        return deals <= most[method] and setup.variant.deck.cards <= _CHAIN_CARDS
    if setup.deals > most["census"]:
        return False
    gain = _SIMD_GAIN if SIMD_CENSUS.plays(rules) else 1
    if rules.on_tie != "war":  # far fewer deals are merged
        gain = max(gain // _UNMERGED_COST, 1)
    return setup.deals * _rounds_of_trial(setup) <= most["rounds"] * gain * _TRIAL


def _rounds_of_trial(setup: Setup) -> int:
    """A census plays stalemates too, and every loop until it comes round."""

    def rounds(batch: batches.Batch) -> int:
        return int(batch.endings["rounds"].sum())

    return sum(batches.sample(setup, _TRIAL, 0, enough_rounds(setup), COUNTS, 1, rounds))

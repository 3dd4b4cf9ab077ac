"""Search the rule options for the slowest, in one process and on one core.

A *change* is a flag that departs from `standard`, and a *case* is a tuple of changes. There are far
too many cases to try, so samples take every change, every pair, and the slowest pairs with a third.
"""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import combinations

import warchain
from warchain.game.options import OPTIONS
from warchain.game.setup import set_up

Case = tuple[str, ...]

JOKER = "--deck 13x4+1"
CENSUS_DECK = "4,4,3,3"
PAIR_MILLISECONDS = 5  # the most that a game should take under any two changes
EXTENDED, PRINTED = 5, 10  # how many of the slowest cases
FIRST_SECONDS, FINAL_SECONDS = 0.02, 0.5  # the least for a case's sample


def all_changes() -> list[str]:
    changes = [JOKER]
    standard = warchain.Rules()
    for name, option in OPTIONS.items():
        for value in option.values:
            with suppress(warchain.InputError):
                rules = warchain.Rules(**{name: value})
                if rules != standard:
                    changes.append(f"--{name} {value}" if option.placeholder else f"--{name}")
    return changes


def search(changes: list[str], cost: Callable[[Case], float]) -> dict[Case, float]:
    """The cost of each case that was tried and is valid."""
    costs: dict[Case, float] = {}

    def try_all(cases: Iterable[Case]) -> None:
        for case in (tuple(sorted(each)) for each in cases):
            options = {change.split()[0] for change in case}
            if case not in costs and len(options) == len(case):
                with suppress(warchain.InputError):
                    costs[case] = cost(case)

    try_all(case for size in (0, 1, 2) for case in combinations(changes, size))
    pairs = [case for case in slowest(costs) if len(case) == 2][:EXTENDED]
    try_all((*pair, change) for pair in pairs for change in changes)
    return costs


def slowest(costs: dict[Case, float]) -> list[Case]:
    return sorted(costs, key=costs.__getitem__, reverse=True)


def sampled(case: Case, seconds: float) -> tuple[float, warchain.SimulateResult]:
    """Seconds a game, and the result, of the first of ever larger samples to take so long."""
    deck = JOKER.split()[1] if JOKER in case else None
    rules = " ".join(change for change in case if change != JOKER) or "standard"
    games = 4
    warchain.simulate(deck, rules, games=1, rng=1, jobs=1)  # fills the rules' tables
    while True:
        began = time.process_time()
        result = warchain.simulate(deck, rules, games=games, rng=1, jobs=1)
        if (taken := time.process_time() - began) >= seconds:
            return taken / games, result
        games *= 4 if taken > seconds / 4 else 8


def census_seconds(case: Case) -> float:
    rules = " ".join(case) or "standard"
    began = time.process_time()
    warchain.exact(CENSUS_DECK, rules, jobs=1)
    return time.process_time() - began


def print_slowest_samples(changes: list[str]) -> None:
    warchain.simulate(games="100k", rng=1, jobs=1)  # loads the kernels
    costs = search(changes, cost=lambda case: sampled(case, FIRST_SECONDS)[0])
    # A few games are a rough guide, so the slowest are timed again on more.
    pairs = [case for case in slowest(costs) if len(case) <= 2][:PRINTED]
    triples = [case for case in slowest(costs) if len(case) == 3][:PRINTED]
    finals = {case: sampled(case, FINAL_SECONDS) for case in [*pairs, *triples, ()]}
    final_costs = {case: seconds for case, (seconds, _) in finals.items()}
    print(f"\n| Slowest of {len(costs):,} rule sets | ms a game | Games | Loops | Undecided |")
    print("| --- | --- | --- | --- | --- |")
    for case in slowest(final_costs):
        seconds, result = finals[case]
        counts = f"{result.games:,} | {result.counts['loop']:,} | {result.counts['undecided']:,}"
        print(f"| `{' '.join(case) or 'standard'}` | {1000 * seconds:.3g} | {counts} |", flush=True)
    worst = 1000 * max(map(final_costs.get, pairs))
    print(f"\nThe slowest pair takes {worst:.3g} ms a game. The target is {PAIR_MILLISECONDS} ms.")


def print_slowest_censuses(changes: list[str]) -> None:
    deals = set_up(CENSUS_DECK, "standard").deals
    # Ranking the suits makes far more deals, which is no fault of the census.
    cases = [(each,) for each in changes if each != JOKER and not warchain.Rules(each).random]
    cases = [case for case in cases if set_up(CENSUS_DECK, case[0]).deals == deals]
    costs = {case: census_seconds(case) for case in [(), *cases]}
    for case in [*slowest(costs)[:PRINTED], ()]:  # the first run may have had to compile
        costs[case] = min(costs[case], census_seconds(case))
    print(f"\n| Slowest of {len(costs)} censuses of `{CENSUS_DECK}` | Seconds | To `standard` |")
    print("| --- | --- | --- |")
    for case in slowest(costs)[:PRINTED]:
        figures = f"{costs[case]:.2f} | {costs[case] / costs[()]:.1f}x"
        print(f"| `{' '.join(case) or 'standard'}` | {figures} |", flush=True)


if __name__ == "__main__":
    print_slowest_samples(all_changes())
    print_slowest_censuses(all_changes())

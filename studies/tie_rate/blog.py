"""Five figures from a blog's simulator, against its stated rules and three ways to lose cards.

The simulator is github.com/brighamskarda/war-card-game. Its runs have a million games each.
"""

import math
from collections import Counter
from itertools import islice

import warchain
from studies.harness import OUTCOMES, Build, Verdict, agrees, error, interval, origin, shown

FAULTS = ["none", "war-cards-lost", "face-down-lost", "tied-cards-lost"]
# The flags and seeds of runs 1 and 9 in the study of the 18 runs, so that the pages agree.
PICKUPS = {"": 1, "--pickup shuffled": 9}

TIES, ENDLESS, SHUFFLED_TIES, LONGEST, THREE_KINGS = "46.8%", "45%", "0.2%", 529, "78%"
CLAIMS = {
    f"With a fixed pick-up, {TIES} of games tie": "Ours agrees, in %",
    f"With a fixed pick-up, {ENDLESS} of games never end": "Ours agrees, in %",
    f"With a shuffled pick-up, {SHUFFLED_TIES} of games tie": "Ours agrees, in %",
    f"With a shuffled pick-up, the longest game has {LONGEST} rounds": "It is in our range",
    f"With a shuffled pick-up, three kings win {THREE_KINGS}": "Ours agrees, in %",
}

Finding = tuple[str, bool]


def rate(ours: warchain.Quantity, published: str) -> Finding:
    # Their sample is as large as ours, so it has the same error.
    return shown(ours, 2) if ours.value else "none seen", agrees(ours, published, error(ours))


def longest(result: warchain.SimulateResult) -> Finding:
    """Lengths have an exponential tail, so two samples' records differ by a logistic variable."""
    *top, threshold = islice(Counter(dict(reversed(result.lengths.items()))).elements(), 101)
    scale = sum(top) / len(top) - threshold
    reach = scale * math.log(2 / 0.0027)  # as rare as three standard errors
    low, high = result.longest - reach, result.longest + reach
    return f"{result.longest:,} (range {low:,.0f} to {high:,.0f})", low <= LONGEST <= high


def findings(fixed: warchain.SimulateResult, shuffled: warchain.SimulateResult) -> list[Finding]:
    return [
        rate(fixed.tie, TIES),
        rate(fixed.loop, ENDLESS),
        rate(shuffled.tie, SHUFFLED_TIES),
        longest(shuffled),
        rate(shuffled.p1_by_top_cards[3], THREE_KINGS),
    ]


def play(build: Build, fault: str) -> list[warchain.SimulateResult]:
    games = build.size(1_000_000, 1_000)
    return [
        build.compute(
            warchain.simulate,
            "13x4",
            warchain.Rules(flags or "standard", fault=fault).flags,
            games=games,
            rng=seed,
        )
        for flags, seed in PICKUPS.items()
    ]


def judge(build: Build) -> None:
    samples = {fault: play(build, fault) for fault in FAULTS}
    found = {fault: findings(*pair) for fault, pair in samples.items()}
    both = zip(CLAIMS.items(), found["none"], found["war-cards-lost"], strict=True)
    build.verdicts([Verdict(*claim, *described, *faulty) for claim, described, faulty in both])
    table = [["`--fault`", "Ties, fixed pick-up, %", "Of the five figures, it fits"]]
    for fault, five in found.items():
        table.append([f"`{fault}`", five[0][0], sum(holds for _, holds in five)])
    build.table(table)
    rows = [
        origin(result)
        | {outcome: result.counts[outcome] for outcome in OUTCOMES}
        | {"longest": result.longest}
        | interval("three_kings", result.p1_by_top_cards[3])
        for pair in samples.values()
        for result in pair
    ]
    build.csv("studies/tie_rate_blog.csv", rows)

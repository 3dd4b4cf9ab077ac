"""How often `validate` raises a false alarm, and how many games it takes to catch a fault.

Prints the tables of the README.md beside it. To keep the cost down, the games of each rule set
are played once, as a pool. Every trial draws its games from the pool with replacement, and so does
its own reference, so the pool stands for the truth. Where the reference is exact, the trials are
cut from one long run instead, and no game is used twice.

With the argument `figures`, it prints only the table of medians, histograms and the like.
"""

import functools
import sys
from collections import Counter

import numpy as np

import warchain
from warchain import limits
from warchain.engine.batches import sample
from warchain.engine.endings import COUNTS
from warchain.engine.layout import KEY_HEAD
from warchain.game.options import OPTIONS
from warchain.game.setup import set_up
from warchain.reports import intervals
from warchain.validation.evidence.counting import Counting
from warchain.validation.evidence.games import NO_LENGTH, Rows
from warchain.validation.evidence.labels import ANY, LOOP, P1
from warchain.validation.evidence.runs import WAR_UNITS, Lengths, Rate, Run, typed_run
from warchain.validation.evidence.tally import Tally
from warchain.validation.judging.checks import check_run, check_shuffle, overall_p_value
from warchain.validation.judging.choosing import exact_reference
from warchain.validation.judging.reference import Sampled
from warchain.validation.judging.sample import Sample, Sampling

LEVEL, TRIALS, FAULT_TRIALS = 0.01, 2_000, 200
POOL, FAULT_POOL = 1_000_000, 200_000
SIZES = (10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000)
PLAIN, MEANINGS = Counting(), np.arange(32)
rng = np.random.default_rng(1)


@functools.cache
def pool(rules, games=POOL):
    return Sample.play(set_up(None, rules), games, Sampling(1, limits.DEFAULT_MAX_ROUNDS, None))


def draw(games, size, lengths=True):
    chosen = rng.integers(games.games, size=size)
    rounds = {"rounds": games.lengths["rounds"][chosen]} if lengths else {}
    return Sample(games.outcomes[chosen], games.tops[:0], rounds, games.max_rounds)


def tallied(outcomes, rounds=None):
    """As a file with a row a game is read."""
    labels, tally = 1 << outcomes.astype(np.int64), Tally([] if rounds is None else [("rounds",)])
    columns = [] if rounds is None else [np.where(labels == LOOP, NO_LENGTH, rounds.astype(int))]
    tally.add(labels, np.array(columns, np.int64).reshape(-1, len(labels)).T)
    return tally


def fails(run, reference):
    return overall_p_value([*check_run(run, PLAIN, reference, LEVEL), *check_shuffle(run)]) <= LEVEL


def own_reference(rules, games, lengths=True):
    size = max(4 * games, limits.REFERENCE_GAMES[0])
    return Sampled(draw(pool(rules), size, lengths), PLAIN, spots_loops=False)


def file_trials(rules, games):
    for _ in range(TRIALS):
        played = draw(pool(rules), games)
        run = tallied(played.outcomes, played.lengths["rounds"]).run(MEANINGS)
        yield fails(run, own_reference(rules, games))


def typed_trials(shift, names):
    """Counts from 100,000 games, with `shift` of them moved from P2's wins to loops."""
    shares = np.bincount(pool("standard").outcomes, minlength=4) / POOL
    for trial in range(TRIALS):
        moved = shift * (-1) ** trial
        p1, p2, draws, loops = rng.multinomial(100_000, shares + moved * np.array([0, -1, 0, 1]))
        figures = {"p1-wins": p1, "p2-wins": p2, "draws": draws, "loops": loops}
        figures |= {"ties": draws + loops}
        run = typed_run({"games": 100_000} | {name: figures[name] for name in names}, {})
        yield fails(run, own_reference("standard", 100_000, lengths=False))


def exact_trials(rules, games):
    """Files with deals, so that the shuffle and the wins by top cards are checked too."""
    setup = set_up("3x4", rules)
    batches = list(sample(setup, TRIALS * games, 2, 10_000, COUNTS, None, lambda batch: batch))
    deals = np.concatenate([batch.deals[:, KEY_HEAD:] for batch in batches])
    endings = np.concatenate([batch.endings for batch in batches])
    reference = None
    for cards, part in zip(np.split(deals, TRIALS), np.split(endings, TRIALS), strict=True):
        tally = tallied(part["outcome"], part["rounds"])
        rows = Rows(None, cards, np.full(games, 6), 1 << part["outcome"], None)
        tally.add_deals(rows, setup.variant, cards)
        run = tally.run(MEANINGS, places=tally.places)
        reference = reference or exact_reference(run, setup, PLAIN, None, 10**8)
        yield fails(run, reference)


def drawn_with_extras(rules, size):
    games = pool(rules, FAULT_POOL)
    chosen = rng.integers(games.games, size=size)
    lengths = {unit: games.lengths[unit][chosen] for unit in ("rounds", *WAR_UNITS)}
    extras = {name: games.extras[name][chosen] for name in ("stronger", "K")}
    return Sample(games.outcomes[chosen], games.tops[chosen], lengths, games.max_rounds, extras)


def ended(games, unit="rounds"):
    return games.lengths[unit][games.outcomes < 3].astype(int)


def typed(games, figures):
    return typed_run({"games": games.games} | figures, {})


def median(games):
    return typed(games, {"median-rounds": np.median(ended(games))})


def quantiles(games):
    rounds = ended(games)
    shares = {f"{share}%": f"{np.percentile(rounds, share):.1f}" for share in (10, 50, 90, 99)}
    return typed(games, {"quantile": shares, "shortest": rounds.min()})


def shortest(games):
    return typed(games, {"shortest": ended(games).min()})


def histogram(games):
    counts = Counter((ended(games) // 100 * 100).tolist())
    bins = tuple((start, start + 99, count) for start, count in sorted(counts.items()))
    return Run(counts.total(), (), (Lengths(("rounds",), bins=bins),))


def lengths_alone(games):
    seen = Counter(ended(games).tolist())
    return Run(seen.total(), (), (Lengths(("rounds",), seen={ANY: seen}),))


def mean_wars(games):
    return typed(games, {"mean-wars": f"{ended(games, 'wars').mean():.3f}"})


def wars_of_each_game(games):
    seen = Counter(ended(games, "wars").tolist())
    return Run(seen.total(), (), wars=Lengths(("wars",), seen={ANY: seen}))


def stronger_hand(games):
    sides = np.select([games.outcomes == 0, games.outcomes == 1], [1, -1], 2)
    return typed(games, {"stronger-hand-wins": (sides == games.extras["stronger"]).sum()})


def wins_by_cards(games):
    rates = []
    for rank, dealt in ((None, games.tops), ("K", games.extras["K"])):
        for cards in np.unique(dealt).tolist():
            won = games.outcomes[dealt == cards] == 0
            rates.append(Rate.counted(P1, int(won.sum()), len(won), cards)._replace(rank=rank))
    return Run(games.games, tuple(rates))


def typed_wins_by_cards(games):
    shares = {
        f"K:{n}": f"{(games.outcomes[games.extras['K'] == n] == 0).mean():.1%}" for n in range(5)
    }
    return typed(games, {"p1-by-cards": shares})


FIGURES = {
    "The median": median,
    "The shortest game": shortest,
    "That and four quantiles": quantiles,
    "A histogram, in bins of 100 rounds": histogram,
    "Lengths without winners": lengths_alone,
    "The mean of wars": mean_wars,
    "The wars of each game": wars_of_each_game,
    "Wins of the stronger hand": stronger_hand,
    "A table of wins by aces and by kings": wins_by_cards,
    "Typed percentages of wins by kings": typed_wins_by_cards,
}


def figures_table(games=2_000):
    """Each figure alone. The reference is only four times as large, so its own error counts."""
    failures = {rules: Counter() for rules in ("standard", "casual")}
    for rules, failed in failures.items():
        for _ in range(TRIALS):
            played = drawn_with_extras(rules, games)
            reference = Sampled(drawn_with_extras(rules, 4 * games), PLAIN, spots_loops=False)
            reference.distribution = functools.cache(reference.distribution)
            failed.update(name for name, run in FIGURES.items() if fails(run(played), reference))
    print(f"| Of {games:,} games | `standard` | `casual` |\n| --- | --- | --- |")
    for name in FIGURES:
        print(f"| {name} | {' | '.join(rate_text(each[name]) for each in failures.values())} |")


def rate_text(hits):
    rate = intervals.rate(hits, TRIALS)
    return f"{rate.value:.2%} ({rate.low:.2%} to {rate.high:.2%})"


def rate_row(what, trials):
    hits = sum(trials)
    print(f"| {what} | {hits:,} | {rate_text(hits)} |", flush=True)


def games_to_catch(rules, fault, lengths):
    """The first size at which 99% of trials are caught, against one reference."""
    games = pool(f"--rules {rules} --fault {fault}", FAULT_POOL)
    reference = Sampled(draw(pool(rules), limits.REFERENCE_GAMES[0]), PLAIN, spots_loops=False)
    reference.distribution = functools.cache(reference.distribution)
    reference.ended = functools.cache(reference.ended)
    for size in SIZES:
        missed = 0
        for _ in range(FAULT_TRIALS):
            played = draw(games, size)
            tally = tallied(played.outcomes, played.lengths["rounds"] if lengths else None)
            missed += not fails(tally.run(MEANINGS), reference)
            if missed > FAULT_TRIALS / 100:
                break
        else:
            return f"{size:,}"
    return f"over {SIZES[-1]:,}"


def caught_by_command(rules, fault):
    faulty = warchain.Rules(rules, fault=fault)

    def program(p1, p2):
        game = warchain.play(warchain.Deal(p1, p2), faulty, max_rounds=limits.PROBE_ROUNDS, rng=0)
        return game.outcome, game.rounds

    found = warchain.validate(rules=rules, command=program, rng=1).disagreement
    return f"{len(found.deal.p1 + found.deal.p2)} cards" if found else "not caught"


def main():
    print(f"| Simulator | Failed, of {TRIALS:,} | Rate (95% interval) |\n| --- | --: | --- |")
    everything = ("p1-wins", "p2-wins", "draws", "loops", "ties")
    rate_row("Correct: the ties of 100,000 games", typed_trials(0, ["ties"]))
    rate_row("Correct: all five rates of 100,000 games", typed_trials(0, everything))
    for rules, games in (("standard", 30), ("standard", 2_000), ("casual", 2_000)):
        what = f"Correct: outcomes and rounds of {games:,} games, `{rules}`"
        rate_row(what, file_trials(rules, games))
    for rules in ("standard", "casual"):
        what = f"Correct: deals, outcomes and rounds of 1,000 games of `3x4`, `{rules}`"
        rate_row(what, exact_trials(rules, 1_000))
    rate_row("Ties off by one point: the ties of 100,000 games", typed_trials(0.01, ["ties"]))
    rate_row("Ties off by one point: all five rates", typed_trials(0.01, everything))

    print()
    figures_table()

    print("\n| Fault | Rules | Outcomes alone | With rounds | Deal from `--command` |")
    print("| --- | --- | --: | --: | --- |")
    cases = [
        (fault, rules) for fault in OPTIONS["fault"].values[1:] for rules in ("standard", "casual")
    ]
    for fault, rules in [*cases, ("draw-to-p2", "codingame")]:
        sizes = " | ".join(games_to_catch(rules, fault, lengths) for lengths in (False, True))
        deal = caught_by_command(rules, fault) if rules == "standard" else ""
        print(f"| `{fault}` | `{rules}` | {sizes} | {deal} |", flush=True)


if __name__ == "__main__":
    figures_table() if sys.argv[1:] == ["figures"] else main()

"""Claims about decks whose cards all differ, so that there are no wars."""

from fractions import Fraction

import warchain
from studies.counts import published
from studies.counts.ledger import SEED, Ledger
from studies.harness import Verdict, agrees, listed, shown


def censuses(ledger: Ledger, pickup: str) -> dict[int, warchain.ExactResult]:
    sizes = range(2, ledger.build.size(12, 7) + 1)
    return {cards: ledger.exact(f"{cards}x1", f"--pickup {pickup}") for cards in sizes}


def oeis(ledger: Ledger, pickup: str) -> Verdict:
    ours = censuses(ledger, pickup)
    equal = sum(
        (census.counts["loop"], census.longest) == published.DISTINCT[pickup][cards]
        for cards, census in ours.items()
    )
    card = {"winner": "winning", "loser": "losing"}[pickup]
    return Verdict(
        f"With the {card} card first, looping deals are OEIS {published.OEIS[pickup]}",
        f"Censuses of 2 to {max(ours)} cards equal it, and the published longest games",
        f"{equal} of {len(ours)} equal",
        equal == len(ours),
    )


def left_out(cards: int) -> bool:
    """Whether the size is 2^k or 3 * 2^k."""
    return cards // (cards & -cards) in (1, 3)


def construct(cards: int) -> warchain.Loop | None:
    # One job, since with more the first deal found can vary.
    shared = {"construct": True, "games": 1_000, "time_limit": "1h", "rng": SEED, "jobs": 1}
    return next(warchain.loops(f"{cards}x1", "--pickup winner", **shared), None)


def spivey(ledger: Ledger) -> Verdict:
    build = ledger.build
    sizes = [cards for cards in range(2, build.size(52, 14) + 1) if not left_out(cards)]
    found = [loop for cards in sizes if (loop := build.compute(construct, cards))]
    replayed = [warchain.play(loop.deal, loop.rules) for loop in found]
    build.csv(
        "studies/counts_loops.csv",
        [
            {"deck": game.deck, "flags": game.rules.flags, "deal": game.deal}
            | {"entry": game.entry, "period": game.period}
            for game in replayed
        ],
    )
    looping = sum(game.outcome == "loop" for game in replayed)
    his = warchain.play(published.SPIVEY_DEAL, "--pickup winner")
    others = {
        n: each.counts["loop"] for n, each in censuses(ledger, "winner").items() if left_out(n)
    }
    return Verdict(
        "Some deal loops for every number of cards but 2^k and 3·2^k (Spivey)",
        f"We find one for each such size up to {sizes[-1]}, and none for the rest up to "
        f"{max(others)}; his own deal loops",
        f"{looping} of {len(sizes)} sizes; {sum(others.values())} deals of the rest; "
        f"his has period {his.period or 0:,}",
        looping == len(sizes) and not any(others.values()) and his.outcome == "loop",
    )


def sixteen_cards(ledger: Ledger) -> Verdict:
    sample = ledger.sample("16x1", "--pickup winner", 10_000_000)
    return Verdict(
        f"The longest 16-card game is unknown; the record is {published.RECORD_AT_16} rounds",
        "A longer game would break the record; only a census would settle it",
        f"At most {sample.longest} in {sample.games:,} games, winning card first",
        None if sample.longest <= published.RECORD_AT_16 else False,
    )


def finite_length(ledger: Ledger) -> Verdict:
    # Which states can be reached does not depend on the chance, so one chance stands for all.
    decks = [f"{cards}x1" for cards in range(2, ledger.build.size(7, 5) + 1)]
    mixed = [ledger.exact(deck, "--shuffle-chance 1/2").loop.exact for deck in decks]
    fixed = [ledger.exact(deck, "").loop.exact for deck in decks]
    return Verdict(
        "If both pick-up orders keep some chance, the mean length is finite "
        "(Lakshtanov and Roshchina)",
        f"From 2 to {len(decks) + 1} cards, the chance of never ending is exactly 0",
        f"0 at {mixed.count(0)} of {len(decks)} sizes, "
        f"though {sum(map(bool, fixed))} of them loop with P1's card always first",
        mixed.count(0) == len(decks),
    )


def square_law(ledger: Ledger) -> Verdict:
    def means(sizes: range) -> dict[int, Fraction]:
        return {n: ledger.exact(f"{n}x1", "--pickup shuffled").mean_rounds.exact for n in sizes}

    most = ledger.build.size(8, 5)
    even, odd = means(range(2, most + 1, 2)), means(range(3, most + 1, 2))
    sampled = ledger.sample("52x1", "--pickup shuffled", 1_000_000).mean_rounds
    ledger.build.quotes(f"exactly {listed(odd.values())} rounds")
    return Verdict(
        "With a shuffled pick-up, an even number n of cards lasts (n/2)² rounds on average",
        f"Equal at {listed(even)} cards, and a sample agrees at 52",
        f"{listed(even.values())}; {shown(sampled, 1, 1)}",
        all(mean == (n // 2) ** 2 for n, mean in even.items()) and agrees(sampled, "676.000"),
    )


def draw(ledger: Ledger) -> None:
    with ledger.build.figure("loops.png", (7.5, 3.4)) as axes:
        for shift, pickup in (-0.2, "winner"), (0.2, "loser"):
            ours = censuses(ledger, pickup)
            shares = [100 * census.loop.value for census in ours.values()]
            label = f"--pickup {pickup} ({published.OEIS[pickup]})"
            bars = axes.bar([cards + shift for cards in ours], shares, 0.4, label=label)
            axes.bar_label(bars, fmt="%.0f", fontsize="small")
        axes.set(xlabel="cards, all different", ylabel="deals that loop, %", xticks=list(ours))
        axes.legend(loc="upper left")

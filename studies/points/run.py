"""The build-your-own-deck game: its published claims, and playing it to win."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby

import warchain
from studies.harness import Build, Table, Verdict
from warchain import points

SEED = 1
ODD = ",".join(f"{value}:10" for value in range(1, 20, 2))
FIVES = ",".join(f"{value}:5" for value in range(20))
NAMES = {ODD: "the odd deck", FIVES: "five each of 0..19"}
CYCLE = ["10:100", "1:55,21:45", "0:40,16:20,17:40"]
SMALL = [(3, 9), (4, 12), (5, 15), (6, 18), (7, 21), (8, 24)]
CURVES = ["1/2", "3*x**2 - 2*x**3", "3*x**2/2", "0:0,1/2:0,1:2"]
# The time limit is out of reach, so that a search depends on its seed alone.
SEARCH = {"objective": "win", "seconds": 3600}
ODDS = ["win", "draw", "lose", "mean_margin"]


def text(deck: Sequence[int]) -> str:
    runs = ((value, len(list(run))) for value, run in groupby(deck))
    return ",".join(f"{value}:{count}" if count > 1 else str(value) for value, count in runs)


def name(deck: str) -> str:
    return NAMES.get(deck, f"`{deck}`")


def percent(quantity: warchain.Quantity) -> str:
    shown = f"{quantity.value:.3%}"
    if quantity.exact in (0, 1):
        return f"{quantity.value:.0%}"
    return {"0.000%": "<0.001%", "100.000%": ">99.999%"}.get(shown, shown)


def scores(build: Build, pairs: list[tuple[str, str]]) -> None:
    table, rows = [["Deck", "Against", "Wins", "Draws", "Loses", "Mean margin"]], []
    for a, b in pairs:
        result = points.score(a, b)
        rows.append({"a": a, "b": b} | {key: getattr(result, key).exact for key in ODDS})
        odds = map(percent, (result.win, result.draw, result.lose))
        table.append([name(a), name(b), *odds, f"{result.mean_margin.value:g}"])
    build.csv("studies/points_scores.csv", rows)
    build.table(table, names=2)


def all_decks(cards: int, total: int, least: int = 0) -> Iterator[tuple[int, ...]]:
    if cards == 1:
        yield (total,)
        return
    for card in range(least, total // cards + 1):
        yield from ((card, *rest) for rest in all_decks(cards - 1, total - card, card))


def small_game(cards: int, total: int) -> list[object]:
    solved, decks = points.solve(cards, total, objective="win"), list(all_decks(cards, total))
    replies = [points.respond(deck, objective="win") for deck in decks]
    assert solved.proved_optimal
    assert all(reply.proved_best for reply in replies)
    safe = sum(reply.edge.exact == 0 for reply in replies)
    return [f"{cards}, {total}", len(decks), safe, len(solved.strategy)]


def attacks(
    against_odd: points.RespondResult, solved: points.SolveResult, fresh: points.RespondResult
) -> Table:
    mixture = f"the mixture of {len(solved.strategy)} decks"
    return [
        ["Strategy", "Attacked by", "Best edge found"],
        ["the odd deck", "`respond`", percent(against_odd.edge)],
        [mixture, "`solve` itself", percent(solved.attack_gain)],
        [mixture, "`respond`, with another seed", percent(fresh.edge)],
    ]


def one_big_card() -> Verdict:
    result = points.score("1000,0:99", "10:100")
    return Verdict(
        "One 1000 and 99 zeros loses badly to a hundred 10s",
        "It loses every game",
        f"It loses {percent(result.lose)}, by {-result.mean_margin.exact} points",
        result.lose.exact == 1,
    )


def beaten(decks: Sequence[Sequence[int]]) -> int:
    """How many of the decks lose more often than they win to the deck that outscores them most."""
    return sum(points.respond(deck).edge.exact > 0 for deck in decks)


def no_best_deck(build: Build, solved: points.SolveResult, odd: points.RespondResult) -> Verdict:
    decks = [each.deck for each in sorted(solved.strategy, key=lambda each: -each.weight.value)]
    tried = [deck for deck in decks if deck != odd.against[0].deck][:30]
    count = build.compute(beaten, tried) + (odd.edge.exact > 0)
    return Verdict(
        "No single deck is best for winning (tested on the likeliest, not proved)",
        "The odd deck and the heaviest decks of the mixture can each be beaten",
        f"{count} of {len(tried) + 1} beaten, by exact odds",
        count == len(tried) + 1,
    )


def straight_line(results: list[points.ContinuousResult]) -> Verdict:
    half = Fraction(1, 2)
    level = sum(result.score.exact == half for result in results)
    return Verdict(
        "In the continuous game, f(x) = x scores 1/2 against anything",
        "Read as *at least* 1/2: any opponent's proved ceiling is 1/2, and no example passes it",
        f"Ceiling {max(result.ceiling.exact for result in results)}; "
        f"{level} of {len(results)} examples reach it",
        all(result.ceiling.exact == half and result.score.high <= half for result in results),
    )


def holds_to_half(claim: str, deck: str) -> Verdict:
    reply = points.respond(deck)
    return Verdict(
        claim,
        "The best reply of all has a mean margin of 0",
        f"{reply.mean_margin.exact}, by dynamic programming over all decks",
        reply.proved_best and reply.mean_margin.exact == 0,
    )


def narrow_wins() -> Verdict:
    result = points.score("4:25,12:75", ODD)
    return Verdict(
        "It pays to win narrowly and lose heavily (left open in the thread)",
        "Some deck wins more often than it loses, at a mean margin of 0",
        f"`4:25,12:75` has an edge of {percent(result.edge)} on the odd deck",
        result.mean_margin.exact == 0 < result.edge.exact,
    )


def run(build: Build) -> None:
    # Ten cards are still too many decks to try them all, so the same searches run.
    odd, cards, total, iterations = build.size(
        (ODD, 100, 1000, 100), (ODD.replace(":10", ""), 10, 100, 2)
    )
    reply = build.compute(points.respond, odd, **SEARCH, rng=SEED)
    solved = build.compute(
        points.solve, cards, total, objective="win", iterations=iterations, rng=SEED
    )
    # The solver chose this strategy for resisting its own attack, so a fresh one is a fairer test.
    mixture = {each.deck: each.weight.exact for each in solved.strategy}
    fresh = build.compute(points.respond, mixture, **SEARCH, rng=SEED + 1)
    build.json("studies/points_strategy.json", solved.to_dict())
    build.plot(solved, "strategy.png")
    build.table(attacks(reply, solved, fresh), names=2)

    pairs = [("4:25,12:75", ODD), (text(reply.deck), odd), ("1000,0:99", "10:100")]
    scores(build, pairs + list(zip(CYCLE, CYCLE[1:] + CYCLE[:1], strict=True)))
    small = [build.compute(small_game, *game) for game in build.size(SMALL, SMALL[:2])]
    build.table([["Cards, total", "Decks", "Unbeatable alone", "In an optimal mixture"], *small])
    curves = [points.continuous(curve) for curve in CURVES]
    rows = [[f"`{f}`", f"`{each.formula}`"] for f, each in zip(CURVES, curves, strict=True)]
    build.table([["f, with integral 1/2", "Its score against x"], *rows], names=2)

    build.verdicts(
        [
            one_big_card(),
            no_best_deck(build, solved, reply),
            straight_line(curves),
            holds_to_half("With 950, five each of 0..19 holds anyone to half the score", FIVES),
            holds_to_half("With 1000, some rounding does too (left open in the thread)", ODD),
            narrow_wins(),
        ]
    )
    build.quotes(
        f"`{text(reply.deck)}` wins {reply.win.value:.1%}",
        f"loses {reply.lose.value:.1%}, at a mean margin of exactly {reply.mean_margin.exact}",
    )

"""What each card is worth when hands are shuffled, and how near that game is to a family's."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import warchain
from studies.atlas.cells import proved_digits
from studies.harness import Build, Table, interval, origin, shown

SEED = 1
SHUFFLED = "--shuffle-hands"
FOUR_ACES = "A A A A"
QUANTITIES = ("p1", "p2", "draw", "mean_rounds")
# Each preset, and then the game with shuffled hands that has the same wars.
RULE_SETS = (
    "--rules casual",
    SHUFFLED,
    "--rules family",
    f"{SHUFFLED} --face-down 3 --short last-card",
)


class Dealing(NamedTuple):
    holding: str | None = None
    hand_size: int | None = None

    @property
    def keywords(self) -> dict[str, Any]:
        return {"holding": self.holding, "hand_size": self.hand_size}


Solved = dict[Dealing, warchain.ExactResult]


def ranks_of(cards: int) -> str:
    """From the ace down."""
    return "AKQJT98765432"[: cards // 4]


def solve(cards: int) -> Solved:
    """warchain keeps its latest solution, so only the first of these questions takes long."""
    with_one_card = (Dealing(rank, cards // 2) for rank in ranks_of(cards))
    dealings = [Dealing(), Dealing(FOUR_ACES), *with_one_card]
    return {each: warchain.exact(cards, SHUFFLED, **each.keywords) for each in dealings}


def worth(result: warchain.ExactResult | warchain.SimulateResult) -> warchain.Quantity:
    """P1's chance of winning with the card, less that without it, which is P2's chance here."""
    p1, p2 = result.p1, result.p2
    return warchain.Quantity(p1.value - p2.value, p1.low - p2.high, p1.high - p2.low)


def rounded(quantity: warchain.Quantity, form: str, scale: float = 1) -> str:
    """Only digits on which both proved bounds agree."""
    low, high = (format(scale * end, form) for end in (quantity.low, quantity.high))
    if low != high:
        raise ArithmeticError(f"the bounds {low} and {high} do not round alike")
    return low


def one_in(chance: warchain.Quantity) -> str:
    inverse = warchain.Quantity(1 / chance.value, 1 / chance.high, 1 / chance.low)
    return f"{float(rounded(inverse, '.3g')):,.0f}"


def atlas_rows(decks: dict[int, Solved]) -> Iterator[dict[str, Any]]:
    for cards, solved in decks.items():
        for dealing, result in solved.items():
            found = {name: getattr(result, name).to_dict() for name in QUANTITIES}
            yield {
                "deck": cards,
                "rules": f"standard {SHUFFLED}",
                **dealing.keywords,
                "method": result.method,
                "states": result.states,
                **{name: proved_digits(each) for name, each in found.items()},
                **{f"{name}_{end}": found[name][end] for name in found for end in ("low", "high")},
            }


def games_table(decks: dict[int, Solved]) -> Table:
    rows = [
        [
            cards,
            f"{solved[Dealing()].states:,}",
            f"1 in {one_in(solved[Dealing()].draw)}",
            rounded(solved[Dealing()].mean_rounds, ".4f"),
            rounded(solved[Dealing(FOUR_ACES)].p1, ".4f", 100),
        ]
        for cards, solved in decks.items()
    ]
    return [["Cards", "Splits", "A draw", "Mean rounds", "Four aces win, %"], *rows]


def worth_table(decks: dict[int, Solved]) -> Table:
    def cell(rank: str, cards: int) -> str:
        result = decks[cards].get(Dealing(rank, cards // 2))
        return rounded(worth(result), "+.3f", 100) if result else ""

    rows = [[rank, *(cell(rank, cards) for cards in decks)] for rank in ranks_of(max(decks))]
    return [["Rank", *(f"{cards} cards" for cards in decks)], *rows]


def samples(build: Build) -> None:
    games, rows, table = build.size(400_000, 100), [], []
    for cards in build.size((32, 52), (12,)):
        dealings = Dealing(), Dealing("A", cards // 2), Dealing("K", cards // 2), Dealing(FOUR_ACES)
        for flags in RULE_SETS:
            usual, ace, king, aces = results = [
                build.compute(
                    warchain.simulate, cards, flags, games=games, seed=SEED, **each.keywords
                )
                for each in dealings
            ]
            for dealing, result in zip(dealings, results, strict=True):
                row = origin(result) | dealing.keywords | result.counts
                rows.append(row | interval("mean_rounds", result.mean_rounds))
            figures = [shown(each, 1) for each in (worth(ace), worth(king), aces.p1)]
            table.append([f"`{flags}`", cards, shown(usual.mean_rounds, 1, scale=1), *figures])
    build.csv("studies/card_worth_samples.csv", rows)
    headings = ["Rules", "Cards", "Mean rounds", "An ace", "A king", "Four aces win, %"]
    build.table([headings, *table])


def run(build: Build) -> None:
    sizes = build.size((24, 32, 36, 40), (8, 12))
    decks = {cards: build.compute(solve, cards) for cards in sizes}
    build.csv("shuffled_hands.csv", list(atlas_rows(decks)))
    build.table(games_table(decks))
    build.table(worth_table(decks))
    samples(build)
    cards = sizes[1]
    ace, king = (worth(decks[cards][Dealing(rank, cards // 2)]) for rank in "AK")
    build.quotes(
        f"{rounded(ace, '.1f', 100)} points",
        f"king {rounded(king, '.1f', 100)}",
        f"{rounded(decks[cards][Dealing(FOUR_ACES)].p1, '.1f', 100)}%",
    )

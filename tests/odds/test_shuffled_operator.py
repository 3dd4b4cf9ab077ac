"""The solver for shuffled hands, against a plain chain and against known results."""

from collections import Counter
from contextlib import contextmanager
from fractions import Fraction
from itertools import permutations, product
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from flint import fmpq, fmpq_mat

from warchain.errors import InputError, LimitError
from warchain.game.chance import Stream
from warchain.game.round import ends_short, play_round
from warchain.game.rules import Rules
from warchain.game.setup import set_up
from warchain.game.state import State
from warchain.jobs.progress import shown_by
from warchain.markov.absorption import BudgetExceeded
from warchain.markov.proof import Proof, Proved, rounding_error
from warchain.odds.shuffled_hands import coarse, plan, system
from warchain.odds.shuffled_hands import solve as solving
from warchain.odds.shuffled_hands.cost import cost
from warchain.odds.shuffled_hands.layout import Layout, digits
from warchain.odds.shuffled_hands.products import Round, Team, endings, team_of
from warchain.odds.shuffled_hands.rounds import SHORT_RULES, Game
from warchain.odds.shuffled_hands.solve import solve
from warchain.odds.shuffled_hands.starts import Starts, by_top_cards, dealt

OUTCOMES = "p1", "p2", "draw"


def rules_of(game):
    return Rules(face_down=game.face_down, short=game.short)


def all_splits(game):
    return list(product(*(range(count + 1) for count in game.counts)))


def others(game, split):
    return tuple(count - own for count, own in zip(game.counts, split, strict=True))


def draws(hand):
    for rank, count in enumerate(hand):
        if count:
            yield rank, (*hand[:rank], count - 1, *hand[rank + 1 :]), Fraction(count, sum(hand))


def plain_row(game, split):
    """The chance of each next split or outcome, drawing one card at a time."""
    row, matched, face_down = Counter(), {(split, others(game, split)): Fraction(1)}, 0
    while matched:
        for seat in (0, 1) * face_down:
            before, matched = matched, Counter()
            for hands, chance in before.items():
                is_last = sum(hands[seat]) == 1
                for _, left, share in [(0, hands[seat], 1)] if is_last else draws(hands[seat]):
                    matched[(hands[0], left) if seat else (left, hands[1])] += chance * share
        before, matched, face_down = matched, Counter(), game.face_down
        for hands, chance in before.items():
            for (up1, p1, share1), (up2, p2, share2) in product(*map(draws, hands)):
                both = chance * share1 * share2
                if up1 > up2:
                    row[others(game, p2) if any(p2) else "p1"] += both
                elif up1 < up2:
                    row[p1 if any(p1) else "p2"] += both
                elif outcome := ends_short([sum(p1), sum(p2)], rules_of(game)):
                    row[outcome] += both
                else:
                    matched[p1, p2] += both
    return row


def plain_odds(game):
    """For each split, in fractions: the chance of each outcome, and the mean length."""
    live = all_splits(game)[1:-1]
    rows = [plain_row(game, split) for split in live]

    def matrix(table):
        return fmpq_mat([[fmpq(*each.as_integer_ratio()) for each in row] for row in table])

    lost = [[int(to == at) - row[to] for to in live] for at, row in zip(live, rows, strict=True)]
    solved = matrix(lost).solve(matrix([*(row[end] for end in OUTCOMES), 1] for row in rows))
    found = [[Fraction(int(each.p), int(each.q)) for each in row] for row in solved.tolist()]
    return [[0, 1, 0, 0], *found, [1, 0, 0, 0]]


def random_game(random, most_cards, most_of_a_rank):
    counts = [random.randint(1, most_of_a_rank) for _ in range(most_cards)]
    while sum(counts) > most_cards:
        counts.pop()
    return Game(tuple(counts), random.choice([0, 1, 1, 2, 3]), random.choice(SHORT_RULES))


def assert_holds(odds, values):
    widths = 1e-9, 1e-9, 1e-9, 1e-6
    for bounds, value, width in zip(vars(odds).values(), values, widths, strict=True):
        assert bounds.low <= Fraction(value) <= bounds.high
        assert bounds.width < width


@pytest.mark.parametrize("short", SHORT_RULES)
@pytest.mark.parametrize(("counts", "face_down"), [((2, 4), 0), ((2, 3, 2), 1), ((4, 4), 2)])
def test_the_plain_chain_plays_the_plain_round(counts, face_down, short):
    game = Game(counts, face_down, short)
    variant = set_up(counts, rules_of(game), None).variant
    for split in all_splits(game)[1:-1]:
        hands = (Counter(dict(enumerate(hand))) for hand in (split, others(game, split)))
        deals = list(product(*(set(permutations(hand.elements())) for hand in hands)))
        row = Counter()
        for deal in deals:
            played = play_round(State(deal), variant, Stream(0))
            after = tuple(map(played.after.hands[0].count, range(len(counts))))
            row[played.outcome or after] += Fraction(1, len(deals))
        assert row == plain_row(game, split)


@pytest.mark.parametrize("seed", range(24))
def test_the_operator_is_the_plain_chain_within_its_rounding(seed, monkeypatch):
    random = Random(seed)
    game = random_game(random, random.randint(11, 15), random.choice([2, 3, 4, 6]))
    # Short tasks give a small deck the plan of a large one.
    monkeypatch.setattr(plan, "_TASK_LENGTH", random.choice([64, 200, 10**6]))
    layout, splits = Layout(game.counts), all_splits(game)
    x = np.random.default_rng(seed).uniform(-1, 1, layout.folded)
    with team_of(random.choice([1, 3])) as team:
        whole = Round(game, layout, game.deepest, np.float64, team)
        ends, found = endings(game, layout, team), {s: whole.times(x, s) for s in (1, -1)}
        single = Round(game, layout, game.deepest, np.float32, team).times(np.float32(x), -1)
    assert single == pytest.approx(found[-1], abs=1e-5)

    numbers = {split: number for number, split in enumerate(splits)}
    for number in [layout.folded - 1, *random.sample(range(1, layout.folded), 2)]:
        row = plain_row(game, splits[number])
        p1, p2, draw = (row.pop(outcome, 0) for outcome in OUTCOMES)
        rounding = rounding_error(ends.roundings)
        assert abs(Fraction(ends.lead[number]) - (p1 - p2)) <= rounding
        assert abs(Fraction(ends.draw[number]) - draw) <= rounding * draw
        assert abs(Fraction(ends.ended[number]) - (p1 + p2 + draw)) <= rounding
        for sign, values in found.items():
            expected = 0
            for split, chance in row.items():
                at, mirror = numbers[split], numbers[others(game, split)]
                factor = int(np.sign(mirror - at)) if sign < 0 else 1
                expected += chance * factor * Fraction(x[min(at, mirror)])
            assert abs(Fraction(values[number]) - expected) <= rounding_error(whole.roundings)


ODD_GAMES = [Game((2,)), Game((7,), 0), Game((1, 1)), Game((2, 2), 10**18), Game((1, 12), 0)]


@pytest.mark.parametrize("game", [*ODD_GAMES, *(random_game(Random(n), 8, 4) for n in range(8))])
def test_every_split_is_within_its_bounds(game):
    solution, exact = solve(game), plain_odds(game)
    table = solution.of_splits(np.arange(game.splits))
    for (values, error), column in zip(vars(table).values(), zip(*exact, strict=True), strict=True):
        assert all(abs(Fraction(a) - b) <= error for a, b in zip(values, column, strict=True))
    weights = np.arange(1.0, game.splits + 1)
    means = np.array(exact, object).T @ weights.astype(int).tolist() / Fraction(weights.sum())
    assert_holds(solution.odds(Starts(np.arange(game.splits), weights)), means)


@pytest.mark.parametrize(
    ("holding", "size", "held"),
    [(None, None, None), (None, 2, None), ("2 *", 5, [0, 1, 0, 1]), ("1 3 3", None, [1, 0, 2, 0])],
)
def test_starts_are_the_splits_that_are_dealt(holding, size, held):
    setup = set_up("3x3+2", "standard", holding=holding, hand_size=size)
    counts, size = setup.variant.copies, len(setup.start.hands[0])
    ways = {tuple(map(state.hands[0].count, range(4))): n for state, n in setup.splits()}
    starts = dealt(counts, size, held)
    hands = map(tuple, digits(counts).T[starts.splits].tolist())
    assert dict(zip(hands, starts.weights, strict=True)) == ways
    for tops, group in enumerate(by_top_cards(counts, size, held)):
        total = sum(n for split, n in ways.items() if split[-1] == tops)
        found = group and (group[0], group[1].weights.sum())
        assert found == ((Fraction(total, sum(ways.values())), total) if total else None)


def test_a_wrong_solution_fails_the_proof():
    game = Game((2, 3, 2, 2))
    layout, right = Layout(game.counts), solve(game).mean_rounds
    ones = np.append(0.0, np.ones(layout.folded - 1))
    operator = system.System(game, layout, endings(game, layout, Team()).ended, Team())
    proof = Proof(operator, ones)
    operator.methods = lambda odd: []  # so that the proof can only judge what it is given

    def error(x):
        return proof.solve(Proved(ones, 0), False, Fraction(0), guess=x).error

    assert error(right.values) < 1e-6
    for split in range(layout.folded):
        wrong = right.values.copy()
        wrong[split] += 1e-5
        assert error(wrong) > 1e-5 - right.error


@pytest.mark.parametrize("proposed", [np.nan, 0.0, 1e30])
def test_a_solver_that_goes_wrong_is_replaced_and_never_believed(proposed, monkeypatch):
    def broken(operator, b, **options):
        return np.full_like(b, proposed), 0

    monkeypatch.setattr(system, "bicgstab", broken)
    game = Game((1,) * 7)
    assert_holds(solve(game).odds(dealt(game.counts, 3)), [Fraction(3, 7), Fraction(4, 7), 0, 12])
    monkeypatch.setattr(system, "lgmres", broken)
    with pytest.raises(LimitError, match="cannot solve"):
        solve(game)


def test_bounds_that_stay_wide_are_refused(monkeypatch):
    monkeypatch.setattr(system, "UNDERFLOW", Fraction(1, 10**8))
    with pytest.raises(LimitError, match="cannot bound its chances within 1e-09"):
        solve(Game((3, 3, 3)))


def test_refinement_goes_on_below_the_bound_on_rounding():
    operator = SimpleNamespace(
        residual=lambda b, x, odd: (b - x / 3, Fraction(1, 10**6)),
        methods=lambda odd: [lambda x, rest, tolerance: x + 2.99 * rest],
    )
    solved = Proof(operator, np.ones(1)).solve(Proved(np.ones(1), 0), False, Fraction(1, 10**20))
    assert abs(solved.values[0] - 3) < 1e-14
    assert solved.error > 3e-6


def test_an_endless_game_fails_the_proof():
    chances = np.array([[0, 0.5, 0], [0, 0, 1], [0, 1, 0]])  # the last two swap for ever
    nearly = np.linalg.inv(np.eye(3) - 0.999 * chances)
    operator = SimpleNamespace(
        residual=lambda b, x, odd: (b + chances @ x - x, Fraction(1, 10**9)),
        methods=lambda odd: [lambda x, rest, tolerance: x + nearly @ rest],
    )
    with pytest.raises(BudgetExceeded):
        Proof(operator, np.ones(3))


@pytest.mark.parametrize("lumped", range(4))
def test_the_coarse_chain_is_the_chain_averaged(lumped):
    game = Game((2, 3, 2, 2), 1, "last-card")
    cells = [(sum(split[:lumped]), *split[lumped:]) for split in all_splits(game)]
    places = {cell: place for place, cell in enumerate(sorted(set(cells)))}
    place_of = dict(zip(all_splits(game), map(places.get, cells), strict=True))
    wins = coarse._wins(game, lumped, game.deepest).toarray()
    expected, totals = np.zeros_like(wins), np.zeros((len(wins), 1))
    for size in range(1, game.cards):
        for number, weight in zip(*dealt(game.counts, size)[:2], strict=True):
            split = all_splits(game)[number]
            totals[place_of[split]] += weight
            for to, chance in plain_row(game, split).items():
                if to not in OUTCOMES:
                    expected[place_of[split], place_of[to]] += weight * chance
    assert (wins + wins[::-1, ::-1]) * totals == pytest.approx(expected)


@pytest.mark.parametrize("cards", [12, pytest.param(20, marks=pytest.mark.slow)])
def test_single_cards_play_the_gamblers_ruin(cards):
    solution = solve(Game((1,) * cards))
    for size in (1, 5, cards // 2):
        odds, p1 = solution.odds(dealt((1,) * cards, size)), Fraction(size, cards)
        assert_holds(odds, [p1, 1 - p1, 0, size * (cards - size)])
        assert odds.draw.high == 0


@pytest.mark.parametrize(
    ("game", "p1", "p2", "mean"),
    [
        (
            Game((3, 1, 2, 2), 2, "last-card"),
            "12605028385965819100750203719430857/27018068457543113819516698770339690",
            "12605028385965819100750203719430857/27018068457543113819516698770339690",
            "2986694300477401660438987433058846277/540361369150862276390333975406793800",
        ),
        (
            Game((2, 3, 4), 2, "last-card"),
            "3354889503865318058431790144305673/5684056516531033095717567793251540",
            "2329167012665715037285777648945867/5684056516531033095717567793251540",
            "1034042519803646267546660639298674771/237461376352384240029046473713228160",
        ),
        (
            Game((3,) * 3, 1, "lose"),
            "470554778451382208502939911685149/785539820734064399200147647970140",
            "314985042282682190697207736284991/785539820734064399200147647970140",
            "35393464297769396761924128729371515447/6600739433820085903848728371254682500",
        ),
    ],
)
def test_known_fractions(game, p1, p2, mean):
    odds = solve(game).odds(dealt(game.counts, (game.cards + 1) // 2))
    assert_holds(odds, [p1, p2, 1 - Fraction(p1) - Fraction(p2), mean])


# From a separate solver, good to about 1e-9 and for means 1e-7: P1's chance, that of a draw, the
# mean length, and P1's chance with each number of top cards.
@pytest.mark.parametrize(
    ("game", "overall", "by_top"),
    [
        (
            Game((4,) * 6, 1, "lose"),
            (0.49998156159, 0.00003687682, 55.591299941),
            [0.06610841683, 0.25364400192, 0.49997523477, 0.74632414286, 0.93388360044],
        ),
        (
            Game((4,) * 6, 3, "lose"),
            (0.49643735805, 0.00712528390, 24.187699015),
            [0.13567336943, 0.29962181414, 0.49582652334, 0.69357110474, 0.86087961073],
        ),
        pytest.param(
            Game((4,) * 7, 1, "lose"),
            (0.49999892204, 0.00000215591, 86.244295593),
            [0.07703947506, 0.26618034593, 0.49999856647, 0.73381775698, 0.92295999293],
            marks=pytest.mark.slow,
        ),
        pytest.param(
            Game((4, 4, 4, 4, 4, 4, 2), 1, "lose"),
            (0.49999882176, 0.00000235647, 76.441954487),
            [0.16667792216, 0.49999841358, 0.83332060577],
            marks=pytest.mark.slow,
        ),
        pytest.param(
            Game((4,) * 8, 1, "lose"),
            (0.49999994755, 0.00000010491, 124.629543940),
            [0.08531743541, 0.27493679789, 0.49999993074, 0.72506310864, 0.91468253642],
            marks=pytest.mark.slow,
        ),
        (
            Game((4,) * 6, 3, "last-card"),
            (0.49858257870, 0.00283484259, 31.124098795),
            [0.15719390939, 0.31973564289, 0.49830905233, 0.67758879965, 0.84152875945],
        ),
    ],
)
def test_known_floats(game, overall, by_top):
    solution, size = solve(game), game.cards // 2
    odds = solution.odds(dealt(game.counts, size))
    tops = [solution.odds(starts).p1 for _, starts in by_top_cards(game.counts, size)]
    for bounds, value in zip([odds.p1, odds.draw, *tops], [*overall[:2], *by_top], strict=True):
        assert bounds.low - 1e-9 <= value <= bounds.high + 1e-9
        assert bounds.width < 1e-9
    assert odds.mean_rounds.low - 1e-7 <= overall[2] <= odds.mean_rounds.high + 1e-7
    assert odds.mean_rounds.width < 1e-6


def test_threads_change_no_digit_and_progress_is_shown(monkeypatch):
    monkeypatch.setattr(solving, "_SHARED_SPLITS", 0)
    monkeypatch.setattr(plan, "_TASK_LENGTH", 200)
    game, shown = Game((4, 4, 4, 4, 2), 2), []

    @contextmanager
    def display(name, total):
        amounts = []
        yield amounts.append
        shown.append((sum(amounts) == total, min(amounts) >= 0, len(amounts) > 3))

    with shown_by(display):
        alone, shared = solve(game, workers=1), solve(game, workers=3)
    assert shown == [(True, True, True)] * 2
    for one, other in zip(alone[1:], shared[1:], strict=True):
        assert np.array_equal(one.values, other.values)


def test_a_deck_that_is_too_large_is_refused_before_any_work():
    assert cost(Game((4,) * 10)).memory < 5e9 < 1e11 < cost(Game((4,) * 13)).memory
    with pytest.raises(LimitError, match=f"{5**26:,} splits takes .* GB"):
        solve(Game((4,) * 26))
    with pytest.raises(LimitError, match="the most is 104"):
        solve(Game((500, 500)))


@pytest.mark.parametrize(
    "call",
    [
        lambda: Game(()),
        lambda: Game((1,)),
        lambda: Game((2, 0, 2)),
        lambda: Game((2, 2), -1),
        lambda: Game((2, 2), short="reuse"),
        lambda: dealt((2, 2), 0),
        lambda: dealt((2, 2), 4),
        lambda: dealt((2, 2), 1, (1, 1)),
        lambda: dealt((2, 2), 3, (3, 0)),
        lambda: dealt((2, 2), 2, (1,)),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(InputError):
        call()

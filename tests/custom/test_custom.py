"""Games written as a step, against the built-in rules and against answers known by hand."""

import json
import random
import threading
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import count, permutations

import numpy as np
import pytest
from stored import FORMATS, check_kept

import warchain
from warchain import InputError, LimitError, custom, limits
from warchain.custom.game import Game


def standard(hands, chance, order=tuple):
    p1, p2 = hands
    laid = 1
    while p1[laid - 1] == p2[laid - 1]:
        laid += 2
        if min(len(p1), len(p2)) < laid:
            return "draw" if len(p1) == len(p2) else "p1" if len(p1) > len(p2) else "p2"
    pot = order(card for pair in zip(p1[:laid], p2[:laid], strict=True) for card in pair)
    if p1[laid - 1] > p2[laid - 1]:
        return (p1[laid:] + pot, p2[laid:]) if p2[laid:] else "p1"
    return (p1[laid:], p2[laid:] + pot) if p1[laid:] else "p2"


def shuffled(hands, chance):
    return standard(hands, chance, chance.shuffled)


def trap(state, chance):
    """A third of the games wander for ever between two states, by chance."""
    if state in (0, 1) or chance.happens("1/3"):
        return chance.choice([0, 1])
    return "out"


def sample(step, deck, **options):
    return custom.simulate(step, deck, **{"games": 20, "rng": 1} | options)


EACH_FUNCTION = pytest.mark.parametrize("function", [custom.exact, custom.loops, sample])


@pytest.mark.parametrize("deck", ["2x4", "3x3", pytest.param("3x4", marks=pytest.mark.thorough)])
def test_the_standard_rules_give_the_built_in_counts(deck):
    result, built_in = custom.exact(standard, deck), warchain.exact(deck)
    assert result.counts == {k: n for k, n in built_in.counts.items() if n or k == "loop"}
    assert result.mean_rounds == built_in.mean_rounds
    assert result.outcomes["loop"] == built_in.loop


@pytest.mark.parametrize(("step", "rules"), [(standard, "standard"), (shuffled, "casual")])
def test_lengths_are_the_built_in_lengths(step, rules):
    own = custom.exact(step, "3x2").at_pace(6)
    built_in = warchain.exact("3x2", rules, seconds_a_round=6)
    for name in ("quantiles", "median_rounds", "longest", "mean_minutes"):
        assert getattr(own, name) == getattr(built_in, name)
    assert own.mean_minutes.exact == own.mean_rounds.exact / 10
    sampled = sample(step, "3x2", games=400).median_rounds
    assert sampled.low <= own.median_rounds.value <= sampled.high


def test_loops_are_the_built_in_loops():
    result = {warchain.Deal(*x.hands): (x.entry, x.period) for x in custom.loops(standard, "2x5")}
    assert result == {x.deal: (x.entry, x.period) for x in warchain.loops("2x5")}
    assert len({entry for entry, _ in result.values()}) > 1


@pytest.mark.parametrize("method", ["rational", "certified"])
def test_a_shuffled_pickup_gives_the_built_in_fractions(method, monkeypatch):
    built_in = warchain.exact("3x2", "--pickup shuffled")
    if method == "certified":
        monkeypatch.setattr(limits, "RATIONAL_EDGES", 0)
    result = custom.exact(shuffled, "3x2")
    assert (result.method, list(result.outcomes)) == (method, ["draw", "p1", "p2", "loop"])
    for name, quantity in (result.outcomes | {"mean_rounds": result.mean_rounds}).items():
        truth = getattr(built_in, name).exact
        assert quantity.low <= truth <= quantity.high < quantity.low + 1e-9
        assert method == "certified" or quantity.exact == truth


@pytest.mark.parametrize(("step", "deck"), [(standard, "2x4"), (shuffled, "3x2"), (trap, "2x1")])
def test_a_sample_agrees_and_repeats(step, deck):
    truth, result = custom.exact(step, deck), sample(step, deck, games=400)
    assert result.outcomes.keys() == truth.outcomes.keys()
    pairs = [(result.outcomes[name], each) for name, each in truth.outcomes.items()]
    for estimate, known in [*pairs, (result.mean_rounds, truth.mean_rounds)]:
        width = 0 if estimate.low is None else estimate.high - estimate.low
        assert abs(estimate.value - known.value) <= width
    assert sample(step, deck, rng=(fresh := sample(step, deck, rng=None)).seed) == fresh


def test_each_kind_of_chance_has_its_exact_odds():
    def step(hands, chance):
        if chance.happens(0) or not chance.happens(1) or chance.happens(0.1):
            return chance.choice(["x", "x", "y"])
        return "".join(card for (card,) in chance.shuffled([["a"], ["a"], ["b"]]))

    odds = {name: each.exact for name, each in custom.exact(step, "2x1").outcomes.items()}
    orders = dict.fromkeys(["aab", "aba", "baa"], Fraction(3, 10))
    assert odds == orders | {"x": Fraction(1, 15), "y": Fraction(1, 30), "loop": 0}


def test_every_deal_is_dealt_once_with_extra_cards_first():
    deals = [x.hands for x in custom.loops(lambda hands, _: hands, "2,2+1", players=3)]
    assert deals == sorted({(x[:2], x[2:4], x[4:]) for x in permutations([1, 1, 2, 2, 3])})


def test_a_game_that_never_ends():
    for step in (lambda hands, _: hands, lambda _, chance: chance.choice([0, 1])):
        for result in (custom.exact(step, "2x1"), sample(step, "2x1")):
            assert (list(result.outcomes), result.mean_rounds) == (["loop"], None)
            assert result.outcomes["loop"].value == 1


def test_a_repeat_by_chance_is_no_loop_and_a_cap_is_undecided():
    result = sample(lambda s, chance: "out" if chance.happens(1e-9) else s, "2x1", max_rounds=300)
    assert (result.counts, result.undecided) == ({"loop": 0, "undecided": 20}, 20)
    assert result.outcomes["loop"].high == 1
    assert result.quantiles is result.longest is None
    assert "max_rounds" in str(result)


def test_a_state_may_be_a_dataclass():
    @dataclass(frozen=True)
    class Count:
        rounds: int

    def step(state, chance):
        rounds = getattr(state, "rounds", 0) + 1
        return "done" if rounds == 5 else Count(rounds)

    assert custom.exact(step, "2x1").mean_rounds.exact == 5


def test_loops_refuses_chance():
    with pytest.raises(InputError, match=r"chance decides the round from the state \(\(1, "):
        custom.loops(shuffled, "3x2")


@EACH_FUNCTION
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda chance: 1 / 0, "raised ZeroDivisionError"),
        (lambda chance: ([1], [2]), "must be hashable"),
        (lambda chance: None, "returned None"),
        (lambda chance: "loop", "proved never to end"),
        (lambda chance: random.choice("ab"), "went two ways"),
        (lambda chance: chance.choice("a" * random.randint(1, 3)), "went two ways"),
        (lambda chance: object(), "went two ways"),
        (lambda chance: chance.happens(2), "from 0 to 1"),
        (lambda chance: chance.choice([]), "at least one option"),
    ],
)
def test_a_faulty_step_is_reported_with_its_state(function, fault, message):
    with pytest.raises(InputError, match=message) as caught:
        function(lambda state, chance: fault(chance) if state == (7, 7) else (7, 7), "2x1")
    assert "on the state (7, 7)" in str(caught.value)


@pytest.mark.parametrize("function", [custom.exact, sample])
@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda state, _: state + state, "100,000 bytes"),
        (lambda state, _: (state, state), "100,000 bytes"),
        (lambda state, _: state**2 if isinstance(state, int) else 3, "100,000 bytes"),
        (lambda state, _: (state,), "nested 200 deep"),
        (lambda _, chance: all(chance.choice([1, 2]) for _ in count()), "random choices"),
    ],
)
def test_endless_growth_is_refused(function, step, message):
    with pytest.raises(LimitError, match=message):
        function(step, "2x1")


@pytest.mark.parametrize(
    ("limit", "step", "message"),
    [
        ("STATES", lambda state, _: state + 1 if isinstance(state, int) else 0, "50 states"),
        ("BYTES", lambda state, _: state + 1 if isinstance(state, int) else 0, "50 bytes"),
        ("WAYS", lambda _, chance: chance.choice(range(8)), "50 ways for its rounds"),
        ("ROUND_WAYS", lambda _, chance: chance.shuffled(range(52)), "can go over 50 ways"),
        ("OUTCOMES", lambda _, chance: str(chance.choice(range(51))), "50 outcomes"),
    ],
)
def test_each_limit_on_a_chain(limit, step, message, monkeypatch):
    monkeypatch.setattr(limits, f"CUSTOM_{limit}", 50)
    with pytest.raises(LimitError, match=message):
        custom.exact(step, "2x1")


@EACH_FUNCTION
def test_bad_arguments(function):
    for step, players in ((standard, 1), (standard, 5), (standard, 2.5), ("standard", 2)):
        with pytest.raises(InputError, match=r"players|must be a function"):
            function(step, "2x2", players=players)


@pytest.mark.parametrize("function", [custom.exact, custom.loops, custom.simulate])
@pytest.mark.parametrize("draw", [random.random, np.random.random, lambda: random.seed(1) or 1])
def test_a_global_generator_is_refused_though_its_draws_change_nothing(function, draw):
    def step(hands, chance):
        if hands == (7,):
            return "rare" if draw() < 1e-12 else "usual"
        return (7,)

    random.seed()
    with pytest.raises(InputError, match=r"own random generator on the state \(7,\)"):
        function(step, "2x1")


@pytest.mark.parametrize("function", [custom.exact, custom.loops, custom.simulate])
def test_a_draw_that_is_made_only_once_is_refused(function):
    winner = cache(lambda hands: random.choice(["p1", "p2"]))
    done = threading.Event()
    threading.Thread(target=done.wait, args=[10]).start()  # a library's thread is no excuse
    with pytest.raises(InputError, match="own random generator in one of its rounds"):
        function(lambda hands, chance: winner(hands), "2x1")
    done.set()


def test_a_draw_by_another_thread_is_not_blamed_on_the_step():
    asked, drawn = threading.Event(), threading.Event()

    def draw():
        asked.wait(10)
        random.random()
        drawn.set()

    def step(hands, chance):
        asked.set()
        drawn.wait(10)
        return "over"

    threading.Thread(target=draw).start()
    assert custom.exact(step, "2x1").counts == {"over": 2, "loop": 0}


def test_a_draw_by_other_code_is_not_blamed_on_the_step(monkeypatch):
    deals = Game.starts

    def deals_after_a_draw(game):
        random.random()
        return deals(game)

    monkeypatch.setattr(Game, "starts", deals_after_a_draw)
    assert custom.exact(lambda hands, chance: "over", "2x1").counts == {"over": 2, "loop": 0}


def test_a_full_deck_is_refused_at_once():
    with pytest.raises(LimitError, match=r"custom\.simulate"):
        custom.exact(standard, "13x4")


def test_ctrl_c_keeps_the_games_played():
    def step(hands, chance):
        if chance.happens(0.01):
            raise KeyboardInterrupt
        return "over"

    with pytest.raises(warchain.Interrupted) as caught:
        sample(step, "2x1", games=10**6)
    stopped = caught.value.partial
    assert stopped.partial
    assert stopped.counts == sample(step, "2x1", games=stopped.games).counts


def test_the_json_format():
    kept = json.loads((FORMATS / "custom-1.json").read_text())
    kept[1]["mean_rounds"] |= {"low": None, "high": None}  # all these games are equally long
    check_kept(kept, [each.to_dict() for each in (custom.exact(trap, "2x1"), sample(trap, "2x1"))])

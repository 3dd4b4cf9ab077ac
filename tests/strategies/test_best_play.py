"""Best play and the player with perfect memory: against the plain definition, `exact` and Storm."""

import json
import re
import shlex
from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import permutations, product

import drawn
import pytest
from brute_force import uncompiled
from drawn import examples
from hypothesis import assume, given
from stored import FORMATS, TESTS, check_kept

import warchain
from warchain import Rules, limits
from warchain.cli.main import run
from warchain.game.chance import Stream
from warchain.game.round import play_round
from warchain.game.rules import value_of
from warchain.game.setup import set_up
from warchain.game.state import State
from warchain.jobs.compiling.modes import COMPILED
from warchain.jobs.notices import Reporter
from warchain.jobs.progress import Task
from warchain.strategies.best_play import _HABITS, habit_score
from warchain.strategies.choices import CHOICES, choosing_rules, explore_choices
from warchain.strategies.memory import MemoryPlayer

EXPECTED = [
    json.loads(row) for row in (TESTS / "expected/best_play.jsonl").read_text().splitlines()
]
SCORES = {"p1": 1, "p2": 0, "draw": Fraction(1, 2)}


@pytest.fixture(autouse=True)
def two_habits(request, monkeypatch):
    """Most of the time goes on the other habits, so only the tests that ask for them solve them."""
    if "every_habit" not in request.fixturenames:
        for option, habits in CHOICES.items():
            monkeypatch.setitem(_HABITS, option, habits)


@pytest.fixture
def every_habit():
    pass


@cache
def with_order(order, variant):
    return replace(variant, rules=Rules(variant.rules, pickup=(order, variant.rules.pickup[1])))


def play_with(order, state, variant):
    return play_round(state, with_order(order, variant), Stream(0))


@cache
def plain_solver(variant):
    """Gives twice the total score of states that P1 cannot tell apart, by trying each choice."""

    @cache
    def choices(states):
        """For each way that cards may be laid, where each order leads: points, or states."""
        by_cards_laid = defaultdict(list)
        for state in states:
            both = [play_with(order, state, variant) for order in ("high", "low")]
            by_cards_laid[tuple(both[0].stages)].append(both)
        return [list(map(onward, zip(*alike, strict=True))) for alike in by_cards_laid.values()]

    def onward(played):
        if played[0].outcome:
            return int(2 * SCORES[played[0].outcome]) * len(played)
        return tuple(each.after for each in played)

    @cache
    def points(states, rounds):
        if isinstance(states, int):
            return states
        if not rounds:
            return len(states)
        return sum(max(points(each, rounds - 1) for each in both) for both in choices(states))

    return points


def plain_best(states, variant):
    """The mean score of best play, if a game that outlasts 60 rounds is endless."""
    return Fraction(plain_solver(variant)(tuple(states), 60), 2 * len(states))


def every_order(hands):
    return [State(each) for each in product(*(set(permutations(hand)) for hand in hands))]


def against_p2(setup, **form):
    habit = setup.variant.rules.pickup[1]
    return warchain.reply(habit, **drawn.arguments(setup), **form)


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: f"{case['deck']} {case['habit']}")
def test_expected_scores(case):
    score = warchain.reply(case["habit"], case["deck"], case["flags"], exact=True).score
    assert score.low - 1e-10 < case["score"] < score.high + 1e-10


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("habit", "deck", "rules", "score"),
    [
        ("high", "3x4", "standard", 0.7031746032),
        ("high", "4x3", "standard", 0.7816531385),
        ("never", "3x4", "casual", 0.5217058541),
    ],
)
def test_twelve_cards(habit, deck, rules, score):
    result = warchain.reply(habit, deck, rules, exact=True)
    assert result.score.value == pytest.approx(score, abs=1e-10)


@examples(50)
@given(drawn.setups(False, 6, ["deck", "holding"]), drawn.seeds)
def test_best_play_is_the_plain_definition_s_and_memory_is_no_better(setup, seed):
    assume(not setup.variant.rules.one_pass and setup.deals <= 180)
    total = weights = 0
    for split, weight in setup.splits():
        total += weight * plain_best(every_order(split.hands), setup.variant)
        weights += weight
    assert against_p2(setup, exact=True).score.exact == total / weights

    deal = setup.draw_deal(Stream(seed))
    outcome = MemoryPlayer(setup.variant, games=1).play(deal, seed).outcome
    score = (SCORES | {"loop": Fraction(1, 2), "undecided": 0})[outcome]
    assert score <= plain_best([deal], setup.variant)


@examples(100)
@given(drawn.setups(True, 6, ["deck", "holding"]))
def test_with_no_choice_the_score_is_that_of_exact(setup):
    rules = setup.variant.rules
    assume(not rules.one_pass and not rules.shuffle_chance)
    odds = warchain.exact(**drawn.arguments(setup))
    option = "pickup" if rules.strategy[0] == "none" else "strategy"
    score = habit_score(setup, option, value_of(rules, option)[0], COMPILED)
    assert score.exact == odds.p1.exact + odds.tie.exact / 2


@pytest.mark.parametrize(("habit", "rules"), [("low", "standard"), ("strong-mean", "maskset")])
def test_each_habit_is_set_beside_best_play(habit, rules, every_habit):
    result = warchain.reply(habit, "3x2", exact=True)
    assert len(result.habits) > 2
    assert "scores more" not in str(result)
    for own, score in result.habits.items():
        odds = warchain.exact("3x2", rules, **{result.option: (own, habit)})
        assert score.exact == odds.p1.exact + odds.tie.exact / 2 <= result.score.exact
    assert list(result.habits.values()) == sorted(result.habits.values(), reverse=True)


@pytest.mark.parametrize("habit", ["high", "shuffled", "never"])
def test_bounds_hold_the_fraction(habit, monkeypatch):
    fraction = warchain.reply(habit, "3x2", "casual", exact=True).score.exact
    monkeypatch.setattr(limits, "DECISION_RATIONAL_EDGES", 0)
    bounded = warchain.reply(habit, "3x2", "casual", exact=True)
    assert bounded.score.low <= fraction <= bounded.score.high < bounded.score.low + 1e-9
    assert bounded.method == ("rational" if habit == "high" else "certified")


def test_a_habit_that_beats_both_choices_is_explained(every_habit):
    result = warchain.reply("low", "4,2", exact=True, face_down=0)
    assert result.habits["shuffled"] > result.score
    assert "shuffled scores more" in str(result)


def test_wide_bounds_are_refused_unless_they_leave_one_fraction(monkeypatch):
    fraction = warchain.reply("high", "3x2", exact=True).score.exact
    monkeypatch.setattr(limits, "DECISION_RATIONAL_EDGES", 0)
    monkeypatch.setattr("warchain.markov.decisions._LEAST_MARGIN", 1e-6)
    assert warchain.reply("high", "3x2", exact=True).score.exact == fraction
    with pytest.raises(warchain.LimitError, match="floats"):
        warchain.reply("shuffled", "3x2", exact=True)


def test_a_round_with_more_edges_than_there_is_room_for(monkeypatch):
    whole = warchain.reply("always", "3x2", exact=True)
    monkeypatch.setattr("warchain.strategies.choices._EDGES_A_CALL", 4)
    assert warchain.reply("always", "3x2", exact=True).score == whole.score


# On 6x1, `low` is the better habit, but loses only by never ending.
@pytest.mark.parametrize(("deck", "usual"), [("2,2,3", None), ("6x1", "high")])
def test_surprising_positions_score_what_they_say(deck, usual):
    result = warchain.reply("high", deck, exact=True)
    variant = result.question.variant

    def orders_of(text):
        parts = [part.strip("{}").split() for part in re.findall(r"{.*?}|\S+", text)]
        packets = (set(permutations(variant.read(part))) for part in parts)
        return [sum(hand, ()) for hand in product(*packets)]

    assert len(result.surprises) == 3
    for surprise in result.surprises:
        assert surprise.usual.name == (usual or max("high", "low", key=result.habits.get))
        assert surprise.usual.score < surprise.best.score
        for choice in surprise.usual, surprise.best:
            states = list(map(State, product(*map(orders_of, choice.position.split("/")))))
            assert choice.score.exact == plain_best(states, variant)


def storm_model(game):
    """In Storm's DRN. A state's reward is its score, so the mean in the long run is the game's."""
    process = game.process
    rows = defaultdict(Counter)
    for action, target, entry in zip(
        process.actions, process.targets, process.entries, strict=True
    ):
        rows[action][target] += process.weights[entry]
    states = [[] for _ in range(process.size)]
    for action, owner in enumerate(process.owners):
        states[owner].append(rows[action])
    states[:3] = [[{state: 1}] for state in range(3)]
    deals = sum(game.starts.values())
    states.append([{state: Fraction(weight, deals) for state, weight in game.starts.items()}])
    yield "@type: MDP\n@parameters\n\n@reward_models\nscore"
    yield f"@nr_states\n{len(states)}\n@nr_choices\n{sum(map(len, states))}\n@model"
    for state, actions in enumerate(states):
        reward = {0: "1", 1: "0"}.get(state, "1/2")
        yield f"state {state} [{reward}]" + (" init" if state == process.size else "")
        for number, row in enumerate(actions):
            yield f"\taction {number} [0]"
            yield from (f"\t\t{target} : {chance}" for target, chance in sorted(row.items()))


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("deck", "option", "habit", "rules"),
    [
        ("4x2", "pickup", "high", "standard"),
        ("3x2", "pickup", "shuffled", "standard"),
        ("3x2", "strategy", "strong-mean", "casual"),
    ],
)
def test_storm_finds_the_same_optimum(deck, option, habit, rules, tmp_path):
    stormpy = pytest.importorskip("stormpy")
    setup = set_up(deck, rules, **{option: habit})
    game = explore_choices(setup, choosing_rules(setup.variant, option), COMPILED)
    path = tmp_path / "war.drn"
    path.write_text("\n".join(storm_model(game)) + "\n")
    model = stormpy.build_model_from_drn[stormpy.Rational](str(path))
    values = stormpy.model_checking(model, stormpy.parse_property('R{"score"}max=? [LRA]'))
    (initial,) = model.initial_states
    best = warchain.reply(habit, deck, rules, exact=True).score
    assert Fraction(str(values.get_value(initial))) == best.exact


def laid_places(deal, orders, variant):
    """After each round, the places in the deal of the cards that have not yet been laid."""
    unlaid = [list(range(len(hand))) for hand in deal.hands]
    state = deal
    for order in orders:
        played = play_with(order, state, variant)
        for seat, hand in enumerate(state.hands):
            count = sum(len(stage[seat].down + stage[seat].up) for stage in played.stages)
            if variant.rules.fault == "won-on-top":
                count = max(count - (len(hand) - len(unlaid[seat])), 0)
            unlaid[seat] = unlaid[seat][count:]
        yield list(unlaid)
        state = played.after


@pytest.mark.parametrize("rules", ["--pickup high", "--discard reversed", "--fault won-on-top"])
@pytest.mark.parametrize("hand_size", [7, 12])
def test_the_player_never_peeks(rules, hand_size):
    setup = set_up("6x4", rules, hand_size=hand_size)
    player = MemoryPlayer(setup.variant, games=100)
    reordered = 0
    for seed in range(4):
        deal = setup.draw_deal(Stream(seed))
        orders = player.play(deal, seed).orders
        for rounds, unlaid in enumerate(laid_places(deal, orders[:30], setup.variant), 1):
            other = State(
                tuple(
                    hand[: len(hand) - len(places)] + tuple(hand[at] for at in reversed(places))
                    for hand, places in zip(deal.hands, unlaid, strict=True)
                )
            )
            if other != deal:
                reordered += 1
                assert player.play(other, seed).orders[:rounds] == orders[:rounds]
    assert reordered > 10


def test_a_win_that_fails_on_replay_is_caught(monkeypatch):
    monkeypatch.setattr(MemoryPlayer, "_plan", lambda self, known, seed: (True, ["low"]))
    with pytest.raises(ArithmeticError):
        warchain.reply("high", memory=True, games=1, rng=1)


def test_memory_lies_between_the_best_habit_and_best_play():
    solved = warchain.reply("high", "4x2", exact=True)
    sampled = warchain.reply("high", "4x2", memory=True, games=600, rng=1)
    assert solved.habits["high"] < sampled.score.low < solved.score
    counts = sampled.counts
    assert sum(counts.values()) == sampled.games == 600
    assert sampled.score.value == pytest.approx(
        (counts["p1"] + counts["draw"] / 2 + counts["loop"] / 2) / 600
    )


@pytest.mark.slow
@pytest.mark.parametrize(("habit", "least"), [("high", 0.98), ("p1", 0.995)])
def test_memory_on_the_full_deck(habit, least):
    result = warchain.reply(habit, memory=True, rng=1)
    assert result.games == 2000
    assert result.score >= least


@pytest.mark.parametrize(
    ("habit", "form"),
    [
        ("p1", {"exact": True, "deck": "2x2"}),
        ("never", {"exact": True, "deck": "2,2,1", "rules": "casual"}),
        ("high", {"memory": True, "deck": "4x2", "games": 6, "rng": 1}),
    ],
)
def test_uncompiled_answers_are_the_same(habit, form):
    compiled = warchain.reply(habit, **form)
    with uncompiled():
        assert warchain.reply(habit, **form) == compiled


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("high --exact", 3),
        ("--exact", 3),
        ("3 --exact --deck 5x4 --rules casual", 3),
        ("weights:1:2:3:4:5 --exact --deck 5x4", 3),
        ("low --exact --deck 1x100", 3),
        ("p2 --exact --deck 5x4 --holding '5 5' --hand-size 8 --discard reversed", 3),
        ("high --exact --deck 3x2 --shuffle-chance 0.1", 2),
        ("shuffled --memory", 2),
        ("never --memory", 2),
        ("low --memory --discard shuffled", 2),
        ("high", 2),
    ],
)
def test_refusals_name_commands_that_work(line, code, capsys, monkeypatch):
    monkeypatch.setattr(limits, "MEMORY_GAMES", 2)
    assert run(["reply", *shlex.split(line)]) == code
    solve, sample = re.findall(r"`warchain (.*?)`", capsys.readouterr().err)
    assert run(shlex.split(solve)) == run(shlex.split(sample)) == 0


def test_advice_keeps_a_deck_that_can_be_solved():
    with pytest.raises(warchain.InputError, match="shuffled --exact --deck 2x3 --hand-size 2`"):
        warchain.reply("shuffled", "2x3", memory=True, hand_size=2)


@pytest.mark.parametrize(
    ("line", "flag"),
    [
        ("high --exact --jobs 2", "--jobs"),
        ("high --memory --games 1 --jobs 2", "--jobs"),
        ("high --exact --seed 1", "--seed"),
        ("high --exact --pickup low", "--pickup"),
        ("never --exact --strategy always", "--strategy"),
        ("high --exact --jobs 1 --pickup high --rules casual", None),
        ("never --exact --pickup low", None),
    ],
)
def test_a_flag_without_effect_is_named(line, flag, capsys):
    assert run(["reply", "--deck", "2x2", *line.split()]) == 0
    said = capsys.readouterr().err
    assert flag in said if flag else not said


@pytest.mark.parametrize(
    ("line", "advice"),
    [("--exact", "try a smaller --deck."), ("--memory --games 1", "try fewer --games.")],
)
def test_a_long_run_names_only_flags_that_it_takes(line, advice, monkeypatch):
    reporters, notices = [], []
    monkeypatch.setattr(
        "warchain.cli.main.Reporter",
        lambda *given, **named: reporters.append(Reporter(*given, **named)) or reporters[0],
    )
    monkeypatch.setattr(Task, "__call__", lambda *_: notices.append(reporters[0].notice(60)))
    assert run(f"reply high --deck 2x2 {line}".split()) == 0
    assert advice in notices[0]


def test_a_game_that_outgrows_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "DECISION_EDGES", 1000)
    with pytest.raises(warchain.LimitError, match="--memory"):
        warchain.reply("high", "4x2", exact=True)


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("high --exact --memory", "--memory"),
        ("high --exact --deck 2x2 --games 5", "--games"),
        ("high --memory --confirm 5", "--confirm"),
        ("high --memory --games 0", "games"),
        ("high --memory --one-pass", "--one-pass"),
        ("high --memory --shuffle-hands", "--shuffle-hands"),
        ("high --memory --players 3", "--players"),
        ("high --memory --cap 10", "--cap"),
        ("--exact --deck 2x2 --strategy always", "--strategy"),
        ("hihg --memory", "'high'"),
    ],
)
def test_bad_input(line, word, capsys):
    assert run(["reply", *line.split()]) == 2
    assert word in capsys.readouterr().err


@pytest.mark.parametrize("form", ["--exact", "--memory"])
def test_more_players_in_a_rules_file_are_refused(form, tmp_path, capsys):
    path = tmp_path / "three.toml"
    path.write_text('players = 3\ndeck = "3x2"\n')
    assert run(["reply", "high", form, "--rules", str(path)]) == 2
    assert "3 players" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "flags"),
    [("reply-exact-1.json", "--exact"), ("reply-memory-1.json", "--memory --games 20 --seed 1")],
)
def test_formats(name, flags, capsys, every_habit):
    assert run(f"reply high --deck 3x2 --json {flags}".split()) == 0
    check_kept(json.loads((FORMATS / name).read_text()), json.loads(capsys.readouterr().out))

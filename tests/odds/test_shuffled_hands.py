"""The rule `--shuffle-hands` from end to end. test_shuffled_operator.py tests its solver."""

import random
import shlex
from fractions import Fraction

import drawn
import pytest
from drawn import examples
from hypothesis import given
from hypothesis import strategies as st

import warchain
from warchain import InputError, LimitError, Rules, limits
from warchain.cli.main import run
from warchain.engine.playing.play import play_compiled
from warchain.game.setup import set_up
from warchain.game.whole_game import play_out
from warchain.odds import by_splits

SHUFFLED = "--shuffle-hands"


def figures(result):
    by_top = [odds for odds in result.by_top_cards if odds]
    overall = [result.p1, result.p2, result.draw, result.loop, result.tie, result.mean_rounds]
    return overall + [each for odds in by_top for each in (odds.share, odds.p1, odds.draw)]


def test_a_game_worked_out_on_paper():
    # From 1 3 / 2, P1 wins at once or is left with 3 / 1 2. That leads back, or to 2 3 / 1.
    result = warchain.exact(rules=SHUFFLED, deal="1 3 / 2")
    assert (result.p1.exact, result.mean_rounds.exact) == (1, Fraction(7, 3))


@examples(150)
@given(drawn.setups(True, 24, ["deal"]), drawn.seeds, st.sampled_from([7, 400]))
def test_the_kernels_draw_the_same_cards(setup, seed, budget):
    rules = Rules(setup.variant.rules, shuffle_hands=True, discard="none", strategy="none")
    setup = set_up(None, rules, setup.deal)
    plain = play_out(setup.start, setup.variant, seed, budget)
    assert play_compiled(setup, seed, budget) == plain


def test_no_order_has_an_effect():
    def rounds(deal, flags):
        game = warchain.play(deal, f"{SHUFFLED} {flags}", seed=5)
        return [(each.stages, each.after) for each in game.trace()]

    usual = rounds("1 2 3 3 4 / 1 2 2 4 4", "")
    for flags in ("--pickup shuffled,low", "--shuffle-chance 1/2", "--fault won-on-top"):
        assert rounds("4 3 1 3 2 / 2 4 1 4 2", flags) == usual
        assert Rules(f"{SHUFFLED} {flags}").describe() == Rules(SHUFFLED).describe()


def test_a_sampled_game_can_be_played_again():
    sample = warchain.simulate("24", SHUFFLED, games=300, seed=1)
    again = warchain.play(sample.longest_deal, SHUFFLED, seed=sample.longest_seed)
    assert again.rounds == sample.longest


@pytest.mark.parametrize("fair", [True, False])
def test_validate_tests_who_is_dealt_what_and_not_the_order(tmp_path, fair):
    cards, rng, lines = [1, 2, 3] * 2, random.Random(1), ["p1_hand,p2_hand,winner"]
    for seed in range(1500):
        rng.shuffle(cards)
        if not fair and cards[0] == 1 and cards[3] == 2:
            cards[0], cards[3] = 2, 1
        p1, p2 = (" ".join(map(str, sorted(hand))) for hand in (cards[:3], cards[3:]))
        lines.append(f"{p1},{p2},{warchain.play(f'{p1} / {p2}', SHUFFLED, seed=seed).outcome}")
    (tmp_path / "games.csv").write_text("\n".join(lines))
    report = warchain.validate(tmp_path / "games.csv", deck="3x2", rules=SHUFFLED, seed=1)
    assert [check.passed for check in report.checks if "shuffle" in check.name] == [fair]


@pytest.mark.parametrize("flags", ["--discard reversed", "--strategy never", "--rules maskset"])
def test_piles_are_refused(flags):
    with pytest.raises(InputError, match="pile"):
        Rules(f"{flags} {SHUFFLED}")


@pytest.mark.parametrize(
    "question",
    [
        {"deck": "3x3+2", "face_down": 3, "short": "last-card"},
        {"deck": "3x3", "short": "draw", "hand_size": 3, "fault": "won-on-top"},
        {"deck": "12", "holding": "A A Q", "hand_size": 5, "pickup": "high"},
        {"deck": "12", "holding": "A A Q", "ace_low": True, "face_down": 0},
        {"deck": "3x2", "suits_ranked": True},
        {"deal": "3 1 1 / 2 2 1 lost 4 3"},
    ],
    ids=str,
)
def test_the_solver_bounds_the_stored_chains_fractions(question, monkeypatch):
    stored = warchain.exact(rules=SHUFFLED, **question)
    monkeypatch.setattr(limits, "SMALL_SPLIT_WAYS", 0)
    solved = warchain.exact(rules=SHUFFLED, **question)
    assert (stored.method, solved.method) == ("rational", "certified")
    assert [*map(bool, stored.by_top_cards)] == [*map(bool, solved.by_top_cards)]
    for truth, bounds in zip(figures(stored), figures(solved), strict=True):
        assert bounds.low <= truth.exact <= bounds.high
    assert "proved bounds" in solved.details()


@pytest.mark.parametrize(
    "flags",
    [
        "--short shrink",
        "--short reuse",
        "--both-short draw",
        "--both-short p1",
        "--fault war-cards-lost",
        "--fault face-down-lost",
        "--fault tied-cards-lost",
        "--fault draw-to-p2",
        "--fault stops-at-one-card",
        "--low-beats-high",
        "--on-tie return",
        "--on-tie discard",
        "--on-tie p1",
    ],
)
def test_other_rules_never_reach_the_solver(flags, monkeypatch):
    monkeypatch.setattr(limits, "SMALL_SPLIT_WAYS", 0)
    assert warchain.exact("3x2", f"{SHUFFLED} {flags}").method == "rational"


def test_one_solution_answers_every_dealing(monkeypatch):
    warchain.exact("20", SHUFFLED)
    monkeypatch.setattr(by_splits, "solve", None)
    assert warchain.exact("20", SHUFFLED, holding="A A A A").p1 > 0.5
    with pytest.raises(TypeError):
        warchain.exact("20", SHUFFLED, face_down=2)


@pytest.mark.parametrize(
    ("question", "cause", "largest"),
    [
        ({}, "1,220,703,125 ways", "40"),
        ({"deck": "40+2"}, "ways", "36+2"),
        ({"deck": "32", "low_beats_high": True, "holding": "A"}, "--low-beats-high", "16"),
        ({"deck": "24", "cap": 100}, "--cap", "16"),
        ({"deck": "24", "wars": True}, "--wars", "16"),
        ({"deck": "24", "lengths": 5}, "--lengths", "16"),
        ({"deck": "100,100"}, "104 cards", "40"),
    ],
)
def test_a_refusal_says_what_works(question, cause, largest, monkeypatch, capsys):
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 8e9}))
    with pytest.raises(LimitError) as refusal:
        warchain.exact(rules=SHUFFLED, **question)
    why, advice = str(refusal.value).split("\n")
    assert cause in why
    assert f"--deck {largest}." in advice
    _, *command = shlex.split(advice.split("`")[1])
    assert run([*command, "--games", "2", "--max-rounds", "5"]) == 0
    assert "hands shuffled" in " ".join(capsys.readouterr().out.split())


def test_too_little_memory_is_refused(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 1e9}))
    with pytest.raises(LimitError, match=r"1.0 GB is free.\n.*--deck 36\."):
        warchain.exact("40", SHUFFLED)


def test_the_textbook_chain_has_a_state_for_each_split():
    question = {"deck": "3x2", "rules": SHUFFLED, "holding": "3", "hand_size": 3}
    chain, solved = warchain.chain(**question), warchain.exact(**question)
    assert len(chain.states) <= 3**3 - 2
    assert (chain.p1, chain.draw, chain.mean_rounds) == (solved.p1, solved.draw, solved.mean_rounds)


@pytest.mark.parametrize(
    ("deck", "flags", "names"),
    [
        (32, "", "7 8 9 T J Q K A"),
        ("36", "", "6 7 8 9 T J Q K A"),
        ("8+2", "", "K A *"),
        ("12", "--ace-low", "A Q K"),
    ],
)
def test_a_deck_by_its_size_has_the_usual_names(deck, flags, names):
    variant = set_up(deck, flags or "standard").variant
    assert (" ".join(variant.names), str(variant.deck)) == (names, str(deck))


def test_a_deck_by_its_size_plays_as_any_other():
    assert warchain.Deck("52+2") == warchain.Deck("13x4+2")
    assert [each.counts for each in warchain.sweep("8..12", one_pass=True)] == [
        warchain.exact(deck, one_pass=True).counts for deck in ("2x4", "3x4")
    ]

"""The two faults that change rounds without a war, against paper and a simulator of a few lines."""

from collections import Counter
from functools import cache
from itertools import permutations

import pytest

import warchain
from warchain import InputError, Rules
from warchain.engine.playing.trace import trace_lines

ON_TOP, AT_ONE = "--fault won-on-top", "--fault stops-at-one-card"
FAULTS = ["won-on-top", "stops-at-one-card"]


@pytest.mark.parametrize(
    ("deal", "flags", "states", "outcome"),
    [
        ("5 3 / 2 4", ON_TOP, ["5 2 3 / 4", "5 4 2 3 /"], "p1"),
        ("5 3 / 2 4", f"{ON_TOP} --pickup p2", ["2 5 3 / 4", "5 3 / 4 2", "4 5 3 / 2"], "p1"),
        ("5 2 9 7 / 5 3 4 6", ON_TOP, ["5 5 2 3 9 4 7 / 6", "5 2 3 9 4 7 / 5 6"], "p1"),
        ("3 2 / 3 1", f"{ON_TOP} --on-tie return", ["3 2 / 3 1"], "loop"),
        ("5 3 / 2 4", f"{ON_TOP} --discard reversed", ["3 | 5 2 / 4", "2 5 / 4 3"], "loop"),
        ("5 3 / 2 9", AT_ONE, ["3 5 2 / 9"], "p1"),
        ("9 / 2 3 4", AT_ONE, ["9 2 / 3 4", "2 9 3 / 4"], "p1"),  # one card dealt is no loss
        ("2 9 / 3 4 5", AT_ONE, ["9 / 4 5 2 3"], "p2"),
        ("5 2 9 / 5 3 4 8", AT_ONE, ["5 5 2 3 9 4 / 8"], "p1"),
        ("3 2 / 3 1", f"{AT_ONE} --on-tie discard", ["2 / 1 lost 3 3"], "draw"),
        ("3 2 / 3", f"{AT_ONE} --on-tie discard", ["2 / lost 3 3"], "draw"),
        ("3 / 3 1", f"{AT_ONE} --on-tie return", ["3 / 1 3"], "p2"),
        ("3 1 / 3", AT_ONE, ["1 /"], "p1"),  # an unfinished war ends as it always does
        ("2 9 / 3 4", f"{AT_ONE} --one-pass", ["9 / 4 | 2 3"], "p2"),
        ("9 2 2 / 3 4 5 6", f"{AT_ONE} --one-pass", ["2 2 | 9 3 / 4 5 6"], "p2"),
    ],
)
def test_games_worked_on_paper(deal, flags, states, outcome):
    game = warchain.play(deal, flags)
    assert [" ".join(each.after.split()) for each in game.trace()][: len(states)] == states
    assert game.outcome == outcome


def one_round(p1, p2, fault):
    """With no card face down: an outcome, or the hands for each order of the pot, as laid first."""
    pot = ()
    while not pot or pot[-2] == pot[-1]:
        if not (p1 and p2):
            return "p1" if p1 else "p2" if p2 else "draw"
        pot, p1, p2 = (*pot, p1[0], p2[0]), p1[1:], p2[1:]
    p1_wins = pot[-2] > pot[-1]
    if len(p2 if p1_wins else p1) <= (fault == "stops-at-one-card"):
        return "p1" if p1_wins else "p2"
    hand = p1 if p1_wins else p2
    hands = (won + hand if fault == "won-on-top" else hand + won for won in permutations(pot))
    return [(new, p2) if p1_wins else (p1, new) for new in hands]


def deals(cards):
    return [(deal[: len(cards) // 2], deal[len(cards) // 2 :]) for deal in {*permutations(cards)}]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_census_agrees_with_a_separate_simulator(fault):
    outcomes, rounds = Counter(), 0
    for state in deals((1, 1, 2, 2, 3, 4)):
        seen = set()
        while not (isinstance(state, str) or state in seen):
            seen.add(state)
            after = one_round(*state, fault)
            state = after if isinstance(after, str) else after[0]
        outcomes[state if isinstance(state, str) else "loop"] += 1
        rounds += len(seen) * isinstance(state, str)
    found = warchain.exact("2,2,1,1", face_down=0, fault=fault)
    assert +Counter(found.counts) == outcomes
    assert found.mean_rounds.exact * (outcomes.total() - outcomes["loop"]) == rounds


@pytest.mark.parametrize("fault", FAULTS)
def test_a_chain_and_a_sample_agree_with_a_separate_simulator(fault):
    successors = cache(lambda state: Counter(one_round(*state, fault)))
    starts = deals((1, 1, 2, 2, 3))
    going, ended, mean = Counter(dict.fromkeys(starts, 1 / len(starts))), Counter(), 0
    while going.total() > 1e-12:
        mean += going.total()
        going, before = Counter(), going
        for state, share in before.items():
            if isinstance(outcome := one_round(*state, fault), str):
                ended[outcome] += share
                continue
            for after, ways in successors(state).items():
                going[after] += share * ways / successors(state).total()
    # The odd card is P2's here.
    asked = {"deck": "2,2,1", "hand_size": 2, "face_down": 0, "pickup": "shuffled", "fault": fault}
    exact, sample = warchain.exact(**asked), warchain.simulate(**asked, games=50_000, rng=1)
    for name, expected in {"p1": ended["p1"], "p2": ended["p2"], "mean_rounds": mean}.items():
        assert getattr(exact, name).value == pytest.approx(expected)
        assert getattr(sample, name).value == pytest.approx(expected, rel=0.02)


def test_a_witness_leads_to_its_closed_class_though_won_cards_are_drawn_first():
    rules = f"{ON_TOP} --pickup shuffled --on-tie return"
    classes = warchain.exact("2,1,2,1", rules).closed_classes
    (stuck,) = (each for each in classes if str(each.state) == "1 3 / 1 3 4 2")
    reached = warchain.exact(rules=rules, deal=stuck.witness).closed_classes
    assert stuck.state in [each.state for each in reached]


def test_a_pile_keeps_won_cards_off_the_top():
    rules = Rules("maskset")
    one, other = (
        warchain.simulate("4x4", rules, fault=f, games=200, rng=1) for f in ("none", FAULTS[0])
    )
    assert (one.counts, one.lengths) == (other.counts, other.lengths)
    assert one.rules.describe() == other.rules.describe()


def test_the_words_do_not_contradict_the_fault():
    assert "under the hand" not in Rules(ON_TOP, on_tie="p1").describe()
    assert "one card or none" in Rules(AT_ONE, suits_ranked=True).describe()
    assert "<- down to one card" in "".join(trace_lines(warchain.play("5 3 / 2 9", AT_ONE)))
    assert "3 cards to P1 and 1 to P2" in warchain.explain("5 3 / 2 9", AT_ONE).course.last_round


@pytest.mark.parametrize("fault", FAULTS)
def test_backward_play_refuses_by_name(fault):
    with pytest.raises(InputError, match=f"cannot play --fault {fault}"):
        warchain.predecessors("1 2 / 3", fault=fault)

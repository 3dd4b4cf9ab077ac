"""Users' own strategies, and the face-down cards lost, against the plain definition."""

import shlex
from itertools import islice

import drawn
import numpy as np
import pytest
from drawn import examples
from hypothesis import assume, given
from stored import FORMATS

import warchain
from warchain import InputError, Rules
from warchain.engine.batches import BatchPlayer, deal
from warchain.engine.encode import decode_state
from warchain.engine.endings import COUNTS, LOSSES
from warchain.engine.layout import LOOP
from warchain.game.chance import Stream
from warchain.game.player import Player
from warchain.game.round import OUTCOMES
from warchain.game.setup import set_up
from warchain.game.whole_game import face_down_lost, rounds_of


def check_losses(setup, seed, games):
    variant, halt = setup.variant, np.zeros(1, np.uint8)
    dealt = deal(setup, seed, range(games))
    batch = BatchPlayer(variant, 600, LOSSES).play(*dealt, halt)
    uncounted = BatchPlayer(variant, 600, COUNTS).play(*dealt, halt).endings
    assert batch.endings["outcome"].tolist() == uncounted["outcome"].tolist()
    for start, luck, ending, losses in zip(*dealt, batch.endings, batch.losses, strict=True):
        if ending["outcome"] < LOOP:
            rounds = list(islice(rounds_of(decode_state(start), variant, Stream(int(luck))), 600))
            assert (len(rounds), rounds[-1].outcome) == (ending[1], OUTCOMES[ending[0]])
            ranks = [[variant.ranks[card] for card in lost] for lost in face_down_lost(rounds)]
            assert losses.tolist() == [[len(each), sum(each)] for each in ranks]


@pytest.mark.parametrize("random", [False, True])
def test_kernels_count_the_plain_losses(random):
    @examples(60)
    @given(drawn.setups(random, 26, ["deck"]), drawn.seeds)
    def check(setup, seed):
        assume(not setup.variant.rules.one_pass)  # which tournaments refuse
        check_losses(setup, seed, 3)

    check()


@pytest.mark.parametrize(
    "rules", ["maskset", "--rules maskset --strategy 3,6", "--pickup high", "--pickup winner,low"]
)
def test_losses_when_games_reuse_their_places_in_flight(rules):
    check_losses(set_up("6x4", rules), 1, 40)


@pytest.mark.parametrize("pickup", ["high", "shuffled-packets"])
def test_a_certain_shuffle_overrides_the_pickup(pickup):
    check_losses(set_up("4x3", f"--pickup {pickup} --newest-first --shuffle-chance 1"), 0, 30)


def test_a_war_lost_by_running_short_loses_its_face_down_cards():
    setup = set_up(None, "standard", "2 4 3 / 2 1 3 1 1")
    p1, p2 = face_down_lost(rounds_of(setup.start, setup.variant, Stream(0)))
    assert (setup.variant.write(p1), p2) == (("4",), [])


@pytest.mark.parametrize(
    ("strategy", "hand", "pile", "merges"),
    [
        ("weights:0:1:4@1", [2, 0], [1], False),  # 2 - 1 is not above 1
        ("weights:0:1:4@0.99", [2, 0], [1], True),
        ("weights:4:1:0@-3.5", [1], [0], True),
        ("weights:4:1:0@-3", [1], [0], False),
    ],
)
def test_hand_minus_pile_must_pass_the_threshold(strategy, hand, pile, merges):
    player = Player(hand, pile)
    player.apply_strategy(strategy, 1, set_up("3x2", "standard").variant, Stream(0))
    assert (not player.pile) == merges


def test_the_ranks_as_weights_are_strong_mean():
    own, named = (
        warchain.simulate(rules=Rules("maskset", strategy=[each, 2]), games=2000, rng=1)
        for each in ({"weights": range(2, 15)}, 3)
    )
    assert (own.counts, own.lengths) == (named.counts, named.lengths)
    own, named = (warchain.exact("3x2", Rules(strategy=[each, 1])) for each in ("weights:1:2:3", 3))
    assert (own.p1, own.mean_rounds) == (named.p1, named.mean_rounds)


@pytest.mark.parametrize(
    "typed",
    [
        "weights:-1:0.5:1/3@0.25",
        "Weights = -1.0 1/2 2/6 @ .25",
        {"weights": [-1, 0.5, "1/3"], "threshold": 0.25},
        {"Weights": (np.int64(-1), np.float64(0.5), "1/3"), "threshold": "25e-2"},
    ],
)
def test_every_spelling_reads_back(typed):
    rules = Rules(strategy=typed)
    assert rules.flags == "--strategy weights:-1:0.5:1/3@0.25"
    assert Rules(rules.flags) == Rules(rules.to_dict()) == rules
    assert shlex.join(rules.flags.split()) == rules.flags  # a shell needs no quotes


def test_rules_file():
    rules = Rules(FORMATS / "rules-weights-1.toml")
    assert rules == Rules("maskset", strategy="weights:0:0:0:0:0:0:0:0:0:1:1:2:4.5@0.1,3")


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        ("weights:1:2", "each rank of deck 3x2: 3, not 2"),
        ("weights:1,2,3", "commas"),
        ("weights:1::3", "must be a number"),
        ("weights:1:2:nan", "must be a number"),
        ("weights:1:2:1/0", "must be a number"),
        ("weights:1:2:3@", "must be a number"),
        ("weights", "no weights"),
        ({"weights": [0.1 + 0.2, 0, 1]}, "six decimals"),
        ({"weights": "123"}, "must be a list"),
        ({"weights": [1, 2, 3], "treshold": 1}, "did you mean 'threshold'"),
    ],
)
def test_bad_weights(strategy, message):
    with pytest.raises(InputError, match=message):
        warchain.simulate("3x2", {"strategy": strategy})


def test_the_largest_weights_do_not_overflow():
    huge, small = (
        warchain.simulate("2x500", f"--face-down 30 --strategy {each}", games=20, rng=1)
        for each in ("weights:-1e12:1e12@-1e12", "weights:-1:1@-1")
    )
    assert huge.lengths
    assert (huge.counts, huge.lengths) == (small.counts, small.lengths)

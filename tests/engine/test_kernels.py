"""The kernels against the plain definition, game for game, random draws included."""

import drawn
import numpy as np
import pytest
from drawn import examples
from hypothesis import given
from hypothesis import strategies as st

import warchain
from warchain.engine.encode import blank_games, encode_rules
from warchain.engine.fast.window_simd import TURNED
from warchain.engine.playing.play import play_compiled
from warchain.game.chance import Stream
from warchain.game.setup import set_up
from warchain.game.whole_game import play_out, rounds_of
from warchain.jobs.compiling.key_table import KeyTable, _hash


@pytest.mark.parametrize("random", [False, True])
@pytest.mark.parametrize(("cards", "count"), [(6, 300), (14, 400), (52, 80)])
def test_kernels_play_the_plain_game(random, cards, count):
    @examples(count)
    @given(drawn.setups(random, cards, ["deal"]), drawn.seeds, st.just(2500) | st.integers(1, 60))
    def check(setup, seed, budget):
        assert play_compiled(setup, seed, budget) == play_out(
            setup.start, setup.variant, seed, budget
        )

    check()


@pytest.mark.parametrize("deck", ["13x32", "256x2", "416x1", "500x2"])
@pytest.mark.parametrize("rules", ["standard", "maskset", "--face-down 400 --short reuse"])
def test_large_decks(deck, rules):
    variant = set_up(deck, rules).variant
    names = list(np.random.default_rng(1).permutation(variant.write(variant.cards)))
    setup = set_up(None, rules, warchain.Deal(names[::2], names[1::2]))
    assert play_compiled(setup, 7, 2500) == play_out(setup.start, setup.variant, 7, 2500)


@examples(20)
@given(st.integers(TURNED - 8, TURNED + 8), st.sampled_from([0, 1]), drawn.seeds)
def test_piles_are_turned_over_whether_or_not_they_fit_the_vectors(hand, face_down, seed):
    cards = [str(1 + card // 4) for card in range(2 * hand)]
    Stream(seed).shuffle(cards)
    rules = warchain.Rules(discard="reversed", face_down=face_down)
    setup = set_up(None, rules, warchain.Deal(cards[:hand], cards[hand:]))
    assert play_compiled(setup, 0, 1200) == play_out(setup.start, setup.variant, 0, 1200)


@examples(150)
@given(drawn.setups(False, 9, ["deal"]))
def test_a_loop_counts_just_when_it_closes_within_the_budget(setup):
    ending = play_out(setup.start, setup.variant, 0, 10**5)
    needed = ending.rounds or ending.entry + ending.period
    assert play_compiled(setup, 0, needed) == ending
    if needed > 1:
        assert play_compiled(setup, 0, needed - 1).outcome == "undecided"


def test_a_matching_hash_is_not_a_repeat():
    setup = set_up(None, "standard", "3 4 1 3 1 2 1 3 / 2 2 4 3 2 4 1 4")
    hands = [played.after.hands for played in rounds_of(setup.start, setup.variant, Stream(0))]
    hashes = [(p1[:1], p2[:1], len(p1)) for p1, p2 in hands]
    assert hashes[127] in hashes[128:]  # the kernel saves the state after round 128
    assert play_compiled(setup, 0, 1000).rounds == len(hands) == 216


def test_a_repeat_across_a_shuffle_is_not_a_loop():
    rules = warchain.Rules(pickup="winner", shuffle_chance="1/100000")
    assert warchain.play("1 3 5 / 2 4", rules, max_rounds=1000, rng=1).outcome == "undecided"
    assert warchain.play("1 3 5 / 2 4", rules, rng=1).outcome == "p1"


@given(st.lists(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1)))
def test_key_table_numbers_as_a_dict_does(batches):
    table, plain = KeyTable(2, np.uint16), {}
    for keys in batches:
        expected = [plain.setdefault(key, len(plain)) for key in keys]
        assert table.number(np.array(keys, np.uint16)).tolist() == expected
    assert list(map(tuple, table.keys.tolist())) == list(plain)


def test_key_table_tells_apart_keys_with_the_same_hash():
    words = np.random.default_rng(0).integers(0, 2**64, (300_000, 1), np.uint64)
    with np.errstate(over="ignore"):
        seen = {}
        pair = next([seen[h], w] for w in words if seen.setdefault(h := _hash(w), w) is not w)
    assert KeyTable(1, np.uint64).number(np.array(pair * 2)).tolist() == [0, 1, 0, 1]


def test_games_and_the_table_of_windows_start_a_line_of_the_cache():
    games, rules = blank_games(), encode_rules(set_up("3x4", "standard").variant)
    assert games.ctypes.data % 64 == games.itemsize % 64 == rules["orders"].ctypes.data % 64 == 0

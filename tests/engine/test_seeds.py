"""Seed 0 is as random as any other, and what a seed draws never changes."""

import pytest

import warchain
from warchain.engine.playing.play import play_compiled
from warchain.game.chance import Stream
from warchain.game.setup import set_up
from warchain.game.whole_game import play_out


def coins(seed):
    """The first 64 shuffles of a pair, as the bits of a number."""
    stream, word = Stream(seed), 0
    for _ in range(64):
        pair = [0, 1]
        stream.shuffle(pair)
        word = 2 * word + pair[0]
    return word


def test_seed_0_starts_with_fair_coins():
    assert 20 <= coins(0).bit_count() <= 44


@pytest.mark.parametrize("rules", ["casual", "--pickup shuffled-packets", "--shuffle-chance 1/2"])
@pytest.mark.parametrize("deck", ["13x4", "20x1"])
def test_the_kernels_play_seed_0_as_the_definition_does(deck, rules):
    setup = set_up(deck, rules)
    cards = list(setup.variant.cards)
    Stream(5).shuffle(cards)
    deal = warchain.Deal(setup.variant.write(cards[::2]), setup.variant.write(cards[1::2]))
    setup = set_up(None, rules, deal)
    assert play_compiled(setup, 0, 10**5) == play_out(setup.start, setup.variant, 0, 10**5)


def test_other_draws_are_those_of_the_first_release():
    assert [coins(seed) for seed in (1, 2**64 - 1)] == [13716958345534909790, 2857780079153119186]
    cards = list(range(8))
    Stream(0).shuffle(cards)
    assert cards == [4, 5, 1, 0, 6, 2, 3, 7]
    sample = warchain.simulate("3x4", "casual", games=20, rng=0)
    assert (sample.mean_rounds.value, sample.longest) == (7.8, 20)

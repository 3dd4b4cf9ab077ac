"""No shortcut changes a result: with all off, with each on alone, and with all on."""

from collections import Counter

import drawn
import pytest
from brute_force import SHORTCUTS, only_shortcuts
from drawn import examples
from hypothesis import assume, given

import warchain
from warchain import InputError, Rules, limits
from warchain.engine import shortcuts
from warchain.engine.encode import encode_rules
from warchain.game.options import OPTIONS
from warchain.game.setup import set_up
from warchain.odds.census import chunk

# These work only on top of others.
BUILT_ON = {
    shortcuts.SIMD_CENSUS.name: [shortcuts.WINDOWS, shortcuts.MERGING],
    shortcuts.DRAWN_WARS.name: [shortcuts.DRAWS],
    shortcuts.MIRRORING.name: [shortcuts.MERGING],
}
ALONE = [[each, *BUILT_ON.get(each.name, [])] for each in SHORTCUTS]


def check_all_agree(answer):
    with only_shortcuts():
        plain = answer()
    for kept in [*ALONE, SHORTCUTS]:
        with only_shortcuts(*kept):
            assert answer() == plain, [each.name for each in kept]


@examples(100)
@given(drawn.setups(True, 16) | drawn.setups(False, 10), drawn.seeds)
def test_samples(setup, seed):
    def answer():
        found = warchain.simulate(**drawn.arguments(setup), games=40, max_rounds=3000, rng=seed)
        return found.to_dict()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "FIRST_PROOF", 1)
        check_all_agree(answer)


@examples(100)
@given(drawn.setups(False, 10, ["deck", "deck", "holding"]))
def test_censuses_and_their_loops(setup):
    assume(setup.deals <= 3000)

    def answer():
        found = warchain.exact(**drawn.arguments(setup), method="census").to_dict()
        if deal := found.pop("longest_deal"):  # any of the longest will do
            assert warchain.play(deal, setup.variant.rules).rounds == found["longest"]
        rows = warchain.loops(**drawn.arguments(setup))
        return found, Counter((row.deal, row.entry, row.period, row.cycle) for row in rows)

    check_all_agree(answer)


@examples(50)
@given(drawn.setups(True, 5))
def test_chains(setup):
    def answer():
        found = warchain.exact(**drawn.arguments(setup), method="rational")
        return found.by_top_cards, found.mean_rounds, found.variance_rounds

    check_all_agree(answer)


@examples(40)
@given(drawn.setups(True, 5))
def test_chains_on_ordered_states(setup):
    def answer():
        return list(warchain.export(**drawn.arguments(setup)).graph().edges(data=True))

    with only_shortcuts():
        plain = answer()
    assert answer() == plain


def test_switching_off_reaches_the_kernels():
    def state(rules):
        setup = set_up("3x2", rules)
        record = encode_rules(setup.variant)[0]
        fields = record["windows"], record["battles"], not record["may_loop"]
        return any(fields), chunk.backend_for(setup).__name__

    assert (state("standard"), state("casual")[0]) == ((True, "SimdBackend"), True)
    with only_shortcuts():
        assert state("standard") == state("casual") == (False, "Backend")


@pytest.mark.parametrize("shortcut", SHORTCUTS, ids=lambda each: each.name)
def test_a_shortcut_lists_only_real_values(shortcut):
    for name, listed in shortcut.values.items():
        if listed != shortcuts.ANY:
            assert set(listed.split()) <= {*map(str, OPTIONS[name].values), "weights"}
        else:  # else it would take in a value that is added later
            assert all(not str(value)[0].islower() for value in OPTIONS[name].values)


def test_an_option_that_a_shortcut_does_not_list_is_refused_by_name(monkeypatch):
    monkeypatch.delitem(shortcuts.BACKWARD_PLAY.values, "layout")
    assert shortcuts.BACKWARD_PLAY.plays(Rules())
    for job in (
        lambda: warchain.predecessors("1 2 / 3", "--layout piles"),
        lambda: warchain.loops("3x2", "--layout piles", construct=True),
    ):
        with pytest.raises(InputError, match="cannot play --layout piles"):
            job()

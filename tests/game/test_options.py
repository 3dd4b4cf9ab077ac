"""Every value in the table of options is played, by the definition and by the general round."""

from itertools import combinations, islice

import numpy as np
import pytest
from brute_force import only_shortcuts

from warchain import InputError, Rules
from warchain.cli.main import run
from warchain.engine.batches import BatchPlayer, deal
from warchain.engine.encode import decode_state
from warchain.engine.endings import ENTRIES
from warchain.game.chance import Stream
from warchain.game.options import OPTIONS, split_flags
from warchain.game.round import OUTCOMES
from warchain.game.setup import set_up
from warchain.game.variant import Variant
from warchain.game.whole_game import play_out, rounds_of

# Rules under which an option has room to matter.
BASES = ["--face-down 2", "--face-down 2 --short reuse --pickup winner", "--on-tie discard"]
GO_ON = np.zeros(1, np.uint8)


def endings(name, value):
    """How some games end, once the two rounds are seen to agree on each."""
    found = [Variant.of_cards(["2C", "KC", "AC"], Rules({name: value})).names[0][0]]  # the lowest
    for base in BASES:
        for deck in ("3,3,3", "4x4"):
            setup = set_up(deck, Rules(base, **{name: value}))
            batch = BatchPlayer(setup.variant, 40, ENTRIES).play(*deal(setup, 1, range(25)), GO_ON)
            for key, seed, row in zip(batch.deals, batch.seeds, batch.endings, strict=True):
                plain = play_out(decode_state(key), setup.variant, int(seed), 40)
                assert plain.outcome == OUTCOMES[row["outcome"]]
                assert plain.period == row["period"] or plain.flips == row["flips"]
                found.append(plain)
    return found


@pytest.mark.parametrize("name", OPTIONS)
def test_each_value_makes_its_own_game_in_both_rounds(name):
    """A value that was named and never written would play as one of the others does."""
    with only_shortcuts():
        games = {value: endings(name, value) for value in OPTIONS[name].values}
    assert not [pair for pair in combinations(games, 2) if games[pair[0]] == games[pair[1]]]


@pytest.mark.parametrize("name", OPTIONS)
def test_rules_called_fixed_leave_nothing_to_chance(name):
    for value in OPTIONS[name].values:
        setup, stream = set_up("4x4", {name: value}), Stream(1)
        for key in deal(setup, 1, range(10))[0]:
            list(islice(rounds_of(decode_state(key), setup.variant, stream), 30))
        assert setup.variant.rules.random or not stream.events


def test_a_second_base_of_rules_is_refused(capsys):
    assert run(["play", "1 / 2", "--rules", "standard", "--rules=casual"]) == 2
    assert "given twice, as 'standard' and 'casual'" in capsys.readouterr().err
    for text in ("--rules casual --rules=bataille", "casual --rules bataille"):
        with pytest.raises(InputError, match="given twice"):
            Rules(text)
    assert Rules("--rules casual --rules casual") == Rules("casual")


@pytest.mark.parametrize("base", ["casual", "my war.toml", "'my war.toml'"])
def test_flags_may_follow_a_preset_or_a_file(base, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my war.toml").write_text('pickup = "shuffled"\nface-down = 3')
    assert Rules(f"{base} --face-down 2") == Rules(pickup="shuffled", face_down=2)


@pytest.mark.parametrize(
    ("typed", "path"),
    [
        (r"C:\Users\me\war.toml", r"C:\Users\me\war.toml"),
        (r'"\\server\my files\war.toml"', r"\\server\my files\war.toml"),
        (r"'C:\my files\war.toml'", r"C:\my files\war.toml"),
        (r"my\ war\'s.toml", "my war's.toml"),
    ],
)
def test_a_path_among_flags_keeps_its_backslashes(typed, path):
    assert split_flags(f"--rules {typed} --ace-low") == {"rules": path, "ace-low": True}

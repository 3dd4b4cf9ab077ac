"""What the chain diagram and the basins show, read back from their figures."""

import shlex
from itertools import combinations

import pytest
from matplotlib.patches import Circle

import warchain
from warchain.cli.main import run
from warchain.game.setup import set_up
from warchain.pictures.basins import draw_basins, drawable_chain
from warchain.pictures.canvas import new_figure
from warchain.pictures.chain import chain_figure


@pytest.mark.parametrize(
    "question",
    [
        {"deck": "2x2", "rules": "casual"},
        {"deck": "4x1", "rules": "--strategy strong-mean"},
        {"deal": "5 2 / 1 4 3", "rules": "--pickup winner"},
        {"deal": "1 / 1"},
    ],
    ids=str,
)
def test_diagram_has_every_state_and_transition(question):
    chain, figure = warchain.export(**question), chain_figure(warchain.chain(**question))
    figure.draw_without_rendering()
    (axes,) = figure.axes
    boxes = [text for text in axes.texts if " / " in text.get_text()]
    assert sorted(box.get_text().split(":  ")[-1] for box in boxes) == sorted(chain.labels[3:])
    assert len(axes.patches) == chain.transitions
    frames = [box.get_window_extent() for box in boxes]
    assert not any(a.overlaps(b) for a, b in combinations(frames, 2))


def test_plot_flag_draws_and_prints(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run(shlex.split("chain --deck 2x2 --plot chain.png")) == 0
    assert "fundamental matrix" in capsys.readouterr().out
    assert (tmp_path / "chain.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("deck", "rules"), [("2x4", "standard"), ("5x1", "--pickup winner"), ("3x2", "bataille")]
)
def test_basins_agree_with_the_census(deck, rules):
    axes, census = new_figure(6, 5).add_subplot(), warchain.exact(deck, rules)
    draw_basins(axes, drawable_chain(set_up(deck, rules)))
    deals = [int(text.get_text().split()[-2]) for text in axes.get_legend().get_texts()]
    assert deals == [count for count in census.counts.values() if count]
    assert sum(isinstance(patch, Circle) for patch in axes.patches) == census.cycles


@pytest.mark.parametrize(
    ("deck", "rules", "panels"),
    [("2x2", "standard", 3), ("3x4", "standard", 2), ("2x2", "casual", 2)],
)
def test_basins_need_few_deals_and_fixed_rules(deck, rules, panels):
    assert len(warchain.plot(warchain.exact(deck, rules)).axes) == panels

import re
import shlex
from xml.etree import ElementTree

import pytest
from explained import TESTS_OF_CAUSES, few_neighbours

import warchain
from warchain.cli.main import run

SIGNATURES = {"png": b"\x89PNG", "pdf": b"%PDF", "svg": b"<?xml"}


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("play '1 3 5 / 2 4' --pickup winner --trace", "png"),
        ("play '2 / 2'", "pdf"),
        ("play '1 2 3 / 3 1 2' --discard shuffled --seed 1", "svg"),
        ("exact --deck 2x4", "svg"),
        ("exact --deal '1 3 5 / 2 4' --pickup winner", "png"),
        ("exact --deck 3x2 --rules casual", "pdf"),
        ("exact --deck 2x2 --shuffle-chance p", "png"),
        ("simulate --games 300 --seed 1", "png"),
        ("simulate --games 1 --deck 2x1", "svg"),
        ("explain --deck 2x2 --games 50 --seed 1", "png"),
    ],
)
def test_plots(line, kind, tmp_path):
    file = tmp_path / f"picture.{kind}"
    with few_neighbours(*TESTS_OF_CAUSES, decks=True):
        assert run([*shlex.split(line), "--plot", str(file)]) == 0
    assert file.read_bytes().startswith(SIGNATURES[kind])
    if kind == "svg":
        assert len(ElementTree.parse(file).getroot()) > 0


def test_a_picture_shows_the_game():
    game = warchain.play("A K 2 / 3 4 5")
    hands, cards = warchain.plot(game).axes[:2]
    held = [3, *(len(this.after.split("/")[0].split()) for this in game.trace())]
    assert list(hands.lines[0].get_ydata())[: len(held)] == held
    assert cards.images[0].get_array()[:, 0].compressed().tolist() == [3, 2, 1, 5, 4, 0]


def test_a_picture_says_what_it_leaves_out_and_who_holds_what():
    result = warchain.exact("3x2", holding="1 2 3", lengths=3)
    figure, ended = warchain.plot(result), 1 - result.loop.value
    left_out = float(re.search(r"longest ([\d.]+)%", figure.axes[0].get_xlabel())[1])
    assert left_out == pytest.approx(100 * result.left_over.value / ended, abs=0.1)
    assert "1 2 3" in figure.get_suptitle()


def test_an_unknown_suffix_is_refused_before_the_work(tmp_path, capsys):
    assert run(["simulate", "--games", "1e15", "--plot", str(tmp_path / "x.gif")]) == 2
    assert ".png" in capsys.readouterr().err


def test_a_small_loop_has_its_ranks_in_the_cells_and_a_ring():
    _, cards, ring = warchain.plot(warchain.play("1 3 5 / 2 4", "--pickup winner")).axes[:3]
    dealt = [text.get_text() for text in cards.texts if text.get_position()[0] == 0]
    assert dealt == ["4", "2", "1", "3", "5"]  # from the bottom of P2's hand to that of P1's
    assert {"the deal", "1 3 5", "round 8", "3 5 2"} <= {text.get_text() for text in ring.texts}
    assert not warchain.plot(warchain.play(None, rng=3)).axes[1].texts

"""Exported chains, as networkx, scipy, Graphviz and Storm read them."""

import json
import re
import shlex
import shutil
import subprocess
from fractions import Fraction

import drawn
import networkx as nx
import numpy as np
import pytest
from brute_force import every_deal, successors
from drawn import examples
from hypothesis import assume, given
from scipy import sparse
from stored import FORMATS, check_kept

import warchain
from warchain import limits
from warchain.cli.main import run
from warchain.game.rules import draws_at_random
from warchain.game.state import State
from warchain.odds.chains.export import _TEXT_FORMATS

ENDINGS = ("p1", "p2", "draw")
SAMPLED = "--deck 2x2 --holding '1 2' --rules casual"


@examples(80)
@given(drawn.setups(True, 6))
def test_graph_equals_brute_force(setup):
    assume(setup.variant.deck.cards < 6 or len(setup.variant.names) < 4)
    graph = warchain.export(**drawn.arguments(setup)).graph()

    def label(node):
        return node if node in ENDINGS else str(setup.variant.deal(node))

    queue = every_deal(setup)
    if draws_at_random(setup.variant.rules):
        queue = [State(tuple(tuple(sorted(hand)) for hand in deal.hands)) for deal in queue]
    dealt = {node: share for node, share in graph.nodes(data="start") if share}
    assert dealt == {label(deal): Fraction(queue.count(deal), len(queue)) for deal in queue}
    seen = {*ENDINGS, *queue}
    while queue:
        state = queue.pop()
        expected = successors(state, setup.variant)
        found = {node: edge["probability"] for node, edge in graph[label(state)].items()}
        assert found == {label(node): p for node, p in expected.items()}
        queue += expected.keys() - seen
        seen |= expected.keys()
    assert len(graph) == len(seen)


@pytest.mark.parametrize("suffix", [".drn", ".prism"])
@pytest.mark.parametrize(
    "question",
    [
        {"deck": "3x2", "rules": "casual"},
        {"deck": "2x4"},
        {"deck": "4x1", "rules": "--strategy strong-mean"},
        {"deck": "3x2", "rules": "maskset", "holding": "1 3"},
        {"deck": "4x1", "rules": "--shuffle-chance 1/30000000001", "holding": "4"},
        {"deal": "1 3 5 / 2 4", "rules": "--pickup winner"},
    ],
    ids=str,
)
@pytest.mark.thorough
def test_storm_finds_the_same_fractions(question, suffix, tmp_path):
    stormpy = pytest.importorskip("stormpy")
    path = str(tmp_path / f"war{suffix}")
    warchain.export(path, **question)
    if suffix == ".drn":
        model = stormpy.build_model_from_drn[stormpy.Rational](path)
    else:
        model = stormpy.build_model[stormpy.Rational](stormpy.parse_prism_program(path))

    def storm(formula):
        values = stormpy.model_checking(model, stormpy.parse_property(formula))
        (initial,) = model.initial_states
        return Fraction(str(values.get_value(initial)))

    exact = warchain.exact(**question, method="rational")
    for ending in ENDINGS:
        assert storm(f'P=? [F "{ending}"]') == getattr(exact, ending).exact
    assert 1 - storm('P=? [F "end"]') == exact.loop.exact
    if not exact.loop.exact:
        assert storm('R{"rounds"}=? [F "end"]') == exact.mean_rounds.exact


def by_label(graph):
    return nx.relabel_nodes(graph, dict(graph.nodes(data="label")))


def test_both_versions_of_graphml_hold_the_same_chain():
    old, new = (by_label(nx.read_graphml(FORMATS / f"export-{n}.graphml")) for n in (1, 2))
    assert dict(old.nodes(data=True)) == dict(new.nodes(data=True))
    assert nx.to_dict_of_dicts(old) == nx.to_dict_of_dicts(new)


def test_networkx_reads_the_graphml(tmp_path):
    graph = warchain.export(tmp_path / "war.graphml", "2x2", "--discard shuffled").graph()
    read = nx.read_graphml(tmp_path / "war.graphml")
    assert all(re.fullmatch(r"[A-Za-z0-9]+", node) for node in read)  # XML name tokens
    read = by_label(read)
    assert (graph.graph | {"warchain_format": "2"}).items() <= read.graph.items()
    for node, data in graph.nodes(data=True):
        assert read.nodes[node] == data | {"label": node, "start": str(data["start"])}
    for *edge, data in graph.edges(data=True):
        assert read.edges[edge] == data | {"probability": str(data["probability"])}
    assert (len(read), read.size()) == (len(graph), graph.size())


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_reads_the_dot(tmp_path):
    graph = warchain.export(tmp_path / "war.dot", "2x2", "--discard shuffled").graph()
    done = subprocess.run(["dot", "-Tjson", tmp_path / "war.dot"], capture_output=True, check=True)
    read = json.loads(done.stdout)
    labels = [node["label"] for node in read["objects"]]
    edges = {(labels[e["tail"]], labels[e["head"]], e.get("label") or "1") for e in read["edges"]}
    assert edges == {(a, b, str(p)) for a, b, p in graph.edges(data="probability")}
    assert not done.stderr


def test_scipy_reads_the_matrix(tmp_path):
    path = tmp_path / "war.npz"
    result = warchain.export(path, "3x2", "casual")
    matrix = sparse.load_npz(path)
    with np.load(path) as arrays:
        labels, shares = tuple(arrays["labels"]), arrays["start"]
    assert labels == result.labels
    assert matrix.nnz == result.transitions + len(ENDINGS)
    for _ in range(1_000):
        shares = shares @ matrix
    exact = warchain.exact("3x2", "casual")
    assert shares[:3] == pytest.approx([getattr(exact, name).value for name in ENDINGS])


@pytest.mark.parametrize("suffix", [".graphml", ".dot", ".drn", ".prism", ".npz"])
def test_samples(suffix, tmp_path):
    version = 2 if suffix == ".graphml" else 1
    old, new = (folder / f"export-{version}{suffix}" for folder in (FORMATS, tmp_path))
    assert run(["export", str(new), *shlex.split(SAMPLED)]) == 0
    if suffix == ".npz":
        with np.load(old) as before, np.load(new) as after:
            assert all(np.array_equal(before[name], after[name]) for name in before)
    else:
        assert new.read_text() == old.read_text()


def test_json_sample(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run(shlex.split(f"export war.drn {SAMPLED} --json")) == 0
    sample = json.loads((FORMATS / "export-1.json").read_text())
    check_kept(sample, json.loads(capsys.readouterr().out))


def test_a_file_name_stays_text_in_a_notebook(tmp_path):
    assert "a&amp;b.dot" in warchain.export(tmp_path / "a&b.dot", "2x1")._repr_html_()


def test_an_interrupted_export_keeps_the_old_file(tmp_path, monkeypatch):
    def lines(result):
        yield "half"
        raise KeyboardInterrupt

    path = tmp_path / "war.drn"
    warchain.export(path, "2x1")
    old = path.read_text()
    monkeypatch.setitem(_TEXT_FORMATS, ".drn", lines)
    with pytest.raises(KeyboardInterrupt):
        warchain.export(path, "2x2")
    assert [file.read_text() for file in tmp_path.iterdir()] == [old]


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("export war.drn", 3, "9.2e49 deals"),
        ("export war.drn --deck 5x2 --rules casual", 3, "1,020,600 states"),
        ("export war.prism --deck 3x4 --rules casual", 3, ".npz and .drn take"),
        ("export war.txt --deck 2x2", 2, ".graphml"),
        ("export nowhere/war.dot --deck 2x2", 2, "no such file"),
        ("export --deck 2x2", 2, "FILE"),
    ],
)
def test_refusals(line, code, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run(shlex.split(line)) == code
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_war_with_too_many_orders_is_refused():
    with pytest.raises(warchain.LimitError, match="one round can go more than"):
        warchain.export(
            deal="1 2 3 4 5 6 7 / 1 8 9 T J Q K", rules="--face-down 4 --pickup shuffled"
        )


def test_more_cards_allow_fewer_states(monkeypatch):
    monkeypatch.setattr(limits, "ORDERED_CARDS", 40)
    with pytest.raises(warchain.LimitError, match="more than 8 states"):
        warchain.export(deal="1 3 5 / 2 4", rules="--pickup winner")


def test_file_must_be_a_path():
    with pytest.raises(warchain.InputError, match="file must be a path"):
        warchain.export(3)

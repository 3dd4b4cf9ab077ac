"""What commit 01cc3c0 offered still works. Things may be added, but none may go or change.

Only the public API and `run` are used, so that private modules are free to move.
"""

import argparse
import dataclasses
import inspect
import json
import shlex
import shutil
import zipfile
from importlib import import_module
from pathlib import Path

import pytest
from stored import check_kept

import warchain
from warchain.cli.main import run
from warchain.testing import assert_plays_war

TESTS = Path(__file__).parent
RELEASED = TESTS / "released"
PROTOCOLS = {"__float__", "__format__", "__getitem__", "__iter__", "__len__", "_repr_html_"}


def recorded(name):
    text = (RELEASED / name).read_text("utf-8")
    if name.endswith(".json"):
        return json.loads(text)
    return {case["command"]: case for case in map(json.loads, text.splitlines())}


API, KEYWORDS, FLAGS = map(recorded, ["api.json", "keywords.json", "flags.json"])
PRINTED, CHECKPOINTS = map(recorded, ["printed.jsonl", "checkpoints.jsonl"])


def parameters(function):
    """The kind and default of each, and its place if it can be passed by position."""
    found = {}
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind != each.VAR_KEYWORD:  # what it hides is in keywords.json
            found[each.name] = {
                "kind": each.kind.name,
                "place": None if each.kind == each.KEYWORD_ONLY else place,
                "default": None if each.default is each.empty else repr(each.default),
            }
    return found


def described(thing):
    if inspect.isfunction(thing) or inspect.ismethod(thing):
        return {"parameters": parameters(thing)}
    if not inspect.isclass(thing):
        return {}
    own = [base for base in thing.__mro__ if base.__module__ != "builtins"]
    names = {name for base in own for name in vars(base)}
    if dataclasses.is_dataclass(thing):
        names |= {field.name for field in dataclasses.fields(thing)}
    public = sorted(name for name in names if name[0] != "_" or name in PROTOCOLS)
    found = {
        "members": {name: described(getattr(thing, name, None)) for name in public},
        "bases": [base.__name__ for base in thing.__mro__ if base not in own],
    }
    if names & {"__init__", "__new__"}:
        found["parameters"] = parameters(thing)
    return found


def check_offered(old, new):
    assert ("parameters" in old) == ("parameters" in new), "callable before, or callable now"
    before, now = old.get("parameters", {}), new.get("parameters", {})
    for name, was in before.items():  # one that was required may have gained a default
        assert now[name] == was | {"default": was["default"] or now[name]["default"]}
    assert [name for name in now.keys() - before.keys() if now[name]["default"] is None] == []
    assert set(old.get("bases", ())) <= set(new.get("bases", ()))
    for name, member in old.get("members", {}).items():
        check_offered(member, new["members"][name])


@pytest.mark.parametrize("path", API)
def test_public_names(path):
    module, _, name = path.rpartition(".")
    assert name in import_module(module).__all__
    check_offered(API[path], described(getattr(import_module(module), name)))


@pytest.mark.parametrize("function", [warchain.validate, warchain.diagnose, assert_plays_war])
def test_keywords_for_a_simulator(function):
    """Keywords are checked before the rules, so bad rules end the call before any work."""
    first = [max] if function is assert_plays_war else []
    for name, value in KEYWORDS[function.__name__].items():
        with pytest.raises(warchain.InputError, match="nonsense"):
            function(*first, rules="nonsense", **{name: value})
    with pytest.raises(TypeError, match="unheard_of"):
        function(*first, rules="nonsense", unheard_of=None)


@pytest.mark.parametrize(("name", "value"), KEYWORDS["Rules"].items())
def test_keywords_for_rules(name, value):
    assert warchain.Rules(**{name: value}).to_dict()[name.replace("_", "-")] == value


def flags_of(command):
    """How many values each flag takes, from the parser that answers `--help`."""
    parsers = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(argparse.ArgumentParser, "print_help", lambda parser: parsers.append(parser))
        assert run([*command.split(), "--help"]) == 0
    return {
        flag: 1 if action.nargs is None else action.nargs
        for action in parsers[0]._actions
        for flag in action.option_strings
    }


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command):
    now = flags_of(command)
    assert {flag: now.get(flag) for flag in FLAGS[command]} == FLAGS[command]


def check_printed(case, capsys, *more):
    words = shlex.split(case["command"])
    assert run([*words, *more, "--json"]) == case["code"]
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    for old, new in zip(case["printed"], rows, strict=True):
        # A new rule option adds changes for `explain` to try, and candidates for `diagnose`.
        if words[0] == "explain" and "changes" in old:
            del new["changes"][len(old["changes"]) :]
        if words[0] == "diagnose":
            assert old.keys() <= new.keys()
            check_kept(old["candidates"][0], new["candidates"][0])
        else:
            check_kept(old, new)


@pytest.mark.parametrize("command", PRINTED)
def test_printed_json(command, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for word in shlex.split(command):
        if "-1." in word:
            shutil.copy(TESTS / "formats" / word, tmp_path)
    check_printed(PRINTED[command], capsys)


@pytest.mark.parametrize("command", CHECKPOINTS)
def test_half_finished_jobs_end_right(command, capsys, tmp_path):
    case = CHECKPOINTS[command]
    check_printed(case, capsys, "--checkpoint", shutil.copy(TESTS / case["file"], str(tmp_path)))


@pytest.mark.parametrize("command", CHECKPOINTS)
def test_half_finished_jobs_keep_their_work(command, capsys, tmp_path):
    """Starting anew would end right too, so one saved win changes sides, and that must show."""
    case, file = CHECKPOINTS[command], tmp_path / "job.ckpt"
    whole = case["printed"][0]["counts"]
    with zipfile.ZipFile(TESTS / case["file"]) as old, zipfile.ZipFile(file, "w") as new:
        head = json.loads(old.read("checkpoint.json"))
        tables = head["state"].get("dealt") or [head["state"]["counts"]]
        assert 0 < sum(map(sum, tables[0])) < sum(whole.values())
        for table in tables:
            row = next(row for row in table if row[1])
            row[0], row[1] = row[0] + 1, row[1] - 1
        for name in old.namelist():
            new.writestr(name, json.dumps(head) if name == "checkpoint.json" else old.read(name))
    assert run([*shlex.split(command), "--checkpoint", str(file), "--json"]) == 0
    counts = json.loads(capsys.readouterr().out)["counts"]
    assert counts == whole | {"p1": whole["p1"] + 1, "p2": whole["p2"] - 1}

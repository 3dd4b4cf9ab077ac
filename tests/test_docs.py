"""The commands shown in the manual print what it says. `...` stands for lines left out.

A block titled with a file's name is saved under it first, and `$ echo $?` gives an exit code.
"""

import doctest
import re
import shlex
import sys
from pathlib import Path

import pytest

from warchain.cli.main import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SESSIONS = [
    session
    for page in PAGES
    for session in re.findall(
        r"```console\n\$ warchain (.*?)\n(.*?)```", page.read_text("utf-8"), re.S
    )
]
FILES = [
    file
    for page in PAGES
    for file in re.findall(r'```\w+ title="(.+?)"\n(.*?)```', page.read_text("utf-8"), re.S)
]


@pytest.mark.parametrize(("line", "shown"), SESSIONS, ids=[line for line, _ in SESSIONS])
def test_command(line, shown, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES:
        (tmp_path / name).write_text(text, "utf-8")
    words = [word.replace("python ", f'"{sys.executable}" ') for word in shlex.split(line)]
    shown, _, code = shown.partition("$ echo $?\n")
    assert run(words) == int(code or 0)
    printed = capsys.readouterr().out
    assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / link).exists()

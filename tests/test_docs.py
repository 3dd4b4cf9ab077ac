"""The commands shown in the manual print what it says. `...` stands for lines left out.

A block titled with a file's name is saved under it first, and `$ echo $?` gives an exit code.
"""

import doctest
import re
import shlex
import sys
from pathlib import Path

import pytest

import warchain
from warchain.cli.main import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
GUIDES = ["README.md", "docs/odds.md", "docs/loops.md"]
OTHER_PAGES = sorted([*ROOT.glob("studies/**/*.md"), *ROOT.glob("data/**/*.md")])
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


@pytest.fixture
def run_beside_files(tmp_path, monkeypatch):
    """Runs a command line in a folder that has the files which the pages show."""
    monkeypatch.chdir(tmp_path)
    for name, text in FILES:
        (tmp_path / name).write_text(text, "utf-8")
    python = f'"{sys.executable}" '
    return lambda line: run([word.replace("python ", python) for word in shlex.split(line)])


@pytest.mark.parametrize(("line", "shown"), SESSIONS, ids=[line for line, _ in SESSIONS])
def test_command(line, shown, capsys, run_beside_files):
    shown, _, code = shown.partition("$ echo $?\n")
    assert run_beside_files(line) == int(code or 0)
    printed = capsys.readouterr().out
    assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed


@pytest.mark.thorough
@pytest.mark.parametrize("page", GUIDES)
def test_commands_shown_without_output_run(page, run_beside_files):
    text = (ROOT / page).read_text("utf-8")
    for line in re.findall(r"(?m)(?:^|\| `)warchain ([a-z]+ [-\"][^`\n]+|check .+)", text):
        # The README has `validate` and `diagnose` judge a faulty simulator's figures.
        expected = (0, 1) if line.startswith(("validate", "diagnose")) else (0,)
        # A smaller reference, since the full one takes half a minute.
        line += " --reference-games 100k" * line.startswith("validate --games")
        assert run_beside_files(line) in expected, line


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES + OTHER_PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for link, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / link if link else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_api_page_names_every_public_name():
    text = (ROOT / "docs" / "python.md").read_text("utf-8")
    assert [name for name in warchain.__all__ if not re.search(rf"[`.]{name}\b", text)] == []

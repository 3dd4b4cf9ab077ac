"""The guide's adapters, built and run by its own commands around a correct simulator that chats."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from stored import ROOT

from warchain.cli.main import run

GUIDE = (ROOT / "docs" / "validate.md").read_text("utf-8")
FILES = dict(re.findall(r'```\w+ title="(.+?)"\n(.*?)```', GUIDE, re.S))
COMMANDS = dict(re.findall(r'title="(\wdapter\.\w+)"\n.*?```\n\n```sh\n(.*?)```', GUIDE, re.S))

# One game in the syntax that the three languages share, with WORDS for what they do not.
PLAY = """{
    VAR rounds = 0;
    while (a.SIZE > 0 && b.SIZE > 0) {
        if (rounds == 1000) return RESULT(0, rounds);
        rounds++;
        CHAT;
        TABLE;
        VAR x = 0; VAR y = 0; VAR lay = 1;
        for (; x == y && a.SIZE >= lay && b.SIZE >= lay; lay = 2)
            for (VAR i = 0; i < lay; i++) { table.PUT(x = take(a)); table.PUT(y = take(b)); }
        if (x == y) break;
        while (table.SIZE > 0) (x > y ? a : b).PUT(take(table));
    }
    return RESULT(a.SIZE > b.SIZE ? 1 : a.SIZE < b.SIZE ? 2 : 0, rounds);
}"""
WORDS = "VAR", "SIZE", "PUT", "TABLE", "CHAT", "RESULT"
SIMULATORS = {
    "adapter.js": (
        "war.js",
        """const take = (hand) => hand.shift(), result = (winner, rounds) => ({ winner, rounds });
        exports.play = (a, b) => PLAY""",
        ("let", "length", "push", "let table = []", 'console.log("Round")', "result"),
    ),
    "Adapter.java": (
        "War.java",
        """import java.util.*;
        class War {
            int winner, rounds;
            War(int w, int r) { winner = w; rounds = r; }
            static int take(Queue<Integer> hand) { return hand.remove(); }
            static War play(Queue<Integer> a, Queue<Integer> b) PLAY
        }""",
        (
            "int",
            "size()",
            "add",
            "var table = new LinkedList<Integer>()",
            'System.out.println("Round")',
            "new War",
        ),
    ),
    "adapter.cpp": (
        "war.cpp",
        """#include <deque>
        #include <iostream>
        using Hand = std::deque<int>;
        struct Result { int winner, rounds; Result(int w, int r) : winner(w), rounds(r) {} };
        int take(Hand& hand) { int card = hand.front(); hand.pop_front(); return card; }
        Result play(Hand a, Hand b) PLAY
        int main() { return 0; }""",
        ("int", "size()", "push_back", "Hand table", 'std::cout << "Round"', "Result"),
    ),
}


@pytest.mark.thorough
@pytest.mark.parametrize("adapter", ["adapter.py", *SIMULATORS])
def test_adapter(adapter, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, "utf-8")
    if adapter in SIMULATORS:
        name, source, words = SIMULATORS[adapter]
        source = source.replace("PLAY", PLAY)
        for word, own in zip(WORDS, words, strict=True):
            source = source.replace(word, own)
        Path(name).write_text(source, "utf-8")
    *building, check = map(shlex.split, COMMANDS[adapter].splitlines())
    check = [word.replace("python ", f'"{sys.executable}" ') for word in check]
    tool = building[0][0] if building else shlex.split(check[3])[0]
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    for command in building:
        subprocess.run(command, check=True)
    assert run([*check[1:], "--seed", "1"]) == 0
    assert run([*check[1:], "--seed", "1", "--pickup", "p2"]) == 1

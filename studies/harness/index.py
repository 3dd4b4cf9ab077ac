"""The list of studies, and the page that gathers their answers and verdicts."""

import csv
import re
from collections import Counter
from pathlib import Path

from studies.harness.build import ROOT
from studies.harness.markdown import prose, replace_table
from studies.harness.verdicts import MEANINGS

LEADING = ("tie_rate", "loops")
OTHERS = ("card_worth", "eighteen_runs", "shuffling", "points", "counts")


def present() -> list[str]:
    return [name for name in LEADING + OTHERS if (ROOT / "studies" / name / "run.py").exists()]


def write_index(out: Path) -> None:
    leading, others, claims = [], [], [["Study", "Claim", "Verdict"]]
    for name in present():
        page = _newest(out, f"studies/{name}/README.md").read_text("utf-8")
        question = page.partition("\n")[0].removeprefix("# ")
        answer = re.findall(r"\*\*(.+?)\*\*", prose(page))[0]
        (leading if name in LEADING else others).append([f"[{question}]({name}/README.md)", answer])
        link = f"[{name}]({name}/README.md)"
        claims += [[link, row["claim"], row["verdict"]] for row in _verdicts(out, name)]
    tally = Counter(verdict for *_, verdict in claims[1:])
    meanings = [[verdict, meaning, tally[verdict]] for verdict, meaning in MEANINGS.items()]

    index = (ROOT / "studies" / "README.md").read_text("utf-8")
    index = replace_table(index, [["Start here", "Answer"], *leading], names=2)
    index = replace_table(index, [["More questions", "Answer"], *others], names=2)
    index = replace_table(index, [["Verdict", "Means", "Claims"], *meanings], names=2)
    index = replace_table(index, claims, names=3)
    (out / "studies" / "README.md").write_text(index, "utf-8", newline="\n")


def _newest(out: Path, path: str) -> Path:
    """The file as this run wrote it, or else as the checkout has it."""
    return out / path if (out / path).exists() else ROOT / path


def _verdicts(out: Path, name: str) -> list[dict[str, str]]:
    file = _newest(out, f"data/studies/{name}_verdicts.csv")
    return list(csv.DictReader(file.read_text("utf-8").splitlines())) if file.exists() else []

"""One run of a study or of the atlas: its sizes, its saved results, and all that it writes."""

import csv
import hashlib
import json
import pickle
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import warchain
from studies.harness import figures
from studies.harness.markdown import Table, prose, replace_table
from studies.harness.verdicts import Verdict

ROOT = Path(__file__).resolve().parents[2]
T = TypeVar("T")


class Build:
    """Writes studies/NAME/ and data/ under `out`, starting from the checkout's page.

    `quick` asks for tiny sizes. `keep` is a folder in which results outlast the run.
    """

    def __init__(self, name: str, *, out: Path, quick: bool = False, keep: Path | None = None):
        self.name, self.quick = name, quick
        self.folder, self.data = out / "studies" / name, out / "data"
        # Another release may answer differently, so each has its own results.
        self.keep = keep / warchain.__version__ if keep else None
        self.unquoted: list[str] = []
        self._results: dict[str, Any] = {}
        for folder in filter(None, (self.folder, self.data / "studies", self.keep)):
            folder.mkdir(parents=True, exist_ok=True)

    @cached_property
    def _page(self) -> str:
        return (ROOT / "studies" / self.name / "README.md").read_text("utf-8")

    def size(self, full: T, quick: T) -> T:
        return quick if self.quick else full

    def compute(self, function: Callable[..., T], *arguments: Any, **keywords: Any) -> T:
        """Call a function, unless this run or one with the same `keep` has made the same call."""
        call = repr((function.__name__, arguments, sorted(keywords.items())))
        if call not in self._results:
            self._results[call] = self._load_or_run(call, lambda: function(*arguments, **keywords))
        return self._results[call]

    def _load_or_run(self, call: str, run: Callable[[], T]) -> T:
        if self.keep is None:
            return run()
        file = self.keep / f"{hashlib.sha256(call.encode()).hexdigest()[:24]}.pickle"
        if not file.exists():
            print(f"Computing {call:.120}", file=sys.stderr)
            # By way of another name, so that a kill cannot leave half a result.
            unfinished = file.with_suffix(".part")
            unfinished.write_bytes(pickle.dumps(run()))
            unfinished.replace(file)
        return pickle.loads(file.read_bytes())

    def table(self, table: Table, names: int = 1) -> None:
        """Replace the page's table with the same first heading. `names` columns are set left."""
        self._page = replace_table(self._page, table, names)
        (self.folder / "README.md").write_text(self._page, "utf-8", newline="\n")

    def quotes(self, *figures: str) -> None:
        """Name the results that the page's sentences quote. A full run fails if one is missing."""
        if not self.quick:
            self.unquoted += [text for text in figures if text not in prose(self._page)]

    def verdicts(self, verdicts: Sequence[Verdict]) -> None:
        """Fill the page's table that starts with "Claim", and save it for the index."""
        fault = any(each.found_with_fault for each in verdicts)
        found = ["Without the fault", "With the fault"] if fault else ["Found"]
        table = [["Claim", "Verdict", "Test", *found]]
        for each in verdicts:
            cells = [each.found]
            if fault:
                cells = [_marked(each.found, each.holds)]
                cells.append(_marked(each.found_with_fault, each.holds_with_fault))
            table.append([each.claim, f"**{each.verdict}**", each.test, *cells])
        self.table(table, names=len(table[0]))
        rows = [asdict(each) | {"verdict": each.verdict} for each in verdicts]
        self.csv(f"studies/{self.name}_verdicts.csv", rows)

    def csv(self, name: str, rows: Sequence[Mapping[str, Any]]) -> None:
        """Write data/NAME, with an empty cell for None."""
        with (self.data / name).open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)

    def json(self, name: str, *values: Any) -> None:
        """Write data/NAME, with each value as one line of JSON."""
        lines = "".join(json.dumps(value) + "\n" for value in values)
        (self.data / name).write_text(lines, "utf-8", newline="\n")

    @contextmanager
    def figure(self, name: str, size: tuple[float, float] = (7.5, 4.2), **grid: Any) -> Iterator:
        """Yield axes to draw on, as `Figure.subplots(**grid)` gives them, and then save."""
        with figures.styled(size) as figure:
            yield figure.subplots(**grid)
            figures.save(figure, self.folder / name)

    def plot(self, result: Any, name: str) -> None:
        """Save warchain's own picture of a result."""
        figures.save(warchain.plot(result), self.folder / name)


def _marked(found: str, holds: bool | None) -> str:
    return found if holds is None else f"{'✓' if holds else '✗'} {found}"

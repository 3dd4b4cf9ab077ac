"""The lesson notebook runs, and prints what it has stored."""

import json
import re
from pathlib import Path

import pytest

LESSON = Path(__file__).parents[1] / "docs" / "absorbing-chains.ipynb"


def shown(cell):
    """Its printed text, and the text of its value. A picture's bytes depend on the fonts."""
    printed = "".join(output.get("text", "") for output in cell.outputs if "name" in output)
    values = [output.data for output in cell.outputs if "data" in output]
    return printed, ["a picture" if "image/png" in v else v["text/plain"] for v in values]


@pytest.mark.thorough
def test_the_stored_outputs_are_those_of_a_fresh_run(tmp_path, monkeypatch):
    import nbclient
    import nbformat

    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))  # so that no profile changes the outputs
    stored, fresh = (nbformat.read(LESSON, as_version=4) for _ in range(2))
    nbclient.execute(fresh, cwd=tmp_path, timeout=600)
    old, new = ([shown(c) for c in each.cells if c.cell_type == "code"] for each in (stored, fresh))
    assert new == old
    assert ("", ["a picture"]) in new


def test_the_lesson_has_no_errors_stored_and_its_links_lead_somewhere():
    cells = json.loads(LESSON.read_text("utf-8"))["cells"]
    outputs = [output for cell in cells for output in cell.get("outputs", ())]
    # Warnings and tracebacks would hold the paths of the machine that ran it.
    assert {each.get("name", each["output_type"]) for each in outputs} == {
        "stdout",
        "execute_result",
    }
    links = re.findall(r"\]\(([^#)]+)", "".join("".join(cell["source"]) for cell in cells))
    assert links
    assert [link for link in links if not (LESSON.parent / link).exists()] == []

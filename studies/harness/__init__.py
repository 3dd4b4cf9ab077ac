"""What the studies and the atlas share.

Each has a run.py that defines `run(build)`, and writes only through that `Build`.
"""

from studies.harness.build import ROOT, Build
from studies.harness.markdown import Table, listed, shown
from studies.harness.rows import OUTCOMES, interval, origin
from studies.harness.verdicts import Verdict, above, agrees, difference, error, within

__all__ = [
    "OUTCOMES",
    "ROOT",
    "Build",
    "Table",
    "Verdict",
    "above",
    "agrees",
    "difference",
    "error",
    "interval",
    "listed",
    "origin",
    "shown",
    "within",
]

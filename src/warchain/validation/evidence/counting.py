"""How a simulator counts: its outcomes, its cap on rounds and its unit of length."""

from collections.abc import Mapping
from dataclasses import dataclass

from warchain.errors import InputError
from warchain.support.parsing import read_count, read_name

# A label is a set of outcomes, as bits in the order of OUTCOMES.
P1, P2, DRAW, LOOP, UNDECIDED = 1, 2, 4, 8, 16
TIE, ENDED = DRAW | LOOP, P1 | P2 | DRAW
ANY = ENDED | LOOP | UNDECIDED

LABELS = {"p1": P1, "p2": P2, "draw": DRAW, "loop": LOOP, "tie": TIE, "undecided": UNDECIDED}
LABEL_NAMES = {label: name for name, label in LABELS.items()}
CAPPED_AS = LABELS | {"leader": ENDED, "dropped": 0}
BASE_UNITS = ("rounds", "comparisons", "flips")
UNITS = (*BASE_UNITS, "rounds+1")
FLAGS = ("cap", "capped-as", "capped-in-mean", "unit")


@dataclass(frozen=True)
class Counting:
    """The fields are named as the flags. A unit overrides the one that lengths were given in."""

    cap: int | None = None
    capped_as: str = "loop"
    capped_in_mean: bool = False
    unit: str | None = None
    # No flag: a cap that a search proposes must fit without blurring loops with cut-off games.
    spots_every_loop: bool = False

    @property
    def capped(self) -> int:
        """The label of a game that was cut off."""
        return CAPPED_AS[self.capped_as]

    def __str__(self) -> str:
        flags = [f"--cap {self.cap} --capped-as {self.capped_as}"] if self.cap else []
        flags += ["--capped-in-mean"] * self.capped_in_mean
        return " ".join(flags + [f"--unit {self.unit}"] * bool(self.unit))


def read_counting(settings: Mapping[str, object]) -> Counting:
    """From values by flag name, among which others may be."""
    cap, capped_as, capped_in_mean, unit = map(settings.get, FLAGS)
    in_mean = read_name(capped_in_mean or False, ("true", "false"), "capped-in-mean") == "true"
    if cap is None and (capped_as or in_mean):
        flag = "capped-as" if capped_as else "capped-in-mean"
        raise InputError(f"{flag} needs a cap: the rounds after which the simulator gave up")
    return Counting(
        None if cap is None else read_count(cap, "cap"),
        read_name(capped_as or "loop", CAPPED_AS, "capped-as"),
        in_mean,
        None if unit is None else read_name(unit, UNITS, "unit"),
    )


def label_text(label: int) -> str:
    return "tie (draw or loop)" if label == TIE else LABEL_NAMES[label]


def base_unit(unit: str) -> tuple[str, int]:
    """One of the three units that games are measured in, and what to add to it."""
    return unit.removesuffix("+1"), int(unit.endswith("+1"))

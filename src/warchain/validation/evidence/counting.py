"""How a simulator counts: its cap on rounds and its unit of length."""

from collections.abc import Mapping
from dataclasses import dataclass

from warchain.errors import InputError
from warchain.parsing import read_count, read_name
from warchain.validation.evidence.labels import ENDED, LABELS, LOOP

CAPPED_AS = LABELS | {"leader": ENDED, "dropped": 0}
BASE_UNITS = ("rounds", "comparisons", "flips")
UNITS = (*BASE_UNITS, "rounds+1", "completed", "completed+1")
FLAGS = ("cap", "capped-as", "capped-in-mean", "unit", "cap-unit")

MEANINGS = {
    "rounds": "rounds, where a war is part of the round that starts it",
    "comparisons": "comparisons: each stage of a war counts as one more",
    "flips": "flips: each card that P1 lays counts as one",
    "rounds+1": "rounds, starting from 1 before the first",
    "completed": "completed rounds: a last round that ends in mid-war does not count",
    "completed+1": "completed rounds plus one: it starts at 1, and adds 1 after each pick-up",
}


@dataclass(frozen=True)
class Counting:
    """The fields are named as the flags. A `unit` overrides the one that lengths were given in."""

    cap: int | None = None
    capped_as: str = "loop"
    capped_in_mean: bool = False
    unit: str | None = None
    cap_unit: str = "rounds"
    # Set for a cap that `diagnose` proposes: a simulator that reports loops is then taken to find
    # them all before the cap. Otherwise a loop could count either way, and too many caps would fit.
    spots_every_loop: bool = False

    @property
    def capped(self) -> int:
        """The label of a game that was cut off."""
        return CAPPED_AS[self.capped_as]

    def endless(self, spots_loops: bool) -> int:
        """The label of a game that loops: it may be cut off before the simulator notices."""
        return self.capped | LOOP if spots_loops else self.capped

    def __str__(self) -> str:
        cap = f" --cap {self.cap} --capped-as {self.capped_as}" if self.cap else ""
        cap += f" --cap-unit {self.cap_unit}" if self.cap_unit != "rounds" else ""
        in_mean = " --capped-in-mean" if self.capped_in_mean else ""
        return (cap + in_mean + (f" --unit {self.unit}" if self.unit else "")).strip()


def read_counting(settings: Mapping[str, object]) -> Counting:
    """Read it from settings keyed by flag name. Other keys are ignored."""
    cap, capped_as, capped_in_mean, unit, cap_unit = map(settings.get, FLAGS)
    in_mean = read_name(capped_in_mean or False, ("true", "false"), "capped-in-mean") == "true"
    if cap is None and (capped_as or in_mean or cap_unit):
        flag = "capped-as" if capped_as else "capped-in-mean" if in_mean else "cap-unit"
        raise InputError(f"{flag} needs a cap: the rounds after which the simulator gave up")
    return Counting(
        cap=None if cap is None else read_count(cap, "cap"),
        capped_as=read_name(capped_as or "loop", CAPPED_AS, "capped-as"),
        capped_in_mean=in_mean,
        unit=None if unit is None else read_name(unit, UNITS, "unit"),
        cap_unit=read_name(cap_unit or "rounds", BASE_UNITS, "cap-unit"),
    )


def base_unit(unit: str) -> tuple[str, int]:
    """A unit that games are measured in, and what to add to it."""
    return unit.removesuffix("+1"), int(unit.endswith("+1"))

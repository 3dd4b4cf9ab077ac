"""cycles.csv and periods.csv: the cycles that deals fall into, one by one and by period."""

from collections import Counter

import warchain
from studies.atlas import cases
from studies.atlas.cases import Case
from studies.atlas.cells import Row, hands
from studies.atlas.censuses import census
from studies.harness import Build


def catalogue(build: Build, case: Case) -> list[Row]:
    """Every cycle, from the one that most deals fall into.

    Listing cycles takes a second census, so the catalogue of too large a deck is left empty.
    """
    found = census(build, case)
    if not found["cycles"] or found["deals"] > cases.MOST_DEALS_FOR_CYCLES:
        return []
    return build.compute(_list_cycles, case)


def _list_cycles(case: Case) -> list[Row]:
    return [
        case.columns
        | {"cycle": each.cycle, "period": each.period, "deals": each.deals}
        | hands(str(each.deal))
        for each in warchain.loops(case.deck, case.flags, cycles=True)
    ]


def cycle_rows(build: Build, case: Case) -> list[Row]:
    """The catalogue, unless it is too long to keep."""
    is_variant = "--" in case.rules
    most = cases.MOST_CYCLES_OF_A_VARIANT if is_variant else cases.MOST_CYCLES_OF_A_PRESET
    rows = catalogue(build, case)
    return rows if len(rows) <= most else []


def period_rows(build: Build, case: Case) -> list[Row]:
    cycles, deals = Counter[int](), Counter[int]()
    for row in catalogue(build, case):
        cycles[row["period"]] += 1
        deals[row["period"]] += row["deals"]
    return [
        case.columns | {"period": period, "cycles": cycles[period], "deals": deals[period]}
        for period in sorted(cycles)
    ]

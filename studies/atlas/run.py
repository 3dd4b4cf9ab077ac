"""The atlas: the tables of exact results in data/. data/README.md describes their columns."""

from studies.atlas import cases
from studies.atlas.censuses import census_row
from studies.atlas.chains import chain_row, fraction_rows
from studies.atlas.cycles import cycle_rows, period_rows
from studies.atlas.records import proved_records, sampled_records
from studies.harness import Build


def run(build: Build) -> None:
    censuses = build.size(full=cases.CENSUSES, quick=cases.QUICK_CENSUSES)
    chains = build.size(full=cases.CHAINS, quick=cases.QUICK_CHAINS)
    samples = build.size(full=cases.SAMPLES, quick=cases.QUICK_SAMPLES)
    build.csv("censuses.csv", [census_row(build, case) for case in censuses])
    build.csv("chains.csv", [chain_row(build, case) for case in chains])
    build.json("fractions.jsonl", *(row for case in chains for row in fraction_rows(build, case)))
    build.csv("cycles.csv", [row for case in censuses for row in cycle_rows(build, case)])
    build.csv("periods.csv", [row for case in censuses for row in period_rows(build, case)])
    proved = [row for case in censuses for row in proved_records(build, case)]
    sampled = [row for case in samples for row in sampled_records(build, case)]
    build.csv("records.csv", proved + sampled)

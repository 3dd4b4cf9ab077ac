"""Published counts, records and theorems, each checked as far as computing reaches."""

from studies.counts import distinct, suited
from studies.counts.ledger import Ledger
from studies.harness import Build


def run(build: Build) -> None:
    ledger = Ledger(build)
    verdicts = [
        distinct.oeis(ledger, "winner"),
        distinct.oeis(ledger, "loser"),
        distinct.spivey(ledger),
        distinct.sixteen_cards(ledger),
        distinct.finite_length(ledger),
        distinct.square_law(ledger),
        suited.bataille_counts(ledger),
        suited.bataille_loops(),
        suited.longest_known(ledger),
        suited.twenty_cards(ledger),
        suited.no_tables(ledger),
        suited.four_aces(ledger),
    ]
    build.verdicts(verdicts)
    build.csv("studies/counts.csv", ledger.rows())
    distinct.draw(ledger)

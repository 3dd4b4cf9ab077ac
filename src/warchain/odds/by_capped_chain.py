"""Exact odds under random rules and a cap, by following the game's chain round by round."""

import numpy as np

from warchain import limits
from warchain.errors import LimitError
from warchain.game.cap import Cap
from warchain.game.round import OUTCOMES
from warchain.game.setup import Setup
from warchain.jobs.arrays import Array
from warchain.jobs.progress import stages
from warchain.markov.absorption import BudgetExceeded
from warchain.markov.chain import EXITS
from warchain.markov.solving import solve_to_horizon
from warchain.odds.by_chain import bounded, chain_fields
from warchain.odds.chains.packet_chain import PacketChain, build_packet_chain
from warchain.odds.lengths import distribution
from warchain.odds.result import ExactResult


def by_capped_chain(
    setup: Setup, cap: Cap, method: str | None, last: int | None, jobs: int | None
) -> ExactResult:
    """With no `method`, use fractions if they are quick. `last` is the last round to list."""
    most_edges = limits.FORCED_RATIONAL_EDGES if method == "rational" else limits.CHAIN_EDGES
    with stages(2) as job:
        with job.stage(1):
            built = build_packet_chain(setup, most_edges, fold=False, jobs=jobs)
        chain = built.chain
        verdicts = verdicts_at_cap(setup, cap, built) if cap.decides else None
        try:
            with job.stage(1):
                method, stopped = solve_to_horizon(
                    chain, built.groups, cap.rounds, verdicts, method, least_steps=last or 1
                )
        except BudgetExceeded as why:
            other = ", --method certified" if method == "rational" else ""
            raise LimitError(
                f"cannot follow this chain of {chain.size - EXITS:,} states to --cap "
                f"{cap.rounds:,}: {why}.\nTry another cap{other}, or `warchain simulate`"
            ) from None
    return ExactResult(
        **chain_fields(setup, built, stopped.absorption, bounded),
        **distribution(stopped.lengths.items(), stopped.with_exit, last),
        cut_off=bounded(stopped.cut_off),
        finished=bounded(stopped.in_time),
        method=method,
    )


def verdicts_at_cap(setup: Setup, cap: Cap, built: PacketChain) -> Array:
    """The outcome of a game that is stopped in each state."""
    pile1, pile2, hand1, hand2 = built.keys[:, :4].astype(np.int64).T
    by_lead = [OUTCOMES.index(cap.outcome(lead, setup.variant.rules)) for lead in (-1, 0, 1)]
    verdicts: Array = np.take(by_lead, np.sign(pile1 + hand1 - pile2 - hand2) + 1)
    return verdicts

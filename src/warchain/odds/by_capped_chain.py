"""Exact odds under random rules and a cap, by following the game's chain round by round."""

import math

import numpy as np

from warchain import limits
from warchain.chains.build import PacketChain, build_chain
from warchain.errors import LimitError
from warchain.game.cap import Cap
from warchain.game.round import OUTCOMES
from warchain.game.setup import Setup
from warchain.markov.absorption import BudgetExceeded
from warchain.markov.bounds import Bounds
from warchain.markov.chain import EXITS, Chain
from warchain.markov.horizon import scale_of, stop_at
from warchain.odds.by_chain import bounded, chain_fields
from warchain.odds.lengths import distribution
from warchain.odds.result import ExactResult
from warchain.support.arrays import Array
from warchain.support.progress import stages


def by_capped_chain(
    setup: Setup, cap: Cap, method: str | None, last: int | None, jobs: int | None
) -> ExactResult:
    """With no `method`, use fractions if they are quick. `last` is the last round to list."""
    most_edges = limits.FORCED_RATIONAL_EDGES if method == "rational" else limits.CHAIN_EDGES
    with stages(2) as job:
        with job.stage(1):
            built = build_chain(setup, most_edges, fold=False, jobs=jobs)
        chain = built.chain
        if method is None:
            is_quick = cap.rounds <= _rounds_in_fractions(chain, limits.CAPPED_FRACTION_WORK)
            method = "rational" if is_quick else "certified"
        most = min(limits.FORCED_LENGTHS, limits.CAPPED_FLOAT_WORK // len(chain.targets))
        if method == "rational":
            most = _rounds_in_fractions(chain, limits.FORCED_CAPPED_FRACTION_WORK)
        try:
            if cap.rounds > most and method == "rational":
                raise BudgetExceeded(f"its fractions allow only {most:,} rounds")
            if cap.rounds > most and chain.trapped().any():
                raise BudgetExceeded(f"some games loop, and it allows only {most:,} rounds")
            with job.stage(1):
                found, cut_off, lengths = stop_at(
                    chain,
                    built.groups,
                    cap.rounds,
                    _verdicts(setup, cap, built) if cap.decides else None,
                    in_fractions=method == "rational",
                    steps=range(last or 1, most),
                )
        except BudgetExceeded as why:
            other = ", --method certified" if method == "rational" else ""
            raise LimitError(
                f"cannot follow this chain of {chain.size - EXITS:,} states to --cap "
                f"{cap.rounds:,}: {why}.\nTry another cap{other}, or `warchain simulate`"
            ) from None
    ended = Bounds.around(1)
    if not cap.decides:  # 1 less the rest would lose the digits of a small chance
        ended = sum(found.overall.exits, Bounds.around(0)).clipped(0, 1)
    return ExactResult(
        **chain_fields(setup, built, found, bounded),
        **distribution(lengths.items(), ended, last),
        cut_off=bounded(cut_off),
        method=method,
    )


def _rounds_in_fractions(chain: Chain, work: int) -> int:
    """How many the work allows. After t rounds a number has up to t times the scale's bits."""
    a_round = work // max(len(chain.targets), 1000)
    return min(a_round, math.isqrt(1000 * a_round // scale_of(chain).bit_length()))


def _verdicts(setup: Setup, cap: Cap, built: PacketChain) -> Array:
    """The outcome of a game that is stopped in each state."""
    pile1, pile2, hand1, hand2 = built.keys[:, :4].astype(np.int64).T
    by_lead = [OUTCOMES.index(cap.outcome(lead, setup.variant.rules)) for lead in (-1, 0, 1)]
    verdicts: Array = np.take(by_lead, np.sign(pile1 + hand1 - pile2 - hand2) + 1)
    return verdicts

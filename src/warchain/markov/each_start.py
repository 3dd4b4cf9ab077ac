"""The odds and the mean length from each start by itself, in floats.

A *table* has a row for each start. Its columns are the chance of each exit, the chance of none, and
the mean number of steps given that there is an exit, which is NaN if there cannot be.
"""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from scipy import sparse

from warchain import limits
from warchain.jobs.arrays import Array
from warchain.jobs.progress import progress
from warchain.markov.absorption import BudgetExceeded, Start
from warchain.markov.certified import CertifiedSolver
from warchain.markov.chain import Chain
from warchain.markov.proof import Proved

_GOAL = 1e-18  # so small, since the mean is divided by the chance of an exit
_NEGLIGIBLE = 1e-15


def absorbed_from(chain: Chain, starts: Sequence[Start]) -> Array:
    """Each figure is proved to lie within `limits.CERTIFIED_WIDTH`, or a mean within that share."""
    states = np.array([start.state for start in starts])
    signs = np.array([-1 if start.swapped else 1 for start in starts])
    trapped = chain.trapped()
    solver = CertifiedSolver(chain.without(trapped), _GOAL)

    def at_starts(vector: Proved) -> Array:
        if vector.error > Fraction(limits.CERTIFIED_WIDTH) / 4:
            raise BudgetExceeded(f"floats cannot bound its odds within {limits.CERTIFIED_WIDTH:g}")
        return np.where(trapped[states], 0, vector.values[states].sum(axis=1))

    ends = solver.at_exit([1, 1, 1], odd=False) if trapped.any() else solver.ones()
    steps = solver.summed(ends)
    lead = signs * at_starts(solver.at_exit([1, -1, 0], odd=chain.folded))
    draw, ended = at_starts(solver.at_exit([0, 0, 1], odd=False)), at_starts(ends)
    least = ended[~trapped[states]].min(initial=1)
    if max(ends.error, steps.error) > least * limits.CERTIFIED_WIDTH / 4:
        raise BudgetExceeded("the chance of ending is too small to bound")
    chances = np.column_stack(
        [(ended - draw + lead) / 2, (ended - draw - lead) / 2, draw, 1 - ended]
    )
    chances[chances < _NEGLIGIBLE] = 0  # or rounding would show an impossible outcome as possible
    return _table(chances, at_starts(steps), ended)


def stopped_from(
    chain: Chain, starts: Sequence[Start], horizon: int, verdicts: Array | None
) -> Array:
    """The same for `horizon.stop_at`. Nothing is subtracted, so the relative errors are small."""
    exits, going, steps = chain.exits, chain.exits, chain.exits + 1
    weights = np.array(chain.signed_weights(odd=False), float)[chain.entries]
    matrix = sparse.csr_array((weights, chain.targets, chain.rows), (chain.size,) * 2)
    values = np.zeros((chain.size, exits + 2))
    values[range(exits), range(exits)] = 1
    values[exits:, going] = 1
    if verdicts is not None:
        values[range(exits, chain.size), verdicts[exits:]] = 1
    most = limits.CAPPED_FLOAT_WORK // len(chain.targets)
    with progress("rounds", min(horizon, most)) as advance:
        for step in range(horizon):
            if values[:, going].max() * horizon < _NEGLIGIBLE:
                values[:, going] = 0
                break
            if step == most:
                raise BudgetExceeded(f"some games outlast the {most:,} rounds that it allows")
            values[:, steps] += values[:, :exits].sum(axis=1)
            values = matrix @ values
            values[range(exits), range(exits)] = 1
            advance(1)
    values = values[[start.state for start in starts]]
    if verdicts is not None:
        values[:, going] = 0
    return _table(values[:, :steps], values[:, steps], values[:, :exits].sum(axis=1))


def _table(chances: Array, steps: Array, ended: Array) -> Array:
    means = np.divide(steps, ended, out=np.full(len(steps), np.nan), where=ended > 0)
    return np.column_stack([chances.clip(0, 1), means])

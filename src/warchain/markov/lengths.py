"""The chance of reaching an exit at each step."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count

import numpy as np
from scipy import sparse

from warchain.markov.absorption import Start
from warchain.markov.bounds import Bounds
from warchain.markov.chain import Chain

_ROUNDING = Fraction(1, 2**52)  # twice a float's relative error, which covers the compounding
_UNDERFLOW = Fraction(1, 2**900)


def steps_in_fractions(chain: Chain, starts: Sequence[Start]) -> Iterator[Bounds]:
    """The exact chance of reaching an exit at step 1, 2, and so on.

    After n steps, `chances[s]` is in proportion to the chance of taking just n steps from state s.
    Whole numbers over one denominator are far quicker than fractions.
    """
    scale = math.lcm(*(weight.denominator for weight in chain.weights))
    whole_weights = np.array([int(weight * scale) for weight in chain.weights], object)
    weights = whole_weights[chain.entries // 2]
    denominator = Fraction(sum(start.weight for start in starts))
    chances = np.zeros(chain.size, object)
    chances[: chain.exits] = 1
    while True:
        # Every state but the exits has an edge, as `reduceat` needs.
        chances[chain.exits :] = np.add.reduceat(
            weights * chances[chain.targets], chain.rows[chain.exits : -1]
        )
        chances[: chain.exits] = 0
        common = math.gcd(*chances) or 1
        chances //= common
        denominator *= Fraction(scale, common)
        yield Bounds.around(
            sum(start.weight * chances[start.state] for start in starts) / denominator
        )


def steps_in_floats(chain: Chain, starts: Sequence[Start]) -> Iterator[Bounds]:
    """The same chances, computed in floats, with proved bounds.

    Nothing is subtracted, so the relative error grows only with the number of operations.
    """
    weights = np.array(chain.signed_weights(odd=False), float)[chain.entries]
    matrix = sparse.csr_array((weights, chain.targets, chain.rows), (chain.size,) * 2)
    total = sum(start.weight for start in starts)
    states = np.array([start.state for start in starts])
    shares = np.array([start.weight / total for start in starts])
    operations = int(np.diff(chain.rows).max()) + 2
    chances = np.zeros(chain.size)
    chances[: chain.exits] = 1
    for step in count(1):
        chances = matrix @ chances
        chance = Fraction(math.fsum(shares * chances[states]))
        error = chance * (step * operations + 3) * _ROUNDING + _UNDERFLOW
        yield Bounds.around(chance, error).clipped(0, 1)

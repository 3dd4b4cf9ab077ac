"""The compiled twin of `game`, on which the methods play their games.

A *kernel* is a function that numba compiles. `layout` describes the memory that kernels share,
and `encode` fills it. `round` plays any round under any rules, and is called the *general round*;
`fast/` holds shortcuts for most rounds, and `shortcuts` says which rules each may be used for.
A loop is proved in `whole_game`, by meeting a state again, or in `pattern_proof`, from a pattern
that `long_loops` looks for. `cycle`, `orbits` and `merges` then find its details. `recording` plays
round by round, and notes what happens. `batches` plays many games for a caller in Python, by way of
`small_batches` if they are few, and `replaying` stops them at a cap or counts their wars.
"""

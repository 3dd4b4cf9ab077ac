"""Absorbing Markov chains and their solvers. Nothing here knows about cards.

A chain has some absorbing states, its exits. In War they are P1, P2 and draw. We want the chance
of reaching each, and the number of steps that it takes. Each comes from a system x = Qx + b.

`chain` holds the transitions, and `absorption` sets up the systems for any of three solvers:

- `rational` works in fractions, by `elimination` of states and then `dixon` for those left.
- `symbolic` does the same when the weights are each a `rational_function` of one unknown.
- `certified` works in floats, with the loops in `kernels`, and proves `bounds` on its error.

`solving` chooses between fractions and floats. `lengths` gives the chance of being absorbed at
each step, and `horizon` stops the chain after so many steps.
"""

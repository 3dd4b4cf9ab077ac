"""Absorbing Markov chains and their solvers. Nothing here knows about cards.

A chain has some absorbing states, its exits. In War they are P1, P2 and draw. We want the chance
of reaching each, and the number of steps that it takes. Each comes from a system x = Qx + b.

`explore` finds a chain from its rule for one step, and `chain` holds the transitions. `absorption`
sets up the systems for any of three solvers:

- `rational` works in fractions, by `elimination` of states and then `dixon` for those left.
- `symbolic` does the same when the weights are rational functions of one unknown.
- `certified` works in floats, with the loops in `kernels`, and gives `bounds` on its error.
  Their `proof` needs only residuals, so it also serves chains that are too large to store.

`solving` chooses between fractions and floats. `lengths` gives the chance of being absorbed at
each step, and `horizon` stops the chain after so many steps. `decisions` finds the best that can be
done where some steps are chosen.

`walk` follows one path through a chain, until it ends or is proved to be trapped.
"""

"""Proved odds when the hands are shuffled before every round, without storing the chain.

A state is then a *split*: how many cards of each rank P1 holds. `solve` finds the odds and the mean
length from every split of a `Game`, and `starts` averages them over a way of dealing.

- `rounds` has the rules: the chance of each round, as a product with one factor for each rank.
- `products` multiplies a vector by those chances. It runs the `kernels` on the tables of a `plan`,
  over arrays in the order of a `layout`.
- `system` gives `warchain.markov.proof` its residuals, and proposes solutions with the help of a
  much smaller chain, the `coarse` one.
- `cost` tells beforehand how much memory and time a game will take.
- `choosing` says whether a question is for this solver, for the stored chain, or too large.
"""

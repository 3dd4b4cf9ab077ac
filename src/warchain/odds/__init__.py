"""Exact odds and lengths over all the deals of a small deck.

`exact` checks the question, and chooses one of four ways to answer it:

- `by_census`, for fixed rules, counts the outcome of every deal with `warchain.census`.
- `by_chain`, for random rules, builds the game's Markov chain with `warchain.chains`, and solves it
  with `warchain.markov`. Under a cap, `by_capped_chain` follows it round by round.
- `by_formula` solves that chain with the shuffle chance left as an unknown.
- `one_pass`, for `--one-pass`, counts the deals of each outcome without playing them.

`by_formula` returns the class in `symbolic`, whose numbers are each a `closed_form`. The others
return the class in `result`, with the distribution of length from `lengths`. `sweep` runs `exact`
on a range of decks, and `sweep_rows` prints a row for each.
"""

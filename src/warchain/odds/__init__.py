"""The odds and lengths of War: exact on a small deck, and from `sampling` on any.

`exact` checks the question, and chooses one of five ways to answer it:

- `by_census`, for fixed rules, counts the outcome of every deal with `census`.
- `by_chain`, for random rules, builds the game's Markov chain with `chains`, and solves it
  with `warchain.markov`. Under a cap, `by_capped_chain` follows it round by round.
- `by_splits`, for a larger deck under `--shuffle-hands`, has `shuffled_hands` solve the chain
  without storing it.
- `by_formula` solves that chain with the shuffle chance left as an unknown.
- `one_pass`, for `--one-pass`, counts the deals of each outcome without playing them.

`by_formula` returns the class in `symbolic`, whose numbers are each a `closed_form`. The others
return the class in `result`, with the distribution of length from `lengths`. Every result that
holds odds, exact or sampled, has the same `base`.

`steps` has the odds of games that are played in plain Python: more than two players, or a user's.

`compare` answers for several decks and rule sets, exactly where that is quick, and `sweep` always
exactly. `table` has the columns that both print. `deal_rows` writes the odds of each deal.
"""

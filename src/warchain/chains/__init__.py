"""Building the Markov chain of a small deck under random rules.

Shuffled cards are kept as an unordered *packet* until they are drawn, so one state stands for many
orders. Starting from the deals, every way to play a round is tried from every state that is
reached, which gives each transition an exact probability. `markov` then solves the chain.

`build` runs that search, with the compiled code in `kernels`. `closed_classes` finds the sets of
states that a game never leaves, and `result` describes one.
"""

"""Absorbing Markov chains and their solvers. Knows no cards."""

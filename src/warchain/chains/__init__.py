"""Building the Markov chain of a small deck under random rules."""

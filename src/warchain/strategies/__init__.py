"""Strategies against each other: tournaments, races, and the search for a best reply.

An *entrant* is a shuffle strategy or a pick-up order. A *pairing* is one entrant as P1 against one
as P2. A tournament samples or solves every pairing, and ranks the entrants by score. A *race* looks
at the games at fixed sample sizes, and drops each entrant that is known to be beaten.

tournament.py   `tournament`; its result is in tournament_result.py.
reply.py        `reply`, which searches for a strategy; its result is in reply_result.py.
entrants.py     Reading the entrants, and the rules and seed of each pairing.
playing.py      Playing the games of many pairings as one parallel job.
pairing.py      One pairing's running totals, and the figures that come of them.
scores.py       Scores and leads, with confidence intervals that hold all at once.
race.py         When a race looks at its games, and whom it drops.
"""

"""How much a player's choices matter: tournaments, races, replies and best play.

A *habit* is a shuffle strategy or a pick-up order, and an *entrant* is one that takes part in a
tournament. A *pairing* is one entrant as P1 against one as P2. A tournament samples or solves every
pairing, and ranks the entrants by score.

tournament.py   `tournament`; its result is in tournament_result.py.
entrants.py     Reading the entrants, and the rules and seed of each pairing.
pairing.py      Each pairing's running totals, and playing many pairings as one parallel job.
scores.py       Scores and leads, with confidence intervals that hold all at once.
race.py         Looking at the games at fixed sample sizes, and dropping beaten entrants.

reply.py        `reply`, which hands a question to one of the next three.
search.py       A search for a weighted strategy that beats another.
best_play.py    The most that choices can score on a small deck; choices.py builds that game.
memory.py       A player with perfect memory, on any deck.
"""

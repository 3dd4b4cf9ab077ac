"""The odds of a game whose round is a function in plain Python, called its *step*.

There are two such games: a user's own, in `warchain.custom`, and War for more than two players.

game.py         What the rest need to know of a game.
exploring.py    The chain of all states that the deals can reach.
solving.py      Exact odds, from that chain.
sampling.py     Estimates, from random deals.
result.py       What those two return.
war.py          War for more than two players, as such a game, and its result.
"""

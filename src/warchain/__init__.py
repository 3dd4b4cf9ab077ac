"""Exact odds, looping deals and fast sampling for the card game War.

A deck is ranks x cards of each, so "13x4" is the usual one. A deal is two hands, top card first,
with a slash between them. Rules are a preset's name, or flags as on the command line.
Any rule option can also be given as a keyword.

Play one deal. This one never ends: it repeats every four rounds.

>>> import warchain
>>> game = warchain.play("4 1 / 2 3")
>>> game.outcome, game.period
('loop', 4)

Get exact odds on a small deck. Under fixed rules every deal is counted, and under random rules a
Markov chain is solved.

>>> warchain.exact("3x4").counts
{'p1': 15305, 'p2': 16021, 'draw': 917, 'loop': 2407}
>>> warchain.exact("3x2", pickup="shuffled").p1.exact
Fraction(667, 1560)

Sample a larger deck. Each estimate has a 95% interval.

>>> loop = warchain.simulate("13x4", games=1000, seed=1).loop
>>> loop.low < 0.42 < loop.high
True

List the cycles that looping deals fall into, commonest first.

>>> cycle = next(warchain.loops("3x4", cycles=True))
>>> cycle.period, cycle.deals
(24, 488)

`print(result)` shows a result as tables, and `result.to_dict()` gives its JSON. `help` on any of
these names says more:

Deck, Deal, Rules
    What a question is about. Text will do in place of each.
Question
    The keywords that say how cards are dealt, and how games are stopped and timed.
play, exact, sweep, simulate
    One game; exact odds on a deck or a range of decks; estimates.
compare
    Rule sets by decks, in one table.
loops, predecessors, basin
    The deals that never end, and the positions that lead to a given one.
explain, check
    Why a deal loops or the rules give ties; checking the certificate of a loop.
validate, diagnose, testing.assert_plays_war
    Whether your own simulator plays by the rules, and what it does if not.
tournament, reply
    Strategies against each other, and replies to one: a search, best play, or perfect memory.
chain, export
    The Markov chain as in a textbook, or as a file for other tools.
plot, article
    A picture of a result, and an explanation as a web page.
to_pandas
    Results, loops or an inner table as a pandas DataFrame.
custom
    Any other variant, with any number of players: you write one round as a function.
points
    The game in which each player builds a deck from a total of points.

Only the names in `__all__`, `warchain.custom`, `warchain.points` and `warchain.testing` are public.
"""

import lazy_loader as _lazy_loader

from warchain.jobs import sources as _sources  # noqa: F401 - before any other module loads

# The public names are listed in `__init__.pyi`. Each loads on first use, so importing is instant.
__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)

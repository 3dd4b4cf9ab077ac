"""War in one pass, counted over all deals without playing any.

A *pair* is the two cards that are compared in one stage. For P1 it is a *win*, a *loss* or, if they
are equal, a *match*. A game's *record* is how many pairs it had of each kind. Face-down cards are
never looked at, so all the places in a hand are alike. The number of deals that give a certain
sequence of results therefore depends only on its record, and the problem falls into two:

- `records` counts the deals behind one sequence of each record. It knows the cards.
- `sequences` counts the sequences of each record that are whole games. It knows the rules.

`solve` multiplies the two. All is done in whole numbers, and nothing is compiled.
"""

"""Explaining why a rule set ties as often as it does. A *tie* here is a draw or a loop.

`explain` is the entry point, and hands a single deal to `cycles`. For a rule set, `rules` samples
games and sorts their loops by kind. `locks` counts the states from which the players win in turn
for ever, and `lock_text` puts those into words. `alternation` measures how often the players win
in turn, with the compiled code in `kernels`. `neighbours` finds the tie rate with one rule changed,
and for smaller decks. `result` puts the figures into words.
"""

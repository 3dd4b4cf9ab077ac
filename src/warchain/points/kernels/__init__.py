"""The points game's compiled code.

counts.py   A deck's exact edge, in whole numbers, for short decks.
edge.py     The edge in floats, for decks of any length.
search.py   Local search for a deck with a high edge.
"""

"""Web pages that need no other file and no network. Python plays the rounds; scripts only draw.

game.py         The page of one game.
lesson.py       The page on why a set of rules ties.
tiny_game.py    Finding a game that is small enough to follow card by card.
changes.py      The tie rates with one rule changed, in words and bars.
player.py       A game to step through, as HTML and the data for its script.
ring.py         A small loop as a ring with its tail.
excerpts.py     Which rounds of a game a page holds.
skipping.py     Going straight to a late round, past those that a page leaves out.
kernels.py      Its compiled part.
suits.py        Cards that keep a suit as they are played.
narration.py    What happened in a round, in a sentence.
document.py     The frame of every page, and its plain parts.
player.js       The player's controls, table and chart.
cards.js        The faces of playing cards.
page.css        The style of all pages.
"""

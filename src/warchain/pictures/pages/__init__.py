"""Web pages that need no other file and no network. Python plays the rounds; scripts only draw.

A page lays out the figures and words that `cycles.explanations` gives it.

game.py         The page of one game.
lesson.py       The page on why a set of rules ties.
player.py       A game to step through, as HTML and the data for its script.
excerpts.py     Which rounds of a game a page holds.
skipping.py     Going straight to a late round, past those that a page leaves out.
commands.py     The commands that make a page again.
document.py     The frame of every page, and its plain parts.
player.js       The player's controls, table and chart.
cards.js        The faces of playing cards.
page.css        The style of all pages.
print.css       What changes on paper, with print.js.
"""

"""Results as matplotlib figures. A *panel* is a function that draws on one set of axes.

plot.py         `plot`, which chooses the figure for a result.
article.py      `article`, a game or an explanation as a web page.
pages/          Those pages, with their style and scripts.
canvas.py       Colours, axes and rendering, for all figures.
formats.py      The kinds of picture file.
game.py         One game, round by round.
ring.py         Where to draw a small loop, in a figure or on a page.
odds.py         Exact and sampled odds.
basins.py       The states that lead to each ending and each cycle.
explanation.py  Why a set of rules ties.
comparison.py   Rule sets by decks.
chain.py        A tiny chain as a diagram.
tournament.py   A tournament as a heat map.
points.py       The build-your-own-deck game.
"""

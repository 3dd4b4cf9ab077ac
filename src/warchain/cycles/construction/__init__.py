"""Building looping deals from repeating patterns, where sampling finds none.

The search plays rounds with unknown cards, and keeps each run of results that could repeat for ever
(`patterns`, compiled in `kernels`). Such a pattern puts constraints on the cards, and `ranks` finds
cards of the deck that meet them, which gives a state on a cycle. `backward` then plays backward
from it, by `backward_round`, to a *fair* deal: one with the deck split as a dealer would split it.

`construct` runs these steps and checks each deal. `schedule` chooses which patterns to try next,
and `blocks` stacks loops of a few cards into loops of the whole deck.
"""

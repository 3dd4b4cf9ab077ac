"""Why a deal loops or how it ends, and why a rule set ties. A *tie* is a draw or a loop.

The figures and all the words for them are here. `pictures` only lays them out.

explain.py          The entry point.

One deal
  deal.py           Finding its pattern, or the course of its game.
  deal_result.py    The result and its report.
  endings.py        How the game turns out, and by which rule.
  narration.py      What happens in a round.
  cards.py          The names and suits by which a reader knows the cards.

The figures of a rule set
  rules.py          Gathering them, in the records of figures.py.
  games.py          Playing the random deals.
  cost.py           How many games, and which exact answers, can be afforded.
  kinds.py          Sorting loops by their patterns.
  locks.py          Counting the states from which the players win in turn for ever.
  alternation.py    How often the players win in turn.
  stacking.py       The order in which a won pair is played again.
  neighbours.py     Their tie rates, and those of smaller decks.
  causes.py         Testing each suspected cause against those rates.

The words for a rule set, which need no kernels
  rules_result.py   The result and its report. The three *_text.py files write the sections.
  lesson.py         What a lesson adds for someone who has never played.
  examples.py       The games that a lesson steps through.
"""

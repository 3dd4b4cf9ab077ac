"""The definition of War, in plain Python. Start with `round.py`.

`options` and `rules` say what can be chosen, and `deck` and `deal` what is dealt. A `question` is
all that a user asked, and its `setup` has the deals from which its games start. `round`, `pickup`
and `player` say how a round goes, and `whole_game` and `pattern` how a loop is proved.
`many_players` has the round for more than two, and `seating` the options that they can have.
`description` puts the rules in plain English, less those that `effect` finds to have none.
`changes` has the rule sets that differ from a question's in one option.
`deal_text` and `deal_columns` find the hands in a deal as people write one.
`keywords` checks the keywords that the public functions share.

A *tie* is a game with no winner. Only in the names of rules, such as `on_tie`, is it equal cards.
"""

"""The definition of War, in plain Python. Start with `round.py`.

`options` and `rules` say what can be chosen, `deck`, `deal` and `setup` what is dealt, `round`,
`pickup` and `player` how a round goes, and `whole_game` and `pattern` how a loop is proved.
`description` puts the rules in plain English, less those that `effect` finds to have none.
`keywords` lets the public functions take rule options as keywords.
"""

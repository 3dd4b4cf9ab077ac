"""Playing one deal, and showing it round by round.

`play` starts with the plain definition in `game`, which needs no compiling, and hands a long game
to `engine`. Its `result` keeps only the ending, and replays the rounds on request. `trace` writes
them as text or JSON.
"""

"""Estimating odds and lengths from random deals.

`simulate` has `warchain.engine` deal and play games in batches. Each batch is reduced to a `tally`
of whole numbers, so the total is the same however the games are shared among threads. The total
then becomes a `result` with 95% intervals. `game_rows` writes the optional file of single games.
"""

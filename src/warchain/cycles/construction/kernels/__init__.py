"""The compiled search for patterns that can repeat.

`pattern_search` lists candidates, `orderings` holds what their comparisons say about the cards, and
`pattern_check` tests each candidate over all its repeats.
"""

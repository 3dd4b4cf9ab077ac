"""Rule sets by decks, in one table.

compare.py      Answering each pair, exactly where that is quick and otherwise by a sample.
result.py       The answers, and their table for a person or as CSV.
markup.py       A table as Markdown or LaTeX.
"""

"""Quantities, tables and files. Nothing here knows of War.

- A `quantity` says how well it is known, `intervals` estimates one from a sample, and `digits`
  prints one. `report` lays text and tables out for a terminal or a notebook, and `markup` as
  Markdown or LaTeX. `minutes` turns rounds into time.
- `reading` opens a user's file. `files` writes a file whole or not at all, if `targets` allows it.
  `spreadsheet` writes rows that a spreadsheet keeps as they are.
"""

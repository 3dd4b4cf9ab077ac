"""Reading files into evidence.

- A *claims file* is TOML with the typed figures of several runs (`claims.py`).
- A *results file* is a table in any common format (`results_file.py`). It has either a row for
  each game (`game_file.py`) or a row of totals for each run (`totals_file.py`).
- A column's *role* is what it holds, such as the outcome. It is guessed from the column's name
  unless the user gives it (`columns.py`).
"""

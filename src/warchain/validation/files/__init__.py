"""Reading files into evidence.

- A *claims file* is TOML with the typed figures of several runs (`claims.py`).
- A *results file* is a table in any common format (`results_file.py`, `tables.py`). A row is a
  game, or games that are alike (`game_file.py`), or else the totals of a run (`totals_file.py`).
- A column's *role* is what it holds, such as the outcome. It is guessed from the column's name
  unless the user gives it (`columns.py`). A *setting* is a role that says what was played.
- A *log* is any other text that a simulator printed (`log.py`). Each line is read alone
  (`sentences.py`), and then all are weighed together to find the games (`log_games.py`).
"""

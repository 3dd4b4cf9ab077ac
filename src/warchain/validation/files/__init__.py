"""Reading files into evidence. A reader returns data and doubts, and changes nothing else.

- A *claims file* is TOML with the typed figures of several runs (`claims.py`).
- Any other file is a table or a log (`results_file.py`). Each gives a `Reading`: single games
  (`played.py` makes those evidence), or totals (`totals.py`).
- A *table* may be saved in many ways (`text_table.py`, `bare_rows.py`, `json_rows.py`,
  `workbook.py`), and is then read in one (`tables.py`, `columns.py`, `game_table.py`).
- A name's *role* is what it stands for, such as the outcome (`vocabulary.py`). A *setting* is a
  role that says what was played (`settings.py`).
- A *log* is any other text (`log.py`). Its lines are sorted by shape (`lines.py`), and each shape
  is read alone (`sentences.py`, `templates.py`). A plan (`planning.py`) puts the lines together
  into games (`assembly.py`), and then every line and game is accounted for (`accounting.py`).
"""

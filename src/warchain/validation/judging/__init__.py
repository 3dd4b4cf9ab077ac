"""Setting evidence against the rules: figures by statistical tests, and deals by replay.

- A *reference* is what the rules really give: exact odds where they are quick to find, and
  otherwise a sample of games (`choosing.py`, `reference.py`).
- A *check* tests one figure against the reference and gives a p-value (`checks.py`, with the
  statistics in `significance.py`). Bonferroni's correction then allows for the number of checks.
- A *replay* plays the simulator's own deals again. Under fixed rules, which leave nothing to
  chance, one game that differs shows that the simulator is wrong (`replay.py`). Games are
  counted by *kind*, such as those with a double war (`kinds.py`, `following.py`).
"""

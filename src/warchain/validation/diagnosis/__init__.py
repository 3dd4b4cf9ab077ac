"""Searching the rules near those stated for some that fit the evidence.

- A *departure* is one change to what was stated: a rule option, a fault, a cap or a unit.
- A *candidate* is the stated rules with some departures (`candidates.py`).
- A *trial* is a candidate with its test results so far. It *fits* if every deal agrees with it,
  or if no figure fails its test (`search.py`).
- *Rivals* are candidates that all fit. `rivals.py` finds a figure or a deal to tell them apart.
"""

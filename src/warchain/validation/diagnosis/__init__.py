"""Searching for rules that fit the evidence.

- A *change*, or departure, is one difference from what was stated: an option, a cap or a unit.
- A *candidate* is the stated rules with some changes (`candidates.py`). It *fits* if every deal
  agrees with it, or if no figure fails its test.
- *Rivals* are candidates that all fit, and that other evidence could tell apart.

With deals, `by_deals.py` leads, `by_cause.py` searches and `unstated_cap.py` works out a cap. With
figures, `search.py` searches and `rivals.py` finds the figure that would tell rivals apart.
"""

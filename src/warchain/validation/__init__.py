"""Checking the results of other simulators, and finding the rules that they really play.

Start at `validate.py` or `diagnose.py`. Both have `gather.py` turn their arguments (`inputs.py`)
into evidence: typed figures, the contents of a file, or a program's answers. `validate` judges
that evidence against the stated rules, and `diagnose` against many rules near them.

A folder imports only from those before it here, and defines its terms in its `__init__.py`:
`evidence`, `files`, `judging`, `programs`, `diagnosis`.
"""

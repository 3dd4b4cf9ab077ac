"""Getting evidence from a simulator that can be run, as a program or as a Python function.

`examine.py` chooses the deals, and `program.py` has the simulator play them. `rerun.py` runs a
program that deals for itself, and reads what it prints. `process.py` starts and ends both kinds.

- A *probe* is a deal chosen to reach a rule that random deals seldom do, such as a war in which
  both players run short of cards (`probes.py`).
- To *shrink* a deal that the simulator gets wrong is to look for one with fewer cards that it
  also gets wrong, and which is easier to follow by hand (`shrink.py`).
"""

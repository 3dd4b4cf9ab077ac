"""The census: playing every deal of a small deck under fixed rules.

Deals that reach the same state early on are *merged* into one *class*, and only one of them is
played; `kernels/merging.py` does that, and defines the terms. `run` cuts the census into chunks,
`chunk` counts one, and `total` adds them up. A *back end* (see `backend`) lists a chunk's classes,
and may settle most of them itself. `cycle_memo` knows which cycle a state leads to.
"""

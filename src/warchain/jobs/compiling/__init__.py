"""Compiled code. A *kernel* is a function that numba compiles.

`jit` and `kernel_cache` compile and keep kernels, through `numba_private`. `prefetch` and
`key_table` serve them. `modes` decides whether a job is small enough to do without them.
"""

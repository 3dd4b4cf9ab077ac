"""Plumbing that knows nothing of War.

- Compiled code: `jit` and `kernel_cache` compile and keep it, through `numba_private`; `arrays`,
  `prefetch` and `key_table` serve it. `uncompiled` does without it for small jobs.
- Long jobs: `chunks` cuts one up for the `workers`, which are threads or a `cluster`. `checkpoint`
  saves it, `progress` reports on it, and `waiting` deals with Ctrl-C. `sources` tells whether a
  worker runs the same code.
- Input and files: `parsing` reads what people type, and `files` writes a file whole or not at all.
- Numbers: a `quantity` says how well it is known, `intervals` estimates one from a sample, and
  `digits` prints one. `report` lays text and tables out for a terminal or a notebook.
"""

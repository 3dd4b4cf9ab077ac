"""Running long work. Nothing here knows of War.

`chunks` cuts a job up for the `workers`, which are threads or a `cluster`. `checkpoint` saves it,
`progress` follows it, `notices` reports on it, and `waiting` deals with Ctrl-C. `sources` tells
whether a worker runs the same code. `compiling/` turns kernels into machine code.
"""

"""The compiled code: `packets` gives each state one key, and `explore` finds the transitions."""

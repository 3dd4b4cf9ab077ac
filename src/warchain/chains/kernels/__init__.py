"""The compiled code that finds the transitions."""

"""Shortcuts that play several rounds for less than the general round would cost."""

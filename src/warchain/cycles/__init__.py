"""Deals that never end, and the cycles that they fall into."""

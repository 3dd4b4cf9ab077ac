"""The census's compiled code."""

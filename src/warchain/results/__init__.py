"""Answers as plain data that can describe itself."""

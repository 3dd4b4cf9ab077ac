"""Plumbing that knows nothing of War: compiling, long jobs, typed values and printed numbers."""

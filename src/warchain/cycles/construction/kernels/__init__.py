"""The compiled search for patterns that can repeat."""

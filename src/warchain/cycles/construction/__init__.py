"""Building looping deals from repeating patterns, where sampling finds none."""

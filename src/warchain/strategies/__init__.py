"""Strategies against each other: tournaments, races, and the search for a best reply."""

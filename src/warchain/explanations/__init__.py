"""Explaining why a rule set ties as often as it does."""

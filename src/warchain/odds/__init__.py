"""Exact odds: `exact` chooses between a census, a chain and a formula."""

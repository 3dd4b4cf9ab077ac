"""The compiled code: `choices` explores a game with choices, and `lines` searches for a win."""

"""The points game's compiled code."""

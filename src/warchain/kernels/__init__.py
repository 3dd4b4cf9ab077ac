"""Compiled code on arrays. Nothing here checks its input or allocates memory."""

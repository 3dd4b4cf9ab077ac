"""Playing every deal of a small deck under fixed rules."""

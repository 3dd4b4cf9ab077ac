"""From rules to results."""

"""The chain on ordinary ordered states, built from the plain definition: to print or export."""

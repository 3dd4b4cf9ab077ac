"""Running long jobs: chunks, cores and progress. Knows no cards."""

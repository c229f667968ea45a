"""Verdicts on a controller: `compare` with its search, and `check`."""

"""Ordinary games to try `statelab run` on."""

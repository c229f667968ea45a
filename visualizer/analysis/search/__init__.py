"""The search for keys on which two controllers differ. `comparison.compare` is the way in."""

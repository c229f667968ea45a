"""The search for keys on which two controllers differ. `comparison.Judge` is the way in."""

"""The cursor in a run: playing, pausing, stepping, and the animation that follows it."""

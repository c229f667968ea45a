"""statelab: watch ordinary Python state machines run, step through them and compare them."""

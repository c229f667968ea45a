"""The part of the tracer that needs only the standard library of Python 3.9.

A game loads it into the student's own Python, where statelab is not installed.

trees, rows, replacements  for every level: the rewriter, tables, and what counts as a change
start, launch              run a game as Python would
rewriter, probes           see writes to the variables that may hold a state
changes, requests, labels  keep what has changed, and what asked for it
flags_and_screens          machines made of flags, or of a loop for each screen
guards                     how each guard came out
clock, frames              the game's clock, its frames, and the input due on each tick
threads                    the sleeps and timers of its other threads, on that clock
for_*                      run each library unseen, on that clock and that input
pygame_*, arcade_sound     their sound on that clock, and quiet in a pause or a replay
older_syntax               source text, with what only a newer Python can parse blanked out
channel, slots             messages to statelab, and pictures in shared memory
"""

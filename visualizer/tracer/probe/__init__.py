"""The part of `statelab run` that runs inside the game, in the student's own Python.

It uses only the standard library of Python 3.9, and nothing else of statelab.

start, launch              run the program as Python would
rewriter, taps             see writes to the variables that may hold a state
changes, requests, labels  keep what has changed, and what asked for it
clock, frames              the game's clock, its frames, and the input due on each tick
for_pygame, for_arcade     run each library unseen, on that clock and that input
pygame_*, arcade_sound     their sound on that clock, and quiet in a pause or a replay
trees                      what its rewriter shares with the lessons'
channel, slots             messages to statelab, and pictures in shared memory
"""

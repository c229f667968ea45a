"""Probes that are put into a program's code, and report what it does.

rewriter, sites             put the probes in
loading, game, failures     run a controller in a scene, and say what stopped it
observer                    sees each change of `Controller.state`: all that a search needs
calls, instances, changes,
requests, rows, watches     see lines and hooks, other machines, guards and the edge taken
probe/                      the lighter probes that run inside a game
"""

"""Probes that are put into a program's code, and report what it does, at three levels of detail.

standalone/                 what every level shares, and the light level that runs inside a game
rewriter, sites             put the probes into a controller
loading, game, failures     run a controller in a scene, and say what stopped it
observer                    sees each change of `Controller.state`: the level that a search needs
calls, instances, changes,
requests, watches           the full level: lines, hooks, other machines, guards and the edge taken
writers                     the line to show for a change that no request explains
"""

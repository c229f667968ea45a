"""The host of a student's own game, which runs in another Python with `tracer.probe` in it.

interpreter         which Python that is
script              key scripts over the real keyboard
usage, source       the game's files, and what the probe is to tap in them
messages, process   the two pipes
pictures            the pictures to step back through
"""

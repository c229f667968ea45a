"""The host of a student's own game, which runs in another Python with `tracer.standalone` in it.

interpreter         which Python that is
script              key scripts over the real keyboard
usage, source       the game's files, and the probes to put into them
messages, process   the two pipes
recorder            turns the tracer's reports into the events of a recording
machines, causes    which variables are machines, and which edge each change took
pictures            the pictures to step back through
"""

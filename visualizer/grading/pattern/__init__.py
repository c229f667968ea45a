"""Whether a controller uses the State pattern, as its recordings show.

evidence     the different ticks that were recorded, and which calls are on a state
decisions    whose code chose each transition
switches     code that several states share, and that has a separate part for each
work         whose code changed the scene, and what a reference does alike in every state
rules        all of those as objections, with the hooks and superstates that an exercise asks for
"""
